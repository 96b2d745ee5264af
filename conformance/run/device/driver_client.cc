#include "conformance/run/device/driver_client.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <system_error>
#include <utility>

#include "conformance/os/child_process.h"
#include "conformance/os/interruption.h"
#include "drivers/protocol/messages.h"
#include "reference/base/input_error.h"
#include "reference/frame/shader_table.h"
#include "reference/frame/validate.h"

namespace gnomon {
namespace {

template <class Pixel>
void CheckPlane(const Capture& capture, Plane plane, bool wanted, const Image<Pixel>& image,
                const Rect& target) {
  const std::string what = fmt::format("the {} plane of capture {}", NameOf(plane), capture.name);
  if (wanted == image.empty()) {
    throw InputError(what + (wanted ? " is missing" : " was not asked for"));
  }
  if (wanted && (image.width != target.width || image.height != target.height)) {
    throw InputError(fmt::format("{} is {} by {}, not {} by {}", what, image.width, image.height,
                                 target.width, target.height));
  }
}

void AcceptCapture(const Capture& capture, const Frame& frame, const DeviceProfile& profile,
                   CapturedPlanes& read) {
  const Rect target = BoundsOf(frame, capture);
  if (read.name != capture.name) throw InputError("capture " + capture.name + " has another name");
  const bool depth =
      capture.planes.depth && profile.capabilities.contains(Capability::kDepthReadback);
  CheckPlane(capture, Plane::kColor, capture.planes.color, read.color, target);
  CheckPlane(capture, Plane::kDepth, depth, read.depth, target);
  CheckPlane(capture, Plane::kStencil, capture.planes.stencil, read.stencil, target);

  const DepthFormat format = DepthFormatOf(frame, capture, profile);
  if (IsFloat(format)) {
    std::ranges::replace(read.depth.pixels, std::bit_cast<StoredDepth>(-0.0F), StoredDepth{0});
  } else if (depth && std::ranges::max(read.depth.pixels) > FarthestDepth(format)) {
    throw InputError("a depth of capture " + capture.name + " has more than " +
                     std::to_string(InfoOf(format).depth_bits) + " bits");
  }
}

// Also turns a float depth of -0, which is a right answer, into the 0 that sorts where it should.
void AcceptCaptures(const Frame& frame, const DeviceProfile& profile, Captures& captures) {
  const std::vector<const Capture*> wanted = CapturesIn(frame);
  if (captures.size() != wanted.size()) {
    throw InputError(fmt::format("it has {} captures, not {}", captures.size(), wanted.size()));
  }
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    AcceptCapture(*wanted[i], frame, profile, captures[i]);
  }
}

void CheckTimings(const Frame& frame, int iterations, const Timings& timings) {
  if (timings.size() != static_cast<std::size_t>(iterations)) {
    throw InputError(fmt::format("it has {} timings, not {}", timings.size(), iterations));
  }
  for (const Command& command : frame.commands) {
    const auto* marker = std::get_if<Marker>(&command);
    const auto has_span = [&](const SpanSeconds& spans) { return spans.contains(marker->name); };
    if (marker != nullptr && !std::ranges::all_of(timings, has_span)) {
      throw InputError("a timing lacks the span " + marker->name);
    }
  }
}

using Kind = DriverFailure::Kind;

// Room in a reply for an error or a description, and for the keys and name of a capture or a span.
constexpr std::size_t kTextBytes = 1 << 20;
constexpr std::size_t kEntryBytes = 256;

// A tracing or coverage tool in the driver writes its files as the process ends.
constexpr std::chrono::seconds kTimeToExit{2};

class RequestFailed : public std::runtime_error {
 public:
  RequestFailed(Kind kind, const std::string& message) : runtime_error(message), kind_(kind) {}
  Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

bool WasAnswered(Kind kind) { return kind == Kind::kError || kind == Kind::kUnsupported; }

std::string OneLine(std::string text) {
  std::ranges::replace_if(text, [](unsigned char each) { return each < ' '; }, ' ');
  return ValidUtf8(text);
}

std::string LastLine(std::string_view log) {
  constexpr std::size_t kLongest = 300;
  log = log.substr(0, log.find_last_not_of("\r\n") + 1);
  return OneLine(std::string(log.substr(log.rfind('\n') + 1, kLongest)));
}

std::uint64_t TimingBytes(const Frame& frame, int iterations) {
  std::uint64_t bytes = kEntryBytes;
  for (const Command& command : frame.commands) {
    if (const auto* marker = std::get_if<Marker>(&command)) {
      bytes += kEntryBytes + marker->name.size();
    }
  }
  return bytes * iterations;
}

}  // namespace

struct DriverClient::Parts {
  DriverLaunch launch;
  std::chrono::milliseconds timeout;
  std::optional<DeviceInfo> info{};
  std::unique_ptr<ChildProcess> process{};
  std::uint32_t last_id = kUnknownId;

  // The body of the next message. Throws RequestFailed, or InputError if it is no message.
  std::string Exchange(std::string_view request, std::uint64_t expected_bytes) const {
    const std::size_t limit = std::min<std::uint64_t>(expected_bytes + kTextBytes, kMaxBodyBytes);
    std::string output;
    const auto complete = [&] {
      ThrowIfInterrupted();
      if (output.size() < kHeaderBytes) return false;
      const std::size_t size = kHeaderBytes + BodyBytes(output, limit);
      if (output.size() > size) throw InputError("more bytes follow it");
      return output.size() == size;
    };
    const auto deadline = std::chrono::steady_clock::now() + timeout;
    const ChildProcess::Outcome outcome = process->Exchange(request, output, complete, deadline);
    if (outcome == ChildProcess::Outcome::kEnded) {
      throw RequestFailed(Kind::kCrash, "the driver " + process->Ending());
    }
    if (outcome == ChildProcess::Outcome::kTimedOut) {
      throw RequestFailed(Kind::kTimeout,
                          fmt::format("the driver did not answer within {:g} s",
                                      std::chrono::duration<double>(timeout).count()));
    }
    output.erase(0, kHeaderBytes);
    return output;
  }

  // Throws RequestFailed. `accept` throws InputError for an answer that does not fit the request.
  template <class Answer>
  Answer Ask(const Request& request, std::uint64_t expected_bytes,
             const std::function<void(Answer&)>& accept) {
    std::string bytes;
    try {
      if (expected_bytes > kMaxBodyBytes) {
        throw InputError(fmt::format("its reply would pass {} bytes", kMaxBodyBytes));
      }
      bytes = EncodeRequest(++last_id, request);
    } catch (const InputError& error) {
      // The protocol's limits are no fault of the device.
      throw RequestFailed(Kind::kUnsupported,
                          fmt::format("the frame is too large for a driver: {}", error.what()));
    }
    try {
      Message<Reply> reply = DecodeReply(Exchange(bytes, expected_bytes));
      const auto* error = std::get_if<ErrorReply>(&reply.content);
      if (reply.id != last_id && (error == nullptr || reply.id != kUnknownId)) {
        throw InputError(fmt::format("it has the id {}, not {}", reply.id, last_id));
      }
      if (error != nullptr) {
        throw RequestFailed(error->unsupported ? Kind::kUnsupported : Kind::kError,
                            OneLine(error->message));
      }
      auto* answer = std::get_if<Answer>(&reply.content);
      if (answer == nullptr) throw InputError("it answers another kind of request");
      accept(*answer);
      return std::move(*answer);
    } catch (const InputError& error) {
      throw RequestFailed(Kind::kCrash, "the driver's reply is unusable: " + OneLine(error.what()));
    }
  }

  // Throws RequestFailed.
  void Start() {
    try {
      process = std::make_unique<ChildProcess>(launch.command, launch.environment);
    } catch (const std::system_error& error) {
      throw RequestFailed(Kind::kCrash, error.what());
    }
    info = Ask<DeviceInfo>(DescribeRequest{}, 0, [&](const DeviceInfo& described) {
      if (info && described != *info) {
        throw InputError("it describes another device than before: " + described.renderer);
      }
    });
  }

  void Restart() {
    try {
      Start();
    } catch (const RequestFailed& failure) {
      throw RequestFailed(failure.kind() == Kind::kTimeout ? Kind::kTimeout : Kind::kCrash,
                          fmt::format("on restarting, {}", failure.what()));
    }
  }

  DriverReply Attempt(const std::function<void(DriverReply&)>& ask) {
    DriverReply reply;
    try {
      if (!process) Restart();
      ask(reply);
    } catch (const RequestFailed& failure) {
      reply.failure = {failure.kind(), failure.what()};
    }
    // After an error, such as a lost device, even the API's instance may stay broken (Vulkan, "Lost
    // Device").
    if (reply.failure && reply.failure->kind == Kind::kError) Dismiss();
    if (process) reply.log = ValidUtf8(process->TakeLog());
    if (reply.failure && reply.failure->kind != Kind::kUnsupported) process.reset();
    return reply;
  }

  void Dismiss() const { process->Dismiss(std::chrono::steady_clock::now() + kTimeToExit); }
};

DriverClient::DriverClient(DriverLaunch launch, std::chrono::milliseconds timeout)
    : parts_(std::make_unique<Parts>(Parts{std::move(launch), timeout})) {
  try {
    parts_->Start();
  } catch (const RequestFailed& failure) {
    if (failure.kind() == Kind::kUnsupported) throw NoSuchDevice(failure.what());
    // The loader's last words name a missing library.
    const bool gave_no_reason = parts_->process && !WasAnswered(failure.kind());
    const std::string said = gave_no_reason ? LastLine(parts_->process->TakeLog()) : "";
    throw DeviceUnavailable(failure.what() + (said.empty() ? "" : "; it printed: " + said));
  }
}

DriverClient::~DriverClient() {
  if (!parts_->process || WasInterrupted()) return;  // Then it may be in the middle of a frame.
  parts_->Dismiss();
}

std::string DriverClient::Stop() {
  if (!parts_->process) return "";
  parts_->Dismiss();
  return ValidUtf8(std::exchange(parts_->process, nullptr)->TakeLog());
}

const DeviceInfo& DriverClient::info() const { return *parts_->info; }

DriverReply DriverClient::Run(const Frame& frame) {
  return parts_->Attempt([&](DriverReply& reply) {
    reply.captures = parts_->Ask<Captures>(
        RunRequest{ForDevices(frame)}, CapturedBytes(frame) + kEntryBytes * frame.commands.size(),
        [&](Captures& captures) { AcceptCaptures(frame, info().profile, captures); });
  });
}

DriverReply DriverClient::Time(const Frame& frame, int iterations) {
  return parts_->Attempt([&](DriverReply& reply) {
    reply.timings = parts_->Ask<Timings>(
        TimeRequest{ForDevices(frame), iterations}, TimingBytes(frame, iterations),
        [&](const Timings& timings) { CheckTimings(frame, iterations, timings); });
  });
}

DriverReply DriverClient::Record(RecordRequest request) {
  request.frame = ForDevices(std::move(request.frame));
  return parts_->Attempt([&](DriverReply& reply) {
    reply.recording = parts_->Ask<Recording>(request, 2 * kMaxProgramBytes, [](Recording&) {});
  });
}

}  // namespace gnomon

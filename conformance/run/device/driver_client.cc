#include "conformance/run/device/driver_client.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <deque>
#include <functional>
#include <mutex>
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

// gnomon's drivers print such a line if a request that was sent ahead is never finished.
std::string WithoutComplaintOfCutInput(std::string log) {
  constexpr std::string_view kComplaint = "the input ends inside a message";
  const std::size_t at = log.rfind(kComplaint);
  if (at == std::string::npos) return log;
  const std::size_t begin = log.rfind('\n', at) + 1;
  const std::size_t end = log.find_first_not_of("\r\n", at + kComplaint.size());
  return log.erase(begin, std::min(end, log.size()) - begin);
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

std::atomic<std::uint64_t> processes_started = 0;

}  // namespace

struct DriverClient::Parts {
  // A request, as the driver is sent it.
  struct Outgoing {
    std::uint32_t id = kUnknownId;
    std::uint64_t reply_bytes = 0;  // At most, but for kTextBytes.
    std::string bytes{};
    std::string refusal{};  // If it has no bytes, why.
  };

  // The requests that are posted and not yet let go of, in order.
  class Outbox {
   public:
    void Add(const std::shared_ptr<const Outgoing>& request) {
      const std::scoped_lock lock(mutex_);
      waiting_.push_back(request);
    }

    // The request is being asked. Returns the one after it, or null if there is none or it was not
    // posted.
    std::shared_ptr<const Outgoing> After(const Outgoing& request) {
      const std::scoped_lock lock(mutex_);
      while (!waiting_.empty() && waiting_.front().expired()) waiting_.pop_front();
      for (std::size_t i = 0; i + 1 < waiting_.size(); ++i) {
        if (waiting_[i].lock().get() == &request) return waiting_[i + 1].lock();
      }
      return nullptr;
    }

   private:
    std::mutex mutex_;
    std::deque<std::weak_ptr<const Outgoing>> waiting_;
  };

  DriverLaunch launch;
  std::chrono::milliseconds timeout;
  std::optional<DeviceInfo> info{};
  std::unique_ptr<ChildProcess> process{};
  std::uint64_t process_number = 0;
  std::atomic<std::uint32_t> last_id = kUnknownId;
  Outbox outbox{};
  // The process has been sent the first bytes of this request.
  std::uint32_t ahead_id = kUnknownId;
  std::size_t ahead_bytes = 0;

  Outgoing Encode(const Request& request, std::uint64_t reply_bytes) {
    Outgoing encoded{++last_id, reply_bytes};
    try {
      if (reply_bytes > kMaxBodyBytes) {
        throw InputError(fmt::format("its reply would pass {} bytes", kMaxBodyBytes));
      }
      encoded.bytes = EncodeRequest(encoded.id, request);
    } catch (const InputError& error) {
      encoded.refusal = fmt::format("the frame is too large for a driver: {}", error.what());
    }
    return encoded;
  }

  // The last byte is held back. So no driver starts on a frame before the one in hand is settled,
  // and what it prints, and a crash or a hang, belong to one frame.
  void SendAhead(const Outgoing& in_hand) {
    const std::shared_ptr<const Outgoing> next = outbox.After(in_hand);
    if (!next || next->bytes.empty() || (ahead_bytes > 0 && next->id != ahead_id)) return;
    ahead_id = next->id;
    ahead_bytes += process->Offer({&next->bytes[ahead_bytes], &next->bytes.back()});
  }

  // The next message. Throws RequestFailed, or InputError if it is none.
  std::string Exchange(const Outgoing& request) {
    const std::size_t limit =
        std::min<std::uint64_t>(request.reply_bytes + kTextBytes, kMaxBodyBytes);
    std::string output;
    const auto complete = [&] {
      ThrowIfInterrupted();
      if (output.size() < kHeaderBytes) return false;
      const std::size_t size = kHeaderBytes + BodyBytes(output, limit);
      if (output.size() > size) throw InputError("more bytes follow it");
      if (output.capacity() < size) output.reserve(size);
      return output.size() == size;
    };
    const auto deadline = std::chrono::steady_clock::now() + timeout;
    const auto unsent = std::string_view(request.bytes).substr(std::exchange(ahead_bytes, 0));
    ChildProcess::Outcome outcome = process->Exchange(
        unsent, output,
        [&] {
          complete();
          return true;
        },
        deadline);
    if (outcome == ChildProcess::Outcome::kDone) {
      outcome = process->Exchange(
          {}, output,
          [&] {
            SendAhead(request);
            return complete();
          },
          deadline);
    }
    if (outcome == ChildProcess::Outcome::kEnded) {
      throw RequestFailed(Kind::kCrash, "the driver " + process->Ending());
    }
    if (outcome == ChildProcess::Outcome::kTimedOut) {
      throw RequestFailed(Kind::kTimeout,
                          fmt::format("the driver did not answer within {:g} s",
                                      std::chrono::duration<double>(timeout).count()));
    }
    return output;
  }

  // Throws RequestFailed. `accept` throws InputError for an answer that does not fit the request.
  template <class Answer>
  Answer Ask(const Outgoing& request, const std::function<void(Answer&)>& accept) {
    // The protocol's limits are no fault of the device.
    if (request.bytes.empty()) throw RequestFailed(Kind::kUnsupported, request.refusal);
    try {
      Message<Reply> reply = DecodeReply(std::string_view(Exchange(request)).substr(kHeaderBytes));
      const auto* error = std::get_if<ErrorReply>(&reply.content);
      if (reply.id != request.id && (error == nullptr || reply.id != kUnknownId)) {
        throw InputError(fmt::format("it has the id {}, not {}", reply.id, request.id));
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
    process_number = ++processes_started;
    ahead_bytes = 0;
    try {
      process = std::make_unique<ChildProcess>(launch.command, launch.environment);
    } catch (const std::system_error& error) {
      throw RequestFailed(Kind::kCrash, error.what());
    }
    info = Ask<DeviceInfo>(Encode(DescribeRequest{}, 0), [&](const DeviceInfo& described) {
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

  DriverReply Attempt(const Outgoing& request, const std::function<void(DriverReply&)>& ask) {
    if (ahead_bytes > 0 && ahead_id != request.id) Stop();  // It waits for one that was dropped.
    DriverReply reply;
    try {
      if (!process) Restart();
      ask(reply);
    } catch (const RequestFailed& failure) {
      reply.failure = {failure.kind(), failure.what()};
    }
    reply.process = process_number;
    if (process) reply.log = ValidUtf8(process->TakeLog());
    // After an error, such as a lost device, even the API's instance may stay broken (Vulkan, "Lost
    // Device").
    if (reply.failure && reply.failure->kind == Kind::kError) reply.log += Stop();
    if (reply.failure && reply.failure->kind != Kind::kUnsupported) process.reset();
    return reply;
  }

  Outgoing EncodeRun(const Frame& frame) {
    return Encode(RunRequest{ForDevices(frame)},
                  CapturedBytes(frame) + kEntryBytes * frame.commands.size());
  }

  DriverReply Run(const Frame& frame, const Outgoing& request) {
    return Attempt(request, [&](DriverReply& reply) {
      reply.captures = Ask<Captures>(
          request, [&](Captures& captures) { AcceptCaptures(frame, info->profile, captures); });
    });
  }

  std::string Stop() {
    if (!process) return "";
    Dismiss();
    const std::string log = ValidUtf8(std::exchange(process, nullptr)->TakeLog());
    return ahead_bytes > 0 ? WithoutComplaintOfCutInput(log) : log;
  }

  void Dismiss() const { process->Dismiss(std::chrono::steady_clock::now() + kTimeToExit); }
};

DriverClient::DriverClient(DriverLaunch launch, std::chrono::milliseconds timeout)
    : parts_(new Parts{std::move(launch), timeout}) {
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

std::string DriverClient::Stop() { return parts_->Stop(); }

const DeviceInfo& DriverClient::info() const { return *parts_->info; }

DriverReply DriverClient::Run(const Frame& frame) {
  return parts_->Run(frame, parts_->EncodeRun(frame));
}

PendingReply DriverClient::Post(const Frame& frame) {
  auto request = std::make_shared<const Parts::Outgoing>(parts_->EncodeRun(frame));
  parts_->outbox.Add(request);
  return [this, &frame, request = std::move(request)] { return parts_->Run(frame, *request); };
}

DriverReply DriverClient::Time(const Frame& frame, int iterations) {
  const Parts::Outgoing request =
      parts_->Encode(TimeRequest{ForDevices(frame), iterations}, TimingBytes(frame, iterations));
  return parts_->Attempt(request, [&](DriverReply& reply) {
    reply.timings = parts_->Ask<Timings>(
        request, [&](const Timings& timings) { CheckTimings(frame, iterations, timings); });
  });
}

DriverReply DriverClient::Record(RecordRequest request) {
  request.frame = ForDevices(std::move(request.frame));
  const Parts::Outgoing encoded = parts_->Encode(std::move(request), 2 * kMaxProgramBytes);
  return parts_->Attempt(encoded, [&](DriverReply& reply) {
    reply.recording = parts_->Ask<Recording>(encoded, [](Recording&) {});
  });
}

}  // namespace gnomon

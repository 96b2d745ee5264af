// A driver for tests. A frame's first Marker says how to misbehave on that frame, and the variable
// ON_DESCRIBE how to misbehave at the start.
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <string>

#include "drivers/common/serve.h"
#include "drivers/common/standard_streams.h"
#include "drivers/protocol/messages.h"

namespace gnomon {
namespace {

std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

[[noreturn]] void Hang() {
  while (true) pause();
}

// A pid is printed so that a test can look for a survivor.
void MisbehaveAsProcess(const std::string& how, std::FILE* output) {
  if (how == "flood") std::printf("first%slast", std::string(1 << 20, '.').c_str());
  if (how == "print") std::printf("caf\xe9 on standard output\n");
  if (how == "crash" || how == "orphan") {
    const pid_t helper = how == "orphan" ? fork() : getpid();
    if (helper == 0) Hang();
    std::printf("%d", helper);
    std::raise(SIGTERM);
  }
  if (how == "exit") std::_Exit(3);
  if (how == "close") std::fclose(output);
  if (how == "hang" || how == "close") {
    std::printf("%d", getpid());
    Hang();
  }
  while (how == "babble") std::printf("%s", std::string(1 << 12, '.').c_str());
}

DeviceInfo Describe(const std::string& how) {
  DeviceInfo info{.renderer = "test " + Variable("RENDERER"), .profile = OracleProfile()};
  if (how == "nonsense") info.profile.subpixel_bits = 1000;
  if (how == "no_depth") info.profile.capabilities.erase(Capability::kDepthReadback);
  if (how == "pid") info.library = std::to_string(getpid());
  return info;
}

Reply Run(const Frame& frame, const std::string& how) {
  const auto [x, y, width, height] = frame.target.bounds();
  CapturedPlanes planes;
  planes.name = how == "wrong_name" ? "other" : "end";
  planes.depth = Image<StoredDepth>::Filled(width, height);
  planes.stencil = Image<std::uint8_t>::Filled(width, height, 7);
  if (how == "wrong_size") std::swap(planes.stencil.width, planes.stencil.height);
  if (how == "few_pixels") planes.stencil.pixels.pop_back();
  if (how == "no_stencil") planes.stencil = {};
  if (how == "no_depth") planes.depth = {};
  if (how == "top_bit") planes.depth.pixels[0] = 1U << 31;
  if (how == "extra_color") planes.color = Image<Rgba8>::Filled(width, height);
  if (how == "no_captures") return Captures{};
  if (how == "wrong_kind") return Timings{};
  if (how == "error") return ErrorReply{"out of\nmemory"};
  return Captures{planes};
}

Reply Time(const TimeRequest& time, const std::string& how) {
  return Timings(how == "few_timings" ? 1 : time.iterations, {{how == "no_span" ? "" : how, 0.5}});
}

std::string Garbled(std::string bytes, const std::string& how) {
  if (how == "banner") return "Welcome to the board\n" + bytes;
  if (how == "huge") return "GNMN\xff\xff\xff\x3f";
  if (how == "twice") return bytes + bytes;
  if (how == "half") bytes.resize(bytes.size() / 2);
  if (how == "not_cbor") bytes[kHeaderBytes] = '\xff';
  return bytes;
}

void Answer(const Message<Request>& request, std::FILE* output) {
  const auto* run = std::get_if<RunRequest>(&request.content);
  const auto* time = std::get_if<TimeRequest>(&request.content);
  std::string how = Variable("ON_DESCRIBE");
  Reply reply = Describe(how);
  if (run != nullptr) {
    how = std::get<Marker>(run->frame.commands[0]).name;
    reply = Run(run->frame, how);
  } else if (time != nullptr) {
    how = std::get<Marker>(time->frame.commands[0]).name;
    reply = Time(*time, how);
  }
  MisbehaveAsProcess(how, output);
  const std::string bytes = Garbled(EncodeReply(request.id - (how == "stale" ? 1 : 0), reply), how);
  std::fwrite(bytes.data(), 1, bytes.size(), output);
  std::fflush(output);
  if (how == "then_exit") std::_Exit(4);
  if (how == "then_hang") Hang();
}

}  // namespace
}  // namespace gnomon

int main() try {
  std::FILE* output = gnomon::ClaimStandardOutput();
  while (const auto body = gnomon::ReadBody(stdin)) {
    gnomon::Answer(gnomon::DecodeRequest(*body), output);
  }
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}

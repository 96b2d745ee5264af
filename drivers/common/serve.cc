#include "drivers/common/serve.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "drivers/common/device.h"
#include "drivers/common/run_frame.h"
#include "drivers/protocol/messages.h"
#include "reference/base/input_error.h"
#include "reference/base/overloaded.h"
#include "reference/frame/validate.h"

namespace gnomon {
namespace {

// Up to `count` bytes. Memory grows with what arrives, not with what a header claims.
std::string ReadUpTo(std::FILE* input, std::size_t count) {
  constexpr std::size_t kBlock = 1 << 20;
  std::string bytes;
  while (bytes.size() < count) {
    const std::size_t before = bytes.size();
    const std::size_t wanted = std::min(kBlock, count - before);
    bytes.resize(before + wanted);
    bytes.resize(before + std::fread(&bytes[before], 1, wanted, input));
    if (bytes.size() < before + wanted) break;
  }
  return bytes;
}

Reply Answer(Device& device, const Request& request) {
  return std::visit(
      Overloaded{
          [&](const DescribeRequest&) -> Reply { return device.Describe(); },
          [&](const RunRequest& run) -> Reply {
            if (CapturedBytes(run.frame) > kMaxBodyBytes) {
              throw InputError(fmt::format("the captures pass {} bytes", kMaxBodyBytes));
            }
            return RunFrame(device, run.frame);
          },
          [&](const TimeRequest& time) -> Reply {
            return TimeFrame(device, time.frame, time.iterations);
          },
          [&](const RecordRequest& record) -> Reply { return device.Record(record); },
      },
      request);
}

}  // namespace

std::optional<std::string> ReadBody(std::FILE* input) {
  const std::string header = ReadUpTo(input, kHeaderBytes);
  if (header.empty()) return std::nullopt;
  if (header.size() == kHeaderBytes) {
    const std::size_t length = BodyBytes(header);
    std::string body = ReadUpTo(input, length);
    if (body.size() == length) return body;
  }
  throw InputError("the input ends inside a message");
}

void Serve(const std::function<std::unique_ptr<Device>()>& open, std::FILE* input,
           std::FILE* output) {
  std::unique_ptr<Device> device;
  while (std::optional<std::string> body = ReadBody(input)) {
    std::uint32_t id = kUnknownId;
    std::string reply;
    try {
      const Message<Request> request = DecodeRequest(*body);
      body.reset();  // As large as the frame, and of no more use.
      id = request.id;
      if (!device) device = open();
      reply = EncodeReply(id, Answer(*device, request.content));
    } catch (const Unsupported& error) {
      reply = EncodeReply(id, ErrorReply{error.what(), /*unsupported=*/true});
    } catch (const std::exception& error) {
      reply = EncodeReply(id, ErrorReply{error.what()});
    }
    if (std::fwrite(reply.data(), 1, reply.size(), output) != reply.size() ||
        std::fflush(output) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot write a reply");
    }
  }
}

}  // namespace gnomon

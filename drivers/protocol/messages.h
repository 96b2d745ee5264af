// What gnomon and a driver say to each other. docs/protocol.md specifies the bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "drivers/protocol/device_info.h"
#include "reference/frame/captures.h"
#include "reference/frame/frame.h"

namespace gnomon {

inline constexpr int kProtocolVersion = 1;
inline constexpr std::size_t kHeaderBytes = 8;
inline constexpr std::size_t kMaxBodyBytes = 1 << 30;
inline constexpr int kMaxIterations = 1000;

struct DescribeRequest {};

struct RunRequest {
  Frame frame{};
};

struct TimeRequest {
  Frame frame{};
  int iterations = 1;
};

using Request = std::variant<DescribeRequest, RunRequest, TimeRequest>;

using Timings = std::vector<SpanSeconds>;

struct ErrorReply {
  std::string message{};
  bool unsupported = false;  // No fault of a device.
};

using Reply = std::variant<DeviceInfo, Captures, Timings, ErrorReply>;

// The id of the reply to a request that could not be decoded. Requests count from 1.
inline constexpr std::uint32_t kUnknownId = 0;

// A reply repeats its request's id, so that a stray one is never taken for the next one's.
template <class Content>
struct Message {
  std::uint32_t id = kUnknownId;
  Content content{};
};

// The header and the body. These throw InputError if the body is too large to be read back.
std::string EncodeRequest(std::uint32_t id, const Request& request);
std::string EncodeReply(std::uint32_t id, const Reply& reply);

// The length of the body that follows kHeaderBytes of header. Throws InputError if they are no
// header, or the length passes the limit.
std::size_t BodyBytes(std::string_view header, std::size_t limit = kMaxBodyBytes);

// These throw InputError with the place and the cause. A decoded frame is valid, a profile is
// plausible, and an image has as many pixels as its size says.
Message<Request> DecodeRequest(std::string_view body);
Message<Reply> DecodeReply(std::string_view body);

// The frame as it stands in a request: the same bytes for the same frame on every machine.
std::string CanonicalBytes(const Frame& frame);

// The text with U+FFFD for bytes that are not UTF-8, as JSON and XML writers need it.
std::string ValidUtf8(std::string_view text);

}  // namespace gnomon

// What gnomon and a driver say to each other. docs/protocol.md specifies the bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "drivers/protocol/device_info.h"
#include "drivers/protocol/expectation.h"
#include "reference/frame/captures.h"
#include "reference/frame/frame.h"

namespace gnomon {

inline constexpr int kProtocolVersion = 1;
inline constexpr std::size_t kHeaderBytes = 8;
inline constexpr std::size_t kMaxBodyBytes = 1 << 30;
inline constexpr int kMaxIterations = 1000;
inline constexpr std::size_t kMaxProgramBytes = 1 << 22;

struct DescribeRequest {};

struct RunRequest {
  Frame frame{};
};

struct TimeRequest {
  Frame frame{};
  int iterations = 1;
};

enum class RecordMode : std::uint8_t {
  kLean,   // The driver sends only what the frame needs in a new context.
  kWhole,  // It sends all that it does in a run.
  kDry,    // As kLean, but what draws, clears, copies or reads is only written down. For a crash.
};
constexpr auto NamesOf(RecordMode /*tag*/) { return Names("lean", "whole", "dry"); }

// Runs the frame, and writes down the API's calls as a C program.
struct RecordRequest {
  Frame frame{};
  RecordMode mode = RecordMode::kLean;
  std::optional<ExpectedPlane> expected{};  // With none, the program only has to reach its end.
};

struct Recording {
  std::string program{};
  std::string excerpt{};  // The calls that the frame's commands made.
  bool failed = false;    // In this run a pixel was not as expected, or the API reported an error.
};

using Request = std::variant<DescribeRequest, RunRequest, TimeRequest, RecordRequest>;

using Timings = std::vector<SpanSeconds>;

struct ErrorReply {
  std::string message{};
  bool unsupported = false;  // No fault of a device.
};

using Reply = std::variant<DeviceInfo, Captures, Timings, ErrorReply, Recording>;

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

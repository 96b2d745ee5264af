#include "drivers/protocol/messages.h"

#include <fmt/format.h>

#include "drivers/protocol/json_mapping.h"
#include "reference/base/input_error.h"

namespace gnomon {
namespace {

// Tells a message from a login banner or a stray line, whose first bytes would pass for a length.
constexpr std::string_view kMagic = "GNMN";

void CheckLength(std::size_t length, std::size_t limit) {
  if (length > limit) {
    throw InputError(fmt::format("a message of {} bytes passes the limit of {}", length, limit));
  }
}

std::size_t ValueCount(const Json& value) {
  std::size_t count = 1;
  if (!value.is_structured()) return count;
  for (const Json& inner : value) count += ValueCount(inner);
  return count;
}

std::string WithHeader(const Json& body) {
  if (const std::size_t count = ValueCount(body); count > kMessageLimits.values) {
    throw InputError(
        fmt::format("a message of {} values passes the limit of {}", count, kMessageLimits.values));
  }
  std::string bytes(kMagic);
  bytes.resize(kHeaderBytes);
  Json::to_cbor(body, bytes);
  const std::size_t length = bytes.size() - kHeaderBytes;
  CheckLength(length, kMaxBodyBytes);
  for (std::size_t i = 0; i < 4; ++i) bytes[kMagic.size() + i] = static_cast<char>(length >> 8 * i);
  return bytes;
}

}  // namespace

std::string EncodeRequest(std::uint32_t id, const Request& request) {
  return WithHeader(ToJson(id, request));
}

std::string EncodeReply(std::uint32_t id, const Reply& reply) {
  return WithHeader(ToJson(id, reply));
}

std::size_t BodyBytes(std::string_view header, std::size_t limit) {
  if (!header.starts_with(kMagic)) {
    throw InputError(fmt::format("expected a message, which starts with \"{}\", but found {}",
                                 kMagic, Excerpt(header)));
  }
  std::size_t length = 0;
  for (std::size_t i = 0; i < 4; ++i) {
    length |= std::size_t{static_cast<std::uint8_t>(header[kMagic.size() + i])} << 8 * i;
  }
  CheckLength(length, limit);
  return length;
}

Message<Request> DecodeRequest(std::string_view body) {
  return RequestFromJson(ParseCbor(body, kMessageLimits));
}

Message<Reply> DecodeReply(std::string_view body) {
  return ReplyFromJson(ParseCbor(body, kMessageLimits));
}

std::string CanonicalBytes(const Frame& frame) {
  std::string bytes;
  Json::to_cbor(ToJson(frame, Bulk::kBytes), bytes);
  return bytes;
}

std::string ValidUtf8(std::string_view text) {
  return ParseJsonText(Quoted(text), kMessageLimits).get<std::string>();
}

}  // namespace gnomon

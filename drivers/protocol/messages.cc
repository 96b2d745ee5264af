#include "drivers/protocol/messages.h"

#include <fmt/core.h>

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

std::string WithHeader(const Json& body) {
  std::string bytes(kMagic);
  bytes.resize(kHeaderBytes);
  AppendCbor(body, bytes);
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

Message<Request> DecodeRequest(std::string_view body) { return RequestFromJson(ParseCbor(body)); }

Message<Reply> DecodeReply(std::string_view body) { return ReplyFromJson(ParseCbor(body)); }

std::uint64_t CapturedBytes(const Frame& frame) {
  std::uint64_t per_pixel = 0;
  for (const Command& command : frame.commands) {
    const auto* capture = std::get_if<Capture>(&command);
    if (capture == nullptr) continue;
    if (capture->planes.color) per_pixel += sizeof(Rgba8);
    if (capture->planes.depth) per_pixel += sizeof(StoredDepth);
    if (capture->planes.stencil) per_pixel += 1;
  }
  return per_pixel * frame.target.width * frame.target.height;
}

std::string CanonicalBytes(const Frame& frame) {
  std::string bytes;
  AppendCbor(ToJson(frame, Bulk::kBytes), bytes);
  return bytes;
}

std::string ValidUtf8(std::string_view text) { return ParseText(Quoted(text)).get<std::string>(); }

}  // namespace gnomon

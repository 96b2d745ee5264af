// The schema's types as JSON values. This header brings in the JSON library, so only source files
// that already use it include it.
#pragma once

#include <cstdint>

#include "drivers/protocol/frame_file.h"
#include "drivers/protocol/messages.h"
#include "reference/json/document.h"

namespace gnomon {

// A file gets more values than a message, as it spells out what that holds in byte strings.
inline constexpr JsonLimits kMessageLimits{.depth = 16, .values = 1 << 22};
inline constexpr JsonLimits kFrameFileLimits{.depth = 16, .values = 1 << 25};

// What a file may hold beside the keys of its frame.
inline constexpr std::string_view kExpectedKey = "expected";

// How the elements of buffers and images are written. Readers take either.
enum class Bulk : std::uint8_t { kBytes, kNumbers };

Json ToJson(const DeviceInfo& info);
Json ToJson(const Frame& frame, Bulk bulk);
Json ToJson(const std::vector<ExpectedPlane>& expected);
Json ToJson(std::uint32_t id, const Request& request);
Json ToJson(std::uint32_t id, const Reply& reply);

// These throw InputError with the place and the cause.
FrameFile FrameFileFromJson(Json json);
Message<Request> RequestFromJson(Json json);
Message<Reply> ReplyFromJson(Json json);

}  // namespace gnomon

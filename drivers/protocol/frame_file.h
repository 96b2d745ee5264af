// A frame as readable JSON, in the schema of the wire format. docs/protocol.md specifies it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "reference/frame/frame.h"

namespace gnomon {

// Whether the file is meant as a frame, not a scene: it has "commands" or "buffers". Throws
// InputError only if it cannot be read as text.
bool IsFrameFile(const std::filesystem::path& path);

// These give a valid frame, or throw InputError with the place and the cause.
Frame ReadFrameFile(const std::filesystem::path& path);
Frame ParseFrameText(std::string_view text);

// Reading gives back the same bits. Throws InputError for a frame too large to be read back.
std::string FrameText(const Frame& frame);

}  // namespace gnomon

// A frame as readable JSON, in the schema of the wire format. docs/protocol.md specifies it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "drivers/protocol/expectation.h"
#include "reference/frame/frame.h"

namespace gnomon {

struct FrameFile {
  Frame frame{};
  std::vector<ExpectedPlane> expected{};  // A device is held to the first that holds for it.
};

// Whether the file is meant as a frame, not a scene: it has "commands" or "buffers". Throws
// InputError only if it cannot be read as text.
bool IsFrameFile(const std::filesystem::path& path);

// These give a valid frame, or throw InputError with the place and the cause.
Frame ReadFrameFile(const std::filesystem::path& path);
Frame ParseFrameText(std::string_view text);
// Only this requires the expectations to fit the frame, so an edited frame can still be judged.
FrameFile ReadWholeFrameFile(const std::filesystem::path& path);

// Reading gives back the same bits. Throws InputError for a frame too large to be read back.
std::string FrameText(const Frame& frame, const std::vector<ExpectedPlane>& expected = {});

}  // namespace gnomon

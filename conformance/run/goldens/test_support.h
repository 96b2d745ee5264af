// What the tests of the goldens, the runner, the reports and the command line share.
#pragma once

#include <gmock/gmock.h>

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "reference/base/files.h"
#include "reference/base/input_error.h"
#include "reference/frame/frame.h"

namespace gnomon {

// Clears 8 by 4 pixels to red, a depth of 0.5 and the stencil value, and captures them as "end".
inline Frame ClearedFrame(std::uint8_t stencil) {
  Frame frame{.target = {.width = 8, .height = 4}};
  frame.commands.emplace_back(
      Clear{.color = Float4{1, 0, 0, 1}, .depth = 0.5F, .stencil = stencil});
  frame.commands.emplace_back(
      Capture{.name = "end", .planes = {.color = true, .depth = true, .stencil = true}});
  return frame;
}

// The contents of every file below the folder, by its path from there.
inline std::map<std::string, std::string> FilesIn(const std::filesystem::path& folder) {
  std::map<std::string, std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (!entry.is_regular_file()) continue;
    files[entry.path().lexically_relative(folder).string()] = ReadFile(entry.path());
  }
  return files;
}

inline auto IsRefused(const std::string& message) {
  return testing::ThrowsMessage<InputError>(testing::HasSubstr(message));
}

}  // namespace gnomon

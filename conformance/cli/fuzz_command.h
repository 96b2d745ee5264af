#pragma once

#include <cstdint>
#include <optional>

#include "conformance/cli/run_command.h"

namespace gnomon {

// Frames are numbered from 0 to one below this.
inline constexpr std::uint32_t kFuzzFrames = 1'000'000'000;

struct FuzzOptions {
  RunOptions run{};
  std::uint32_t seed = 1;
  std::uint32_t first = 0;
  std::optional<std::uint32_t> count{};
  std::optional<double> seconds{};
};
ExitStatus FuzzCommand(const FuzzOptions& options);

}  // namespace gnomon

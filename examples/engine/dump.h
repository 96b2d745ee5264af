// All that an engine adds for `gnomon judge`. Both throw if the file cannot be written.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "world.h"

namespace engine {

void DumpScene(const World& world, int samples, const std::filesystem::path& path);
void DumpMask(const std::vector<std::uint8_t>& mask, const std::filesystem::path& path);

}  // namespace engine

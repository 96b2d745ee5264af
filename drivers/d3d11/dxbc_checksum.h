#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace gnomon::dxbc {

// Of the words that follow the checksum in a container. Windows refuses a shader with another.
std::array<std::uint32_t, 4> Checksum(std::span<const std::uint32_t> words);

}  // namespace gnomon::dxbc

// An engine's shadow masks as files: FOLDER/mask-N.png for light N, from 0.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "reference/frame/image.h"

namespace gnomon {

using Mask = Image<std::uint8_t>;

// One value has the stated meaning, and every other has the opposite.
struct Polarity {
  bool value_is_lit = true;
  std::uint8_t value = 0;

  constexpr bool IsShadow(std::uint8_t pixel) const { return (pixel == value) != value_is_lit; }
  friend bool operator==(const Polarity&, const Polarity&) = default;
};

// Both use "lit=VALUE" and "shadow=VALUE". Throws InputError.
Polarity ParsePolarity(std::string_view text);
std::string PolarityText(const Polarity& polarity);

// Whether the folder holds a first light's mask.
bool HoldsMasks(const std::filesystem::path& folder);

// Rows are as in the files. Throws InputError with the path and the cause if a mask is missing, of
// another size or open to two readings, or if there are more masks than lights.
std::vector<Mask> ReadMasks(const std::filesystem::path& folder, std::size_t lights, int width,
                            int height);

Mask UpsideDown(Mask mask);

}  // namespace gnomon

// An engine's shadow masks as files: FOLDER/mask-N.png for light N, from 0, or with several
// samples FOLDER/mask-N-sample-S.png for each sample S.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "reference/frame/image.h"
#include "reference/frame/surface.h"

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

// Both use "X,Y,X,Y...", in pixels from a pixel's corner. Throws InputError.
std::vector<SamplePosition> ParsePositions(std::string_view text);
std::string PositionsText(const std::vector<SamplePosition>& positions);

// Whether the folder holds a first light's mask.
bool HoldsMasks(const std::filesystem::path& folder);

// A light's samples follow each other. Rows are as in the files. Throws InputError with the path
// and the cause if a mask is missing, of another size or open to two readings, or if there are too
// many.
std::vector<Mask> ReadMasks(const std::filesystem::path& folder, std::size_t lights, int samples,
                            int width, int height);

Mask UpsideDown(Mask mask);

}  // namespace gnomon

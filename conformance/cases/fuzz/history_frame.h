#pragma once

#include <optional>

#include "conformance/cases/histories/stage.h"
#include "reference/lattice/random.h"

namespace gnomon {

// What consecutive frames share.
struct HistoryPalette {
  History steps{};  // Four, all different.
  std::optional<DepthFormat> format{};
};

// A palette's first frames hold each order of four of its steps. The last has a large target, a
// long pass, a long draw, or states that each differ from the one before in one field.
inline constexpr int kFramesOfOrders = 4;
inline constexpr int kFramesPerHistoryPalette = kFramesOfOrders + 1;

HistoryPalette RandomHistoryPalette(Random random);

// A valid frame. Its number among those of the palette counts from 0.
Frame RandomHistoryFrame(const HistoryPalette& palette, int number, Random random);

}  // namespace gnomon

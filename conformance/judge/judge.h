// The judge: is what a device captured something that its API permits for this frame?
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "reference/base/enum_names.h"
#include "reference/frame/capabilities.h"
#include "reference/frame/captures.h"
#include "reference/frame/frame.h"

namespace gnomon {

// In order of gravity.
enum class PixelMark : std::uint8_t {
  kRight,
  kFree,      // Right, at a pixel where more than one stencil value is permitted.
  kMarginal,  // Wrong, but on a sliver or a hairline crack.
  kWrong,
};

// One captured plane with at least one pixel that is not permitted.
struct Finding {
  std::size_t capture = 0;  // Index into the captures.
  Plane plane = Plane::kStencil;
  int wrong_pixels = 0;  // Marginal ones included.
  int marginal_pixels = 0;
  // The first wrong pixel in reading order; a marginal one only if all are.
  int x = 0;
  int y = 0;
  std::string actual{};     // Its value, such as "3" or "(12, 0, 0, 255)".
  std::string permitted{};  // Such as "0 or 1".
  Image<PixelMark> marks{};
};

struct Judgement {
  std::vector<Finding> findings{};  // None is a pass.
  double free_pixel_share = 0;      // Of all captured stencil pixels, from 0 to 1.

  // True for a `fail`. Findings that are all marginal make a `warn`.
  bool Fails() const {
    return std::ranges::any_of(
        findings, [](const Finding& each) { return each.wrong_pixels > each.marginal_pixels; });
  }
};

// The frame is valid and supported by the profile, and the captures have the names, planes and
// size that it asks for; depth may be empty, and is then not judged.
Judgement Judge(const Frame& frame, const DeviceProfile& profile, const Captures& captures);

}  // namespace gnomon

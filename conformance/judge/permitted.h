// Every value that a sound device may capture. The frame is run on sets of values in place of
// values: a pixel at which no decision is in doubt keeps exactly one stencil value.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "conformance/judge/ranges.h"
#include "reference/frame/capabilities.h"
#include "reference/frame/frame.h"

namespace gnomon {

// For one Capture. A plane that it does not read is empty.
struct PermittedPlanes {
  Image<ColorRange> color{};
  Image<DepthRange> depth{};
  Image<std::uint8_t> stencil{};                  // The only value, unless the pixel is free.
  std::vector<std::map<int, StencilSet>> free{};  // For each row, its free pixels by column.

  friend bool operator==(const PermittedPlanes&, const PermittedPlanes&) = default;

  bool IsFree(int x, int y) const { return !free.empty() && free[y].contains(x); }
  StencilSet StencilAt(int x, int y) const {
    const auto found = free[y].find(x);
    return found == free[y].end() ? StencilSet::Of(stencil.at(x, y)) : found->second;
  }

  bool Permits(const CapturedPlanes& captured, Plane plane, int x, int y) const {
    if (plane == Plane::kDepth) return depth.at(x, y).Contains(captured.depth.at(x, y));
    if (plane == Plane::kStencil) {
      const std::uint8_t value = captured.stencil.at(x, y);
      return value == stencil.at(x, y) || StencilAt(x, y).Contains(value);
    }
    const ColorRange& ranges = color.at(x, y);
    const Rgba8& value = captured.color.at(x, y);
    return ranges[0].Contains(value[0]) && ranges[1].Contains(value[1]) &&
           ranges[2].Contains(value[2]) && ranges[3].Contains(value[3]);
  }

  // In every plane that was read.
  bool Permits(const CapturedPlanes& captured, int x, int y) const {
    return (captured.stencil.empty() || Permits(captured, Plane::kStencil, x, y)) &&
           (captured.depth.empty() || Permits(captured, Plane::kDepth, x, y)) &&
           (captured.color.empty() || Permits(captured, Plane::kColor, x, y));
  }
};

// Both give the same values.
enum class JudgePath : std::uint8_t {
  kRuns,    // Decides the depth test for many pixels of a row at once, where it can.
  kPixels,  // The definition: each fragment on its own.
};

// One entry for each Capture command of a valid frame.
std::vector<PermittedPlanes> Permit(const Frame& frame, const DeviceProfile& profile,
                                    JudgePath path = JudgePath::kRuns);

// Of all captured stencil pixels, the share at which more than one value is permitted.
double FreePixelShare(const std::vector<PermittedPlanes>& permitted);

}  // namespace gnomon

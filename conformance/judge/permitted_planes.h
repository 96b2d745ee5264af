#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "conformance/judge/ranges.h"
#include "reference/frame/captures.h"

namespace gnomon {

// For one Capture. A plane that it does not read is empty.
struct PermittedPlanes {
  Image<ColorRange> color{};
  Image<DepthRange> depth{};
  Image<std::uint8_t> stencil{};                  // The only value, unless the pixel is free.
  std::vector<std::map<int, StencilSet>> free{};  // For each row, its free pixels by column.

  friend bool operator==(const PermittedPlanes&, const PermittedPlanes&) = default;

  // In the planes that are read.
  void Set(int x, int y, const ColorRange& colors, const DepthRange& depths,
           const StencilSet& values) {
    if (!color.empty()) color.at(x, y) = colors;
    if (!depth.empty()) depth.at(x, y) = depths;
    if (stencil.empty()) return;
    stencil.at(x, y) = static_cast<std::uint8_t>(values.Span().lo);
    if (values.size() > 1) free[y][x] = values;
  }

  Rect bounds() const {
    return {0, 0, std::max({color.width, depth.width, stencil.width}),
            std::max({color.height, depth.height, stencil.height})};
  }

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
    return Contains(color.at(x, y), captured.color.at(x, y));
  }

  // A quick test that settles most rows. If it is false, some pixel may still be free.
  bool SurelyPermitsRow(const CapturedPlanes& captured, Plane plane, int y) const;

  // In every plane that was read.
  bool Permits(const CapturedPlanes& captured, int x, int y) const {
    return (captured.stencil.empty() || Permits(captured, Plane::kStencil, x, y)) &&
           (captured.depth.empty() || Permits(captured, Plane::kDepth, x, y)) &&
           (captured.color.empty() || Permits(captured, Plane::kColor, x, y));
  }
};

}  // namespace gnomon

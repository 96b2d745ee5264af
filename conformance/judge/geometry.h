// A frame's vertices and triangles, each once however often it is drawn. A device treats equal
// inputs alike, so the judge's reasoning about shared edges and redrawn triangles rests on these
// identities: vertices are the same if matrix, viewport and position have the same bits on a like
// target, and triangles if they have the same vertices in the same order.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "conformance/judge/freedoms.h"
#include "reference/frame/frame.h"

namespace gnomon {

using VertexId = std::uint32_t;
using TriangleId = std::uint32_t;

// Homogeneous: the pixel position is (x / w, y / w), and depth before the range is z / w.
struct Homogeneous {
  double x = 0;
  double y = 0;
  double z = 0;
  double w = 0;
};

// Only widens a search for pixels, by far more than the rounding of our own division.
inline constexpr double kSearchRoom = 0x1p-10;

// From the pixel's centre to the judged sample, in pixels.
struct SampleOffset {
  double x = 0;
  double y = 0;
};

inline SampleOffset OffsetOf(const DeviceProfile& profile, int samples, int sample) {
  const SamplePosition at = PositionOf(profile.sample_positions, samples, sample);
  return {(at[0] - kPixelCenter[0]) / 16.0, (at[1] - kPixelCenter[1]) / 16.0};
}

struct JudgedVertex {
  Homogeneous at{};
  float error_xy = 0;  // What float32 arithmetic may add to x and y, and to z.
  float error_z = 0;
  // Inside the viewport, and no step on the way there rounds: it cannot move.
  bool on_grid = false;
  bool at_planes = false;  // The near or the far plane may cut it off.
  bool extreme = false;    // A device may flush one of its numbers to zero, or overflow.
};

// The rows outside which something touches no pixel. The bottom is excluded.
struct RowSpan {
  std::int16_t top = kMaxImageSize;
  std::int16_t bottom = 0;

  bool Reaches(const Rect& area) const {
    return std::max<int>(top, area.y) < std::min<int>(bottom, area.bottom());
  }
};

struct DrawnTriangle {
  TriangleId id = 0;
  RowSpan rows{};
};

// The triangles of a draw, in order.
class DrawnTriangles {
 public:
  explicit DrawnTriangles(std::vector<DrawnTriangle> triangles);

  const std::vector<DrawnTriangle>& all() const { return triangles_; }

  // Calls visit(index, id) for each that may touch a pixel in the area's rows.
  template <class Visit>
  void ForEachReaching(const Rect& area, const Visit& visit) const {
    for (std::size_t group = 0; group < groups_.size(); ++group) {
      if (!groups_[group].Reaches(area)) continue;
      const std::size_t end = std::min(triangles_.size(), (group + 1) * kGroupSize);
      for (std::size_t index = group * kGroupSize; index < end; ++index) {
        if (triangles_[index].rows.Reaches(area)) visit(index, triangles_[index].id);
      }
    }
  }

 private:
  // Neighbours in a mesh are mostly near on the screen, so a band passes over most groups.
  static constexpr std::size_t kGroupSize = 64;

  std::vector<DrawnTriangle> triangles_;
  std::vector<RowSpan> groups_;
};

struct Geometry {
  std::vector<JudgedVertex> vertices{};
  std::vector<std::array<VertexId, 3>> triangles{};
  std::vector<DrawnTriangles> lists{};
  std::vector<std::uint32_t> list_of_draw{};  // Draws that fetch and transform alike share one.

  // By the number of the Draw command.
  const DrawnTriangles& DrawnBy(std::size_t draw) const { return lists[list_of_draw[draw]]; }
};

Geometry GeometryOf(const Frame& frame, const Freedoms& freedoms);

}  // namespace gnomon

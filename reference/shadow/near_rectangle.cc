#include "reference/shadow/near_rectangle.h"

#include <array>
#include <cmath>
#include <vector>

namespace gnomon {
namespace {

// A float32 dot product of four terms is off by at most 2^-22 of the sum of their magnitudes. The
// factor of 16 on top is for the device's clipping.
constexpr double kRelativeError = 0x1p-18;

// The ray passes through this point of the image. No edge of a scene made by hand does.
constexpr double kRayX = 0.1372908417630592;
constexpr double kRayY = -0.2918273645108461;

// How far a point is inside each of the six planes of the near rectangle, taken as a flat box and
// grown by the point's possible error. It is linear along a triangle, as the error bound is.
using ClipDistances = std::array<double, 6>;

// What every vertex keeps. The few triangles that come near find their clearances again.
struct ClipVertex {
  double across = 0;  // x and y, measured from the ray.
  double up = 0;
  double z = 0;
  unsigned outside = 0;  // A bit for each plane from which its clearance is negative.
};

struct Measured {
  ClipDistances clearance{};
  ClipVertex vertex{};
};

using Corners = std::array<const ClipVertex*, 3>;

Measured ToClip(const Float4x4& matrix, const Float4& position) {
  std::array<double, 4> clip{};
  std::array<double, 4> error{};
  for (int row = 0; row < 4; ++row) {
    for (int column = 0; column < 4; ++column) {
      const double term = double{matrix[4 * row + column]} * position[column];
      clip[row] += term;
      error[row] += kRelativeError * std::abs(term);
    }
  }
  const auto [x, y, z, w] = clip;
  const double half_width = w + error[3] + error[0];
  const double half_height = w + error[3] + error[1];
  const double half_depth = error[3] + error[2];
  const ClipDistances clearance{half_depth - z, half_depth + z,  half_width - x,
                                half_width + x, half_height - y, half_height + y};
  unsigned outside = 0;
  for (const double each : clearance) outside = 2 * outside + (each < 0 ? 1 : 0);
  return {clearance, {.across = x - kRayX * w, .up = y - kRayY * w, .z = z, .outside = outside}};
}

std::vector<ClipDistances> KeepInside(const std::vector<ClipDistances>& polygon,
                                      std::size_t plane) {
  std::vector<ClipDistances> kept;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const ClipDistances& from = polygon[i];
    const ClipDistances& to = polygon[(i + 1) % polygon.size()];
    if (from[plane] >= 0) kept.push_back(from);
    if ((from[plane] >= 0) == (to[plane] >= 0)) continue;
    const double t = from[plane] / (from[plane] - to[plane]);
    ClipDistances& crossing = kept.emplace_back();
    for (std::size_t k = 0; k < crossing.size(); ++k) crossing[k] = from[k] + t * (to[k] - from[k]);
  }
  return kept;
}

bool MayCutNearRectangle(std::vector<ClipDistances> polygon) {
  constexpr std::size_t kPlanes = ClipDistances{}.size();
  for (std::size_t plane = 0; plane < kPlanes; ++plane) polygon = KeepInside(polygon, plane);
  return !polygon.empty();
}

// Swapping the ends negates this exactly, so the ray cannot slip between two triangles.
double EdgeValue(const ClipVertex& from, const ClipVertex& to) {
  return from.across * to.up - from.up * to.across;
}

// The side of the edge on which the ray lies. A ray that is on it moves right, then up, by a hair.
int SideOfRay(const ClipVertex& from, const ClipVertex& to) {
  for (const double value : {EdgeValue(from, to), from.up - to.up, to.across - from.across}) {
    if (value != 0) return value > 0 ? 1 : -1;
  }
  return 0;
}

// 1 if the ray, beyond the near plane, meets a triangle that is counter-clockwise in the image, -1
// if a clockwise one, else 0. Nothing is divided by w, so corners may be behind the eye.
int Crossing(const Corners& corners) {
  const auto& [a, b, c] = corners;
  const int side = SideOfRay(*a, *b);
  if (SideOfRay(*b, *c) != side || SideOfRay(*c, *a) != side) return 0;
  const double z = EdgeValue(*b, *c) * a->z + EdgeValue(*c, *a) * b->z + EdgeValue(*a, *b) * c->z;
  return side * z > 0 ? side : 0;
}

}  // namespace

std::optional<int> CountAtNearRectangle(const ShadowVolume& volume, const Float4x4& object_to_clip,
                                        Winding outside) {
  std::vector<ClipVertex> vertices;
  vertices.reserve(volume.vertices.size());
  for (const Float4& each : volume.vertices)
    vertices.push_back(ToClip(object_to_clip, each).vertex);
  const auto clearance = [&](std::size_t corner) {
    return ToClip(object_to_clip, volume.vertices[volume.corners[corner]]).clearance;
  };

  int entries = 0;
  for (std::size_t i = 0; i < volume.corners.size(); i += 3) {
    const Corners corners{&vertices[volume.corners[i]], &vertices[volume.corners[i + 1]],
                          &vertices[volume.corners[i + 2]]};
    const bool is_beyond_a_plane =
        (corners[0]->outside & corners[1]->outside & corners[2]->outside) != 0;
    if (!is_beyond_a_plane &&
        MayCutNearRectangle({clearance(i), clearance(i + 1), clearance(i + 2)})) {
      return std::nullopt;
    }
    entries += i < volume.first_turned ? Crossing(corners) : -Crossing(corners);
  }
  // The ray ends outside the volume, so it started inside as often as it leaves more than it
  // enters.
  return outside == Winding::kCounterClockwise ? -entries : entries;
}

}  // namespace gnomon

#include "reference/shadow/planes.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "reference/base/input_error.h"

namespace gnomon {
namespace {

// Of the mesh's reach from its origin: room for coordinates that were saved with six digits.
constexpr double kRelativeThickness = 0x1p-16;

}  // namespace

std::vector<FlatPart> SplitIntoPlanes(const Mesh& mesh) {
  const std::vector<Vec3>& at = mesh.positions;
  double reach = 0;
  for (const Vec3& position : at) reach = std::max(reach, Length(Widen(position)));
  const auto normal_of = [&](const Triangle& t) {
    return AreaNormal(at[t[0]], at[t[1]], at[t[2]]);
  };
  const auto area_of = [&](const Triangle& t) { return Length(normal_of(t)); };

  // The largest triangle of each part gives its plane, as rounding tilts that one least.
  std::vector<Triangle> triangles = mesh.triangles;
  std::ranges::sort(triangles, {}, [&](const Triangle& t) { return std::pair(-area_of(t), t); });

  std::vector<FlatPart> parts;
  for (const Triangle& triangle : triangles) {
    if (area_of(triangle) == 0) break;
    auto part = std::ranges::find_if(parts, [&](const FlatPart& each) {
      return std::ranges::all_of(triangle, [&](std::uint32_t corner) {
        return std::abs(Dot(each.plane, AsPoint(Widen(at[corner])))) <= each.thickness;
      });
    });
    if (part == parts.end()) {
      if (parts.size() == kMaxPlanes) {
        throw InputError("a receiver of planar shadows may have at most " +
                         std::to_string(kMaxPlanes) + " planes");
      }
      const Vec3d n = Normalize(normal_of(triangle));
      part = parts.insert(part, {.plane = {n.x, n.y, n.z, -Dot(n, Widen(at[triangle[0]]))},
                                 .thickness = kRelativeThickness * reach});
    }
    part->triangles.push_back(triangle);
  }
  return parts;
}

}  // namespace gnomon

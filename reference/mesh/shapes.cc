// Seams weld because both sides compute a shared vertex from the same whole numbers, and because
// our sine is exactly periodic.
#include "reference/mesh/shapes.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <span>
#include <utility>

#include "reference/math/matrix.h"

namespace gnomon {
namespace {

struct SurfacePoint {
  Vec3d position{};
  Vec3d normal{};
};

// Adds a grid of cells whose corners are surface(column, row). Seen from outside, columns run to
// the right and rows upwards. Where a row shrinks to a point, its cells are single triangles.
template <class Surface>
void AddPatch(int columns, int rows, Surface surface, Mesh& mesh) {
  const auto first = static_cast<std::uint32_t>(mesh.positions.size());
  for (int row = 0; row <= rows; ++row) {
    for (int column = 0; column <= columns; ++column) {
      const SurfacePoint point = surface(column, row);
      mesh.positions.push_back(Narrow(point.position));
      mesh.normals.push_back(Narrow(point.normal));
      mesh.uvs.push_back({static_cast<float>(column) / static_cast<float>(columns),
                          static_cast<float>(row) / static_cast<float>(rows)});
    }
  }
  const std::vector<Vec3>& at = mesh.positions;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const std::uint32_t low = first + row * (columns + 1) + column;
      const std::uint32_t high = low + columns + 1;
      if (at[low] != at[low + 1]) mesh.triangles.push_back({low, low + 1, high + 1});
      if (at[high] != at[high + 1]) mesh.triangles.push_back({low, high + 1, high});
    }
  }
}

// From -0.5 at step 0 to 0.5 at the last.
double Centred(int step, int steps) { return (2.0 * step - steps) / (2.0 * steps); }

// The unit circle in the plane y = 0, counter-clockwise as seen from above.
Vec3d AroundY(int step, int steps) {
  const double degrees = 360.0 * step / steps;
  return {SinDegrees(degrees), 0, CosDegrees(degrees)};
}

// One of the cubes that the unit cube is cut into, by its number along each axis.
using Block = std::array<int, 3>;

void AddBlockFace(const Block& block, int axis, int side, int blocks, int cells, Mesh& mesh) {
  const int right = (axis + (side > 0 ? 1 : 2)) % 3;
  const int up = 3 - axis - right;
  std::array<double, 3> normal{};
  normal[axis] = side;
  const auto surface = [&](int column, int row) {
    std::array<int, 3> steps{};
    steps[axis] = side > 0 ? cells : 0;
    steps[right] = column;
    steps[up] = row;
    const auto along = [&](int i) { return Centred(block[i] * cells + steps[i], blocks * cells); };
    return SurfacePoint{{along(0), along(1), along(2)}, {normal[0], normal[1], normal[2]}};
  };
  const std::size_t first = mesh.uvs.size();
  AddPatch(cells, cells, surface, mesh);
  if (right != 1) return;
  // The columns run along y, and an image should stand upright on a wall.
  for (Vec2& uv : std::span(mesh.uvs).subspan(first)) uv = {1 - uv.y, uv.x};
}

// The outside of three bars that are one block thick and an odd number long. One block is a box.
Mesh Bars(int blocks, int detail) {
  const auto filled = [blocks](const Block& block) {
    return std::ranges::min(block) >= 0 && std::ranges::max(block) < blocks &&
           std::ranges::count(block, blocks / 2) >= 2;
  };
  const int cells = (detail + blocks - 1) / blocks;
  Mesh mesh{.solid = true};
  for (int i = 0; i < blocks * blocks * blocks; ++i) {
    const Block block{i % blocks, i / blocks % blocks, i / blocks / blocks};
    if (!filled(block)) continue;
    for (int axis = 0; axis < 3; ++axis) {
      for (const int side : {-1, 1}) {
        Block neighbour = block;
        neighbour[axis] += side;
        if (!filled(neighbour)) AddBlockFace(block, axis, side, blocks, cells, mesh);
      }
    }
  }
  return mesh;
}

Mesh Box(int detail) { return Bars(1, detail); }
Mesh ThreeBars(int detail) { return Bars(5, detail); }

Mesh Room(int detail) {
  Mesh mesh = Box(detail);
  for (Triangle& triangle : mesh.triangles) std::swap(triangle[1], triangle[2]);
  for (Vec3& normal : mesh.normals) normal = Narrow(-Widen(normal));
  for (Vec2& uv : mesh.uvs) uv.x = 1 - uv.x;
  mesh.solid = false;
  return mesh;
}

Mesh Cylinder(int detail) {
  const int columns = 4 * detail;
  const int rings = (detail + 1) / 2;
  Mesh mesh{.solid = true};
  const auto wall = [&](int column, int row) {
    const Vec3d outwards = AroundY(column, columns);
    return SurfacePoint{0.5 * outwards + Vec3d{0, Centred(row, detail), 0}, outwards};
  };
  AddPatch(columns, detail, wall, mesh);
  for (const double side : {-1, 1}) {
    const auto cap = [&](int column, int row) {
      const double radius = 0.5 * (side < 0 ? row : rings - row) / rings;
      return SurfacePoint{radius * AroundY(column, columns) + Vec3d{0, side / 2, 0}, {0, side, 0}};
    };
    AddPatch(columns, rings, cap, mesh);
  }
  return mesh;
}

Mesh Sphere(int detail) {
  const auto surface = [&](int column, int row) {
    const double latitude = 180 * Centred(row, 2 * detail);
    const Vec3d normal =
        CosDegrees(latitude) * AroundY(column, 4 * detail) + Vec3d{0, SinDegrees(latitude), 0};
    return SurfacePoint{0.5 * normal, normal};
  };
  Mesh mesh{.solid = true};
  AddPatch(4 * detail, 2 * detail, surface, mesh);
  return mesh;
}

// A tube about the curve that winds twice round a torus of radii 2 and 1, and three times through
// its hole. The torus's normal is normal to the curve too, which gives a frame that closes.
Mesh TorusKnot(int detail) {
  constexpr double kTubeRadius = 0.45;  // The strands are more than 1.6 apart.
  const int columns = 24 * detail;
  const int rows = std::max(3, 2 * detail);
  const auto surface = [&](int column, int row) {
    const double t = 360.0 * column / columns;
    const Vec3d outwards{CosDegrees(2 * t), SinDegrees(2 * t), 0};
    const Vec3d onwards{-outwards.y, outwards.x, 0};
    const double cosine = CosDegrees(3 * t);
    const Vec3d torus_normal = cosine * outwards + Vec3d{0, 0, SinDegrees(3 * t)};
    const Vec3d tangent = 2 * (2 + cosine) * onwards + 3 * Cross(torus_normal, onwards);
    const Vec3d binormal = Normalize(Cross(torus_normal, tangent));
    const Vec3d circle = AroundY(row, rows);
    const Vec3d normal = circle.z * torus_normal + circle.x * binormal;
    const Vec3d position = 2 * outwards + torus_normal + kTubeRadius * normal;
    return SurfacePoint{position / (2 * (3 + kTubeRadius)), normal};
  };
  Mesh mesh{.solid = true};
  AddPatch(columns, rows, surface, mesh);
  return mesh;
}

Mesh Sheet(int detail) {
  const auto surface = [&](int column, int row) {
    return SurfacePoint{{Centred(column, detail), 0, Centred(detail - row, detail)}, {0, 1, 0}};
  };
  Mesh mesh;
  AddPatch(detail, detail, surface, mesh);
  return mesh;
}

struct Recipe {
  Mesh (*make)(int detail);
  int default_detail;
};

// In the order of Shape's enumerators.
constexpr std::array<Recipe, ValuesOf<Shape>().size()> kRecipes{{
    {Box, 4},
    {Room, 16},
    {Cylinder, 8},
    {Sphere, 8},
    {TorusKnot, 8},
    {ThreeBars, 5},
    {Sheet, 32},
}};

}  // namespace

int DefaultDetail(Shape shape) { return kRecipes[static_cast<std::size_t>(shape)].default_detail; }

std::size_t TriangleCount(Shape shape, int detail) {
  const std::size_t n = detail;
  switch (shape) {
    case Shape::kBox:
    case Shape::kRoom: return 12 * n * n;
    case Shape::kCylinder: return 16 * n * n - (n % 2 == 0 ? 8 * n : 0);
    case Shape::kSphere: return 16 * n * n - 8 * n;
    case Shape::kTorusKnot: return 48 * n * std::max<std::size_t>(3, 2 * n);
    case Shape::kCross: return 108 * ((n + 4) / 5) * ((n + 4) / 5);
    case Shape::kSheet: break;
  }
  return 2 * n * n;
}

Mesh MakeShape(Shape shape, int detail) {
  assert(detail >= 1 && detail <= kMaxDetail);
  return kRecipes[static_cast<std::size_t>(shape)].make(detail);
}

}  // namespace gnomon

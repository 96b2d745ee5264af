#pragma once

#include <cstdint>

#include "reference/base/enum_names.h"
#include "reference/mesh/mesh.h"

namespace gnomon {

// Each is centred on the origin and fills the cube from -0.5 to 0.5 along at least one axis.
enum class Shape : std::uint8_t {
  kBox,
  kRoom,      // A box that faces inwards.
  kCylinder,  // Along y, with caps.
  kSphere,
  kTorusKnot,  // A trefoil about z.
  kCross,      // The outside of three bars, one along each axis.
  kSheet,      // In the plane y = 0, facing +y.
};
constexpr auto NamesOf(Shape /*tag*/) {
  return Names("box", "room", "cylinder", "sphere", "torus_knot", "cross", "sheet");
}

inline constexpr int kMaxDetail = 512;

int DefaultDetail(Shape shape);

// Of MakeShape, without making it.
std::size_t TriangleCount(Shape shape, int detail);

// The shape with normals and texture coordinates. Lighting is per vertex, so flat faces are divided
// too: `detail`, from 1 to kMaxDetail, is about the number of cells along a side, and triangles
// grow as its square. All but the room and the sheet are solid.
Mesh MakeShape(Shape shape, int detail);
inline Mesh MakeShape(Shape shape) { return MakeShape(shape, DefaultDetail(shape)); }

}  // namespace gnomon

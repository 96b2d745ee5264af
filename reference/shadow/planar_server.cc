#include "reference/shadow/planar_server.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "reference/base/input_error.h"
#include "reference/shadow/collecting_server.h"
#include "reference/shadow/flatten.h"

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

namespace {

constexpr std::uint8_t kShadowBit = 1;
constexpr std::uint8_t kReceiverBit = 2;

constexpr State kMarkReceiver{.depth = {.test = true, .compare = Compare::kEqual, .write = false},
                              .stencil = {.test = true,
                                          .front = {.on_pass = StencilOp::kReplace,
                                                    .reference = kReceiverBit,
                                                    .write_mask = kReceiverBit}},
                              .color_mask = ColorMask::kNone};

// The mark stands in for the depth test, so the shadow needs no bias and cannot fight its receiver.
constexpr State kMarkShadow{.stencil = {.test = true,
                                        .front = {.compare = Compare::kEqual,
                                                  .on_pass = StencilOp::kReplace,
                                                  .reference = kReceiverBit | kShadowBit,
                                                  .read_mask = kReceiverBit,
                                                  .write_mask = kShadowBit}},
                            .color_mask = ColorMask::kNone};

struct ReceiverPlane {
  ShadowScreen screen{};
  std::vector<Vec3> corners{};  // The mesh's own, in its order, so they have its depth.
  Matrix world_to_object{};
  Float4x4 object_to_clip = kIdentity;
};

ReceiverPlane PlaneOf(const FlatPart& part, const Mesh& mesh, const Placement& placement) {
  std::vector<Vec3> corners;
  for (const Triangle& triangle : part.triangles) {
    for (const std::uint32_t corner : triangle) corners.push_back(mesh.positions[corner]);
  }
  Vec3d low = Widen(corners.front());
  Vec3d high = low;
  for (const Vec3& corner : corners) {
    low = Min(low, Widen(corner));
    high = Max(high, Widen(corner));
  }
  // The stencil cuts the shadow to the receiver. The box only keeps its coordinates small.
  const Vec3d margin = Length(high - low) / 8 * Vec3d{1, 1, 1};
  return {.screen = {part.plane, part.thickness, low - margin, high + margin},
          .corners = std::move(corners),
          .world_to_object = AffineInverse(placement.object_to_world),
          .object_to_clip = placement.object_to_clip};
}

void AddTriangles(State state, const std::vector<Vec3>& corners, const Float4x4& matrix,
                  FramePart& part) {
  std::vector<Float4> vertices;
  vertices.reserve(corners.size());
  for (const Vec3& corner : corners) vertices.push_back(BufferPosition(corner));
  state.vertex_buffer = AddPositionBuffer(vertices, part.buffers);
  state.matrix = matrix;
  AddDraw(state, 0, corners.size(), part.commands);
}

class PlanarServer final : public CollectingServer {
 public:
  void BeginScene(const ShadowOptions& options) override {
    CollectingServer::BeginScene(options);
    planes_.clear();
  }

  void AttachReceiver(const Mesh& mesh, const Placement& placement) override {
    for (const FlatPart& part : SplitIntoPlanes(mesh)) {
      planes_.push_back(PlaneOf(part, mesh, placement));
    }
  }

 private:
  std::vector<Vec3> ShadowOn(const ReceiverPlane& plane, const Vec4d& light) const {
    std::vector<Vec3> shadow;
    for (const PlacedCaster& placed : casters()) {
      const std::vector<Vec3> corners =
          FlattenCaster(*placed.caster, plane.world_to_object * placed.placement.object_to_world,
                        plane.world_to_object * light, plane.screen);
      shadow.insert(shadow.end(), corners.begin(), corners.end());
    }
    return shadow;
  }

  ShadowPass PassOf(const Vec4d& light) const override {
    ShadowPass pass{.part = {.commands = {Clear{.stencil = 0}}}, .count_bound = 1};
    for (const ReceiverPlane& plane : planes_) {
      const std::vector<Vec3> shadow = ShadowOn(plane, light);
      if (shadow.empty()) continue;
      AddTriangles(kMarkReceiver, plane.corners, plane.object_to_clip, pass.part);
      AddTriangles(kMarkShadow, shadow, plane.object_to_clip, pass.part);
      pass.part.commands.emplace_back(Clear{.stencil = 0, .stencil_mask = kReceiverBit});
    }
    return pass;
  }

  std::vector<ReceiverPlane> planes_;
};

}  // namespace

std::unique_ptr<ShadowServer> MakePlanarServer() { return std::make_unique<PlanarServer>(); }

}  // namespace gnomon

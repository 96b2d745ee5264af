#include "conformance/tools/masks/demands.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>
#include <utility>
#include <vector>

#include "conformance/judge/freedoms.h"
#include "reference/mesh/statistics.h"
#include "reference/render/passes/shadow_passes.h"
#include "reference/render/render.h"

namespace gnomon {
namespace {

using Corners = std::array<Vec3d, 3>;

Corners CornersOf(const Mesh& mesh, const Triangle& triangle, const Matrix& world) {
  const auto at = [&](int i) { return TransformPoint(world, Widen(mesh.positions[triangle[i]])); };
  return {at(0), at(1), at(2)};
}

// The side of the triangle that the point is on, or 0 if an engine's floats may say otherwise. It
// may move each corner and the point by a few last places of the largest coordinate.
int ClearSideOf(const Corners& corners, const Vec4d& point) {
  const auto& [a, b, c] = corners;
  const Vec3d u = b - a;
  const Vec3d v = c - a;
  const Vec3d way = point.xyz() - point.w * a;
  const double moved = 4 * kRoundoff * std::max({Length(a), Length(b), Length(c)});
  const double way_moved = (point.w * moved) + (4 * kRoundoff * Length(point.xyz()));
  const double doubt =
      (moved * (Length(u) + Length(v)) * Length(way)) + (way_moved * Length(u) * Length(v));
  const double height = Dot(Cross(u, v), way);
  if (std::abs(height) <= doubt) return 0;
  return height > 0 ? 1 : -1;
}

bool IsSolid(const Mesh& mesh) {
  if (mesh.solid) return true;
  double volume = 0;
  for (const Triangle& triangle : mesh.triangles) {
    const auto [a, b, c] = CornersOf(mesh, triangle, Matrix{});
    volume += Dot(a, Cross(b, c));
  }
  if (volume <= 0) return false;
  const MeshStatistics statistics = StatisticsOf(mesh);
  return statistics.open_edges == 0 && statistics.miswound_edges == 0;
}

// By the solid angle of a closed surface, which is 0 from outside and 4 pi from inside; Van
// Oosterom and Strackee 1983, "The Solid Angle of a Plane Triangle".
bool Encloses(const Receiver& solid, const Vec4d& light) {
  if (light.w == 0) return false;
  const Matrix from_light = Translation(-light.xyz()) * solid.world;
  double half_angle = 0;
  for (const Triangle& triangle : solid.object->mesh->triangles) {
    const auto [a, b, c] = CornersOf(*solid.object->mesh, triangle, from_light);
    half_angle += std::atan2(Dot(a, Cross(b, c)),
                             (Length(a) * Length(b) * Length(c)) + (Dot(a, b) * Length(c)) +
                                 (Dot(b, c) * Length(a)) + (Dot(c, a) * Length(b)));
  }
  return std::abs(half_angle) > std::numbers::pi;
}

// Every pass draws a triangle from the same vertices in the same order, and so at the same depth.
class Surveyor {
 public:
  explicit Surveyor(const PassContext& context) : context_(context), frame_(context.frame) {
    for (const Receiver& each : context.objects) {
      const Mesh& mesh = *each.object->mesh;
      const auto [entry, added] = meshes_.try_emplace(&mesh);
      if (!added || mesh.triangles.empty()) continue;
      std::vector<Float4> positions(mesh.positions.size());
      std::ranges::transform(mesh.positions, positions.begin(), BufferPosition);
      entry->second = {AddPositionBuffer(positions, frame_.buffers), AddIndices(mesh.triangles),
                       IsSolid(mesh)};
    }
  }

  void AddDepth() {
    frame_.commands.emplace_back(
        Clear{.depth = static_cast<float>(FarDepth(context_.scene.camera))});
    for (const Receiver& each : context_.layer) {
      if (IsDrawn(*each.object)) DrawWhole(each, {.depth = {.test = true}});
    }
    frame_.commands.emplace_back(Capture{"depth", {.depth = true}});
  }

  void AddLight(std::size_t index) {
    const Vec4d light = HomogeneousPosition(context_.scene.lights[index]);
    context_.shadows.AddStencilPass(context_, index);
    frame_.commands.emplace_back(Clear{.stencil = 0});
    for (const Receiver& each : context_.objects) MarkTurnedAway(each, light);
    frame_.commands.emplace_back(Capture{fmt::format("turned-away-{}", index), {.stencil = true}});
    frame_.commands.emplace_back(Clear{.stencil = 0});
    for (const Receiver& each : context_.objects) CountInside(each, light);
    frame_.commands.emplace_back(Capture{fmt::format("inside-{}", index), {.stencil = true}});
  }

 private:
  struct Uploaded {
    BufferId vertices{};
    BufferId indices{};
    bool solid = false;
  };

  BufferId AddIndices(const std::vector<Triangle>& triangles) {
    std::vector<std::uint32_t> corners;
    for (const Triangle& each : triangles) corners.insert(corners.end(), each.begin(), each.end());
    return AddIndexBuffer(corners, frame_.buffers);
  }

  void DrawSome(const Receiver& receiver, State state, BufferId indices, std::size_t triangles) {
    if (triangles == 0) return;
    state.color_mask = ColorMask::kNone;
    state.vertex_buffer = meshes_.at(receiver.object->mesh.get()).vertices;
    state.index_buffer = indices;
    state.matrix = receiver.object_to_clip;
    AddDraw(state, 0, 3 * triangles, frame_.commands);
  }

  void DrawWhole(const Receiver& receiver, const State& state) {
    const Mesh& mesh = *receiver.object->mesh;
    DrawSome(receiver, state, meshes_.at(&mesh).indices, mesh.triangles.size());
  }

  void MarkTurnedAway(const Receiver& receiver, const Vec4d& light) {
    const SceneObject& object = *receiver.object;
    if (!IsDrawn(object)) return;
    const bool takes_shadows = IsOpaque(object) && !HasOneLevel(object.lighting);
    const Vec4d eye = AsPoint(context_.scene.camera.position);
    std::vector<Triangle> marked;
    for (const Triangle& triangle : object.mesh->triangles) {
      const Corners corners = CornersOf(*object.mesh, triangle, receiver.world);
      if (!takes_shadows || ClearSideOf(corners, eye) * ClearSideOf(corners, light) <= 0) {
        marked.push_back(triangle);
      }
    }
    if (marked.empty()) return;
    DrawSome(receiver,
             {.depth = {.test = true, .compare = Compare::kLessEqual, .write = false},
              .stencil = {.test = true, .front = {.on_pass = StencilOp::kReplace, .reference = 1}}},
             AddIndices(marked), marked.size());
  }

  // z-fail, with the solid itself for a volume. A mirrored one must not cancel another.
  void CountInside(const Receiver& receiver, const Vec4d& light) {
    const SceneObject& object = *receiver.object;
    if (!object.casts_shadow || !meshes_.at(object.mesh.get()).solid) return;
    if (Encloses(receiver, light)) return;
    const bool mirrored = AffineDeterminant(receiver.world) < 0;
    DrawWhole(receiver, {.front_face = mirrored ? Winding::kClockwise : Winding::kCounterClockwise,
                         .depth = {.test = true, .write = false},
                         .stencil = {.test = true,
                                     .two_sided = true,
                                     .front = {.on_depth_fail = StencilOp::kDecrementWrap},
                                     .back = {.on_depth_fail = StencilOp::kIncrementWrap}}});
  }

  const PassContext& context_;
  Frame& frame_;
  std::map<const Mesh*, Uploaded> meshes_;
};

void SurveyPass(const PassContext& context) {
  Surveyor surveyor(context);
  surveyor.AddDepth();
  for (std::size_t light = 0; light < context.scene.lights.size(); ++light) {
    surveyor.AddLight(light);
  }
}

void HideVolumes(std::vector<SceneObject>& objects) {
  for (SceneObject& object : objects) {
    object.shadow.volume = VolumeLook::kHidden;
    HideVolumes(object.children);
  }
}

}  // namespace

Frame SurveyFrame(Scene scene) {
  // How the scene would have gnomon draw its volumes does not bind an engine.
  scene.shadow = {.method = SceneShadowMethod::kZFail, .distance = scene.shadow.distance};
  scene.target = {.samples = scene.target.samples, .depth_format = scene.target.depth_format};
  scene.earlier_times.clear();
  HideVolumes(scene.objects);
  return Renderer().Render(scene, {.after = {SurveyPass}});
}

}  // namespace gnomon

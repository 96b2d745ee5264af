#include "reference/render/passes.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "reference/base/input_error.h"
#include "reference/shadow/caster.h"
#include "reference/shadow/frame_part.h"

namespace gnomon {
namespace {

// Halfway from infinity to 1: behind every volume, and clear of the far clipping plane.
constexpr float kBackgroundDepth = (kDepthAtInfinity + 1) / 2;

Float4 Opaque(const Vec3d& color) {
  const Vec3 rounded = Narrow(color);
  return {rounded.x, rounded.y, rounded.z, 1};
}

void Push(const Float4& values, std::vector<float>& floats) {
  floats.insert(floats.end(), values.begin(), values.end());
}

Float4 PositionOf(const SurfaceVertex& vertex, const Receiver& receiver) {
  return BufferPosition(receiver.object->mesh->positions[vertex.source]);
}

void DrawReceiver(const Receiver& receiver, std::vector<float> vertices, State state,
                  Frame& frame) {
  if (vertices.empty()) return;
  state.vertex_buffer = AddVertexBuffer(std::move(vertices), frame.buffers);
  state.index_buffer = receiver.index_buffer;
  state.matrix = receiver.object_to_clip;
  AddDraw(state, 0, receiver.surface.corners.size(), frame.commands);
}

// Where the stencil is 0 nothing was drawn, and the depth is still that of the far distance. The
// volumes would be counted there as if a wall stood at it.
void PushBackgroundBehindVolumes(Frame& frame) {
  constexpr float kZ = kBackgroundDepth;
  const int whole_view =
      AddVertexBuffer({-2, -2, kZ, 1, 6, -2, kZ, 1, -2, 6, kZ, 1}, frame.buffers);
  AddDraw({.depth = {.test = true, .compare = Compare::kAlways},
           .stencil = {.test = true, .front = {.compare = Compare::kEqual}},
           .color_mask = ColorMask::kNone,
           .vertex_buffer = whole_view},
          0, 3, frame.commands);
}

}  // namespace

Receiver AddReceiver(const Scene& scene, const PlacedObject& placed, Frame& frame) {
  const Camera& camera = scene.camera;
  const double aspect = static_cast<double>(scene.width) / scene.height;
  // The view comes first, so that large translations cancel before anything scales them.
  const Matrix object_to_eye = ViewMatrix(camera) * placed.world;
  Receiver receiver{.object = placed.object,
                    .object_to_clip = Narrow(ProjectionMatrix(camera, aspect) * object_to_eye)};
  if (!std::ranges::all_of(receiver.object_to_clip, [](float x) { return std::isfinite(x); })) {
    throw InputError("objects: an object is too large, or too far from the camera, to be drawn");
  }
  receiver.surface = SurfaceSeenFrom(camera.position, *placed.object->mesh, placed.world);
  if (receiver.surface.vertices.size() < receiver.surface.corners.size()) {
    receiver.index_buffer = AddIndexBuffer(receiver.surface.corners, frame.buffers);
  }
  return receiver;
}

void AddAmbientPass(const Scene& scene, std::span<const Receiver> receivers, Frame& frame) {
  frame.commands.emplace_back(Clear{.color = Opaque(scene.background),
                                    .depth = static_cast<float>(FarDepth(scene.camera)),
                                    .stencil = 0});
  State state{.depth = {.test = true}};
  if (scene.camera.far_distance) {
    state.stencil = {.test = true, .front = {.on_pass = StencilOp::kReplace, .reference = 1}};
  }
  for (const Receiver& receiver : receivers) {
    std::vector<float> vertices;
    vertices.reserve(4 * receiver.surface.vertices.size());
    for (const SurfaceVertex& vertex : receiver.surface.vertices) {
      Push(PositionOf(vertex, receiver), vertices);
    }
    const SceneObject& object = *receiver.object;
    state.color = Opaque(Min(Tint(scene.ambient, object.color) + object.emissive, {1, 1, 1}));
    DrawReceiver(receiver, std::move(vertices), state, frame);
  }
  if (scene.camera.far_distance) PushBackgroundBehindVolumes(frame);
}

void AddLightPass(const SceneLight& light, std::span<const Receiver> receivers, Frame& frame) {
  // The increment keeps a second face at the same depth from adding the light again.
  constexpr State kState{
      .depth = {.test = true, .compare = Compare::kEqual, .write = false},
      .stencil = {.test = true,
                  .front = {.compare = Compare::kEqual, .on_pass = StencilOp::kIncrementWrap}},
      .blend = Blend::kAdd,
      .layout = {.stride = 8, .color = 4},
      .shader = Shader::kGouraud};
  const Vec4d position = HomogeneousPosition(light);
  for (const Receiver& receiver : receivers) {
    const Vec3d full = Tint(light.color, receiver.object->color);
    std::vector<float> vertices;
    vertices.reserve(8 * receiver.surface.vertices.size());
    for (const SurfaceVertex& vertex : receiver.surface.vertices) {
      Push(PositionOf(vertex, receiver), vertices);
      Push(DiffuseColor(vertex, position, full), vertices);
    }
    DrawReceiver(receiver, std::move(vertices), kState, frame);
  }
}

void AddShadowQuad(const SceneLight& light, Frame& frame) {
  if (light.shadow_density == 0) return;
  // Blending would otherwise leave the image translucent in the shadow.
  constexpr auto kAllButAlpha = static_cast<ColorMask>(0b0111);
  Float4 color = Opaque(light.shadow_color);
  color[3] = static_cast<float>(light.shadow_density);
  std::vector<float> corners;
  for (const Vec2& corner : {Vec2{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}}) {
    Push({corner.x, corner.y, 0.5F, 1}, corners);
  }
  AddDraw({.stencil = {.test = true, .front = {.compare = Compare::kNotEqual}},
           .color_mask = kAllButAlpha,
           .blend = Blend::kAlpha,
           .vertex_buffer = AddVertexBuffer(std::move(corners), frame.buffers),
           .color = color},
          0, 6, frame.commands);
}

}  // namespace gnomon

#include "reference/render/surface_passes.h"

#include <utility>
#include <vector>

#include "reference/shadow/frame_part.h"

namespace gnomon {
namespace {

// Halfway from infinity to 1: behind every volume, and clear of the far clipping plane.
constexpr float kBackgroundDepth = (kDepthAtInfinity + 1) / 2;

// The increment keeps a second face at the same depth from being drawn too.
constexpr State kOnceAtLaidDepth{
    .depth = {.test = true, .compare = Compare::kEqual, .write = false},
    .stencil = {.test = true,
                .front = {.compare = Compare::kEqual, .on_pass = StencilOp::kIncrementWrap}}};

void Push(const Float4& values, std::vector<float>& floats) {
  floats.insert(floats.end(), values.begin(), values.end());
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

void DrawAmbient(const PassContext& context, State state) {
  const Vec3d ambient = TotalAmbient(context.scene);
  for (const Receiver& receiver : context.layer) {
    const SceneObject& object = *receiver.object;
    state.color =
        WithAlpha(Min(Tint(ambient, object.color) + object.emissive, {1, 1, 1}), object.opacity);
    DrawReceiver(receiver, PositionsOf(receiver), state, context.frame);
  }
}

}  // namespace

void AddAmbientPass(const PassContext& context) {
  const Scene& scene = context.scene;
  Frame& frame = context.frame;
  if (context.transparent) {
    frame.commands.emplace_back(Clear{.stencil = 0});
    State state = kOnceAtLaidDepth;
    state.blend = Blend::kAlpha;
    state.color_mask = kAllButAlpha;
    DrawAmbient(context, state);
    return;
  }
  frame.commands.emplace_back(Clear{.color = WithAlpha(scene.background, 1),
                                    .depth = static_cast<float>(FarDepth(scene.camera)),
                                    .stencil = 0});
  const bool volumes_pass_far = scene.camera.far_distance && CastsShadows(scene.shadow);
  State state{.depth = {.test = true}};
  if (volumes_pass_far) {
    state.stencil = {.test = true, .front = {.on_pass = StencilOp::kReplace, .reference = 1}};
  }
  DrawAmbient(context, state);
  if (volumes_pass_far) PushBackgroundBehindVolumes(frame);
}

void AddLightPass(const PassContext& context, std::size_t index) {
  const SceneLight& light = context.scene.lights[index];
  State state = kOnceAtLaidDepth;
  state.blend = Blend::kAdd;
  state.layout = {.stride = 8, .color = 4};
  state.shader = Shader::kGouraud;
  const Vec4d position = HomogeneousPosition(light);
  for (const Receiver& receiver : context.layer) {
    const Vec3d full = receiver.object->opacity * Tint(light.color, receiver.object->color);
    std::vector<float> vertices;
    vertices.reserve(8 * receiver.surface.vertices.size());
    for (const SurfaceVertex& vertex : receiver.surface.vertices) {
      const double reach = Attenuation(light.reach, Length(light.position - vertex.position));
      Push(PositionOf(vertex, receiver), vertices);
      Push(DiffuseColor(vertex, position, reach * full), vertices);
    }
    DrawReceiver(receiver, std::move(vertices), state, context.frame);
  }
}

}  // namespace gnomon

#include "reference/render/passes/surface_passes.h"

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "reference/frame/phong.h"
#include "reference/shadow/frame_part.h"

namespace gnomon {
namespace {

// The increment keeps a second face at the same depth from being drawn too.
constexpr State kOnceAtLaidDepth{
    .depth = {.test = true, .compare = Compare::kEqual, .write = false},
    .stencil = {.test = true,
                .front = {.compare = Compare::kEqual, .on_pass = StencilOp::kIncrementWrap}}};

constexpr State kAddOnce = [] {
  State state = kOnceAtLaidDepth;
  state.blend = Blend::kAdd;
  return state;
}();

constexpr Vec3d kWhite{1, 1, 1};

void DrawAmbient(const PassContext& context, const State& shared) {
  const Vec3d ambient = TotalAmbient(context.scene);
  SurfacePainter painter(context);
  for (const Receiver& receiver : context.layer) {
    const SceneObject& object = *receiver.object;
    const auto lit = [&](const Vec3d& color) {
      return WithAlpha(Min(Tint(ambient, color) + object.emissive, kWhite), object.opacity);
    };
    const Coat coat{.color = [&](const ShadedPoint& point) { return lit(point.color); },
                    .textures = MultiplyingTextures(object.material)};
    State state = shared;
    if (coat.textures.empty() && object.mesh->colors.empty()) {
      state.color = lit(object.color);
      DrawReceiver(receiver, PositionsOf(receiver), state, context.frame);
    } else {
      state.color_mask = kAllButAlpha;
      painter.Paint(receiver, coat, state);
    }
  }
}

void AddGlows(const PassContext& context) {
  SurfacePainter painter(context);
  bool cleared = false;
  for (const Receiver& receiver : context.layer) {
    const TextureMap* glow = GlowOf(receiver.object->material);
    if (glow == nullptr) continue;
    if (!std::exchange(cleared, true)) context.frame.commands.emplace_back(Clear{.stencil = 0});
    const Float4 color = WithAlpha(receiver.object->opacity * kWhite, 0);
    painter.Paint(receiver, {[&](const ShadedPoint& /*point*/) { return color; }, {glow}},
                  kAddOnce);
  }
}

// What one light gives one object.
class Illumination {
 public:
  Illumination(const SceneLight& light, const SceneObject& object, const Vec3d& eye)
      : light_(light), object_(object), eye_(eye) {}

  // The diffuse colour where the light shines squarely.
  Vec3d Full(const ShadedPoint& point) const { return Arriving(point, point.color); }

  Vec3d Diffuse(const ShadedPoint& point) const {
    const Float4 color = DiffuseColor(point.at, HomogeneousPosition(light_), Full(point));
    return {color[0], color[1], color[2]};
  }

  Vec3d Specular(const ShadedPoint& point) const {
    if (!Shines()) return {};
    return Highlight(point.at.normal, Normalize(ToLight(point)), Normalize(ToEye(point)),
                     object_.material.shininess) *
           Arriving(point, object_.material.specular);
  }

  bool Shines() const { return object_.material.specular != Vec3d{}; }

  void AppendPhongVaryings(const ShadedPoint& point, std::vector<float>& floats) const {
    for (const Vec3d& each : {point.at.normal, ToLight(point), ToEye(point),
                              Arriving(point, object_.material.specular)}) {
      const Vec3 rounded = Narrow(each);
      floats.insert(floats.end(), {rounded.x, rounded.y, rounded.z});
    }
  }

 private:
  Vec3d Arriving(const ShadedPoint& point, const Vec3d& color) const {
    const double reach = Attenuation(light_.reach, Length(light_.position - point.at.position));
    return reach * (object_.opacity * Tint(light_.color, color));
  }

  Vec3d ToLight(const ShadedPoint& point) const {
    const Vec4d position = HomogeneousPosition(light_);
    return position.xyz() - position.w * point.at.position;
  }

  Vec3d ToEye(const ShadedPoint& point) const { return eye_ - point.at.position; }

  const SceneLight& light_;
  const SceneObject& object_;
  Vec3d eye_;
};

Float4 Added(const Vec3d& color) { return WithAlpha(Min(color, kWhite), 0); }

Coat PhongCoat(const Material& material, const Illumination& light) {
  return {.color = [&](const ShadedPoint& point) { return Added(light.Full(point)); },
          .textures = MultiplyingTextures(material),
          .call = ShaderCall{.name = material.shader.value_or(std::string(kPhongShader)),
                             .varyings = kPhongVaryings,
                             .constants = {static_cast<float>(material.shininess)}},
          .append_varyings = std::bind_front(&Illumination::AppendPhongVaryings, &light)};
}

// A texture would darken a highlight in the same draw. The first draw marks its pixels for the
// second, so that each still comes once; a shadow's count that equals the mark is changed before.
void PaintWithSeparateHighlight(const Receiver& receiver, const Illumination& light,
                                SurfacePainter& painter, Frame& frame) {
  constexpr std::uint32_t kMark = 255;
  State state = kOnceAtLaidDepth;
  state.color_mask = ColorMask::kNone;
  state.stencil.front = {.compare = Compare::kNotEqual,
                         .on_stencil_fail = StencilOp::kDecrementWrap,
                         .reference = kMark};
  DrawReceiver(receiver, PositionsOf(receiver), state, frame);

  state = kAddOnce;
  state.stencil.front.on_pass = StencilOp::kInvert;
  painter.Paint(receiver,
                {[&](const ShadedPoint& point) { return Added(light.Diffuse(point)); },
                 MultiplyingTextures(receiver.object->material)},
                state);

  state.stencil.front = {
      .compare = Compare::kEqual, .on_pass = StencilOp::kDecrementWrap, .reference = kMark};
  painter.Paint(receiver, {[&](const ShadedPoint& point) { return Added(light.Specular(point)); }},
                state);
}

}  // namespace

void PushBackgroundBehindVolumes(Frame& frame) {
  // Halfway from infinity to 1: behind every volume, and clear of the far clipping plane.
  constexpr float kZ = (kDepthAtInfinity + 1) / 2;
  const BufferId whole_view =
      AddVertexBuffer({-2, -2, kZ, 1, 6, -2, kZ, 1, -2, 6, kZ, 1}, frame.buffers);
  AddDraw({.depth = {.test = true, .compare = Compare::kAlways},
           .stencil = {.test = true, .front = {.compare = Compare::kEqual}},
           .color_mask = ColorMask::kNone,
           .vertex_buffer = whole_view},
          0, 3, frame.commands);
}

void AddAmbientPass(const PassContext& context) {
  const Scene& scene = context.scene;
  Frame& frame = context.frame;
  if (context.transparent) {
    frame.commands.emplace_back(Clear{.stencil = 0});
    State state = kOnceAtLaidDepth;
    state.blend = Blend::kAlpha;
    state.color_mask = kAllButAlpha;
    DrawAmbient(context, state);
    AddGlows(context);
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
  AddGlows(context);
}

void AddLightPass(const PassContext& context, std::size_t light) {
  SurfacePainter painter(context);
  for (const Receiver& receiver : context.layer) {
    const Material& material = receiver.object->material;
    const Illumination lit(context.scene.lights[light], *receiver.object,
                           context.scene.camera.position);
    const auto both = [&](const ShadedPoint& point) {
      return Added(lit.Diffuse(point) + lit.Specular(point));
    };
    const Coat coat{both, MultiplyingTextures(material)};
    if (material.shading == Shading::kPhong) {
      painter.Paint(receiver, PhongCoat(material, lit), kAddOnce);
    } else if (lit.Shines() && !coat.textures.empty()) {
      PaintWithSeparateHighlight(receiver, lit, painter, context.frame);
    } else {
      painter.Paint(receiver, coat, kAddOnce);
    }
  }
}

}  // namespace gnomon

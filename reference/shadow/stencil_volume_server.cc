#include "reference/shadow/stencil_volume_server.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "reference/base/input_error.h"
#include "reference/shadow/collecting_server.h"
#include "reference/shadow/near_rectangle.h"
#include "reference/shadow/volume.h"

namespace gnomon {
namespace {

constexpr StencilState kZFail{.test = true,
                              .two_sided = true,
                              .front = {.on_depth_fail = StencilOp::kDecrementWrap},
                              .back = {.on_depth_fail = StencilOp::kIncrementWrap}};

constexpr StencilState kZPass{.test = true,
                              .two_sided = true,
                              .front = {.on_pass = StencilOp::kIncrementWrap},
                              .back = {.on_pass = StencilOp::kDecrementWrap}};

// A start value that had wrapped would hide from FindWrappedCount what the count really is.
constexpr int kMaxStartValue = 255;

constexpr const char* kOutOfRange =
    "an object is too small, or too far from this light, to cast a shadow";

constexpr Winding Opposite(Winding winding) {
  return winding == Winding::kClockwise ? Winding::kCounterClockwise : Winding::kClockwise;
}

// The winding in the image of a triangle that the eye sees as counter-clockwise in the object's
// space. Rows x, y and w are right, up and forward: left-handed, unless something mirrors them.
Winding OutsideWinding(const Float4x4& m) {
  const double handedness =
      Dot(Cross({m[0], m[1], m[2]}, {m[4], m[5], m[6]}), Vec3d{m[12], m[13], m[14]});
  return handedness < 0 ? Winding::kCounterClockwise : Winding::kClockwise;
}

// Throws if the light, or the way from it to a vertex, overflows a float.
Vec4 LightInObjectSpace(const Vec4d& world_light, const PlacedCaster& placed) {
  Vec4d light = AffineInverse(placed.placement.object_to_world) * world_light;
  if (light.w == 0) {
    const double largest = std::max({std::abs(light.x), std::abs(light.y), std::abs(light.z)});
    light = AsDirection(light.xyz() / largest);
  }
  const Vec3 rounded = Narrow(light.xyz());
  if (!IsFinite(Narrow(placed.caster->box_min - Widen(rounded))) ||
      !IsFinite(Narrow(placed.caster->box_max - Widen(rounded)))) {
    throw InputError(kOutOfRange);
  }
  return Narrow(light);
}

ShadowVolume VolumeOf(const PlacedCaster& placed, const Vec4& light) {
  const Placement& placement = placed.placement;
  const std::optional<double>& distance = placement.volume.distance;
  if (!distance) return BuildVolume(*placed.caster, light);
  if (std::isnan(*distance) || *distance <= 0)
    throw InputError("a volume's distance must be positive");
  ShadowVolume volume =
      BuildVolume(*placed.caster, light, VolumeEnd{*distance, placement.object_to_world});
  for (const Float4& vertex : volume.vertices) {
    if (!IsFinite({vertex[0], vertex[1], vertex[2]})) throw InputError(kOutOfRange);
  }
  return volume;
}

// Each of these two adds a volume's buffers to the part, and returns a state that draws from them.

State AddExtrudedBuffers(const ShadowVolume& volume, FramePart& part) {
  return {.vertex_buffer = AddPositionBuffer(volume.vertices, part.buffers),
          .index_buffer = AddIndexBuffer(volume.corners, part.buffers)};
}

State AddShaderBuffers(const ShadowVolume& volume, const ShadowCaster& caster, const Vec4& light,
                       FramePart& part) {
  std::vector<std::uint32_t> corners;
  corners.reserve(volume.corners.size());
  for (const std::uint32_t corner : volume.corners) corners.push_back(volume.sources[corner]);
  State state{.vertex_buffer = AddPositionBuffer(ExtrusionVertices(caster), part.buffers),
              .index_buffer = AddIndexBuffer(corners, part.buffers),
              .shader = Shader::kExtrude,
              .light = {light.x, light.y, light.z, light.w}};
  part.shared.insert(state.vertex_buffer);
  if (light.w != 0) return state;
  // The shader's one point at infinity is the light negated, so the light carries its balance.
  for (const auto& [x, y, z, w] : volume.vertices) {
    if (w == 0) state.light = {-x, -y, -z, 0};
  }
  return state;
}

// Takes back the decrement where the eye's ray leaves the volume, under either method.
StencilState WithoutDecrement(StencilState stencil) {
  StencilOp& leave = stencil.back.on_pass;
  leave = leave == StencilOp::kDecrementWrap ? StencilOp::kKeep : StencilOp::kIncrementWrap;
  return stencil;
}

// Gathers the volumes of one light.
class PassBuilder {
 public:
  explicit PassBuilder(const ShadowOptions& options) : options_(options) {}

  void Add(const PlacedCaster& placed, const Vec4d& world_light) {
    const Float4x4& object_to_clip = placed.placement.object_to_clip;
    const VolumeStyle& style = placed.placement.volume;
    const bool in_shader = options_.extrude_in_shader;
    if (in_shader && style.distance) throw InputError("the shader extrudes only to infinity");
    const Vec4 light = LightInObjectSpace(world_light, placed);
    ShadowVolume volume = VolumeOf(placed, light);
    if (volume.corners.empty()) return;
    if (!in_shader || light.w == 0) BalanceVerticesAtInfinity(object_to_clip, volume);
    pass_.count_bound += volume.near_caps;

    const auto add_buffers = [&](FramePart& part) {
      State state = in_shader ? AddShaderBuffers(volume, *placed.caster, light, part)
                              : AddExtrudedBuffers(volume, part);
      state.depth = {.test = true, .write = false};
      state.matrix = object_to_clip;
      return state;
    };
    AddCounts(volume, add_buffers(pass_.part), style.display);
    if (style.display == VolumeDisplay::kTranslucent) {
      AddOverlay(volume, add_buffers(pass_.overlay), style.color);
    }
  }

  ShadowPass Finish() && {
    std::vector<Command>& commands = pass_.part.commands;
    commands.emplace(commands.begin(), Clear{.stencil = static_cast<std::uint8_t>(start_value_)});
    return std::move(pass_);
  }

 private:
  void AddCounts(const ShadowVolume& volume, State state, VolumeDisplay display) {
    state.front_face = OutsideWinding(state.matrix);
    state.color_mask = ColorMask::kNone;
    const std::optional<int> start = ZPassStart(volume, state);
    start_value_ += start.value_or(0);
    state.stencil = start ? kZPass : kZFail;
    if (display == VolumeDisplay::kStencil) state.stencil = WithoutDecrement(state.stencil);

    AddDraws(state, 0, volume.first_turned);
    state.front_face = Opposite(state.front_face);
    AddDraws(state, volume.first_turned, volume.corners.size() - volume.first_turned);
  }

  void AddOverlay(const ShadowVolume& volume, State state, const Float4& color) {
    state.color_mask = kAllButAlpha;
    state.blend = Blend::kAlpha;
    state.color = color;
    AddDraw(state, 0, volume.corners.size(), pass_.overlay.commands);
  }

  // What the volume adds to the stencil's start value, or none if it is to be drawn with z-fail.
  std::optional<int> ZPassStart(const ShadowVolume& volume, const State& state) const {
    if (options_.method == ShadowMethod::kZFail) return std::nullopt;
    const std::optional<int> count = CountAtNearRectangle(volume, state.matrix, state.front_face);
    const int most = options_.method == ShadowMethod::kZPass ? kMaxStartValue - start_value_ : 0;
    return count >= 0 && count <= most ? count : std::nullopt;
  }

  void AddDraws(State state, std::size_t first_corner, std::size_t corners) {
    if (corners == 0) return;
    if (options_.two_sided) {
      AddDraw(state, first_corner, corners, pass_.part.commands);
      return;
    }
    // The counts wrap, so it does not matter which pass comes first.
    const StencilState both = state.stencil;
    for (const CullMode cull : {CullMode::kBack, CullMode::kFront}) {
      state.cull = cull;
      state.stencil = {.test = true, .front = cull == CullMode::kBack ? both.front : both.back};
      AddDraw(state, first_corner, corners, pass_.part.commands);
    }
  }

  ShadowOptions options_;
  ShadowPass pass_;
  int start_value_ = 0;
};

class StencilVolumeServer final : public CollectingServer {
  ShadowPass PassOf(const Vec4d& light) const override {
    PassBuilder builder(options());
    for (const PlacedCaster& placed : casters()) builder.Add(placed, light);
    return std::move(builder).Finish();
  }
};

}  // namespace

std::unique_ptr<ShadowServer> MakeStencilVolumeServer() {
  return std::make_unique<StencilVolumeServer>();
}

}  // namespace gnomon

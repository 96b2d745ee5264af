#include "reference/shadow/stencil_volume_server.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "reference/base/input_error.h"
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

struct PlacedCaster {
  std::shared_ptr<const ShadowCaster> caster{};
  Placement placement{};
};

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

// None if the light, or the way from it to a vertex, overflows a float.
std::optional<Vec4> LightInObjectSpace(const Vec4d& world_light, const PlacedCaster& placed) {
  Vec4d light = AffineInverse(placed.placement.object_to_world) * world_light;
  if (light.w == 0) {
    const double largest = std::max({std::abs(light.x), std::abs(light.y), std::abs(light.z)});
    light = AsDirection(light.xyz() / largest);
  }
  const Vec3 rounded = Narrow(light.xyz());
  if (!IsFinite(Narrow(placed.caster->box_min - Widen(rounded))) ||
      !IsFinite(Narrow(placed.caster->box_max - Widen(rounded)))) {
    return std::nullopt;
  }
  return Narrow(light);
}

// Gathers the volumes of one light.
class PassBuilder {
 public:
  explicit PassBuilder(const ShadowOptions& options) : options_(options) {}

  void Add(ShadowVolume volume, const Float4x4& object_to_clip) {
    if (volume.corners.empty()) return;
    BalanceVerticesAtInfinity(object_to_clip, volume);
    pass_.count_bound += volume.near_caps;

    std::vector<float> floats;
    floats.reserve(4 * volume.vertices.size());
    for (const Float4& each : volume.vertices)
      floats.insert(floats.end(), each.begin(), each.end());

    State state{.front_face = OutsideWinding(object_to_clip),
                .depth = {.test = true, .write = false},
                .color_mask = ColorMask::kNone,
                .vertex_buffer = AddVertexBuffer(std::move(floats), pass_.part.buffers),
                .index_buffer = AddIndexBuffer(volume.corners, pass_.part.buffers),
                .matrix = object_to_clip};
    const std::optional<int> start = ZPassStart(volume, state);
    start_value_ += start.value_or(0);
    state.stencil = start ? kZPass : kZFail;

    AddDraws(state, 0, volume.first_turned);
    state.front_face = Opposite(state.front_face);
    AddDraws(state, volume.first_turned, volume.corners.size() - volume.first_turned);
  }

  ShadowPass Finish() && {
    std::vector<Command>& commands = pass_.part.commands;
    commands.emplace(commands.begin(), Clear{.stencil = static_cast<std::uint8_t>(start_value_)});
    return std::move(pass_);
  }

 private:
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

class StencilVolumeServer final : public ShadowServer {
 public:
  std::shared_ptr<const ShadowCaster> MakeCaster(const Mesh& mesh) override {
    return std::make_shared<const ShadowCaster>(mesh);
  }

  void BeginScene(const ShadowOptions& options) override {
    options_ = options;
    lights_.clear();
    casters_.clear();
  }

  void AttachLight(const Vec4d& light) override { lights_.push_back(light); }

  void AttachCaster(std::shared_ptr<const ShadowCaster> caster,
                    const Placement& placement) override {
    casters_.push_back({std::move(caster), placement});
  }

  std::vector<ShadowPass> EndScene() override {
    std::vector<ShadowPass> passes;
    passes.reserve(lights_.size());
    for (std::size_t light = 0; light < lights_.size(); ++light) passes.push_back(PassOf(light));
    return passes;
  }

 private:
  ShadowPass PassOf(std::size_t index) const {
    PassBuilder builder(options_);
    for (const PlacedCaster& placed : casters_) {
      const std::optional<Vec4> light = LightInObjectSpace(lights_[index], placed);
      if (!light) {
        throw InputError("lights[" + std::to_string(index) +
                         "]: an object is too small, or too far from this light, to cast a shadow");
      }
      builder.Add(BuildVolume(*placed.caster, *light), placed.placement.object_to_clip);
    }
    return std::move(builder).Finish();
  }

  ShadowOptions options_;
  std::vector<Vec4d> lights_;
  std::vector<PlacedCaster> casters_;
};

}  // namespace

std::unique_ptr<ShadowServer> MakeStencilVolumeServer() {
  return std::make_unique<StencilVolumeServer>();
}

}  // namespace gnomon

#include "reference/lattice/test_support/random_frame.h"

#include <string>
#include <vector>

#include "reference/frame/api_rules.h"
#include "reference/frame/state_fields.h"
#include "reference/lattice/builder.h"
#include "reference/lattice/random.h"

namespace gnomon {
namespace {

// Braces evaluate from left to right and arguments need not, so no call here takes two draws.
class Generator {
 public:
  Generator(std::uint64_t seed, RandomGeometry geometry, const DeviceProfile& profile)
      : random_(seed),
        wild_(geometry == RandomGeometry::kWild),
        profile_(profile),
        builder_{Side(), Side()} {}

  Frame Generate() {
    for (int i = 0; i < 2; ++i) builder_.AddTexture(Texels(random_.Pick({1, 4, 8})));
    const auto format = random_.Pick(kUsualFormats);
    if (Has(CapabilityOf(format))) {
      builder_.frame().target.depth_format = format;
    }
    for (int step = random_.Int(4, 16); step > 0; --step) {
      ChangeState();
      if (random_.OneIn(6)) builder_.Add(AnyClear());
      if (random_.OneIn(12)) builder_.Add(BreakPass{});
      if (random_.OneIn(12))
        builder_.Add(UpdateTexture{TextureId{random_.Int(0, 1)}, 0, 0, Texels(1)});
      if (drawn_.empty() || !random_.OneIn(3)) drawn_.push_back(builder_.Store(AnyVertices()));
      builder_.Add(random_.OneIn(4) ? random_.Pick(drawn_) : drawn_.back());
      if (random_.OneIn(6)) builder_.Add(Capture{"step-" + std::to_string(step), kAllPlanes});
    }
    return builder_.Finish();
  }

 private:
  bool Has(Capability capability) const { return profile_.capabilities.contains(capability); }
  bool Sometimes(Capability capability, int chances) {
    return random_.OneIn(chances) && Has(capability);
  }

  int Side() { return wild_ ? random_.Int(1, 100) : random_.Pick({16, 32, 64}); }
  std::uint8_t Byte() { return static_cast<std::uint8_t>(random_.Int(0, 255)); }
  std::uint8_t Mask() { return random_.OneIn(4) ? Byte() : 0xff; }
  std::uint8_t StencilValue() { return random_.Pick<std::uint8_t>({0, 1, 254, 255, Byte()}); }
  float Sixteenths(int least, int greatest) {
    return static_cast<float>(random_.Int(least, greatest)) / 16;
  }
  Float4 AnyColor() {
    return {Sixteenths(0, 16), Sixteenths(0, 16), Sixteenths(0, 16), Sixteenths(0, 16)};
  }

  Texture Texels(int size) {
    Texture texture = Texture::Filled(size, size);
    for (Rgba8& texel : texture.pixels) texel = {Byte(), Byte(), Byte(), Byte()};
    return texture;
  }

  Rect AnyRect() {
    const Rect all = builder_.bounds();
    const int x = random_.Int(0, all.width / 2);
    const int y = random_.Int(0, all.height / 2);
    return {x, y, random_.Int(1, all.width - x), random_.Int(1, all.height - y)};
  }

  Rect AnyViewport() {
    if (wild_) return AnyRect();
    const int width = builder_.bounds().width / 2;
    const int height = builder_.bounds().height / 2;
    return {random_.Int(0, width), random_.Int(0, height), width, height};
  }

  Clear AnyClear() {
    Clear clear;
    const int planes = random_.Int(1, 7);
    if ((planes & 1) != 0) clear.color = AnyColor();
    if ((planes & 2) != 0) clear.depth = random_.Pick({0.0F, 1.0F, 0.53F});
    if ((planes & 4) != 0) clear.stencil = StencilValue();
    if (random_.OneIn(2)) clear.rect = AnyRect();
    clear.stencil_mask = Mask();
    return clear;
  }

  StencilFace AnyFace(bool counting) {
    const auto op = [&] {
      return counting ? random_.Pick({StencilOp::kKeep, StencilOp::kIncrementWrap,
                                      StencilOp::kDecrementWrap, StencilOp::kDecrementSaturate})
                      : random_.Any<StencilOp>();
    };
    return {counting ? Compare::kAlways : random_.Any<Compare>(),
            op(),
            op(),
            op(),
            StencilValue(),
            Mask(),
            Mask()};
  }

  DepthState AnyDepth() {
    DepthState depth{.test = !random_.OneIn(5),
                     .compare = random_.Pick({Compare::kLess, random_.Any<Compare>()}),
                     .write = random_.OneIn(2),
                     .clamp = Sometimes(Capability::kDepthClamp, 5),
                     .bounds_test = Sometimes(Capability::kDepthBounds, 6),
                     .bounds_min = 0.3F,
                     .bounds_max = 0.7F};
    if (Sometimes(Capability::kDepthBias, 8)) depth.bias_constant = random_.Pick({-8, 8, 4096});
    if (Sometimes(Capability::kDepthBias, 8)) depth.bias_slope = random_.Pick({-2.0F, 1.0F});
    if (random_.OneIn(8)) depth.range_min = 0.25F;
    if (random_.OneIn(8)) depth.range_max = 0.75F;
    return depth;
  }

  State AnyState() {
    const bool counting = random_.OneIn(2);
    State state{.cull = random_.Pick({CullMode::kNone, random_.Any<CullMode>()}),
                .front_face = random_.Any<Winding>(),
                .depth = AnyDepth(),
                .stencil = {!random_.OneIn(5), Sometimes(Capability::kTwoSidedStencil, 2),
                            AnyFace(counting), AnyFace(counting)},
                .scissor_test = Sometimes(Capability::kScissor, 5),
                .scissor = AnyRect(),
                .color_mask = random_.Pick({ColorMask::kNone, ColorMask::kNone, ColorMask::kAll,
                                            static_cast<ColorMask>(random_.Int(0, 15))}),
                .blend = random_.Any<Blend>(),
                .layout = kBuilderLayout,
                .shader = random_.Pick(
                    {Shader::kFlat, Shader::kGouraud, Shader::kTexture, Shader::kTwoTextures}),
                .color = AnyColor()};
    if (random_.OneIn(6)) state.viewport = AnyViewport();
    if (random_.OneIn(8)) state.alpha = {random_.Any<Compare>(), 0.47F};
    if (random_.OneIn(8)) state.matrix[0] = -1;
    for (Sampler& sampler : state.samplers) {
      sampler = {TextureId{random_.Int(0, 1)}, random_.Any<Filter>(), random_.Any<Wrap>()};
    }
    return state;
  }

  // Either everything changes or a few fields do, as a driver's shortcuts need both.
  void ChangeState() {
    const State other = AnyState();
    const int chances = random_.Pick({1, 1, 4, 16});
    State& state = builder_.state;
    ForEachField(
        [&](const char* /*name*/, auto& field, const auto& value) {
          if (random_.OneIn(chances)) field = value;
        },
        state, other);
    if (Has(Capability::kPerFaceStencilValues)) return;
    state.stencil.back.reference = state.stencil.front.reference;
    state.stencil.back.read_mask = state.stencil.front.read_mask;
    state.stencil.back.write_mask = state.stencil.front.write_mask;
  }

  Corner AnyCorner(const Corner* previous) {
    const Rect view = ViewportOf(builder_.state, builder_.frame().target);
    Corner corner{.x = Sixteenths(16 * view.x, 16 * view.right()),
                  .y = Sixteenths(16 * view.y, 16 * view.bottom()),
                  .z = Sixteenths(1, 15),
                  .w = random_.Pick({1.0F, 1.0F, 0.5F, 4.0F}),
                  .color = AnyColor(),
                  .uv0 = {Sixteenths(-8, 24), Sixteenths(-8, 24)},
                  .uv1 = {Sixteenths(-8, 24), Sixteenths(-8, 24)}};
    if (!wild_) return corner;
    const float spread = random_.Pick({0.1F, 0.1F, 10.0F, 50.0F, 3000.0F});
    const Corner around = previous != nullptr && random_.OneIn(4) ? *previous : corner;
    corner.x = around.x + random_.Real(-spread, spread);
    corner.y = around.y + random_.Real(-spread, spread);
    corner.z = random_.Real(-0.2F, 1.2F);
    corner.w = random_.OneIn(8) ? random_.Real(-2, -0.1F) : random_.Real(0.1F, 4);
    return corner;
  }

  // Triangles on a few points, so that many share an edge.
  std::vector<float> AnyVertices() {
    Corners points;
    for (int i = random_.Int(3, 7); i > 0; --i) {
      points.push_back(AnyCorner(points.empty() ? nullptr : &points.back()));
    }
    std::vector<float> floats = builder_.Vertices(points);
    const auto stride = static_cast<std::ptrdiff_t>(kBuilderLayout.stride);
    if (wild_ && random_.OneIn(4)) floats[3] = 0;
    std::vector<float> strip;
    for (std::ptrdiff_t first = 0; first + 3 <= std::ssize(points); ++first) {
      for (const std::ptrdiff_t i : {first + first % 2, first + 1 - first % 2, first + 2}) {
        strip.insert(strip.end(), floats.begin() + i * stride, floats.begin() + (i + 1) * stride);
      }
    }
    return strip;
  }

  Random random_;
  bool wild_;
  const DeviceProfile& profile_;
  FrameBuilder builder_;
  std::vector<Draw> drawn_;
};

}  // namespace

Frame RandomFrame(std::uint64_t seed, RandomGeometry geometry, const DeviceProfile& profile) {
  return Generator(seed, geometry, profile).Generate();
}

}  // namespace gnomon

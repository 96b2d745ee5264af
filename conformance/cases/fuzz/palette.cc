#include "conformance/cases/fuzz/palette.h"

#include <utility>

#include "conformance/cases/fuzz/random_geometry.h"
#include "reference/frame/fields.h"
#include "reference/lattice/builder.h"

namespace gnomon {
namespace {

constexpr int kStates = 4;

class PaletteMaker {
 public:
  explicit PaletteMaker(Random& random) : random_(random) {}

  Palette Make() {
    ChooseFeatures();
    if (palette_.Has(Feature::kApiRules)) palette_.api = random_.Any<Api>();
    palette_.clear_mask = AnyByte(random_);
    // A program is dearer than a state, so there are two shaders and one alpha test.
    shader_ = palette_.Has(Feature::kTextures)
                  ? random_.Pick({Shader::kTexture, Shader::kTwoTextures})
                  : random_.Pick({Shader::kFlat, Shader::kGouraud, Shader::kExtrude});
    alpha_compare_ = random_.Any<Compare>();
    for (int i = 0; i < kStates; ++i) {
      State state = i > 0 && random_.OneIn(3) ? Neighbour(palette_.states.back()) : AnyState();
      if (!palette_.Has(Feature::kPerFaceValues)) {
        state.stencil.back.read_mask = state.stencil.front.read_mask;
        state.stencil.back.write_mask = state.stencil.front.write_mask;
      }
      palette_.states.push_back(state);
    }
    return std::move(palette_);
  }

 private:
  void ChooseFeatures() {
    using enum Feature;
    const auto add = [&](std::initializer_list<Feature> features, int chances) {
      for (const Feature feature : features) {
        if (random_.OneIn(chances)) palette_.features.insert(feature);
      }
    };
    add({kViewports, kDepthRanges, kDynamicBuffers, kInterruptions, kClipped}, 3);
    add({kTextures, kAlphaTest, kTies, kOffGrid}, 4);
    if (random_.Int(1, 5) <= 3) return;
    add({kTwoSided, kPerFaceValues, kScissor, kDepthClamp, kDepthBias}, 2);
    add({kIndex32, kFloatDepth}, 4);
    add({kDepthBounds, kApiRules}, 6);
    if (palette_.Has(kPerFaceValues)) palette_.features.insert(kTwoSided);
    if (palette_.Has(kDepthClamp)) palette_.features.insert(kClipped);
  }

  bool Often(Feature feature) { return palette_.Has(feature) && random_.OneIn(2); }
  std::uint8_t Mask() { return random_.OneIn(3) ? AnyByte(random_) : 0xff; }

  StencilFace AnyFace() {
    return {.compare = random_.Pick({Compare::kAlways, random_.Any<Compare>()}),
            .on_stencil_fail = random_.Any<StencilOp>(),
            .on_depth_fail = random_.Any<StencilOp>(),
            .on_pass = random_.Any<StencilOp>(),
            .read_mask = Mask(),
            .write_mask = Mask()};
  }

  DepthState AnyDepth() {
    DepthState depth{.test = !random_.OneIn(5),
                     .compare = random_.OneIn(3) ? Compare::kLess : random_.Any<Compare>(),
                     .write = random_.OneIn(2),
                     .clamp = Often(Feature::kDepthClamp),
                     .bounds_test = Often(Feature::kDepthBounds)};
    if (Often(Feature::kDepthBias)) depth.bias_constant = random_.Pick({-4096, -8, 8, 4096});
    if (Often(Feature::kDepthBias)) depth.bias_slope = random_.Pick({-2.0F, 1.0F});
    return depth;
  }

  VertexLayout AnyLayout(Shader shader) {
    if (UsesVertexColor(shader)) {
      return random_.Pick<VertexLayout>(
          {kBuilderLayout, {.stride = 13, .position = 9, .color = 5, .uv0 = 3, .uv1 = 0}});
    }
    return random_.Pick<VertexLayout>({{}, {}, {.stride = 3, .position_size = 3}, kBuilderLayout});
  }

  State AnyState() {
    State state{.cull = random_.Pick({CullMode::kNone, random_.Any<CullMode>()}),
                .front_face = random_.Any<Winding>(),
                .depth = AnyDepth(),
                .stencil = {!random_.OneIn(6), Often(Feature::kTwoSided), AnyFace(), AnyFace()},
                .scissor_test = Often(Feature::kScissor),
                .alpha = {Often(Feature::kAlphaTest) ? alpha_compare_ : Compare::kAlways},
                .color_mask = random_.Pick({ColorMask::kNone, ColorMask::kNone, ColorMask::kAll,
                                            static_cast<ColorMask>(random_.Int(0, 15))}),
                .blend = random_.Any<Blend>(),
                .shader = random_.Pick({Shader::kFlat, shader_})};
    state.layout = AnyLayout(state.shader);
    for (Sampler& sampler : state.samplers) {
      sampler = {.filter = random_.Any<Filter>(), .wrap = random_.Any<Wrap>()};
    }
    return state;
  }

  // A driver that sends only what changed can miss a change that comes alone.
  State Neighbour(const State& original) {
    State state = original;
    if (random_.OneIn(4)) {
      state.stencil.front.write_mask = AnyByte(random_);
      return state;
    }
    while (state == original) {
      State other = AnyState();
      other.shader = original.shader;  // The layout must suit it.
      other.layout = original.layout;
      // A later field takes no number from this stream, so a seed keeps its frames.
      for (const Field field : kFields) {
        if (kVersion1Fields[field] && random_.OneIn(32)) CopyField(field, other, state);
      }
    }
    return state;
  }

  Random& random_;
  Palette palette_;
  Shader shader_ = Shader::kFlat;
  Compare alpha_compare_ = Compare::kAlways;
};

}  // namespace

Palette RandomPalette(Random random) { return PaletteMaker(random).Make(); }

SurfacePalette RandomSurfacePalette(Random random) {
  using enum Capability;
  SurfacePalette palette{.draws = PaletteMaker(random).Make()};
  // A pass holds no update, and a clear must keep to its area.
  palette.draws.features.erase(Feature::kDynamicBuffers);
  palette.draws.features.erase(Feature::kApiRules);
  palette.draws.api.reset();
  // Few at a time, since a device that lacks one of them runs none of the palette's frames.
  if (!random.OneIn(6)) palette.draws.features.erase(Feature::kDepthBounds);
  const auto add = [&](std::initializer_list<Capability> capabilities, int least, int most) {
    for (int count = random.Int(least, most); count > 0; --count)
      palette.uses.insert(random.Pick(capabilities));
  };
  add({kCopy, kBlit, kDiscard, kReadOnly, kFetchDepth, kFetchStencil, kLevels, kLayers, kOneAspect,
       kUpload, kDepthOutput, kStencilOutput},
      1, 4);
  if (palette.Has(kFetchDepth) || palette.Has(kFetchStencil)) add({kReadOnly, kFetchSwizzle}, 0, 1);
  if (random.OneIn(4)) add({kDynamicRendering, kDynamicState, kCoreProfile, kMultiview}, 1, 1);
  if (random.OneIn(2)) {
    palette.samples = random.OneIn(8) ? random.Pick({2, 8}) : 4;
    add({kSampleMask, kResolve, kResolveDepthStencil, kAlphaToCoverage}, 0, 3);
    if (palette.Has(kResolveDepthStencil)) add({kResolveModes}, 0, 1);
  } else if (random.OneIn(4)) {
    add({kWindow, kWindow, kTextureReadback, kBufferReadback, kImplicitSamples}, 1, 1);
  }
  if (palette.Has(kUpload) || random.OneIn(3)) palette.format = random.Pick(kUsualFormats);
  if (palette.Has(kWindow)) palette.format.reset();
  palette.other_format = palette.format;
  if (random.OneIn(3))
    palette.other_format =
        random.Pick({DepthFormat::kD16, DepthFormat::kD32F, random.Any<DepthFormat>()});
  return palette;
}

}  // namespace gnomon

#include "conformance/cases/fuzz/fuzz_case.h"

#include <optional>
#include <string>
#include <vector>

#include "conformance/cases/fuzz/random_geometry.h"
#include "reference/frame/api_rules.h"

namespace gnomon {
namespace {

constexpr int kTextureSize = 4;

class FrameMaker final : public RandomDraws {
 public:
  FrameMaker(const Palette& palette, Random& random)
      : palette_(palette),
        random_(random),
        builder_{AnySide(), AnySide()},
        store_(random, palette, builder_) {}

  Frame Make() {
    Start();
    if (palette_.Has(Feature::kFloatDepth))
      builder_.frame().target.depth_format = DepthFormat::kD32FS8;
    if (!random_.OneIn(4)) builder_.Add(Clear{AnyColor(random_), 1.0F, AnyStencil()});
    const int steps = random_.Int(3, 20);
    for (int step = 0; step < steps; ++step) {
      ChangeState(step == 0);
      if (random_.OneIn(6)) builder_.Add(AnyClear());
      if (palette_.Has(Feature::kTextures) && random_.OneIn(6)) builder_.Add(AnyTextureUpdate());
      if (palette_.Has(Feature::kInterruptions) && random_.OneIn(4)) Interrupt(step);
      AddDraw();
    }
    return builder_.Finish();
  }

  FrameBuilder& Start() override {
    Frame& frame = builder_.frame();
    frame.api = palette_.api;
    if (palette_.Has(Feature::kTextures)) {
      frame.textures = {AnyTexels(kTextureSize, kTextureSize), AnyTexels(8, kTextureSize)};
    }
    builder_.state = {.scissor = builder_.bounds()};
    return builder_;
  }

  void ChangeState(bool first) override {
    if (first || !random_.OneIn(3)) TakeState(random_.Pick(palette_.states));
    if (first || random_.OneIn(2)) VaryState();
  }

  Clear AnyClear() override {
    Clear clear{.native = Often(Feature::kApiRules)};
    const int planes = random_.Int(1, 7);
    if ((planes & 1) != 0) clear.color = AnyColor(random_);
    if ((planes & 2) != 0) clear.depth = random_.Pick({0.0F, 1.0F, 0.5F, 0.53F});
    if ((planes & 4) != 0) clear.stencil = AnyStencil();
    if (clear.native) return clear;
    if (random_.OneIn(2)) clear.rect = AnyRect(random_, builder_.bounds());
    if (clear.stencil && random_.OneIn(4)) clear.stencil_mask = palette_.clear_mask;
    return clear;
  }

  // Shadows are drawn in passes, so triangles often come again: by the same draw, or stored anew.
  void AddDraw() override {
    if (!last_draw_ || !random_.OneIn(3)) {
      const bool again = !shapes_.empty() && random_.OneIn(4);
      if (!again) {
        const Rect viewport = ViewportOf(builder_.state, builder_.frame().target);
        shapes_.push_back(AnyTriangles(random_, palette_, viewport));
      }
      last_draw_ = store_.Store(VerticesOf(again ? random_.Pick(shapes_) : shapes_.back()));
    }
    builder_.Add(*last_draw_);
  }

 private:
  bool Often(Feature feature) { return palette_.Has(feature) && random_.OneIn(2); }

  int AnySide() {
    return palette_.Has(Feature::kOffGrid) ? random_.Int(1, 80) : random_.Pick({16, 32, 32, 64});
  }

  std::uint8_t AnyStencil() {
    return random_.Pick<std::uint8_t>({0, 1, 254, 255, AnyByte(random_)});
  }

  std::uint32_t AnyReference() {
    const bool wide =
        RulesOf(palette_.api).reference_above_255 != LargeReference::kInvalid && random_.OneIn(3);
    return AnyStencil() + (wide ? 256U : 0U);
  }

  Texture AnyTexels(int width, int height) {
    Texture texture = Texture::Filled(width, height);
    for (Rgba8& texel : texture.pixels) {
      for (std::uint8_t& channel : texel) channel = AnyByte(random_);
    }
    return texture;
  }

  UpdateTexture AnyTextureUpdate() {
    const Rect rect = AnyRect(random_, {0, 0, kTextureSize, kTextureSize});
    return {TextureId{random_.Int(0, 1)}, rect.x, rect.y, AnyTexels(rect.width, rect.height)};
  }

  // A reset costs as much as a frame, so it is rare.
  void Interrupt(int step) {
    const std::string name = "step-" + std::to_string(step);
    if (random_.OneIn(24)) {
      builder_.Add(ResetDevice{.lost = RulesOf(palette_.api).can_lose_device && random_.OneIn(2)});
      return;
    }
    const Planes planes{.color = random_.OneIn(2), .depth = random_.OneIn(2), .stencil = true};
    builder_.Add(
        random_.Pick<Command>({BreakPass{}, EndFrame{}, Marker{name}, Capture{name, planes}}));
  }

  // Keeps what the palette leaves open, so that a change of palette state can come alone.
  void TakeState(State next) {
    const State& last = builder_.state;
    next.stencil.front.reference = last.stencil.front.reference;
    next.stencil.back.reference = last.stencil.back.reference;
    next.depth.bounds_min = last.depth.bounds_min;
    next.depth.bounds_max = last.depth.bounds_max;
    next.depth.range_min = last.depth.range_min;
    next.depth.range_max = last.depth.range_max;
    next.viewport = last.viewport;
    next.scissor = last.scissor;
    next.alpha.reference = last.alpha.reference;
    next.vertex_buffer = last.vertex_buffer;
    next.index_buffer = last.index_buffer;
    next.samplers[0].texture = last.samplers[0].texture;
    next.samplers[1].texture = last.samplers[1].texture;
    next.matrix = last.matrix;
    next.color = last.color;
    next.light = last.light;
    if (next.layout != last.layout) last_draw_.reset();
    builder_.state = next;
  }

  void VaryState() {
    State& state = builder_.state;
    if (random_.OneIn(2)) {
      state.stencil.front.reference = AnyReference();
      state.stencil.back.reference =
          Often(Feature::kPerFaceValues) ? AnyReference() : state.stencil.front.reference;
    }
    if (random_.OneIn(2)) state.color = AnyColor(random_);
    if (random_.OneIn(8)) state.matrix[random_.Pick({0, 5})] *= -1;
    if (random_.OneIn(8)) {
      state.light = {random_.Real(-1, 1), random_.Real(-1, 1), random_.Real(-1, 1),
                     random_.Pick({0.0F, 1.0F})};
    }
    if (Often(Feature::kAlphaTest)) state.alpha.reference = random_.Pick({0.22F, 0.47F, 0.78F});
    if (Often(Feature::kScissor)) state.scissor = AnyRect(random_, builder_.bounds());
    if (Often(Feature::kViewports)) state.viewport = AnyViewport();
    if (Often(Feature::kTextures)) {
      TextureId& texture = state.samplers[random_.Int(0, 1)].texture;
      texture = TextureId{texture ^ 1};
    }
    if (Often(Feature::kDepthRanges)) {
      state.depth.range_min = random_.Pick({0.0F, 0.25F});
      state.depth.range_max = random_.Pick({0.5F, 0.75F, 1.0F});
    }
    if (Often(Feature::kDepthBounds)) {
      state.depth.bounds_min = random_.Pick({0.0F, 0.3F});
      state.depth.bounds_max = random_.Pick({0.55F, 0.7F, 1.0F});
    }
  }

  // Halving the sides keeps corners on the grid.
  std::optional<Rect> AnyViewport() {
    if (random_.OneIn(3)) return std::nullopt;
    const Rect all = builder_.bounds();
    if (palette_.Has(Feature::kOffGrid)) return AnyRect(random_, all);
    return Rect{random_.Int(0, all.width / 2), random_.Int(0, all.height / 2), all.width / 2,
                all.height / 2};
  }

  std::vector<float> VerticesOf(Corners corners) {
    const VertexLayout& layout = builder_.state.layout;
    if (layout.position_size == 3) {
      for (Corner& corner : corners) corner.w = 1;
    }
    std::vector<float> vertices = builder_.Vertices(corners);
    if (palette_.Has(Feature::kOffGrid) && random_.OneIn(5)) {
      SendCornerToInfinity(random_, layout, vertices);
    }
    return vertices;
  }

  const Palette& palette_;
  Random& random_;
  FrameBuilder builder_;
  VertexStore store_;
  std::vector<Corners> shapes_;
  std::optional<Draw> last_draw_;
};

}  // namespace

std::unique_ptr<RandomDraws> NewRandomDraws(const Palette& palette, Random& random) {
  return std::make_unique<FrameMaker>(palette, random);
}

Frame RandomLatticeFrame(const Palette& palette, Random random) {
  return FrameMaker(palette, random).Make();
}

}  // namespace gnomon

// Shaders, textures, blending and the alpha test.
#include "conformance/cases/lattice/case_list.h"

namespace gnomon {
namespace {

// No two texels are alike, and no flip or turn maps it onto itself.
Texture Mosaic(int width, int height, int seed) {
  Texture texture = Texture::Filled(width, height);
  for (int number = seed; Rgba8& texel : texture.pixels) {
    for (int c = 0; c < 4; ++c) texel[c] = static_cast<std::uint8_t>(255 - number * (37 + 22 * c));
    ++number;
  }
  return texture;
}

void AddTextured(CaseList& list, const std::string& name, std::string purpose,
                 CaseList::Script script) {
  list.Add("shading." + name, std::move(purpose), [script = std::move(script)](FrameBuilder& b) {
    b.Add(kClearAll);
    b.state.samplers = {Sampler{b.AddTexture(Mosaic(4, 8, 0))}, {b.AddTexture(Mosaic(2, 2, 50))}};
    script(b);
  });
}

// A colour at each corner. The right side has `right_w`.
Corners Gradient(const Rect& rect, float right_w = 1) {
  Corners corners = QuadCorners(rect);
  for (Corner& corner : corners) {
    const auto [right, bottom] = corner.uv0;
    corner.color = {1 - right * 0.75F, 1 - bottom * 0.5F, 0.25F + right * 0.75F, 1 - right};
    corner.uv1 = {bottom, right};
    if (right > 0) corner.w = right_w;
  }
  return corners;
}

void AddShader(CaseList& list, Shader shader) {
  const auto draw = [shader](float right_w) {
    return [=](FrameBuilder& b) {
      b.state.shader = shader;
      b.state.color = Tint(6);
      b.Triangles(Gradient({0, 8, 64, 32}, right_w));
    };
  };
  AddTextured(list, fmt::format("shader.{}", shader),
              fmt::format("The {} shader gives its colour.", shader), draw(1));
  if (!UsesVertexColor(shader)) return;
  AddTextured(list, fmt::format("perspective.{}", shader),
              fmt::format("The {} shader interpolates in perspective.", shader), draw(4));
}

void AddExtrusion(CaseList& list, const char* kind, Float4 light) {
  AddTextured(list, fmt::format("extrude.{}", kind),
              fmt::format("The shader sends vertices with w = 0 away from a {} light.", kind),
              [light](FrameBuilder& b) {
                b.state.layout = {};
                b.state.shader = Shader::kExtrude;
                b.state.stencil = kCount;
                b.state.light = light;
                // Depth is 1/2 everywhere, at infinity too.
                b.state.matrix[10] = 0;
                b.state.matrix[11] = 0.5F;
                b.Add(b.Store(std::vector<float>{0, 0.25F, 0, 1, 0, -0.5F, 0, 1, 0, -0.5F, 0, 0,
                                                 0, 0.25F, 0, 1, 0, -0.5F, 0, 0, 0, 0.25F, 0, 0}));
              });
}

void AddSampler(CaseList& list, Filter filter, Wrap wrap) {
  AddTextured(list, fmt::format("texture.{}.{}", filter, wrap),
              fmt::format("Each unit filters with {} and wraps with {}.", filter, wrap),
              [=](FrameBuilder& b) {
                b.state.shader = Shader::kTwoTextures;
                const Sampler white{b.AddTexture(Texture::Filled(1, 1, {255, 255, 255, 255}))};
                for (int unit = 0; unit < 2; ++unit) {
                  b.state.samplers = {white, white};
                  b.state.samplers[unit] = {TextureId{0}, filter, wrap};
                  Corners corners = QuadCorners(Band(b, unit, 32));
                  for (Corner& corner : corners) {
                    corner.uv0 = corner.uv1 = {2 * corner.uv0[0] - 0.5F, 2 * corner.uv0[1] - 0.5F};
                  }
                  b.Triangles(corners);
                }
              });
}

void AddTextureChanges(CaseList& list) {
  const auto rewritten = [](int x, int y, int width, int height) {
    return [=](FrameBuilder& b) {
      b.state.shader = Shader::kTexture;
      for (int cell = 0; cell < 4; ++cell) {
        b.Quad(Cell(b, cell, 32));
        b.Add(UpdateTexture{TextureId{0}, x, y, Mosaic(width, height, 70 + 40 * cell)});
      }
    };
  };
  AddTextured(list, "texture.rewritten.whole", "A rewritten texture reaches only later draws.",
              rewritten(0, 0, 4, 8));
  AddTextured(list, "texture.rewritten.rect", "Rewriting a rectangle of texels spares the others.",
              rewritten(1, 2, 3, 2));
  AddTextured(list, "texture.odd_size", "A texture's sides need not be powers of two.",
              [](FrameBuilder& b) {
                b.state.shader = Shader::kTexture;
                b.state.samplers[0].texture = b.AddTexture(Mosaic(5, 3, 9));
                b.Quad({8, 8, 20, 12});
              });
  AddTextured(list, "texture.shared_by_both_units", "Two units sample one texture in two ways.",
              [](FrameBuilder& b) {
                b.state.shader = Shader::kTwoTextures;
                b.state.samplers = {Sampler{TextureId{1}, Filter::kNearest},
                                    {TextureId{1}, Filter::kBilinear, Wrap::kRepeat}};
                b.Quad({0, 0, 64, 32});
              });
}

void AddOutput(CaseList& list) {
  for (const Blend blend : {Blend::kAdd, Blend::kAlpha, Blend::kMultiply}) {
    AddTextured(list, fmt::format("blend.{}", blend),
                fmt::format("The blend mode {} acts on all four channels.", blend),
                [blend](FrameBuilder& b) {
                  LayPatches(b);
                  b.state.shader = Shader::kGouraud;
                  b.state.blend = blend;
                  b.Triangles(Gradient({0, 8, 64, 32}) + Gradient({0, 24, 32, 16}));
                });
  }
  AddTextured(list, "color_mask", "Each bit of the colour mask guards its own channel.",
              [](FrameBuilder& b) {
                b.state.color = {1, 0.75F, 0.5F, 0.25F};
                for (int cell = 0; const int mask : {1, 2, 4, 8, 7, 0}) {
                  b.state.color_mask = static_cast<ColorMask>(mask);
                  b.Quad(Cell(b, cell++));
                }
              });
}

void AddAlphaTest(CaseList& list, Compare compare) {
  AddTextured(list, fmt::format("alpha.{}", compare),
              fmt::format("What the alpha test {} discards writes no stencil.", compare),
              [compare](FrameBuilder& b) {
                b.state.depth = kTestDepth;
                b.state.stencil = kCountOutcome;
                b.state.alpha.compare = compare;
                b.Add(Clear{.depth = 0, .rect = Rect{0, 8, 64, 8}});
                // Only 0 and 1 are exact in every precision, so only they can be equal.
                int cell = 0;
                for (const auto [alpha, reference] :
                     {std::array{0.25F, 0.5F}, {0.75F, 0.5F}, {0.0F, 0.0F}, {1.0F, 1.0F}}) {
                  b.state.color[3] = alpha;
                  b.state.alpha.reference = reference;
                  b.Quad(Cell(b, cell++));
                }
                b.state.alpha = {};
                b.Quad(Cell(b, 15));
              });
}

void AddCutOut(CaseList& list, bool write) {
  AddTextured(list, write ? "alpha.cut_out.depth_write_on" : "alpha.cut_out.depth_write_off",
              "Texels that the alpha test discards leave holes in stencil and depth.",
              [write](FrameBuilder& b) {
                b.state.shader = Shader::kTexture;
                b.state.alpha = {Compare::kGreater, 0.45F};
                b.state.depth = {.test = true, .write = write};
                b.state.stencil = kCount;
                b.state.color_mask = ColorMask::kNone;
                b.Quad({8, 8, 16, 32});
                RevealDepth(b);
              });
}

}  // namespace

void AddShadingCases(CaseList& list) {
  for (const Shader shader : ValuesOf<Shader>()) AddShader(list, shader);
  AddExtrusion(list, "point", {-0.375F, -0.5F, 0, 1});
  AddExtrusion(list, "directional", {1, 0, 0, 0});
  for (const Filter filter : ValuesOf<Filter>()) {
    for (const Wrap wrap : ValuesOf<Wrap>()) AddSampler(list, filter, wrap);
  }
  AddTextureChanges(list);
  AddOutput(list);
  for (const Compare compare : ValuesOf<Compare>()) AddAlphaTest(list, compare);
  for (const bool write : {false, true}) AddCutOut(list, write);
}

}  // namespace gnomon

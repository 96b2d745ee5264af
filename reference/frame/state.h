// Everything that governs a draw, in one convention for all APIs: clip space has x right, y up and
// 0 <= z <= w, and winding is as seen in the upright image. Drivers convert.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "reference/base/enum_names.h"
#include "reference/frame/image.h"
#include "reference/frame/surface.h"

namespace gnomon {

// Places in Frame::buffers and Frame::textures. Each serves as an index, but no other number serves
// as it.
enum BufferId : int {};
enum TextureId : int {};

using Float4 = std::array<float, 4>;

// Row after row, for column vectors: clip[r] is the sum over c of matrix[4 * r + c] * position[c].
using Float4x4 = std::array<float, 16>;
inline constexpr Float4x4 kIdentity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

// Bits 0, 1 and 2 of the value say whether the test passes when the incoming value (a reference, a
// fragment's depth or alpha) is less than, equal to or greater than the one it meets.
enum class Compare : std::uint8_t {
  kNever,
  kLess,
  kEqual,
  kLessEqual,
  kGreater,
  kNotEqual,
  kGreaterEqual,
  kAlways,
};
constexpr auto NamesOf(Compare /*tag*/) {
  return Names("never", "less", "equal", "less_equal", "greater", "not_equal", "greater_equal",
               "always");
}

enum class StencilOp : std::uint8_t {
  kKeep,
  kZero,
  kReplace,
  kIncrementSaturate,
  kDecrementSaturate,
  kInvert,
  kIncrementWrap,
  kDecrementWrap,
};
constexpr auto NamesOf(StencilOp /*tag*/) {
  return Names("keep", "zero", "replace", "incr_sat", "decr_sat", "invert", "incr_wrap",
               "decr_wrap");
}

enum class CullMode : std::uint8_t { kNone, kFront, kBack };
constexpr auto NamesOf(CullMode /*tag*/) { return Names("none", "front", "back"); }

enum class Winding : std::uint8_t { kCounterClockwise, kClockwise };
constexpr auto NamesOf(Winding /*tag*/) { return Names("ccw", "cw"); }

// The same factors apply to all four channels.
enum class Blend : std::uint8_t {
  kOff,       // source
  kAdd,       // source + target
  kAlpha,     // source * source alpha + target * (1 - source alpha)
  kMultiply,  // source * target
};
constexpr auto NamesOf(Blend /*tag*/) { return Names("off", "add", "alpha", "multiply"); }

enum class Filter : std::uint8_t { kNearest, kBilinear };
constexpr auto NamesOf(Filter /*tag*/) { return Names("nearest", "bilinear"); }

enum class Wrap : std::uint8_t { kClamp, kRepeat };
constexpr auto NamesOf(Wrap /*tag*/) { return Names("clamp", "repeat"); }

// Every shader gives matrix * position as the clip position. They differ in the colour.
enum class Shader : std::uint8_t {
  kFlat,         // State::color
  kGouraud,      // the vertex colour
  kTexture,      // the vertex colour * texture 0 at uv0
  kTwoTextures,  // the vertex colour * texture 0 at uv0 * texture 1 at uv1
  kExtrude,      // as kFlat, but a position with w = 0 first becomes (xyz * light.w - light.xyz, 0)
};
constexpr auto NamesOf(Shader /*tag*/) {
  return Names("flat", "gouraud", "texture", "two_textures", "extrude");
}

struct DepthState {
  bool test = false;  // Off also turns writing off, as in every API.
  Compare compare = Compare::kLess;
  bool write = true;
  bool clamp = false;        // Clamps to the depth range in place of near and far clipping.
  int bias_constant = 0;     // In the format's least resolvable steps.
  float bias_slope = 0;      // Times the triangle's steepest change of depth per pixel.
  bool bounds_test = false;  // Drops a fragment where the stored depth is outside the bounds.
  float bounds_min = 0;
  float bounds_max = 1;
  float range_min = 0;  // What z = 0 maps to.
  float range_max = 1;  // What z = w maps to; not below range_min.
  friend constexpr bool operator==(const DepthState&, const DepthState&) = default;
};

struct StencilFace {
  Compare compare = Compare::kAlways;
  StencilOp on_stencil_fail = StencilOp::kKeep;
  StencilOp on_depth_fail = StencilOp::kKeep;
  StencilOp on_pass = StencilOp::kKeep;
  std::uint32_t reference = 0;  // Above 255 the APIs differ: see api_rules.h.
  std::uint8_t read_mask = 0xff;
  std::uint8_t write_mask = 0xff;
  friend constexpr bool operator==(const StencilFace&, const StencilFace&) = default;
};

struct StencilState {
  bool test = false;
  bool two_sided = false;  // Off, both faces use `front`.
  StencilFace front{};
  StencilFace back{};
  friend constexpr bool operator==(const StencilState&, const StencilState&) = default;
};

struct AlphaTest {
  Compare compare = Compare::kAlways;  // kAlways is the test turned off.
  float reference = 0;
  friend constexpr bool operator==(const AlphaTest&, const AlphaTest&) = default;
};

// Bit c lets channel c (red, green, blue, alpha) be written.
enum class ColorMask : std::uint8_t { kNone = 0, kAll = 15 };
constexpr bool Writes(ColorMask mask, int channel) {
  return ((static_cast<int>(mask) >> channel) & 1) != 0;
}

// Where a vertex's attributes lie, in floats from its start. A shader reads only those it names.
struct VertexLayout {
  int stride = 4;
  int position = 0;
  int position_size = 4;  // 3 or 4; with 3, w is 1.
  int color = 0;          // Four floats from 0 to 1.
  int uv0 = 0;            // Two floats; (0, 0) is the top left corner of the texture.
  int uv1 = 0;
  friend constexpr bool operator==(const VertexLayout&, const VertexLayout&) = default;
};

struct Sampler {
  TextureId texture{};
  Filter filter = Filter::kNearest;
  Wrap wrap = Wrap::kClamp;
  friend constexpr bool operator==(const Sampler&, const Sampler&) = default;
};

enum class FetchUse : std::uint8_t {
  // The colour is multiplied by the swizzled texel, which is (depth or stencil / 255, 0, 0, 1).
  kColor,
  // The colour is multiplied by the share of the stencil texels within `radius` that equal `lit`.
  kLitShare,
  // The texel becomes the fragment's depth, or its stencil reference.
  kOutput,
};
constexpr auto NamesOf(FetchUse /*tag*/) { return Names("color", "lit_share", "output"); }

// Where a channel of a fetched texel comes from. There is no 1, which Vulkan leaves undefined for
// depth and stencil ("Component Swizzle").
enum class Swizzle : std::uint8_t { kRed, kGreen, kBlue, kAlpha, kZero };
constexpr auto NamesOf(Swizzle /*tag*/) { return Names("r", "g", "b", "a", "zero"); }
inline constexpr std::array kNoSwizzle{Swizzle::kRed, Swizzle::kGreen, Swizzle::kBlue,
                                       Swizzle::kAlpha};

// The shader reads depth or stencil, unfiltered, at the fragment's own pixel plus an offset. A
// place outside the view is moved to its edge. The plane is not attached, or is read-only.
struct Fetch {
  static constexpr int kMaxRadius = 4;

  SurfaceView from{};  // Of one layer.
  Plane plane = Plane::kStencil;
  int sample = 0;
  int dx = 0;
  int dy = 0;  // Downwards.
  FetchUse use = FetchUse::kColor;
  std::array<Swizzle, 4> swizzle =
      kNoSwizzle;  // For kColor. It is the texture's, not the shader's.
  int radius = 0;  // For kLitShare: the square's side is 2 radius + 1.
  std::uint8_t lit = 0;
  bool input_attachment = false;  // It reads an attachment of its pass as one, with no offset.

  friend constexpr bool operator==(const Fetch&, const Fetch&) = default;
};

struct State {
  CullMode cull = CullMode::kNone;
  Winding front_face = Winding::kCounterClockwise;
  DepthState depth{};
  StencilState stencil{};
  std::optional<Rect> viewport{};  // Inside the target; none is all of it.
  bool scissor_test = false;
  Rect scissor{};  // Inside the target.
  AlphaTest alpha{};
  ColorMask color_mask = ColorMask::kAll;
  Blend blend = Blend::kOff;
  BufferId vertex_buffer{};
  std::optional<BufferId> index_buffer{};  // With none, a draw takes vertices in order.
  VertexLayout layout{};
  std::array<Sampler, 2> samplers{};
  Shader shader = Shader::kFlat;
  Float4x4 matrix = kIdentity;
  Float4 color{1, 1, 1, 1};
  Float4 light{0, 0, 0, 1};  // For Shader::kExtrude, in the vertices' space; w is 0 or 1.

  // These two act only with several samples. A fragment is then shaded once, and the vertex colour
  // is clamped to 0 to 1, since the pixel's centre may lie outside the triangle.
  std::uint8_t sample_mask = 0xff;  // Bit s lets sample s be covered.
  bool alpha_to_coverage = false;   // Alpha 0 covers no sample, 1 all, and the rest is free.

  // What the shader writes in place of the triangle's depth and its bias, and of the references.
  std::optional<float> depth_output{};
  std::optional<std::uint8_t> stencil_output{};
  std::optional<Fetch> fetch{};
  friend constexpr bool operator==(const State&, const State&) = default;
};

constexpr bool OutputsFetched(const State& state, Plane plane) {
  return state.fetch && state.fetch->use == FetchUse::kOutput && state.fetch->plane == plane;
}

constexpr bool OutputsDepth(const State& state) {
  return state.depth_output || OutputsFetched(state, Plane::kDepth);
}

constexpr bool OutputsStencil(const State& state) {
  return state.stencil_output || OutputsFetched(state, Plane::kStencil);
}

constexpr bool UsesVertexColor(Shader shader) {
  return shader != Shader::kFlat && shader != Shader::kExtrude;
}

constexpr int TextureCount(Shader shader) {
  if (shader == Shader::kTwoTextures) return 2;
  return shader == Shader::kTexture ? 1 : 0;
}

}  // namespace gnomon

#include "drivers/gl/shader_source.h"

#include <fmt/format.h>

namespace gnomon::gl {
namespace {

// `invariant` binds only shaders whose flow of data and control to the output is the same
// (GLSL 1.20, section 4.6.1), so every variant has the extrusion.
constexpr const char* kVertexShader = R"(
invariant gl_Position;
uniform mat4 matrix;
uniform vec4 light;
ATTRIBUTE vec4 position;
ATTRIBUTE vec4 vertex_color;
ATTRIBUTE vec2 vertex_uv0;
ATTRIBUTE vec2 vertex_uv1;

void main() {
  vec4 p = position;
  if (p.w == 0.0) p.xyz = p.xyz * light.w - light.xyz;
  vec4 clip = matrix * p;
#if !CLIP_CONTROL
  clip.z = 2.0 * clip.z - clip.w;
#endif
  gl_Position = clip;
#if VERTEX_COLOR
  color = vertex_color;
#endif
#if TEXTURES > 0
  uv0 = vertex_uv0;
#endif
#if TEXTURES > 1
  uv1 = vertex_uv1;
#endif
}
)";

constexpr const char* kFragmentShader = R"(
#if !VERTEX_COLOR
uniform vec4 color;
#endif
uniform sampler2D texture0;
uniform sampler2D texture1;
uniform float alpha_reference;
uniform float depth_output;
uniform int stencil_output;

void main() {
  vec4 result = color;
#if CLAMPS_COLOR
  result = clamp(result, 0.0, 1.0);
#endif
#if TEXTURES > 0
  result *= texture2D(texture0, uv0);
#endif
#if TEXTURES > 1
  result *= texture2D(texture1, uv1);
#endif
#ifdef FETCHED_FACTOR
  result *= FETCHED_FACTOR;
#endif
#ifdef ALPHA_PASSES
  if (!(ALPHA_PASSES(result.a, alpha_reference))) discard;
#endif
#ifdef DEPTH
  gl_FragDepth = DEPTH;
#endif
#ifdef STENCIL
  gl_FragStencilRefARB = STENCIL;
#endif
#ifdef WORD
  OUTPUT = WORD;
#else
  OUTPUT = result;
#endif
}
)";

// The last argument of texelFetch is the sample, or with one sample the base level.
constexpr const char* kFetchFunctions = R"(
uniform highp SAMPLER source;
uniform ivec4 fetch_place;  // The offset, the layer and the sample.
uniform ivec4 fetch_extent;  // The last column and row, the radius, and the value that is lit.
uniform vec4 fetch_given;

TEXEL Fetched(int dx, int dy) {
  ivec2 at = clamp(ivec2(gl_FragCoord.xy) + fetch_place.xy + ivec2(dx, dy), ivec2(0), fetch_extent.xy);
  return texelFetch(source, COORDINATES, fetch_place.w);
}

vec4 Channels(float greatest) {
  return mix(fetch_given, vec4(Fetched(0, 0)) / greatest, lessThan(fetch_given, vec4(0.0)));
}

float LitShare() {
  int radius = fetch_extent.z;
  int lit = 0;
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = -radius; dx <= radius; ++dx) lit += int(int(Fetched(dx, dy).r) == fetch_extent.w);
  }
  return float(lit) / float((2 * radius + 1) * (2 * radius + 1));
}

uint Bytes(vec4 rgba) {
  uvec4 each = uvec4(rgba * 255.0 + 0.5) << uvec4(0, 8, 16, 24);
  return each.r | each.g | each.b | each.a;
}
)";

// OpenGL ES gives a fragment shader's floats no precision and its samplers a low one, and may have
// no high one to offer.
constexpr const char* kFragmentPrecision = R"(
#ifdef GL_ES
#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
precision highp int;
precision highp sampler2D;
#else
precision mediump float;
precision mediump sampler2D;
#endif
#endif
)";

std::string VersionLine(const Features& features, const Variant& variant) {
  if (!variant.glsl3) return features.es ? "#version 100\n" : "#version 120\n";
  return features.es ? fmt::format("#version {}0 es\n", features.version) : "#version 330\n";
}

std::string Requiring(std::string_view extension) {
  return fmt::format("#extension {} : require\n", extension);
}

std::string Defining(std::string_view name, std::string_view text) {
  return fmt::format("#define {} {}\n", name, text);
}

// What stands before both stages: their switches, and what passes between them.
std::string Prelude(const Variant& variant, std::string_view qualifier) {
  const bool vertex_color = UsesVertexColor(variant.shader);
  std::string text = fmt::format("#define VERTEX_COLOR {:d}\n#define TEXTURES {}\n", vertex_color,
                                 TextureCount(variant.shader));
  if (!variant.glsl3) qualifier = "varying";
  if (vertex_color) text += fmt::format("{} vec4 color;\n", qualifier);
  for (int unit = 0; unit < TextureCount(variant.shader); ++unit) {
    text += fmt::format("{} vec2 uv{};\n", qualifier, unit);
  }
  return text;
}

bool OutputsFetchedStencil(const Variant& variant) {
  return variant.fetch && variant.fetch->use == FetchUse::kOutput &&
         variant.fetch->plane == Plane::kStencil;
}

std::string UseOfFetch(const Variant& variant) {
  const Plane plane = variant.fetch->plane;
  if (variant.writes_word) {
    constexpr auto kWords =
        Names("Bytes(Fetched(0, 0))", "floatBitsToUint(Fetched(0, 0).r)", "Fetched(0, 0).r");
    return Defining("WORD", kWords[static_cast<int>(plane)]);
  }
  switch (variant.fetch->use) {
    case FetchUse::kColor:
      return Defining("FETCHED_FACTOR",
                      plane == Plane::kDepth ? "Channels(1.0)" : "Channels(255.0)");
    case FetchUse::kLitShare: return Defining("FETCHED_FACTOR", "LitShare()");
    case FetchUse::kOutput: break;
  }
  return plane == Plane::kDepth ? Defining("DEPTH", "Fetched(0, 0).r")
                                : Defining("STENCIL", "int(Fetched(0, 0).r)");
}

std::string FetchText(const Variant& variant) {
  const Variant::Source& source = *variant.fetch;
  const char* type = source.plane == Plane::kStencil ? "u" : "";
  return Defining("SAMPLER", fmt::format("{}sampler2D{}{}", type, source.multisampled ? "MS" : "",
                                         source.layered ? "Array" : "")) +
         Defining("TEXEL", fmt::format("{}vec4", type)) +
         Defining("COORDINATES", source.layered ? "ivec3(at, fetch_place.z)" : "at") +
         kFetchFunctions + UseOfFetch(variant);
}

}  // namespace

std::string VertexSource(const Features& features, const Variant& variant) {
  std::string text = VersionLine(features, variant);
  if (variant.views > 1) {
    text +=
        Requiring("GL_OVR_multiview") + fmt::format("layout(num_views = {}) in;\n", variant.views);
  }
  text += Defining("CLIP_CONTROL", features.clip_control_suffix ? "1" : "0");
  text += Defining("ATTRIBUTE", variant.glsl3 ? "in" : "attribute");
  return text + Prelude(variant, "out") + kVertexShader;
}

std::string FragmentSource(const Features& features, const Variant& variant) {
  std::string text = VersionLine(features, variant);
  if (variant.constant_stencil || OutputsFetchedStencil(variant)) {
    text += Requiring("GL_ARB_shader_stencil_export");
  }
  if (variant.fetch && variant.fetch->multisampled && variant.fetch->layered &&
      features.multisample_array_suffix == "OES") {
    text += Requiring("GL_OES_texture_storage_multisample_2d_array");
  }
  text += kFragmentPrecision + Prelude(variant, "in");
  text += Defining("CLAMPS_COLOR", variant.clamps_color ? "1" : "0");
  text += Defining("OUTPUT", variant.glsl3 ? "fragment" : "gl_FragColor");
  if (variant.glsl3) {
    text += Defining("texture2D", "texture");
    text += variant.writes_word ? "out uint fragment;\n" : "out vec4 fragment;\n";
  }
  if (variant.alpha_test != Compare::kAlways) {
    constexpr auto kTests =
        Names("false", "a < b", "a == b", "a <= b", "a > b", "a != b", "a >= b");
    text += Defining("ALPHA_PASSES(a, b)", kTests[static_cast<int>(variant.alpha_test)]);
  }
  if (variant.constant_depth) text += Defining("DEPTH", "depth_output");
  if (variant.constant_stencil) text += Defining("STENCIL", "stencil_output");
  if (variant.fetch) text += FetchText(variant);
  return text + kFragmentShader;
}

}  // namespace gnomon::gl

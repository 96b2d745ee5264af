#version 450
#extension GL_GOOGLE_include_directive : require
#if STENCIL_OUTPUT
#extension GL_ARB_shader_stencil_export : require
#endif
#include "constants.glsl"

// A Compare: bits 0, 1 and 2 pass an alpha below, at and above the reference.
const int kAlways = 7;
// Values of FetchUse.
const int kColor = 0;
const int kLitShare = 1;
const int kOutput = 2;

// FragmentConstants of shaders.h.
layout(constant_id = 0) const int kAlphaCompare = kAlways;
layout(constant_id = 1) const int kClampsColor = 0;
layout(constant_id = 2) const int kVertexColor = 0;
layout(constant_id = 3) const int kTextures = 0;
layout(constant_id = 4) const int kFetchUse = kColor;
layout(constant_id = 5) const int kChannelsOfAlpha = 0;

#define VARYING in
#include "varyings.glsl"

#if WIDE || TEXTURES > 0
layout(set = 0, binding = 0) uniform sampler2D texture0;
#endif
#if WIDE || TEXTURES > 1
layout(set = 1, binding = 0) uniform sampler2D texture1;
#endif

layout(location = 0) out vec4 target;

#if SOURCE
#define SOURCE_SET 2
#include "source.glsl"

TYPED(vec4) Fetched(int x, int y) {
  ivec2 offset = ivec2(constants.fetch_dx + x, constants.fetch_dy + y);
  return Texel(ivec2(gl_FragCoord.xy) + offset, constants.fetch_sample);
}

// What the colour is multiplied by.
vec4 FetchedFactor() {
#if FROM_STENCIL
  if (kFetchUse == kLitShare) {
    int radius = constants.fetch_radius;
    int lit = 0;
    for (int y = -radius; y <= radius; ++y) {
      for (int x = -radius; x <= radius; ++x) lit += int(int(Fetched(x, y).r) == constants.fetch_lit);
    }
    return vec4(float(lit) / float((2 * radius + 1) * (2 * radius + 1)));
  }
  // The alpha of an integer texel is the integer 1.
  bvec4 of_alpha = notEqual(ivec4(1, 2, 4, 8) & kChannelsOfAlpha, ivec4(0));
  return vec4(Fetched(0, 0)) / mix(vec4(255.0), vec4(1.0), of_alpha);
#else
  return Fetched(0, 0);
#endif
}
#endif

void main() {
  vec4 result = constants.color;
#if WIDE || VERTEX_COLOR
  if (kVertexColor != 0) result = kClampsColor != 0 ? clamp(color, 0.0, 1.0) : color;
#endif
#if WIDE || TEXTURES > 0
  if (kTextures > 0) result *= texture(texture0, uv0);
#endif
#if WIDE || TEXTURES > 1
  if (kTextures > 1) result *= texture(texture1, uv1);
#endif
#if WIDE
  float depth = constants.depth_output;
  int stencil = constants.stencil_output;
#endif
#if SOURCE
  if (kFetchUse != kOutput) {
    result *= FetchedFactor();
  } else {
#if FROM_STENCIL
    stencil = int(Fetched(0, 0).r);
#else
    depth = Fetched(0, 0).r;
#endif
  }
#endif
  if (kAlphaCompare != kAlways) {
    float reference = constants.alpha_reference;
    int outcome = result.a < reference ? 1 : result.a == reference ? 2 : 4;
    if ((kAlphaCompare & outcome) == 0) discard;
  }
  target = result;
#if DEPTH_OUTPUT
  gl_FragDepth = depth;
#endif
#if STENCIL_OUTPUT
  gl_FragStencilRefARB = stencil;
#endif
}

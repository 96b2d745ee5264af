#version 450
#extension GL_GOOGLE_include_directive : require
#include "constants.glsl"

// A Compare: bits 0, 1 and 2 pass an alpha below, at and above the reference.
const int kAlways = 7;
layout(constant_id = 0) const int kAlphaCompare = kAlways;

#if VERTEX_COLOR
layout(location = 0) in vec4 color;
#endif
#if TEXTURES > 0
layout(location = 1) in vec2 uv0;
layout(set = 0, binding = 0) uniform sampler2D texture0;
#endif
#if TEXTURES > 1
layout(location = 2) in vec2 uv1;
layout(set = 1, binding = 0) uniform sampler2D texture1;
#endif

layout(location = 0) out vec4 target;

void main() {
#if VERTEX_COLOR
  vec4 result = color;
#else
  vec4 result = constants.color;
#endif
#if TEXTURES > 0
  result *= texture(texture0, uv0);
#endif
#if TEXTURES > 1
  result *= texture(texture1, uv1);
#endif
  if (kAlphaCompare != kAlways) {
    float reference = constants.alpha_reference;
    int outcome = result.a < reference ? 1 : result.a == reference ? 2 : 4;
    if ((kAlphaCompare & outcome) == 0) discard;
  }
  target = result;
}

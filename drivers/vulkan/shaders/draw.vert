#version 450
#extension GL_GOOGLE_include_directive : require
#include "constants.glsl"

layout(location = 0) in vec4 position;
#if VERTEX_COLOR
layout(location = 1) in vec4 vertex_color;
#else
const vec4 vertex_color = vec4(0.0);
#endif
#if TEXTURES > 0
layout(location = 2) in vec2 vertex_uv0;
#else
const vec2 vertex_uv0 = vec2(0.0);
#endif
#if TEXTURES > 1
layout(location = 3) in vec2 vertex_uv1;
#else
const vec2 vertex_uv1 = vec2(0.0);
#endif

#define VARYING out
#include "varyings.glsl"

out gl_PerVertex { invariant vec4 gl_Position; };

// `invariant` binds only shaders with the same expressions, which the extruding one has not.
// `precise` keeps all of them from fusing or reordering the sum.
float Dot(vec4 row, vec4 p) {
  precise float sum = row.x * p.x + row.y * p.y + row.z * p.z + row.w * p.w;
  return sum;
}

void main() {
  vec4 p = position;
#if EXTRUDE
  if (p.w == 0.0) p.xyz = p.xyz * constants.light.w - constants.light.xyz;
#endif
  // Vulkan's y points down, and version 1.0 has no viewport of negative height.
  gl_Position = vec4(Dot(constants.matrix_rows[0], p), -Dot(constants.matrix_rows[1], p),
                     Dot(constants.matrix_rows[2], p), Dot(constants.matrix_rows[3], p));
#if WIDE || VERTEX_COLOR
  color = vertex_color;
#endif
#if WIDE || TEXTURES > 0
  uv0 = vertex_uv0;
#endif
#if WIDE || TEXTURES > 1
  uv1 = vertex_uv1;
#endif
}

#version 450
#extension GL_GOOGLE_include_directive : require
#define SOURCE_SET 0
#include "source.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(push_constant) uniform Constants {
  ivec2 size;
  int index;  // Of the sample.
  int is_color;
} constants;

layout(set = 1, binding = 0) writeonly buffer Result { uint pixels[]; };

void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(at, constants.size))) return;
  TYPED(vec4) texel = Texel(at, constants.index);
#if FROM_STENCIL
  uint pixel = texel.r;
#else
  uint pixel = constants.is_color != 0 ? packUnorm4x8(texel) : floatBitsToUint(texel.r);
#endif
  pixels[at.y * constants.size.x + at.x] = pixel;
}

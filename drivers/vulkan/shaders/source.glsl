// The image that a fetch reads. The bits of SOURCE are those of SourceBits in shaders.h.
#define FROM_STENCIL ((SOURCE & 2) != 0)
#define FROM_SAMPLES ((SOURCE & 4) != 0)
#define FROM_INPUT ((SOURCE & 8) != 0)

#if FROM_STENCIL
#define TYPED(type) u##type
#else
#define TYPED(type) type
#endif

#if FROM_INPUT && FROM_SAMPLES
layout(set = 3, binding = 0, input_attachment_index = 0) uniform TYPED(subpassInputMS) source;
TYPED(vec4) Texel(ivec2 at, int index) { return subpassLoad(source, index); }
#elif FROM_INPUT
layout(set = 3, binding = 0, input_attachment_index = 0) uniform TYPED(subpassInput) source;
TYPED(vec4) Texel(ivec2 at, int index) { return subpassLoad(source); }
#elif FROM_SAMPLES
layout(set = SOURCE_SET, binding = 0) uniform TYPED(sampler2DMS) source;
TYPED(vec4) Texel(ivec2 at, int index) {
  return texelFetch(source, clamp(at, ivec2(0), textureSize(source) - 1), index);
}
#else
layout(set = SOURCE_SET, binding = 0) uniform TYPED(sampler2D) source;
TYPED(vec4) Texel(ivec2 at, int index) {
  return texelFetch(source, clamp(at, ivec2(0), textureSize(source, 0) - 1), 0);
}
#endif

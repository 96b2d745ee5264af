// A wide shader has them all, so that one fragment stage serves every Shader.
#if WIDE || VERTEX_COLOR
layout(location = 0) VARYING vec4 color;
#endif
#if WIDE || TEXTURES > 0
layout(location = 1) VARYING vec2 uv0;
#endif
#if WIDE || TEXTURES > 1
layout(location = 2) VARYING vec2 uv1;
#endif

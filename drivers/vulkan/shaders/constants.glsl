// PushConstants of shaders.h.
layout(push_constant) uniform Constants {
  vec4 matrix_rows[4];
  vec4 color;
  vec4 light;
  float alpha_reference;
} constants;

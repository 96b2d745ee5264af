// PushConstants of shaders.h.
layout(push_constant) uniform Constants {
  vec4 matrix_rows[4];
  vec4 color;
  vec4 light;
  float alpha_reference;
  float depth_output;
  int stencil_output;
  int fetch_dx;
  int fetch_dy;
  int fetch_sample;
  int fetch_radius;
  int fetch_lit;
} constants;

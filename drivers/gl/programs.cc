#include "drivers/gl/programs.h"

#include <fmt/format.h>

#include <array>
#include <stdexcept>
#include <string>

#include "drivers/common/replayer.h"

namespace gnomon::gl {
namespace {

// Both stages keep to what GLSL 1.20 and GLSL ES 1.00 have in common. `invariant` binds only
// shaders whose flow of data and control to the output is the same (GLSL 1.20, section 4.6.1), so
// every variant has the extrusion.
constexpr const char* kVertexShader = R"(
invariant gl_Position;
uniform mat4 matrix;
uniform vec4 light;
attribute vec4 position;
attribute vec4 vertex_color;
attribute vec2 vertex_uv0;
attribute vec2 vertex_uv1;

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

// Extruding from this light moves no vertex.
constexpr Float4 kLightAtOrigin{0, 0, 0, 1};

constexpr const char* kFragmentShader = R"(
#if !VERTEX_COLOR
uniform vec4 color;
#endif
uniform sampler2D texture0;
uniform sampler2D texture1;
uniform float alpha_reference;

void main() {
  vec4 result = color;
#if TEXTURES > 0
  result *= texture2D(texture0, uv0);
#endif
#if TEXTURES > 1
  result *= texture2D(texture1, uv1);
#endif
#ifdef ALPHA_PASSES
  if (!(ALPHA_PASSES(result.a, alpha_reference))) discard;
#endif
  gl_FragColor = result;
}
)";

// OpenGL ES gives a fragment shader's floats no precision and its samplers a low one, and may have
// no high one to offer.
constexpr const char* kFragmentPrecision = R"(
#ifdef GL_ES
#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
precision highp sampler2D;
#else
precision mediump float;
precision mediump sampler2D;
#endif
#endif
)";

// What stands before both stages: the variant's switches, and what passes between the stages.
std::string Prelude(Shader shader, Compare alpha_test, bool clip_control) {
  std::string text = fmt::format(
      "#define CLIP_CONTROL {:d}\n#define VERTEX_COLOR {:d}\n"
      "#define TEXTURES {}\n",
      clip_control, UsesVertexColor(shader), TextureCount(shader));
  if (alpha_test != Compare::kAlways) {
    constexpr auto kTests =
        Names("false", "a < b", "a == b", "a <= b", "a > b", "a != b", "a >= b");
    text += fmt::format("#define ALPHA_PASSES(a, b) {}\n", kTests[static_cast<int>(alpha_test)]);
  }
  if (UsesVertexColor(shader)) text += "varying vec4 color;\n";
  for (int unit = 0; unit < TextureCount(shader); ++unit) {
    text += fmt::format("varying vec2 uv{};\n", unit);
  }
  return text;
}

// Throws with the log unless the shader has compiled or the program has linked.
void RequireStatus(GLuint object, GLenum status, decltype(&glGetShaderiv) query,
                   decltype(&glGetShaderInfoLog) read_log) {
  GLint succeeded = GL_FALSE;
  query(object, status, &succeeded);
  if (succeeded != GL_FALSE) return;
  std::array<GLchar, 4096> log{};
  read_log(object, log.size(), nullptr, log.data());
  throw std::runtime_error(fmt::format("a shader does not {}: {}",
                                       status == GL_LINK_STATUS ? "link" : "compile", log.data()));
}

GLuint Compile(const Functions& gl, GLenum stage, const std::string& source) {
  const GLuint shader = gl.CreateShader(stage);
  const GLchar* text = source.c_str();
  gl.ShaderSource(shader, 1, &text, nullptr);
  gl.CompileShader(shader);
  RequireStatus(shader, GL_COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog);
  return shader;
}

// GLES 2.0 takes matrices only column after column.
Float4x4 Transposed(const Float4x4& matrix) {
  Float4x4 columns{};
  for (std::size_t i = 0; i < columns.size(); ++i) columns[i] = matrix[i % 4 * 4 + i / 4];
  return columns;
}

}  // namespace

template <class Value>
bool Programs::Uniform<Value>::Needs(const Value& value) {
  return location >= 0 && Changes(held, value);
}

void Programs::Use(const State& state) {
  Program& program = programs_[{state.shader, state.alpha.compare}];
  if (program.name == 0) program = Build(state.shader, state.alpha.compare);
  if (Changes(in_use_, program.name)) gl_.UseProgram(program.name);
  if (program.matrix.Needs(state.matrix)) {
    gl_.UniformMatrix4fv(program.matrix.location, 1, GL_FALSE, Transposed(state.matrix).data());
  }
  if (program.color.Needs(state.color)) {
    gl_.Uniform4fv(program.color.location, 1, state.color.data());
  }
  const Float4& light = state.shader == Shader::kExtrude ? state.light : kLightAtOrigin;
  if (program.light.Needs(light)) gl_.Uniform4fv(program.light.location, 1, light.data());
  if (program.alpha_reference.Needs(state.alpha.reference)) {
    gl_.Uniform1f(program.alpha_reference.location, state.alpha.reference);
  }
}

Programs::Program Programs::Build(Shader shader, Compare alpha_test) {
  const std::string version = gl_.features.es ? "#version 100\n" : "#version 120\n";
  const std::string prelude = Prelude(shader, alpha_test, gl_.ClipControl != nullptr);
  const GLuint name = gl_.CreateProgram();
  gl_.AttachShader(name, Compile(gl_, GL_VERTEX_SHADER, version + prelude + kVertexShader));
  gl_.AttachShader(name, Compile(gl_, GL_FRAGMENT_SHADER,
                                 version + kFragmentPrecision + prelude + kFragmentShader));
  gl_.BindAttribLocation(name, kPositionAttribute, "position");
  gl_.BindAttribLocation(name, kColorAttribute, "vertex_color");
  gl_.BindAttribLocation(name, kUv0Attribute, "vertex_uv0");
  gl_.BindAttribLocation(name, kUv1Attribute, "vertex_uv1");
  gl_.LinkProgram(name);
  RequireStatus(name, GL_LINK_STATUS, gl_.GetProgramiv, gl_.GetProgramInfoLog);

  in_use_ = name;
  gl_.UseProgram(name);
  const auto location = [&](const char* uniform) { return gl_.GetUniformLocation(name, uniform); };
  if (TextureCount(shader) > 1) gl_.Uniform1i(location("texture1"), 1);
  return {.name = name,
          .matrix = {location("matrix")},
          .color = {location("color")},
          .light = {location("light")},
          .alpha_reference = {location("alpha_reference")}};
}

}  // namespace gnomon::gl

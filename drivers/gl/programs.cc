#include "drivers/gl/programs.h"

#include <fmt/format.h>

#include <stdexcept>
#include <string>

#include "drivers/common/replayer.h"
#include "reference/base/overloaded.h"

namespace gnomon::gl {
namespace {

// Extruding from this light moves no vertex.
constexpr Float4 kLightAtOrigin{0, 0, 0, 1};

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

void AttachCompiled(const Functions& gl, GLuint program, GLenum stage, const std::string& source) {
  const GLuint shader = gl.CreateShader(stage);
  const GLchar* text = source.c_str();
  gl.ShaderSource(shader, 1, &text, nullptr);
  gl.CompileShader(shader);
  RequireStatus(shader, GL_COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog);
  gl.AttachShader(program, shader);
}

// GLES 2.0 takes matrices only column after column.
Float4x4 Transposed(const Float4x4& matrix) {
  Float4x4 columns{};
  for (std::size_t i = 0; i < columns.size(); ++i) columns[i] = matrix[i % 4 * 4 + i / 4];
  return columns;
}

Variant VariantOf(const State& state, const DrawSetting& setting) {
  const Attachments& attachments = setting.framebuffer->attachments();
  Variant variant{
      .shader = state.shader,
      .alpha_test = state.alpha.compare,
      .glsl3 = setting.glsl3,
      .clamps_color = UsesVertexColor(state.shader) && setting.framebuffer->samples() > 1,
      .constant_depth = state.depth_output.has_value(),
      .constant_stencil = state.stencil_output.has_value(),
      .views = attachments.first().layers,
      .writes_word = attachments.first().storage->kind() == StorageKind::kWords};
  if (state.fetch) {
    const Surface& source = setting.source->surface();
    variant.fetch = {state.fetch->plane, state.fetch->use, source.samples > 1, source.layers > 1};
  }
  return variant;
}

// The channels that the shader supplies; -1 for those that it takes from the texture. OpenGL 4.6,
// section 11.1.3.5, defines green, blue and alpha for depth alone.
Float4 GivenChannels(const Fetch& fetch) {
  Float4 given{-1, -1, -1, -1};
  for (std::size_t i = 0; i < given.size() && fetch.plane == Plane::kStencil; ++i) {
    const Swizzle from = fetch.swizzle[i];
    if (from != Swizzle::kRed && from != Swizzle::kZero) given[i] = from == Swizzle::kAlpha ? 1 : 0;
  }
  return given;
}

}  // namespace

template <class Value>
void Programs::Set(Program& program, std::string_view name, const Value& value) const {
  const auto [entry, is_new] = program.uniforms.try_emplace(name);
  Uniform& uniform = entry->second;
  if (is_new) uniform.location = gl_.GetUniformLocation(program.name, std::string(name).c_str());
  if (uniform.location < 0 || !Changes(uniform.held, UniformValue(value))) return;
  const GLint at = uniform.location;
  Overloaded{[&](int each) { gl_.Uniform1i(at, each); },
             [&](float each) { gl_.Uniform1f(at, each); },
             [&](const Int4& each) { gl_.Uniform4iv(at, 1, each.data()); },
             [&](const Float4& each) { gl_.Uniform4fv(at, 1, each.data()); },
             [&](const Float4x4& each) {
               gl_.UniformMatrix4fv(at, 1, GL_FALSE, Transposed(each).data());
             }}(value);
}

void Programs::Use(const State& state, const DrawSetting& setting) {
  const Variant variant = VariantOf(state, setting);
  Program& program = programs_[variant];
  if (program.name == 0) program.name = Build(variant);
  if (Changes(in_use_, program.name)) gl_.UseProgram(program.name);
  if (TextureCount(state.shader) > 1) Set(program, "texture1", 1);
  Set(program, "matrix", state.matrix);
  Set(program, "color", state.color);
  Set(program, "light", state.shader == Shader::kExtrude ? state.light : kLightAtOrigin);
  Set(program, "alpha_reference", state.alpha.reference);
  if (state.depth_output) Set(program, "depth_output", *state.depth_output);
  if (state.stencil_output) Set(program, "stencil_output", int{*state.stencil_output});
  if (!state.fetch) return;

  // The two images have their top rows in common, and OpenGL counts from their bottom rows.
  const Fetch& fetch = *state.fetch;
  const Rect source = setting.source->surface().bounds(fetch.from.level);
  const int up = source.height - setting.framebuffer->bounds().height - fetch.dy;
  Set(program, "source", kSurfaceUnit);
  Set(program, "fetch_place", Int4{fetch.dx, up, fetch.from.layer, fetch.sample});
  Set(program, "fetch_extent", Int4{source.width - 1, source.height - 1, fetch.radius, fetch.lit});
  Set(program, "fetch_given", GivenChannels(fetch));
}

void Programs::ForgetWhatWasSent() {
  in_use_ = 0;
  for (auto& [variant, program] : programs_) {
    for (auto& [name, uniform] : program.uniforms) uniform.held = {};
  }
}

GLuint Programs::Build(const Variant& variant) const {
  const GLuint name = gl_.CreateProgram();
  AttachCompiled(gl_, name, GL_VERTEX_SHADER, VertexSource(gl_.features, variant));
  AttachCompiled(gl_, name, GL_FRAGMENT_SHADER, FragmentSource(gl_.features, variant));
  gl_.BindAttribLocation(name, kPositionAttribute, "position");
  gl_.BindAttribLocation(name, kColorAttribute, "vertex_color");
  gl_.BindAttribLocation(name, kUv0Attribute, "vertex_uv0");
  gl_.BindAttribLocation(name, kUv1Attribute, "vertex_uv1");
  gl_.LinkProgram(name);
  RequireStatus(name, GL_LINK_STATUS, gl_.GetProgramiv, gl_.GetProgramInfoLog);
  return name;
}

}  // namespace gnomon::gl

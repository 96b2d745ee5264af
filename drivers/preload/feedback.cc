#include "drivers/preload/feedback.h"

#include <cstddef>

#include "drivers/preload/buffer_log.h"
#include "drivers/preload/programs.h"

namespace gnomon::preload {
namespace {

// ftransform() gives exactly the fixed function's position (GLSL 1.20, section 8.4). The uniform
// tells this program from one of the same name in another context.
constexpr const char* kMark = "gnomon_fixed_function";
constexpr const char* kFixedFunction = R"(#version 110
uniform vec4 gnomon_fixed_function;
void main() { gl_Position = ftransform(); gl_FrontColor = gnomon_fixed_function; })";

bool IsQuerying(GLenum target) {
  GLint query = 0;
  Gl().GetQueryiv(target, GL_CURRENT_QUERY, &query);
  return query != 0;
}

[[nodiscard]] auto WithFeedbackBuffer(GLuint buffer) {
  const auto of_slot = [](GLenum name) {
    GLint value = 0;
    Gl().GetIntegeri_v(name, 0, &value);
    return value;
  };
  const GLint general = Integer(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING);
  const GLint name = of_slot(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING);
  const GLint start = of_slot(GL_TRANSFORM_FEEDBACK_BUFFER_START);
  const GLint size = of_slot(GL_TRANSFORM_FEEDBACK_BUFFER_SIZE);
  CallsFailed();
  Gl().BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
  return Finally([=] {
    if (size > 0) {
      Gl().BindBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, name, start, size);
    } else {
      Gl().BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, name);
    }
    Gl().BindBuffer(GL_TRANSFORM_FEEDBACK_BUFFER, general);
  });
}

// The number of corners written, at most `room`.
std::optional<std::size_t> Feed(const std::function<void()>& draw, std::size_t room) {
  Gl().BufferData(GL_TRANSFORM_FEEDBACK_BUFFER, static_cast<GLsizeiptr>(room * sizeof(Float4)),
                  nullptr, GL_STREAM_READ);
  Gl().BeginTransformFeedback(GL_TRIANGLES);
  if (CallsFailed()) return std::nullopt;
  GLuint query = 0;
  Gl().GenQueries(1, &query);
  Gl().BeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, query);
  draw();
  Gl().EndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
  Gl().EndTransformFeedback();
  GLuint triangles = 0;
  Gl().GetQueryObjectuiv(query, GL_QUERY_RESULT, &triangles);
  Gl().DeleteQueries(1, &query);
  if (CallsFailed()) return std::nullopt;
  return std::size_t{3} * triangles;
}

std::optional<std::vector<Float4>> FedCorners(std::size_t count) {
  if (count == 0) return std::vector<Float4>{};
  const auto* corners = static_cast<const Float4*>(
      Gl().MapBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0,
                          static_cast<GLsizeiptr>(count * sizeof(Float4)), GL_MAP_READ_BIT));
  if (corners == nullptr) return std::nullopt;
  const Finally unmap([] { Gl().UnmapBuffer(GL_TRANSFORM_FEEDBACK_BUFFER); });
  return std::vector(corners, corners + count);
}

}  // namespace

std::optional<std::vector<Float4>> Feedback::CornersOf(const std::function<void()>& draw,
                                                       bool fixed_vertices) {
  // These would count the draw twice.
  if (IsQuerying(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN) || IsQuerying(GL_PRIMITIVES_GENERATED)) {
    return std::nullopt;
  }
  GLuint buffer = 0;
  Gl().GenBuffers(1, &buffer);
  const Finally remove([&] { Gl().DeleteBuffers(1, &buffer); });
  const auto feeding = WithFeedbackBuffer(buffer);
  if (CallsFailed()) return std::nullopt;

  const auto discarding = With(GL_RASTERIZER_DISCARD, true);
  const GLint program = Integer(GL_CURRENT_PROGRAM);
  if (fixed_vertices) Gl().UseProgram(FixedFunctionProgram());
  const Finally restore([&] {
    if (fixed_vertices) Gl().UseProgram(program);
  });
  // Instances, indirect draws and geometry shaders do not say how much they will make.
  for (std::size_t room = 3 << 9; room <= BufferLog::kMaxCorners; room *= 16) {
    const std::optional<std::size_t> count = Feed(draw, room);
    if (!count) break;
    if (*count < room) return FedCorners(*count);
  }
  return std::nullopt;
}

GLuint Feedback::FixedFunctionProgram() {
  const Finally forget_errors([] { CallsFailed(); });
  for (const GLuint program : fixed_programs_) {
    if (Gl().GetUniformLocation(program, kMark) >= 0) return program;
  }
  const GLuint program = Gl().CreateProgram();
  const GLuint shader = CompiledShader(GL_VERTEX_SHADER, kFixedFunction);
  Gl().AttachShader(program, shader);
  CapturePosition(program);
  Gl().LinkProgram(program);
  Gl().DeleteShader(shader);
  // A core profile has no fixed function, and does not compile it.
  if (Gl().GetUniformLocation(program, kMark) >= 0) return fixed_programs_.emplace_back(program);
  Gl().DeleteProgram(program);
  return 0;
}

}  // namespace gnomon::preload

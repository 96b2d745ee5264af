#include "drivers/preload/feedback.h"

#include <cstddef>

#include "drivers/preload/buffer_log.h"

namespace gnomon::preload {
namespace {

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
  const GLuint triangles = CountOf(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, draw);
  Gl().EndTransformFeedback();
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
  const auto transforming =
      WithProgram(fixed_vertices ? fixed_function_.InThisContext() : Integer(GL_CURRENT_PROGRAM));
  // Instances, indirect draws and geometry shaders do not say how much they will make.
  for (std::size_t room = 3 << 9; room <= BufferLog::kMaxCorners; room *= 16) {
    const std::optional<std::size_t> count = Feed(draw, room);
    if (!count) break;
    if (*count < room) return FedCorners(*count);
  }
  return std::nullopt;
}

}  // namespace gnomon::preload

#include "drivers/preload/discard_trial.h"

#include <vector>

namespace gnomon::preload {
namespace {

[[nodiscard]] auto WithoutColorWrites() {
  std::vector<std::array<GLboolean, 4>> masks(Integer(GL_MAX_DRAW_BUFFERS));
  for (GLuint buffer = 0; buffer < masks.size(); ++buffer) {
    Gl().GetBooleani_v(GL_COLOR_WRITEMASK, buffer, masks[buffer].data());
    Gl().ColorMaski(buffer, GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
  }
  return Finally([masks] {
    for (GLuint buffer = 0; const auto& [red, green, blue, alpha] : masks) {
      Gl().ColorMaski(buffer++, red, green, blue, alpha);
    }
  });
}

void DrawCorners(GLuint program, std::span<const Float4> corners) {
  const GLint array_before = Integer(GL_VERTEX_ARRAY_BINDING);
  const GLint buffer_before = Integer(GL_ARRAY_BUFFER_BINDING);
  GLuint array = 0;
  GLuint buffer = 0;
  Gl().GenVertexArrays(1, &array);
  Gl().GenBuffers(1, &buffer);
  Gl().BindVertexArray(array);
  Gl().BindBuffer(GL_ARRAY_BUFFER, buffer);
  Gl().BufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(corners.size_bytes()), corners.data(),
                  GL_STREAM_DRAW);
  const GLint attribute = Gl().GetAttribLocation(program, "corner");
  Gl().VertexAttribPointer(attribute, 4, GL_FLOAT, GL_FALSE, 0, nullptr);
  Gl().EnableVertexAttribArray(attribute);
  const auto bare = WithProgram(program);
  Gl().DrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(corners.size()));
  Gl().BindVertexArray(array_before);
  Gl().BindBuffer(GL_ARRAY_BUFFER, buffer_before);
  Gl().DeleteVertexArrays(1, &array);
  Gl().DeleteBuffers(1, &buffer);
}

}  // namespace

bool DiscardTrial::KeepsEveryFragment(const std::function<void()>& draw,
                                      std::span<const Float4> corners) {
  if (IsEs() || IsQuerying(GL_SAMPLES_PASSED) || IsQuerying(GL_ANY_SAMPLES_PASSED) ||
      IsQuerying(GL_ANY_SAMPLES_PASSED_CONSERVATIVE)) {
    return false;
  }
  const GLuint program = bare_.InThisContext();
  if (program == 0) return false;
  const auto no_depth = With(GL_DEPTH_TEST, false);
  const auto no_stencil = With(GL_STENCIL_TEST, false);
  const auto no_color = WithoutColorWrites();
  CallsFailed();
  const GLuint kept = CountOf(GL_SAMPLES_PASSED, draw);
  const bool was_counted = !CallsFailed();
  const auto no_alpha_test = With(GL_ALPHA_TEST, false);
  CallsFailed();  // A core profile has none.
  const GLuint all = CountOf(GL_SAMPLES_PASSED, [&] { DrawCorners(program, corners); });
  return was_counted && !CallsFailed() && kept == all;
}

}  // namespace gnomon::preload

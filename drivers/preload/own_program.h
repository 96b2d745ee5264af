// The recorder's own shaders, in the program's contexts.
#pragma once

#include <string>
#include <vector>

#include "drivers/preload/own_calls.h"

namespace gnomon::preload {

// The caller deletes it.
GLuint CompiledShader(GLenum stage, const std::string& text);

// From its next link on.
void CapturePosition(GLuint program);

// It is linked in each context that needs it.
class OwnProgram {
 public:
  // `mark` is an active uniform. It tells this program from one of its name in another context.
  OwnProgram(const char* mark, const char* vertex, const char* fragment = nullptr)
      : mark_(mark), vertex_(vertex), fragment_(fragment) {}

  // 0 if the context does not take the shaders.
  GLuint InThisContext();

 private:
  const char* mark_;
  const char* vertex_;
  const char* fragment_;
  std::vector<GLuint> names_;
};

[[nodiscard]] inline auto WithProgram(GLuint program) {
  const GLuint before = Integer(GL_CURRENT_PROGRAM);
  if (program != before) Gl().UseProgram(program);
  return Finally([=] {
    if (program != before) Gl().UseProgram(before);
  });
}

}  // namespace gnomon::preload

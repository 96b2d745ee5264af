#include "drivers/preload/own_program.h"

namespace gnomon::preload {

GLuint CompiledShader(GLenum stage, const std::string& text) {
  const GLuint shader = Gl().CreateShader(stage);
  const char* start = text.c_str();
  Gl().ShaderSource(shader, 1, &start, nullptr);
  Gl().CompileShader(shader);
  return shader;
}

void CapturePosition(GLuint program) {
  const char* position = "gl_Position";
  Gl().TransformFeedbackVaryings(program, 1, &position, GL_INTERLEAVED_ATTRIBS);
}

GLuint OwnProgram::InThisContext() {
  const Finally forget_errors(CallsFailed);
  const auto is_it = [&](GLuint program) { return Gl().GetUniformLocation(program, mark_) >= 0; };
  for (const GLuint program : names_) {
    if (is_it(program)) return program;
  }
  const GLuint program = Gl().CreateProgram();
  const auto attach = [&](GLenum stage, const char* text) {
    const GLuint shader = CompiledShader(stage, text);
    Gl().AttachShader(program, shader);
    Gl().DeleteShader(shader);
  };
  attach(GL_VERTEX_SHADER, vertex_);
  if (fragment_ != nullptr) attach(GL_FRAGMENT_SHADER, fragment_);
  CapturePosition(program);
  Gl().LinkProgram(program);
  if (is_it(program)) return names_.emplace_back(program);
  Gl().DeleteProgram(program);
  return 0;
}

}  // namespace gnomon::preload

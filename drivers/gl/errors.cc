#include "drivers/gl/errors.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

namespace gnomon::gl {
namespace {

std::string ErrorName(GLenum error) {
  switch (error) {
    case GL_INVALID_ENUM: return "GL_INVALID_ENUM";
    case GL_INVALID_VALUE: return "GL_INVALID_VALUE";
    case GL_INVALID_OPERATION: return "GL_INVALID_OPERATION";
    case GL_INVALID_FRAMEBUFFER_OPERATION: return "GL_INVALID_FRAMEBUFFER_OPERATION";
    case GL_OUT_OF_MEMORY: return "GL_OUT_OF_MEMORY";
    case GL_CONTEXT_LOST: return "GL_CONTEXT_LOST";
    default: return fmt::format("error {:#06x}", error);
  }
}

std::vector<std::string> TakeDebugMessages(const Functions& gl) {
  if (!gl.GetDebugMessageLog) return {};
  std::vector<std::string> messages(std::max(0, IntegerOf(gl, GL_DEBUG_LOGGED_MESSAGES)));
  for (std::string& message : messages) {
    const GLint size = std::max(1, IntegerOf(gl, GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH));
    std::vector<GLchar> text(size);
    gl.GetDebugMessageLog(1, size, nullptr, nullptr, nullptr, nullptr, nullptr, text.data());
    message.assign(text.begin(), std::ranges::find(text, '\0'));
    if (message.ends_with('\n')) message.pop_back();
  }
  return messages;
}

}  // namespace

void StartDebugOutput(const Functions& gl) {
  if (!gl.DebugMessageControl) return;
  gl.Enable(GL_DEBUG_OUTPUT);
  gl.Enable(GL_DEBUG_OUTPUT_SYNCHRONOUS);  // Else a message may come after its error was read.
  // The log may hold only a few messages, and chatter would crowd out an error's.
  gl.DebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DEBUG_SEVERITY_NOTIFICATION, 0, nullptr,
                         GL_FALSE);
  gl.DebugMessageControl(GL_DONT_CARE, GL_DEBUG_TYPE_PERFORMANCE, GL_DONT_CARE, 0, nullptr,
                         GL_FALSE);
}

void CheckErrors(const Functions& gl) {
  const GLenum error = gl.GetError();
  std::string details;
  for (const std::string& message : TakeDebugMessages(gl)) {
    fmt::print(stderr, "OpenGL says: {}\n", message);
    details += (details.empty() ? ": " : "; ") + message;
  }
  if (error != GL_NO_ERROR)
    throw std::runtime_error("OpenGL reports " + ErrorName(error) + details);
}

}  // namespace gnomon::gl

#include "drivers/gl/functions.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

namespace gnomon::gl {
namespace {

template <class Function>
void Load(const Context& context, std::string name, std::string_view suffix, Function& function) {
  name += suffix;
  function = reinterpret_cast<Function>(context.GetProcAddress(name.c_str()));
  if (function == nullptr) throw std::runtime_error("OpenGL lacks " + name);
}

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

// A loader may give an address for any name at all, so the features decide what is loaded.
Functions::Functions(const Context& context) {
  std::string_view suffix;
#define GNOMON_GL_LOAD(name) Load(context, "gl" #name, suffix, name);
  GNOMON_GL_LOAD(GetString)
  features = FeaturesOf(StringOf(*this, GL_VERSION), StringOf(*this, GL_EXTENSIONS));

  GNOMON_GL_FUNCTIONS(GNOMON_GL_LOAD)
  if (features.es) {
    GNOMON_GL_LOAD(ClearDepthf)
    GNOMON_GL_LOAD(DepthRangef)
  } else {
    GNOMON_GL_LOAD(ClearDepth)
    GNOMON_GL_LOAD(DepthRange)
  }
  if (features.depth_bounds) GNOMON_GL_LOAD(DepthBoundsEXT)

  suffix = features.framebuffer_suffix;
  GNOMON_GL_FRAMEBUFFER_FUNCTIONS(GNOMON_GL_LOAD)
  if (features.clip_control_suffix) {
    suffix = *features.clip_control_suffix;
    GNOMON_GL_LOAD(ClipControl)
  }
  if (features.debug_suffix) {
    suffix = *features.debug_suffix;
    GNOMON_GL_LOAD(DebugMessageControl)
    GNOMON_GL_LOAD(GetDebugMessageLog)
  }
  if (features.timer_suffix) {
    suffix = *features.timer_suffix;
    GNOMON_GL_LOAD(BeginQuery)
    GNOMON_GL_LOAD(EndQuery)
    GNOMON_GL_LOAD(GenQueries)
    GNOMON_GL_LOAD(GetQueryObjectui64v)
  }
#undef GNOMON_GL_LOAD
}

std::string_view StringOf(const Functions& gl, GLenum name) {
  const auto* text = reinterpret_cast<const char*>(gl.GetString(name));
  if (text == nullptr) throw std::runtime_error(fmt::format("glGetString({:#06x}) failed", name));
  return text;
}

GLint IntegerOf(const Functions& gl, GLenum name) {
  GLint value = 0;
  gl.GetIntegerv(name, &value);
  return value;
}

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

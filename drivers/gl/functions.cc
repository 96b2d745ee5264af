#include "drivers/gl/functions.h"

#include <fmt/core.h>

#include <stdexcept>
#include <string>

namespace gnomon::gl {
namespace {

template <class Function>
void Load(const Context& context, const char* name, Function& function) {
  function = reinterpret_cast<Function>(context.GetProcAddress(name));
  if (function == nullptr) throw std::runtime_error(fmt::format("OpenGL lacks {}", name));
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

}  // namespace

Functions::Functions(const Context& context) {
#define GNOMON_GL_LOAD(name) Load(context, "gl" #name, name);
  GNOMON_GL_FUNCTIONS(GNOMON_GL_LOAD)
#undef GNOMON_GL_LOAD

  // A loader may give an address for any name at all, so the extension decides.
  if (HasExtension(*this, "GL_ARB_clip_control")) Load(context, "glClipControl", ClipControl);
  if (HasExtension(*this, "GL_EXT_depth_bounds_test")) {
    Load(context, "glDepthBoundsEXT", DepthBoundsEXT);
  }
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

bool HasExtension(const Functions& gl, std::string_view name) {
  const std::string all = fmt::format(" {} ", StringOf(gl, GL_EXTENSIONS));
  return all.find(fmt::format(" {} ", name)) != std::string::npos;
}

void CheckErrors(const Functions& gl) {
  const GLenum error = gl.GetError();
  if (error != GL_NO_ERROR) throw std::runtime_error("OpenGL reports " + ErrorName(error));
}

}  // namespace gnomon::gl

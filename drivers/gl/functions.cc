#include "drivers/gl/functions.h"

#include <fmt/format.h>

#include <stdexcept>
#include <string>

namespace gnomon::gl {
namespace {

template <class Function>
void Load(const Context& context, std::string name, std::string_view suffix, Function& function) {
  name += suffix;
  function = reinterpret_cast<Function>(context.GetProcAddress(name.c_str()));
  if (function == nullptr) throw std::runtime_error("OpenGL lacks " + name);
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

}  // namespace gnomon::gl

#include "drivers/gl/functions.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "drivers/common/device.h"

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

#define GNOMON_GL_LOAD(name) Load(context, "gl" #name, suffix, gl.name);

// The core profile gives its extensions only one by one.
Features CoreFeatures(const Context& context, Functions& gl) {
  const std::string_view suffix;
  GNOMON_GL_CORE_FUNCTIONS(GNOMON_GL_LOAD)
  if ((IntegerOf(gl, GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT) == 0) {
    throw Unsupported("the context is not of the core profile");
  }
  std::string extensions;
  for (GLint i = IntegerOf(gl, GL_NUM_EXTENSIONS); i-- > 0;) {
    const auto* name = reinterpret_cast<const char*>(gl.GetStringi(GL_EXTENSIONS, i));
    if (name != nullptr) extensions += fmt::format("{} ", name);
  }
  Features features = FeaturesOf(StringOf(gl, GL_VERSION), extensions);
  if (!features.glsl3) throw Unsupported("the core profile is older than OpenGL 3.3");
  features.core = true;
  return features;
}

void LoadByFlags(const Context& context, Functions& gl) {
  const Features& features = gl.features;
  const std::string_view suffix;
  if (features.es) {
    GNOMON_GL_ES_FUNCTIONS(GNOMON_GL_LOAD)
  } else {
    GNOMON_GL_DESKTOP_FUNCTIONS(GNOMON_GL_LOAD)
  }
  if (features.version >= 30) {
    GNOMON_GL_VERSION3_FUNCTIONS(GNOMON_GL_LOAD)
  }
  if (features.surface_textures) {
    GNOMON_GL_SURFACE_FUNCTIONS(GNOMON_GL_LOAD)
  }
  if (features.multisample) {
    GNOMON_GL_MULTISAMPLE_FUNCTIONS(GNOMON_GL_LOAD)
  }
  if (features.invalidate) {
    GNOMON_GL_LOAD(InvalidateFramebuffer)
    GNOMON_GL_LOAD(InvalidateSubFramebuffer)
  } else if (features.discard_framebuffer) {
    Load(context, "glDiscardFramebuffer", "EXT", gl.InvalidateFramebuffer);
  }
  if (features.depth_bounds) GNOMON_GL_LOAD(DepthBoundsEXT)
  if (features.blit) GNOMON_GL_LOAD(BlitFramebuffer)
  if (features.multiview) GNOMON_GL_LOAD(FramebufferTextureMultiviewOVR)
  if (features.implicit_samples) GNOMON_GL_LOAD(FramebufferTexture2DMultisampleEXT)
}

void LoadBySuffixes(const Context& context, Functions& gl) {
  const Features& features = gl.features;
  std::string_view suffix = features.framebuffer_suffix;
  const auto has = [&](const std::optional<std::string_view>& group) {
    suffix = group.value_or("");
    return group.has_value();
  };
  GNOMON_GL_FRAMEBUFFER_FUNCTIONS(GNOMON_GL_LOAD)
  if (has(features.clip_control_suffix)) GNOMON_GL_LOAD(ClipControl)
  if (has(features.copy_image_suffix)) GNOMON_GL_LOAD(CopyImageSubData)
  if (has(features.texture_barrier_suffix)) GNOMON_GL_LOAD(TextureBarrier)
  if (has(features.multisample_array_suffix)) GNOMON_GL_LOAD(TexStorage3DMultisample)
  if (has(features.debug_suffix)) {
    GNOMON_GL_LOAD(DebugMessageControl)
    GNOMON_GL_LOAD(GetDebugMessageLog)
  }
  if (has(features.timer_suffix)) {
    GNOMON_GL_TIMER_FUNCTIONS(GNOMON_GL_LOAD)
  }
}

}  // namespace

// A loader may give an address for any name at all, so the features decide what is loaded.
Functions::Functions(const Context& context, bool core) {
  Functions& gl = *this;
  const std::string_view suffix;
  GNOMON_GL_LOAD(GetString)
  GNOMON_GL_LOAD(GetIntegerv)
  features = core ? CoreFeatures(context, gl)
                  : FeaturesOf(StringOf(gl, GL_VERSION), StringOf(gl, GL_EXTENSIONS));
  GNOMON_GL_FUNCTIONS(GNOMON_GL_LOAD)
  LoadByFlags(context, gl);
  LoadBySuffixes(context, gl);
}

#undef GNOMON_GL_LOAD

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

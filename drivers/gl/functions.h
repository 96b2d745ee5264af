// The OpenGL entry points that the replayer calls. No driver links them: a context supplies them.
#pragma once

#define GL_GLEXT_PROTOTYPES  // Only for their types.
#include <GL/gl.h>
#include <GL/glext.h>

#include <string_view>

#include "drivers/gl/context.h"

// All are in OpenGL 2.1 with ARB_framebuffer_object.
// clang-format off
#define GNOMON_GL_FUNCTIONS(X)                                                                    \
  X(ActiveTexture) X(AttachShader) X(BindAttribLocation) X(BindBuffer) X(BindFramebuffer)         \
  X(BindRenderbuffer) X(BindTexture) X(BlendFunc) X(BufferData) X(BufferSubData)                  \
  X(CheckFramebufferStatus) X(Clear) X(ClearColor) X(ClearDepth) X(ClearStencil) X(ColorMask)     \
  X(CompileShader) X(CreateProgram) X(CreateShader) X(CullFace) X(DepthFunc) X(DepthMask)         \
  X(DepthRange) X(Disable) X(DisableVertexAttribArray) X(DrawArrays) X(DrawElements) X(Enable)    \
  X(EnableVertexAttribArray) X(Finish) X(FramebufferRenderbuffer) X(FrontFace) X(GenBuffers)      \
  X(GenFramebuffers) X(GenRenderbuffers) X(GenTextures) X(GetError) X(GetIntegerv)                \
  X(GetProgramInfoLog) X(GetProgramiv) X(GetShaderInfoLog) X(GetShaderiv) X(GetString)            \
  X(GetUniformLocation) X(LinkProgram) X(PixelStorei) X(PolygonOffset) X(ReadPixels)              \
  X(RenderbufferStorage) X(Scissor) X(ShaderSource) X(StencilFunc) X(StencilFuncSeparate)         \
  X(StencilMask) X(StencilMaskSeparate) X(StencilOp) X(StencilOpSeparate) X(TexImage2D)           \
  X(TexParameteri) X(TexSubImage2D) X(Uniform1f) X(Uniform1i) X(Uniform4fv) X(UniformMatrix4fv)   \
  X(UseProgram) X(VertexAttribPointer) X(Viewport)
// clang-format on

namespace gnomon::gl {

struct Functions {
  // Throws if one of the list is missing.
  explicit Functions(const Context& context);

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a declarator.
#define GNOMON_GL_DECLARE(name) decltype(&gl##name) name = nullptr;
  GNOMON_GL_FUNCTIONS(GNOMON_GL_DECLARE)
#undef GNOMON_GL_DECLARE

  // Null where the device lacks the extension.
  decltype(&glClipControl) ClipControl = nullptr;
  decltype(&glDepthBoundsEXT) DepthBoundsEXT = nullptr;
};

std::string_view StringOf(const Functions& gl, GLenum name);
GLint IntegerOf(const Functions& gl, GLenum name);
bool HasExtension(const Functions& gl, std::string_view name);

// Throws if a call since the last check has failed.
void CheckErrors(const Functions& gl);

}  // namespace gnomon::gl

// The OpenGL entry points that the back end calls. No driver links them: a context supplies them.
// OpenGL ES has the same types and numbers, so OpenGL's headers serve both.
#pragma once

#define GL_GLEXT_PROTOTYPES  // Only for their types.
#include <GL/gl.h>
#include <GL/glext.h>

#include <string>
#include <string_view>
#include <vector>

#include "drivers/gl/context.h"
#include "drivers/gl/features.h"

// clang-format off
// All are in both OpenGL 2.1 and OpenGL ES 2.0.
#define GNOMON_GL_FUNCTIONS(X)                                                                    \
  X(ActiveTexture) X(AttachShader) X(BindAttribLocation) X(BindBuffer) X(BindTexture)             \
  X(BlendFunc) X(BufferData) X(BufferSubData) X(Clear) X(ClearColor) X(ClearStencil)              \
  X(ColorMask) X(CompileShader) X(CreateProgram) X(CreateShader) X(CullFace) X(DepthFunc)         \
  X(DepthMask) X(Disable) X(DisableVertexAttribArray) X(DrawArrays) X(DrawElements) X(Enable)     \
  X(EnableVertexAttribArray) X(Finish) X(FrontFace) X(GenBuffers) X(GenTextures) X(GetError)      \
  X(GetIntegerv) X(GetProgramInfoLog) X(GetProgramiv) X(GetShaderInfoLog) X(GetShaderiv)          \
  X(GetString) X(GetUniformLocation) X(LinkProgram) X(PixelStorei) X(PolygonOffset)               \
  X(ReadPixels) X(Scissor) X(ShaderSource) X(StencilFunc) X(StencilFuncSeparate) X(StencilMask)   \
  X(StencilMaskSeparate) X(StencilOp) X(StencilOpSeparate) X(TexImage2D) X(TexParameteri)         \
  X(TexSubImage2D) X(Uniform1f) X(Uniform1i) X(Uniform4fv) X(UniformMatrix4fv) X(UseProgram)      \
  X(VertexAttribPointer) X(Viewport) X(DeleteBuffers) X(DeleteTextures) X(Uniform4iv)

// Their names end in Features::framebuffer_suffix.
#define GNOMON_GL_FRAMEBUFFER_FUNCTIONS(X)                                                        \
  X(BindFramebuffer) X(BindRenderbuffer) X(CheckFramebufferStatus) X(FramebufferRenderbuffer)     \
  X(FramebufferTexture2D) X(GenFramebuffers) X(GenRenderbuffers) X(RenderbufferStorage)           \
  X(DeleteFramebuffers) X(DeleteRenderbuffers)

// Each of the rest is null where the context lacks it.
#define GNOMON_GL_DESKTOP_FUNCTIONS(X)                                                            \
  X(ClearDepth) X(DepthRange) X(DrawBuffer) X(GetTexImage) X(ReadBuffer)
#define GNOMON_GL_ES_FUNCTIONS(X)                                                                 \
  X(ClearDepthf) X(DepthRangef)
#define GNOMON_GL_CORE_FUNCTIONS(X)                                                               \
  X(BindVertexArray) X(GenVertexArrays) X(GetFramebufferAttachmentParameteriv) X(GetStringi)
#define GNOMON_GL_VERSION3_FUNCTIONS(X)                                                           \
  X(ClearBufferfi) X(ClearBufferfv) X(ClearBufferiv) X(MapBufferRange) X(UnmapBuffer)
#define GNOMON_GL_SURFACE_FUNCTIONS(X)                                                            \
  X(FramebufferTextureLayer) X(TexStorage2D) X(TexStorage3D) X(TexSubImage3D)
#define GNOMON_GL_MULTISAMPLE_FUNCTIONS(X)                                                        \
  X(GetInternalformativ) X(GetMultisamplefv) X(RenderbufferStorageMultisample) X(SampleMaski)     \
  X(TexStorage2DMultisample)
#define GNOMON_GL_TIMER_FUNCTIONS(X)                                                              \
  X(BeginQuery) X(DeleteQueries) X(EndQuery) X(GenQueries) X(GetQueryObjectui64v)
#define GNOMON_GL_OTHER_FUNCTIONS(X)                                                              \
  X(BlitFramebuffer) X(ClipControl) X(CopyImageSubData) X(DebugMessageControl) X(DepthBoundsEXT)  \
  X(FramebufferTextureMultiviewOVR) X(GetDebugMessageLog) X(InvalidateFramebuffer)                \
  X(InvalidateSubFramebuffer) X(TexStorage3DMultisample) X(TextureBarrier)

// All of the above.
#define GNOMON_GL_DECLARED_FUNCTIONS(X)                                                           \
  GNOMON_GL_FUNCTIONS(X) GNOMON_GL_FRAMEBUFFER_FUNCTIONS(X) GNOMON_GL_DESKTOP_FUNCTIONS(X)        \
  GNOMON_GL_ES_FUNCTIONS(X) GNOMON_GL_CORE_FUNCTIONS(X) GNOMON_GL_VERSION3_FUNCTIONS(X)           \
  GNOMON_GL_SURFACE_FUNCTIONS(X) GNOMON_GL_MULTISAMPLE_FUNCTIONS(X)                               \
  GNOMON_GL_TIMER_FUNCTIONS(X) GNOMON_GL_OTHER_FUNCTIONS(X)
// clang-format on

namespace gnomon::gl {

struct Functions {
  // Throws if the context is below the floor, or lacks a function that it should have.
  explicit Functions(const Context& context, bool core = false);

  Features features;

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a declarator.
#define GNOMON_GL_DECLARE(name) decltype(&gl##name) name = nullptr;
  GNOMON_GL_DECLARED_FUNCTIONS(GNOMON_GL_DECLARE)
#undef GNOMON_GL_DECLARE

  // Only the headers of OpenGL ES declare it.
  void(APIENTRY* FramebufferTexture2DMultisampleEXT)(GLenum target, GLenum attachment,
                                                     GLenum texture_target, GLuint texture,
                                                     GLint level, GLsizei samples) = nullptr;
};

std::string_view StringOf(const Functions& gl, GLenum name);
GLint IntegerOf(const Functions& gl, GLenum name);

// Has the context keep its debug messages, if it can, for CheckErrors.
void StartDebugOutput(const Functions& gl);

std::vector<std::string> TakeDebugMessages(const Functions& gl);

// Prints the debug messages since the last check on standard error. Throws, with their text, if a
// call has failed.
void CheckErrors(const Functions& gl);

}  // namespace gnomon::gl

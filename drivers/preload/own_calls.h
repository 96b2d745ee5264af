// The calls that the recorder itself makes in the program's context.
#pragma once

#define GL_GLEXT_PROTOTYPES  // Only for their types.
#include <GL/gl.h>
#include <GL/glext.h>

#include <array>
#include <cstddef>
#include <functional>
#include <string>
#include <utility>

// clang-format off
#define GNOMON_OWN_CALLS(X)                                                                       \
  X(ActiveStencilFaceEXT) X(AttachShader) X(BeginConditionalRender) X(BeginQuery)                 \
  X(BeginTransformFeedback) X(BindBuffer) X(BindBufferBase) X(BindBufferRange) X(BindFramebuffer) \
  X(BindRenderbuffer) X(BindTexture) X(BindVertexArray) X(BlitFramebuffer) X(BufferData)          \
  X(CallList) X(CheckFramebufferStatus) X(ColorMaski) X(CompileShader) X(CreateProgram)           \
  X(CreateShader) X(DeleteBuffers) X(DeleteFramebuffers) X(DeleteLists) X(DeleteProgram)          \
  X(DeleteQueries) X(DeleteRenderbuffers) X(DeleteShader) X(DeleteVertexArrays) X(Disable)        \
  X(DrawArrays) X(Enable) X(EnableVertexAttribArray) X(EndConditionalRender) X(EndList)           \
  X(EndQuery) X(EndTransformFeedback) X(FramebufferRenderbuffer) X(GenBuffers) X(GenFramebuffers) \
  X(GenLists) X(GenQueries) X(GenRenderbuffers) X(GenVertexArrays) X(GetAttachedShaders)          \
  X(GetAttribLocation) X(GetBooleani_v) X(GetError) X(GetFloatv)                                  \
  X(GetFramebufferAttachmentParameteriv) X(GetFramebufferParameteriv) X(GetInteger64v)            \
  X(GetIntegeri_v) X(GetIntegerv) X(GetMultisamplefv) X(GetProgramPipelineiv) X(GetProgramiv)     \
  X(GetQueryObjectuiv) X(GetQueryiv) X(GetRenderbufferParameteriv) X(GetShaderSource)             \
  X(GetShaderiv) X(GetString) X(GetTexLevelParameteriv) X(GetTransformFeedbackVarying)            \
  X(GetUniformLocation) X(IsEnabled) X(IsFramebuffer) X(LinkProgram) X(MapBufferRange) X(NewList) \
  X(PixelStorei) X(PixelTransferf) X(PopAttrib) X(PushAttrib) X(ReadPixels)                       \
  X(RenderbufferStorage) X(ShaderSource) X(TransformFeedbackVaryings) X(UnmapBuffer)              \
  X(UseProgram) X(VertexAttribPointer)
// clang-format on

namespace gnomon::preload {

struct OwnFunctions {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a declarator.
#define GNOMON_DECLARE(name) decltype(&gl##name) name;
  GNOMON_OWN_CALLS(GNOMON_DECLARE)
#undef GNOMON_DECLARE
};

// The same functions serve every context. One that a context lacks only sets an error.
const OwnFunctions& Gl();

// While one lives, errors and debug messages are the recorder's, and never reach the program.
class OwnCalls {
 public:
  explicit OwnCalls(const void* context);
  OwnCalls(const OwnCalls&) = delete;
  OwnCalls& operator=(const OwnCalls&) = delete;
  ~OwnCalls();

 private:
  bool debug_output_;
};

// Whether any call has failed since the last time.
bool CallsFailed();

// State that a context does not have is `absent`, or off.
GLint Integer(GLenum name, GLint absent = 0);
bool IsOn(GLenum feature);
std::string Text(GLenum name);
template <std::size_t Count>
std::array<GLfloat, Count> Floats(GLenum name, std::array<GLfloat, Count> absent = {}) {
  Gl().GetFloatv(name, absent.data());
  return absent;
}

bool IsQuerying(GLenum target);
GLuint CountOf(GLenum target, const std::function<void()>& draw);  // By a query.

bool IsEs();
int MajorVersion();  // 0 before version 3.

// Calls `undo` at the end of its scope.
template <class Undo>
class Finally {
 public:
  explicit Finally(Undo undo) : undo_(std::move(undo)) {}
  Finally(const Finally&) = delete;
  Finally& operator=(const Finally&) = delete;
  ~Finally() { undo_(); }

 private:
  Undo undo_;
};

// Turns a feature on or off for a scope.
[[nodiscard]] inline auto With(GLenum feature, bool on) {
  const bool was_on = IsOn(feature);
  (on ? Gl().Enable : Gl().Disable)(feature);
  return Finally([=] { (was_on ? Gl().Enable : Gl().Disable)(feature); });
}

// Binds a framebuffer to GL_DRAW_FRAMEBUFFER or GL_READ_FRAMEBUFFER for a scope.
[[nodiscard]] inline auto WithFramebuffer(GLenum target, GLuint name) {
  const GLint before = Integer(target == GL_READ_FRAMEBUFFER ? GL_READ_FRAMEBUFFER_BINDING
                                                             : GL_DRAW_FRAMEBUFFER_BINDING);
  Gl().BindFramebuffer(target, name);
  return Finally([=] { Gl().BindFramebuffer(target, before); });
}

}  // namespace gnomon::preload

// What stands in for each kind of call. A handler gets the real function and the arguments.
#pragma once

#include <functional>
#include <span>
#include <tuple>

#include "drivers/preload/contexts.h"
#include "drivers/preload/recorder.h"

namespace gnomon::preload {

using Work = std::function<void(Recorder&, const Current&)>;

// Does the work within OwnCalls, if this frame is being recorded and the program's call will run.
// What it throws ends the recording, and not the program.
void Watch(const Work& work);

void OnDraw(auto real, GLenum mode, auto... rest) {
  Watch([&](Recorder& recorder, const Current& current) {
    recorder.Draw(current, mode, [&] { real(mode, rest...); });
  });
  real(mode, rest...);
}

void OnRect(auto real, auto... corners) {
  OnDraw([&](GLenum /*mode*/) { real(corners...); }, GL_POLYGON);
}

void OnBegin(decltype(&glBegin) real, GLenum mode);
void OnEnd(decltype(&glEnd) real);

void OnMesh(auto real, auto... arguments) {
  Watch([](Recorder& recorder, const Current& current) {
    recorder.LeaveOutDraw(current, "draws of bitmaps, evaluators or meshes");
  });
  real(arguments...);
}

// Pixels of stencil are written whatever the tests are.
void WatchPixels(GLenum format);
inline void OnDrawPixels(decltype(&glDrawPixels) real, GLsizei width, GLsizei height, GLenum format,
                         GLenum type, const void* pixels) {
  WatchPixels(format);
  real(width, height, format, type, pixels);
}
inline void OnCopyPixels(decltype(&glCopyPixels) real, GLint x, GLint y, GLsizei width,
                         GLsizei height, GLenum format) {
  WatchPixels(format);
  real(x, y, width, height, format);
}

void WatchListCall();
void OnCallList(auto real, auto... arguments) {
  WatchListCall();
  real(arguments...);
}
void OnNewList(decltype(&glNewList) real, GLuint list, GLenum mode);
void OnEndList(decltype(&glEndList) real);

void OnConditional(decltype(&glBeginConditionalRender) real, GLuint query, GLenum mode);
void OnConditional(decltype(&glEndConditionalRender) real);

// Each of these works on the bound framebuffer, unless it is given another.
using Named = std::optional<GLuint>;
void WatchClear(GLbitfield planes);
void WatchClearBuffer(Named framebuffer, GLenum buffer, GLfloat depth, GLint stencil);
void WatchBlit(Named read, Named draw, const std::array<GLint, 4>& from,
               const std::array<GLint, 4>& to, GLbitfield planes);
void WatchInvalidate(Named framebuffer, GLenum target, std::span<const GLenum> attachments);

inline void OnClear(decltype(&glClear) real, GLbitfield planes) {
  WatchClear(planes);
  real(planes);
}

inline void WatchClearValues(Named name, GLenum buffer, GLint /*index*/, const GLfloat* depth) {
  if (buffer == GL_DEPTH) WatchClearBuffer(name, buffer, *depth, 0);
}
inline void WatchClearValues(Named name, GLenum buffer, GLint /*index*/, const GLint* stencil) {
  if (buffer == GL_STENCIL) WatchClearBuffer(name, buffer, 0, *stencil);
}
inline void WatchClearValues(Named name, GLenum buffer, GLint /*index*/, GLfloat depth,
                             GLint stencil) {
  if (buffer == GL_DEPTH_STENCIL) WatchClearBuffer(name, buffer, depth, stencil);
}

void OnClearBuffer(auto real, auto... arguments) {
  WatchClearValues({}, arguments...);
  real(arguments...);
}

void OnClearNamed(auto real, GLuint framebuffer, auto... arguments) {
  WatchClearValues(framebuffer, arguments...);
  real(framebuffer, arguments...);
}

void WatchBlitOf(Named read, Named draw, auto... arguments) {
  const auto [x0, y0, x1, y1, to_x0, to_y0, to_x1, to_y1, planes, filter] =
      std::tuple(arguments...);
  if (filter != GL_NEAREST) return;  // Depth and stencil take no other.
  WatchBlit(read, draw, {x0, y0, x1, y1}, {to_x0, to_y0, to_x1, to_y1}, planes);
}

void OnBlit(auto real, auto... arguments) {
  WatchBlitOf({}, {}, arguments...);
  real(arguments...);
}

void OnBlitNamed(auto real, auto... arguments) {
  WatchBlitOf(arguments...);
  real(arguments...);
}

void OnInvalidate(auto real, GLenum target, GLsizei count, const GLenum* points, auto... area) {
  if (count > 0) WatchInvalidate({}, target, {points, points + count});
  real(target, count, points, area...);
}

void OnInvalidateNamed(auto real, GLuint name, GLsizei count, const GLenum* points, auto... area) {
  if (count > 0) WatchInvalidate(name, GL_DRAW_FRAMEBUFFER, {points, points + count});
  real(name, count, points, area...);
}

void WatchOverwrite(GLenum type, const std::function<GLint()>& name);

void OnUpload(auto real, GLenum target, auto... rest) {
  WatchOverwrite(GL_TEXTURE, [=] { return BoundTexture(target); });
  real(target, rest...);
}

void OnUploadNamed(auto real, GLuint texture, auto... rest) {
  WatchOverwrite(GL_TEXTURE, [=] { return texture; });
  real(texture, rest...);
}

void OnCopyImage(auto real, auto... arguments) {
  const std::tuple all(arguments...);
  WatchOverwrite(std::get<7>(all) == GL_RENDERBUFFER ? GL_RENDERBUFFER : GL_TEXTURE,
                 [&] { return std::get<6>(all); });
  real(arguments...);
}

void OnLink(decltype(&glLinkProgram) real, GLuint program);
void OnProgramBinary(decltype(&glProgramBinary) real, GLuint program, GLenum format,
                     const void* binary, GLsizei length);
GLenum OnGetError(decltype(&glGetError) real);

// `Place` is that of the context to share with, among the arguments.
template <std::size_t Place>
void* OnNewContext(auto real, auto... arguments) {
  void* context = real(arguments...);
  if (context != nullptr) NoteNewContext(context, std::get<Place>(std::tuple(arguments...)));
  return context;
}

void BeforeSwap();
void AfterSwap();
auto OnSwap(auto real, auto... arguments) {
  BeforeSwap();
  const Finally after(AfterSwap);
  return real(arguments...);
}

}  // namespace gnomon::preload

// What the bugs of broken_gl_driver are made of: the real OpenGL, and functions to put in its
// place.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "drivers/gl/functions.h"

namespace gnomon::gl {

class Watcher;

// What a bug remembers within one frame.
struct Memory {
  bool depth_was_cleared = false;
  std::vector<GLint> state{};  // As it was when `derived` was last worked out.
  GLint derived = 0;
  std::shared_ptr<Watcher> watcher{};
};

// What a function pointer cannot capture.
struct Shared {
  const Context* context = nullptr;
  ContextRequest request{};
  Memory memory{};
};

Shared& State();

#define REAL(name) reinterpret_cast<decltype(&(name))>(State().context->GetProcAddress(#name))

bool On(GLenum feature);
GLint Get(GLenum name);
bool WritesNoColor();
bool DrawsToWindow();

// Of the framebuffer object that is drawn to; 0 if nothing is attached there.
GLint OfAttachment(GLenum point, GLenum name);

// Of what is drawn to, which may be the window.
GLint DepthBits();
GLint StencilBits();
bool DepthAndStencilAreOneImage();

// Of the program in use; negative if it does not read the uniform.
GLint LocationOf(const char* uniform);

using Call = std::function<void()>;

void Without(GLenum feature, const Call& call);

// Makes the calls of the compatibility profile with no program, and then restores the state.
void Internally(const Call& call);

// If the program fetches from a surface of one sample and layer, makes its texture the current one
// for the call. Otherwise it makes no call.
void WithFetchedTexture(const Call& call);
GLint OfTexture(GLenum name);

using Hooks = std::map<std::string, Context::Address>;
using Bugs = std::map<std::string, Hooks>;

template <class Function>
Context::Address Hook(Function function) {
  return reinterpret_cast<Context::Address>(+function);
}

template <void (*kAround)(const Call&)>
Hooks OnDraws() {
  return {{"glDrawArrays", Hook([](GLenum mode, GLint first, GLsizei count) {
             kAround([&] { REAL(glDrawArrays)(mode, first, count); });
           })},
          {"glDrawElements", Hook([](GLenum mode, GLsizei count, GLenum type, const void* indices) {
             kAround([&] { REAL(glDrawElements)(mode, count, type, indices); });
           })}};
}

// The arguments of glBlitFramebuffer.
struct Blit {
  GLint from_x0, from_y0, from_x1, from_y1, to_x0, to_y0, to_x1, to_y1;
  GLbitfield planes;
  GLenum filter;

  void Send(GLbitfield only = ~0U) const;
};

template <void (*kInstead)(Blit)>
Hooks OnBlits() {
  return {{"glBlitFramebuffer", Hook([](GLint x0, GLint y0, GLint x1, GLint y1, GLint x2, GLint y2,
                                        GLint x3, GLint y3, GLbitfield planes, GLenum filter) {
             kInstead({x0, y0, x1, y1, x2, y2, x3, y3, planes, filter});
           })}};
}

Bugs StateBugs();
Bugs SampleBugs();
Bugs AttachmentBugs();
Bugs TransferBugs();
Bugs ShaderBugs();
Bugs WindowBugs();
Bugs ContextBugs();
Bugs CoarseDepthBugs();
Bugs MemoryBugs();
Bugs OpeningClearBugs();
Bugs LostClearBugs();
Bugs LoadStoreBugs();
Bugs FastClearBugs();
Bugs RegisterBugs();
Bugs CullingBugs();
Bugs StencilBlitBugs();

}  // namespace gnomon::gl

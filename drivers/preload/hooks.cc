// The functions that this library exports, and the ways in which a program may find them: by
// linking, by dlsym, or by GetProcAddress.
#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <boost/preprocessor/repetition/enum.hpp>
#include <boost/preprocessor/repetition/enum_trailing_params.hpp>
#include <string_view>
#include <tuple>

#include "drivers/preload/handlers.h"

// The handler, the number of parameters, the function, and the suffix of an extension that has the
// same one.
// clang-format off
#define GNOMON_HOOKS(X)                                                                           \
  X(Draw, 3, glDrawArrays,) X(Draw, 3, glDrawArrays, EXT) X(Draw, 4, glDrawElements,)             \
  X(Draw, 6, glDrawRangeElements,) X(Draw, 6, glDrawRangeElements, EXT)                           \
  X(Draw, 4, glMultiDrawArrays,) X(Draw, 4, glMultiDrawArrays, EXT)                               \
  X(Draw, 5, glMultiDrawElements,) X(Draw, 5, glMultiDrawElements, EXT)                           \
  GNOMON_INSTANCED_HOOKS(X,) GNOMON_INSTANCED_HOOKS(X, ARB) GNOMON_INSTANCED_HOOKS(X, EXT)        \
  GNOMON_INSTANCED_HOOKS(X, NV) GNOMON_INSTANCED_HOOKS(X, ANGLE)                                  \
  GNOMON_BASE_HOOKS(X,) GNOMON_BASE_HOOKS(X, EXT) GNOMON_BASE_HOOKS(X, OES)                       \
  X(Draw, 2, glDrawArraysIndirect,) X(Draw, 3, glDrawElementsIndirect,)                           \
  GNOMON_INDIRECT_HOOKS(X,) GNOMON_INDIRECT_HOOKS(X, EXT) GNOMON_INDIRECT_HOOKS(X, AMD)           \
  X(Draw, 5, glMultiDrawArraysIndirectCount,) X(Draw, 5, glMultiDrawArraysIndirectCount, ARB)     \
  X(Draw, 6, glMultiDrawElementsIndirectCount,) X(Draw, 6, glMultiDrawElementsIndirectCount, ARB) \
  X(Draw, 2, glDrawTransformFeedback,) X(Draw, 3, glDrawTransformFeedbackStream,)                 \
  X(Draw, 3, glDrawTransformFeedbackInstanced,)                                                   \
  X(Draw, 4, glDrawTransformFeedbackStreamInstanced,)                                             \
  X(Rect, 4, glRectd,) X(Rect, 4, glRectf,) X(Rect, 4, glRecti,) X(Rect, 4, glRects,)             \
  X(Rect, 2, glRectdv,) X(Rect, 2, glRectfv,) X(Rect, 2, glRectiv,) X(Rect, 2, glRectsv,)         \
  X(Begin, 1, glBegin,) X(End, 0, glEnd,)                                                         \
  X(DrawPixels, 5, glDrawPixels,) X(CopyPixels, 5, glCopyPixels,) X(Mesh, 7, glBitmap,)           \
  X(Mesh, 3, glEvalMesh1,) X(Mesh, 5, glEvalMesh2,) X(Mesh, 2, glDrawMeshTasksNV,)                \
  X(CallList, 1, glCallList,) X(CallList, 3, glCallLists,)                                        \
  X(NewList, 2, glNewList,) X(EndList, 0, glEndList,)                                             \
  X(Conditional, 2, glBeginConditionalRender,) X(Conditional, 2, glBeginConditionalRender, NV)    \
  X(Conditional, 0, glEndConditionalRender,) X(Conditional, 0, glEndConditionalRender, NV)        \
  X(Clear, 1, glClear,) X(ClearBuffer, 3, glClearBufferfv,) X(ClearBuffer, 3, glClearBufferiv,)   \
  X(ClearBuffer, 4, glClearBufferfi,) X(ClearNamed, 4, glClearNamedFramebufferfv,)                \
  X(ClearNamed, 4, glClearNamedFramebufferiv,) X(ClearNamed, 5, glClearNamedFramebufferfi,)       \
  X(Blit, 10, glBlitFramebuffer,) X(Blit, 10, glBlitFramebuffer, EXT)                             \
  X(Blit, 10, glBlitFramebuffer, NV) X(Blit, 10, glBlitFramebuffer, ANGLE)                        \
  X(BlitNamed, 12, glBlitNamedFramebuffer,)                                                       \
  X(Invalidate, 3, glInvalidateFramebuffer,) X(Invalidate, 7, glInvalidateSubFramebuffer,)        \
  X(Invalidate, 3, glDiscardFramebufferEXT,)                                                      \
  X(InvalidateNamed, 3, glInvalidateNamedFramebufferData,)                                        \
  X(InvalidateNamed, 7, glInvalidateNamedFramebufferSubData,)                                     \
  X(Upload, 9, glTexImage2D,) X(Upload, 9, glTexSubImage2D,) X(Upload, 11, glTexSubImage3D,)      \
  X(Upload, 8, glCopyTexImage2D,) X(Upload, 8, glCopyTexSubImage2D,)                              \
  X(Upload, 9, glCopyTexSubImage3D,) X(UploadNamed, 9, glTextureSubImage2D,)                      \
  X(UploadNamed, 11, glTextureSubImage3D,) X(UploadNamed, 8, glCopyTextureSubImage2D,)            \
  X(UploadNamed, 9, glCopyTextureSubImage3D,) X(UploadNamed, 2, glInvalidateTexImage,)            \
  X(UploadNamed, 5, glClearTexImage,) X(UploadNamed, 5, glClearTexImage, EXT)                     \
  X(UploadNamed, 11, glClearTexSubImage,) X(UploadNamed, 11, glClearTexSubImage, EXT)             \
  X(CopyImage, 15, glCopyImageSubData,) X(CopyImage, 15, glCopyImageSubData, EXT)                 \
  X(CopyImage, 15, glCopyImageSubData, OES) X(CopyImage, 15, glCopyImageSubData, NV)              \
  X(Link, 1, glLinkProgram,) X(Link, 1, glLinkProgram, ARB)                                       \
  X(ProgramBinary, 4, glProgramBinary,) X(ProgramBinary, 4, glProgramBinary, OES)                 \
  X(GetError, 0, glGetError,)                                                                     \
  X(NewContext<2>, 4, glXCreateContext,) X(NewContext<2>, 5, glXCreateContextAttribs, ARB)        \
  X(NewContext<3>, 5, glXCreateNewContext,) X(NewContext<3>, 5, glXCreateContextWithConfig, SGIX) \
  X(NewContext<2>, 4, eglCreateContext,)                                                          \
  X(Swap, 2, glXSwapBuffers,) X(Swap, 2, eglSwapBuffers,)                                         \
  X(Swap, 4, eglSwapBuffersWithDamage, KHR) X(Swap, 4, eglSwapBuffersWithDamage, EXT)             \
  X(Lookup, 1, glXGetProcAddress,) X(Lookup, 1, glXGetProcAddress, ARB)                           \
  X(Lookup, 1, eglGetProcAddress,)
#define GNOMON_INSTANCED_HOOKS(X, suffix)                                                         \
  X(Draw, 4, glDrawArraysInstanced, suffix) X(Draw, 5, glDrawElementsInstanced, suffix)
#define GNOMON_BASE_HOOKS(X, suffix)                                                              \
  X(Draw, 5, glDrawElementsBaseVertex, suffix) X(Draw, 7, glDrawRangeElementsBaseVertex, suffix)  \
  X(Draw, 6, glDrawElementsInstancedBaseVertex, suffix)                                           \
  X(Draw, 6, glMultiDrawElementsBaseVertex, suffix)                                               \
  X(Draw, 5, glDrawArraysInstancedBaseInstance, suffix)                                           \
  X(Draw, 6, glDrawElementsInstancedBaseInstance, suffix)                                         \
  X(Draw, 7, glDrawElementsInstancedBaseVertexBaseInstance, suffix)
#define GNOMON_INDIRECT_HOOKS(X, suffix)                                                          \
  X(Draw, 4, glMultiDrawArraysIndirect, suffix) X(Draw, 5, glMultiDrawElementsIndirect, suffix)
// clang-format on

namespace gnomon::preload {

// Only for their types, which OpenGL's own headers lack.
// NOLINTBEGIN(readability-identifier-naming)
void glDiscardFramebufferEXT(GLenum target, GLsizei count, const GLenum* attachments);
void* glXCreateContext(void* display, void* visual, void* shared, int direct);
void* glXCreateContextAttribs(void* display, void* config, void* shared, int direct,
                              const int* list);
void* glXCreateNewContext(void* display, void* config, int type, void* shared, int direct);
void* glXCreateContextWithConfig(void* display, void* config, int type, void* shared, int direct);
void* eglCreateContext(void* display, void* config, void* shared, const int* list);
void glXSwapBuffers(void* display, void* drawable);
unsigned eglSwapBuffers(void* display, void* surface);
unsigned eglSwapBuffersWithDamage(void* display, void* surface, const int* rects, int count);
void* glXGetProcAddress(const char* name);
void* eglGetProcAddress(const char* name);
// NOLINTEND(readability-identifier-naming)

namespace {

template <class Function>
struct Signature;
template <class Returned, class... Parameters>
struct Signature<Returned(Parameters...)> {
  using Result = Returned;
  template <std::size_t Place>
  using Parameter = std::tuple_element_t<Place, std::tuple<Parameters...>>;
};

#define GNOMON_ID(handler, count, name, suffix) name##suffix##Hook,
enum HookId : std::uint8_t { GNOMON_HOOKS(GNOMON_ID) kHookCount };

#define GNOMON_NAME(handler, count, name, suffix) #name #suffix,
constexpr std::array<const char*, kHookCount> kHookNames{GNOMON_HOOKS(GNOMON_NAME)};

// What the program would have called.
constinit std::array<std::atomic<void*>, kHookCount> real_functions{};

void* RealFor(HookId id) {
  if (real_functions[id] == nullptr) real_functions[id] = RealFunction(kHookNames[id]);
  return real_functions[id];
}

// A layer behind us may have asked for the real function and been given ours. When it calls that,
// it gets what its lookup had found.
constinit std::array<std::atomic<void*>, kHookCount> last_found{};
thread_local std::array<bool, kHookCount> is_running{};

template <class Function>
auto Dispatch(HookId id, const auto& handler, auto... arguments) {
  const auto as_function = [](void* address) { return reinterpret_cast<Function*>(address); };
  if (std::exchange(is_running[id], true)) {
    return as_function(last_found[id] != nullptr ? last_found[id].load()
                                                 : RealFor(id))(arguments...);
  }
  const Finally done([id] { is_running[id] = false; });
  return handler(as_function(RealFor(id)), arguments...);
}

// kHookCount if there is none.
HookId IdOf(std::string_view name) {
  if (!name.starts_with("gl") && !name.starts_with("egl")) return kHookCount;
  return static_cast<HookId>(
      std::ranges::find_if(kHookNames, [&](const char* each) { return name == each; }) -
      kHookNames.begin());
}

void* InPlaceOf(HookId id, void* found);

void* OnLookup(decltype(&eglGetProcAddress) real, const char* name) {
  return InPlaceOf(IdOf(name), real != nullptr ? real(name) : nullptr);
}

}  // namespace

// Each has a name of its own in C++, so that no header's declaration binds it.
// NOLINTBEGIN(bugprone-macro-parentheses,readability-identifier-naming)
#define GNOMON_PARAMETER(z, place, name) Signature<decltype(name)>::Parameter<place> argument##place
#define GNOMON_HEAD(count, name, suffix)                 \
  Signature<decltype(name)>::Result Hook_##name##suffix( \
      BOOST_PP_ENUM(count, GNOMON_PARAMETER, name))
#define GNOMON_DEFINE(handler, count, name, suffix)                                              \
  extern "C" [[gnu::visibility("default")]] GNOMON_HEAD(count, name, suffix) asm(#name #suffix); \
  GNOMON_HEAD(count, name, suffix) {                                                             \
    const auto handle = [](auto... all) { return On##handler(all...); };                         \
    return Dispatch<decltype(name)>(name##suffix##Hook,                                          \
                                    handle BOOST_PP_ENUM_TRAILING_PARAMS(count, argument));      \
  }
GNOMON_HOOKS(GNOMON_DEFINE)
// NOLINTEND(bugprone-macro-parentheses,readability-identifier-naming)

namespace {

#define GNOMON_ADDRESS(handler, count, name, suffix) reinterpret_cast<void*>(Hook_##name##suffix),

void* InPlaceOf(HookId id, void* found) {
  if (id == kHookCount || found == nullptr) return found;
  void* hook = std::array{GNOMON_HOOKS(GNOMON_ADDRESS)}[id];
  void* none = nullptr;
  if (found == hook) return hook;
  real_functions[id].compare_exchange_strong(none, found);
  if (last_found[id].exchange(found) != found) KeepLibraryOf(found);
  return hook;
}

}  // namespace
}  // namespace gnomon::preload

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" [[gnu::visibility("default")]] void* dlsym(void* handle, const char* name) noexcept {
  using namespace gnomon::preload;
  const HookId id = IdOf(name);
  // The real one takes the scope of its search from its caller's address, so this is a tail call.
  if (id == kHookCount || handle == RTLD_NEXT) return RealDlsym()(handle, name);
  // A program that asks whether a function exists must not find only ours.
  return InPlaceOf(id, handle == RTLD_DEFAULT ? Exported(name) : RealDlsym()(handle, name));
}

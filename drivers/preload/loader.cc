#include "drivers/preload/loader.h"

#include <dlfcn.h>

#include <atomic>
#include <string_view>

namespace gnomon::preload {
namespace {

// Only the few types and numbers that are needed, since Xlib's macros would reach all other files.
using Handle = void*;
constexpr int kGlxWidth = 0x801d;
constexpr int kGlxHeight = 0x801e;
constexpr int kEglHeight = 0x3056;
constexpr int kEglWidth = 0x3057;
constexpr int kEglDraw = 0x3059;

// A function of a window system that the program may load at any time.
template <class Function>
class Late {
 public:
  explicit constexpr Late(const char* name) noexcept : name_(name) {}

  Function* Known() const { return reinterpret_cast<Function*>(address_.load()); }
  Function* Find() {
    if (address_ == nullptr) address_ = Exported(name_);
    return Known();
  }

 private:
  const char* name_;
  std::atomic<void*> address_ = nullptr;
};

constinit Late<Handle()> glx_context("glXGetCurrentContext");
constinit Late<Handle()> glx_display("glXGetCurrentDisplay");
constinit Late<Handle()> glx_drawable("glXGetCurrentDrawable");
constinit Late<void(Handle, const void*, int, int*)> glx_query("glXQueryDrawable");
constinit Late<void*(const char*)> glx_lookup("glXGetProcAddressARB");
constinit Late<Handle()> egl_context("eglGetCurrentContext");
constinit Late<Handle()> egl_display("eglGetCurrentDisplay");
constinit Late<Handle(int)> egl_surface("eglGetCurrentSurface");
constinit Late<unsigned(Handle, const void*, int, int*)> egl_query("eglQuerySurface");
constinit Late<void*(const char*)> egl_lookup("eglGetProcAddress");

std::optional<Current> CurrentOfKnownSystems() {
  if (const void* context = glx_context.Known() != nullptr ? glx_context.Known()() : nullptr) {
    return Current{context, glx_drawable.Find()()};
  }
  if (const void* context = egl_context.Known() != nullptr ? egl_context.Known()() : nullptr) {
    return Current{context, egl_surface.Find()(kEglDraw), true};
  }
  return std::nullopt;
}

}  // namespace

Dlsym RealDlsym() {
  // Not a guarded static: sanitizers and allocators call dlsym before the C++ runtime is ready.
  static constinit std::atomic<void*> real = nullptr;
  // Its version since glibc 2.34, and before that on x86-64 and on AArch64.
  for (const char* version : {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17"}) {
    if (real == nullptr) real = dlvsym(RTLD_NEXT, "dlsym", version);
  }
  return reinterpret_cast<Dlsym>(real.load());
}

// A library that the program opened with RTLD_LOCAL is not among the next ones. Its handle is kept
// open, so that the function stays.
void* Exported(const char* name) {
  if (void* next = RealDlsym()(RTLD_NEXT, name)) return next;
  for (const char* library :
       {"libGL.so.1", "libGLX.so.0", "libEGL.so.1", "libOpenGL.so.0", "libGLESv2.so.2"}) {
    // NOLINTNEXTLINE(misc-const-correctness): dlsym takes no pointer to const.
    void* handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    if (handle == nullptr) continue;
    if (void* found = RealDlsym()(handle, name)) return found;
  }
  dlerror();  // The program must not get ours.
  return nullptr;
}

void* RealFunction(const char* name) {
  if (void* exported = Exported(name)) return exported;
  const std::optional<Current> current = CurrentContext();
  const bool egl = std::string_view(name).starts_with("egl") || (current && current->egl);
  auto* lookup = (egl ? egl_lookup : glx_lookup).Find();
  return lookup != nullptr ? lookup(name) : nullptr;
}

void KeepLibraryOf(const void* function) {
  Dl_info place{};
  if (dladdr(function, &place) == 0) return;
  if (dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD) == nullptr) dlerror();
}

std::optional<Current> CurrentContext() {
  if (const auto current = CurrentOfKnownSystems()) return current;
  glx_context.Find();
  egl_context.Find();
  return CurrentOfKnownSystems();
}

Rect BoundsOfDrawable(const Current& current) {
  Rect bounds;
  if (current.egl) {
    Handle display = egl_display.Find()();
    egl_query.Find()(display, current.drawable, kEglWidth, &bounds.width);
    egl_query.Find()(display, current.drawable, kEglHeight, &bounds.height);
  } else {
    Handle display = glx_display.Find()();
    glx_query.Find()(display, current.drawable, kGlxWidth, &bounds.width);
    glx_query.Find()(display, current.drawable, kGlxHeight, &bounds.height);
  }
  return bounds;
}

}  // namespace gnomon::preload

// The real functions behind those that this library puts in front of a program. It links no
// graphics library, and uses whichever the program has loaded.
#pragma once

#include <optional>

#include "reference/frame/image.h"

namespace gnomon::preload {

using Dlsym = void* (*)(void* handle, const char* name) noexcept;
Dlsym RealDlsym();

// A function of OpenGL, GLX or EGL. Null if no library that is loaded has it.
void* Exported(const char* name);
// It may also come from GetProcAddress.
void* RealFunction(const char* name);

// So that the function stays when the program closes its library.
void KeepLibraryOf(const void* function);

// What this thread draws to, through GLX or EGL.
struct Current {
  const void* context = nullptr;
  const void* drawable = nullptr;
  bool egl = false;
};
std::optional<Current> CurrentContext();

// With GLX, this may ask the X server.
Rect BoundsOfDrawable(const Current& current);

}  // namespace gnomon::preload

#include "drivers/d3d9/wined3d.h"

#include "drivers/windows/system.h"
#include "drivers/windows/window.h"

namespace gnomon::d3d9 {

std::string Wined3dRenderer() {
  const HMODULE gl = GetModuleHandleA("opengl32.dll");
  if (GetModuleHandleA("wined3d.dll") == nullptr || gl == nullptr) return "";
  using windows::ExportOf;
  const auto create = ExportOf<decltype(&wglCreateContext)>(gl, "wglCreateContext");
  const auto destroy = ExportOf<decltype(&wglDeleteContext)>(gl, "wglDeleteContext");
  const auto make_current = ExportOf<decltype(&wglMakeCurrent)>(gl, "wglMakeCurrent");
  const auto string_of = ExportOf<const char*(WINAPI*)(UINT)>(gl, "glGetString");
  constexpr UINT kGlRenderer = 0x1f01;

  const windows::Window window;
  HDC surface = GetDC(window.handle());
  PIXELFORMATDESCRIPTOR format{};
  format.nSize = sizeof format;
  format.nVersion = 1;
  format.dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL;
  SetPixelFormat(surface, ChoosePixelFormat(surface, &format), &format);
  HGLRC context = create(surface);
  if (context == nullptr) return "";
  const char* name = make_current(surface, context) != FALSE ? string_of(kGlRenderer) : nullptr;
  std::string renderer = name == nullptr ? "" : name;
  make_current(nullptr, nullptr);
  destroy(context);
  return renderer;
}

}  // namespace gnomon::d3d9

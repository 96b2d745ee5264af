#include "drivers/windows/wined3d.h"

#include "drivers/windows/system.h"
#include "drivers/windows/window.h"

namespace gnomon::windows {
namespace {

std::string OpenGlRenderer() {
  const HMODULE gl = GetModuleHandleA("opengl32.dll");
  if (gl == nullptr) return "";
  const auto create = ExportOf<decltype(&wglCreateContext)>(gl, "wglCreateContext");
  const auto destroy = ExportOf<decltype(&wglDeleteContext)>(gl, "wglDeleteContext");
  const auto make_current = ExportOf<decltype(&wglMakeCurrent)>(gl, "wglMakeCurrent");
  const auto string_of = ExportOf<const char*(WINAPI*)(UINT)>(gl, "glGetString");
  constexpr UINT kGlRenderer = 0x1f01;

  const Window window;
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

}  // namespace

std::string RendererBehind(HMODULE direct3d, const std::string& adapter) {
  const std::string real = IsWinesOwn(direct3d) ? OpenGlRenderer() : "";
  return real.empty() ? adapter : "wined3d on " + real + ", posing as " + adapter;
}

}  // namespace gnomon::windows

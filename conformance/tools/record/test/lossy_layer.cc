// For LD_PRELOAD: a device that loses the last triangle of a draw which only counts. Its vertices
// are still fed back, so only the program's own stencil shows that.
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>
#include <dlfcn.h>

#include <array>
#include <cstdlib>

extern "C" void glDrawArrays(GLenum mode, GLint first, GLsizei count) {
  std::array<GLboolean, 4> colors{};
  glGetBooleanv(GL_COLOR_WRITEMASK, colors.data());
  if (colors[0] == GL_FALSE && glIsEnabled(GL_RASTERIZER_DISCARD) == GL_FALSE) count -= 3;
  // Layers find the real function in either way.
  void* library =
      std::getenv("BY_HANDLE") != nullptr ? dlopen("libOpenGL.so.0", RTLD_LAZY) : RTLD_NEXT;
  void* next = dlsym(library, "glDrawArrays");
  reinterpret_cast<decltype(&glDrawArrays)>(next)(mode, first, count);
}

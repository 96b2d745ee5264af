#include "drivers/gl/osmesa_context.h"

#include <GL/osmesa.h>

#include <array>
#include <stdexcept>

#include "drivers/gl/shared_object.h"

namespace gnomon::gl {
namespace {

class OsMesaContext final : public Context {
 public:
  OsMesaContext() {
    if (!handle_ || OSMesaMakeCurrent(handle_.get(), window_.data(), GL_UNSIGNED_BYTE, 1, 1) == 0) {
      throw std::runtime_error("OSMesa cannot create a context");
    }
  }

  Address GetProcAddress(const char* name) const override { return OSMesaGetProcAddress(name); }

  std::string Library() const override {
    // Our own address of an OSMesa function could be that of a stub in this executable.
    return SharedObjectHolding(
        {reinterpret_cast<const void*>(GetProcAddress("OSMesaMakeCurrent"))});
  }

 private:
  // OSMesa needs a window's pixels, though all drawing goes to framebuffer objects.
  std::array<GLubyte, 4> window_{};
  std::unique_ptr<osmesa_context, decltype(&OSMesaDestroyContext)> handle_{
      OSMesaCreateContextExt(OSMESA_RGBA, 0, 0, 0, nullptr), OSMesaDestroyContext};
};

}  // namespace

std::unique_ptr<Context> NewOsMesaContext() { return std::make_unique<OsMesaContext>(); }

}  // namespace gnomon::gl

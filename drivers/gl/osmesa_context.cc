#include "drivers/gl/osmesa_context.h"

#include <GL/osmesa.h>

#include <stdexcept>
#include <vector>

#include "drivers/gl/shared_object.h"

namespace gnomon::gl {
namespace {

OSMesaContext NewOsMesaHandle(const ContextRequest& request) {
  std::vector<int> attributes{OSMESA_FORMAT, OSMESA_RGBA};
  const auto add = [&](int name, int value) {
    attributes.push_back(name);
    attributes.push_back(value);
  };
  if (request.window) {
    add(OSMESA_DEPTH_BITS, InfoOf(request.window->format).depth_bits);
    add(OSMESA_STENCIL_BITS, InfoOf(request.window->format).stencil_bits);
  }
  if (request.core) {
    add(OSMESA_PROFILE, OSMESA_CORE_PROFILE);
    add(OSMESA_CONTEXT_MAJOR_VERSION, 3);
    add(OSMESA_CONTEXT_MINOR_VERSION, 3);
  }
  attributes.push_back(0);
  return OSMesaCreateContextAttribs(attributes.data(), nullptr);
}

class OsMesaContext final : public Context {
 public:
  explicit OsMesaContext(const ContextRequest& request)
      : handle_(NewOsMesaHandle(request), OSMesaDestroyContext) {
    const WindowRequest window = request.window.value_or(WindowRequest{});
    pixels_.resize(std::size_t{4} * window.width * window.height);
    if (!handle_ || OSMesaMakeCurrent(handle_.get(), pixels_.data(), GL_UNSIGNED_BYTE, window.width,
                                      window.height) == 0) {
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
  std::vector<GLubyte> pixels_;  // OSMesa needs them even if nothing draws to the window.
  std::unique_ptr<osmesa_context, decltype(&OSMesaDestroyContext)> handle_;
};

}  // namespace

std::unique_ptr<Context> NewOsMesaContext(const ContextRequest& request) {
  return std::make_unique<OsMesaContext>(request);
}

}  // namespace gnomon::gl

#include "drivers/gl/shared_object.h"

#include <dlfcn.h>

#include <filesystem>
#include <stdexcept>

namespace gnomon::gl {

std::string SharedObjectHolding(std::initializer_list<const void*> addresses) {
  for (const void* address : addresses) {
    Dl_info object{};
    if (dladdr(address, &object) != 0) {
      return std::filesystem::weakly_canonical(object.dli_fname).string();
    }
  }
  throw std::runtime_error("cannot locate the library that implements OpenGL");
}

}  // namespace gnomon::gl

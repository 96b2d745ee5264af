#include "drivers/gl/mesa_renderer.h"

#include <fmt/format.h>

#include <cstdlib>
#include <stdexcept>

namespace gnomon::gl {
namespace {

std::string ValueOf(const char* variable) {
  const char* value = std::getenv(variable);
  return value == nullptr ? "" : value;
}

}  // namespace

std::string ChosenMesaRenderer() { return ValueOf("GALLIUM_DRIVER"); }

void ChooseMesaRenderer(const std::string& name, const char* variable) {
  const std::string chosen = ValueOf(variable);
  if (!chosen.empty() && chosen != name) {
    throw std::runtime_error(fmt::format("{} selects {}, not {}", variable, chosen, name));
  }
  setenv(variable, name.c_str(), /*replace=*/1);
}

void RequireRenderer(const Device& device, const std::string& name) {
  const std::string renderer = device.Describe().renderer;
  if (!renderer.starts_with(name)) {
    throw std::runtime_error(fmt::format("the renderer is {}, not {}", renderer, name));
  }
}

}  // namespace gnomon::gl

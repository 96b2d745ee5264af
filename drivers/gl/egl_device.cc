#include "drivers/gl/egl_device.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <functional>
#include <stdexcept>
#include <vector>

#include "drivers/common/device.h"
#include "drivers/gl/gl_device.h"
#include "drivers/gl/mesa_renderer.h"
#include "reference/base/input_error.h"

namespace gnomon::gl {
namespace {

using Kind = EglSource::Kind;

std::unique_ptr<Device> Open(const EglSource& source, ClientApi api) {
  return OpenGlDevice(EglContexts(source, api));
}

// Hardware, then software, then whatever EGL picks by itself.
std::vector<EglSource> SourcesBestFirst() {
  std::vector<EglSource> sources = EglDevices();
  std::ranges::stable_sort(sources, {}, &EglSource::kind);
  if (sources.back().device != nullptr) sources.push_back(EglFallback());
  return sources;
}

// Throws to refuse a device.
using Requirement = std::function<void(const EglSource&, const Device&)>;

// Says on standard error why it passed a source over, and throws all reasons if none is left.
std::unique_ptr<Device> OpenFirst(const std::vector<EglSource>& sources, ClientApi api,
                                  const Requirement& require) {
  std::string reasons;
  for (const EglSource& source : sources) {
    try {
      std::unique_ptr<Device> device = Open(source, api);
      require(source, *device);
      if (!reasons.empty()) fmt::print(stderr, "passed over {}\n", reasons);
      return device;
    } catch (const std::runtime_error& error) {
      reasons += fmt::format("{}{}: {}", reasons.empty() ? "" : "; ", source.name, error.what());
    }
  }
  throw std::runtime_error(reasons);
}

std::unique_ptr<Device> OpenBest(ClientApi api) {
  return OpenFirst(SourcesBestFirst(), api, [](const EglSource& source, const Device& device) {
    // Mesa draws in software on a card that it has no driver for, and a real GPU may come next.
    if (source.kind == Kind::kHardwareDevice && device.Describe().software) {
      throw std::runtime_error("it draws in software");
    }
  });
}

std::unique_ptr<Device> OpenNumbered(const std::string& digits, ClientApi api) {
  const std::vector<EglSource> devices = EglDevices();
  std::size_t index = devices.size();  // What a number too great to parse leaves.
  std::from_chars(digits.data(), digits.data() + digits.size(), index);
  if (index >= devices.size()) {
    throw Unsupported(fmt::format("there is no EGL device {}: EGL has {}, counted from 0", digits,
                                  devices.size()));
  }
  return Open(devices[index], api);
}

std::unique_ptr<Device> OpenRenderer(const std::vector<EglSource>& sources, const std::string& name,
                                     ClientApi api) {
  return OpenFirst(sources, api,
                   [&](const EglSource&, const Device& device) { RequireRenderer(device, name); });
}

std::unique_ptr<Device> OpenInSoftware(const std::string& name, ClientApi api) {
  setenv("LIBGL_ALWAYS_SOFTWARE", "1", /*replace=*/0);
  std::vector<EglSource> sources = SourcesBestFirst();
  std::erase_if(sources, [](const auto& source) { return source.kind == Kind::kHardwareDevice; });
  return OpenRenderer(sources, name, api);
}

// Zink takes a Vulkan device that is a CPU if LIBGL_ALWAYS_SOFTWARE is set, and only then.
std::unique_ptr<Device> OpenZink(ClientApi api) {
  ChooseMesaRenderer("zink", "MESA_LOADER_DRIVER_OVERRIDE");
  try {
    return OpenRenderer(SourcesBestFirst(), "zink", api);
  } catch (const std::runtime_error& error) {
    if (std::getenv("LIBGL_ALWAYS_SOFTWARE") != nullptr) throw;
    fmt::print(stderr, "zink does not start on a GPU: {}\n", error.what());
  }
  return OpenInSoftware("zink", api);
}

}  // namespace

std::unique_ptr<Device> OpenEglDevice(const std::string& name, ClientApi api) {
  if (name.empty()) return OpenBest(api);
  if (name.find_first_not_of("0123456789") == std::string::npos) return OpenNumbered(name, api);
  if (name != "llvmpipe" && name != "softpipe" && name != "zink") {
    throw InputError(
        fmt::format("EGL's devices are a number, llvmpipe, softpipe and zink, not {}", name));
  }
  ChooseMesaRenderer(name);
  return name == "zink" ? OpenZink(api) : OpenInSoftware(name, api);
}

}  // namespace gnomon::gl

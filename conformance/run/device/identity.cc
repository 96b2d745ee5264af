#include "conformance/run/device/identity.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>
#include <regex>
#include <sstream>
#include <vector>

#include "reference/base/input_error.h"

namespace gnomon {
namespace {

constexpr const char* kNames =
    // Loaders, and the choice of a device.
    "LD_LIBRARY_PATH LD_PRELOAD DRI_PRIME EGL_PLATFORM GALLIUM_DRIVER GBM_BACKEND "
    "LIBGL_ALWAYS_SOFTWARE LIBGL_DRIVERS_PATH LIBGL_KOPPER_DISABLE MESA_LOADER_DRIVER_OVERRIDE "
    "MESA_VK_DEVICE_SELECT MESA_VK_DEVICE_SELECT_FORCE_DEFAULT_DEVICE "
    "MESA_D3D12_DEFAULT_ADAPTER_NAME VK_ADD_DRIVER_FILES VK_ADD_LAYER_PATH VK_DRIVER_FILES "
    "VK_ICD_FILENAMES VK_INSTANCE_LAYERS VK_LAYER_PATH VK_LOADER_DEVICE_SELECT "
    "VK_LOADER_DRIVERS_DISABLE VK_LOADER_DRIVERS_SELECT VK_LOADER_LAYERS_DISABLE "
    "VK_LOADER_LAYERS_ENABLE __EGL_VENDOR_LIBRARY_DIRS __EGL_VENDOR_LIBRARY_FILENAMES "
    "__GLX_VENDOR_LIBRARY_NAME __NV_PRIME_RENDER_OFFLOAD __VK_LAYER_NV_optimus "
    // Mesa's core.
    "DRIRC_CONFIGDIR GALLIUM_THREAD MESA_DEBUG MESA_EXTENSION_MAX_YEAR MESA_EXTENSION_OVERRIDE "
    "MESA_GLES_VERSION_OVERRIDE MESA_GLSL MESA_GLSL_VERSION_OVERRIDE MESA_GL_VERSION_OVERRIDE "
    "MESA_NO_ERROR MESA_SHADER_CACHE_DISABLE MESA_SHADER_READ_PATH MESA_VK_ABORT_ON_DEVICE_LOSS "
    "MESA_VK_VERSION_OVERRIDE NIR_DEBUG NIR_SKIP ST_DEBUG mesa_glthread "
    // Mesa's software drivers.
    "DRAW_FSE DRAW_NO_FSE DRAW_USE_LLVM GALLIUM_NOSSE GALLIUM_OVERRIDE_CPU_CAPS GALLIVM_DEBUG "
    "GALLIVM_PERF LP_DEBUG LP_FORCE_SSE2 LP_NATIVE_VECTOR_WIDTH LP_NO_RAST LP_NUM_THREADS LP_PERF "
    "LVP_DEBUG SOFTPIPE_DEBUG "
    // Mesa's other drivers.
    "ACO_DEBUG AGX_MESA_DEBUG AMD_DEBUG ANV_DEBUG ASAHI_MESA_DEBUG BIFROST_MESA_DEBUG D3D12_DEBUG "
    "DZN_DEBUG ETNA_MESA_DEBUG FD_DEV_FEATURES FD_MESA_DEBUG HK_PERFTEST INTEL_DEBUG "
    "IR3_SHADER_DEBUG LIMA_DEBUG NAK_DEBUG NOUVEAU_USE_ZINK NVK_DEBUG "
    "NVK_I_WANT_A_BROKEN_VULKAN_DRIVER PANVK_DEBUG PAN_I_WANT_A_BROKEN_VULKAN_DRIVER "
    "PAN_MESA_DEBUG PVR_DEBUG PVR_I_WANT_A_BROKEN_VULKAN_DRIVER R600_DEBUG RADEON_DEBUG "
    "RADV_DEBUG RADV_EXPERIMENTAL RADV_PERFTEST SVGA_DEBUG TU_DEBUG V3D_DEBUG VC4_DEBUG "
    "VIRGL_DEBUG VN_DEBUG VN_PERF ZINK_DEBUG ZINK_DESCRIPTORS "
    // Translation layers.
    "ANGLE_DEFAULT_PLATFORM ANGLE_FEATURE_OVERRIDES_DISABLED ANGLE_FEATURE_OVERRIDES_ENABLED "
    "DXVK_CONFIG DXVK_CONFIG_FILE DXVK_DEBUG DXVK_FILTER_DEVICE_NAME DXVK_FILTER_DEVICE_UUID "
    "DXVK_STATE_CACHE "
    "VKD3D_CONFIG WINE WINEDLLOVERRIDES WINEPREFIX WINESERVER WINE_D3D_CONFIG "
    // gnomon's drivers.
    "GNOMON_DLL_DIR GNOMON_FRESH GNOMON_VULKAN_1_0 GNOMON_VULKAN_VALIDATE ";

}  // namespace

std::string Circumstances(const DeviceInfo& device) {
  std::vector<std::string> parts;
  if (device.software) parts.emplace_back("software renderer");
  if (!device.wine.empty()) parts.push_back("under Wine " + device.wine);
  if (device.bit_planes) parts.emplace_back("stencil read by bit planes");
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string Identity(const DeviceInfo& device) {
  const std::string circumstances = Circumstances(device);
  return fmt::format("{}, {}, {}{}{}", device.renderer, device.driver_version, device.library,
                     circumstances.empty() ? "" : ", ", circumstances);
}

bool Matches(const DeviceInfo& device, const std::string& pattern) {
  // std::regex recurses for each character, and a driver may say anything.
  constexpr std::size_t kLongest = 2000;
  try {
    const std::regex expression(pattern);
    return std::regex_search(device.renderer.substr(0, kLongest), expression) ||
           std::regex_search(Identity(device).substr(0, kLongest), expression);
  } catch (const std::regex_error& error) {
    throw InputError(fmt::format("\"{}\" is no regular expression: {}", pattern, error.what()));
  }
}

Environment DeviceVariables() {
  Environment variables;
  std::istringstream names(kNames);
  for (std::string name; names >> name;) {
    if (const char* value = std::getenv(name.c_str())) variables[name] = value;
  }
  return variables;
}

std::vector<std::string> UnderEnvironment(const Environment& variables,
                                          std::vector<std::string> command) {
  if (variables.empty()) return command;
  std::vector<std::string> words{"env"};
  for (const auto& [name, value] : variables) words.emplace_back(name).append("=").append(value);
  words.insert(words.end(), command.begin(), command.end());
  return words;
}

}  // namespace gnomon

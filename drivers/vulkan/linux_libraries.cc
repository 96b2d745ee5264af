#include <dlfcn.h>
#include <link.h>

#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <vector>

#include "drivers/vulkan/platform.h"

namespace gnomon::vulkan {

PFN_vkGetInstanceProcAddr OpenLoader() {
  void* library = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
  void* entry = library == nullptr ? nullptr : dlsym(library, "vkGetInstanceProcAddr");
  if (entry == nullptr) throw std::runtime_error(std::string("no Vulkan loader: ") + dlerror());
  return reinterpret_cast<PFN_vkGetInstanceProcAddr>(entry);
}

std::map<std::string, PFN_vkGetInstanceProcAddr> LoadedIcds() {
  std::vector<std::string> files;
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t /*size*/, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(info->dlpi_name);
        return 0;
      },
      &files);
  std::map<std::string, PFN_vkGetInstanceProcAddr> icds;
  for (const std::string& file : files) {
    void* library = dlopen(file.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr) continue;
    if (void* entry = dlsym(library, "vk_icdGetInstanceProcAddr")) {
      icds.emplace(FileHolding(reinterpret_cast<PFN_vkVoidFunction>(entry)),
                   reinterpret_cast<PFN_vkGetInstanceProcAddr>(entry));
    }
    dlclose(library);
  }
  return icds;
}

std::string FileHolding(PFN_vkVoidFunction function) {
  Dl_info info{};
  if (dladdr(reinterpret_cast<void*>(function), &info) == 0) return {};
  return std::filesystem::weakly_canonical(info.dli_fname).string();
}

std::string WineVersion() { return {}; }

void SetVariableUnlessSet(const char* name, const char* value) {
  setenv(name, value, /*replace=*/0);
}

}  // namespace gnomon::vulkan

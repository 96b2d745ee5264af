#include "conformance/cases/world_cases.h"

#include <algorithm>
#include <set>
#include <string>
#include <system_error>

#include "reference/base/input_error.h"
#include "reference/render/render.h"
#include "reference/scene/scene_reader.h"

namespace gnomon {
namespace {

Case CaseOf(const std::string& scene_name, const Scene& scene) {
  return {.name = "world." + scene_name + "." + std::string(NameOf(scene.shadow.method)) +
                  (scene.shadow.two_sided ? "" : "-culled"),
          .purpose = scene.description,
          .build = [scene] { return RenderFrame(scene); }};
}

}  // namespace

std::vector<Case> WorldCases(const std::filesystem::path& scenes_folder) {
  std::error_code error;
  const std::filesystem::directory_iterator files(scenes_folder, error);
  if (error) throw InputError(scenes_folder.string() + ": " + error.message());

  std::vector<Case> cases;
  for (const std::filesystem::path& file : files) {
    if (file.extension() != ".json") continue;
    const std::string name = file.stem().string();
    if (name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") != std::string::npos) {
      throw InputError(file.string() + ": a case's name may hold only a-z, 0-9, '_' and '-'");
    }
    Scene scene = ReadScene(file);
    using enum SceneShadowMethod;
    if (scene.shadow.two_sided) cases.push_back(CaseOf(name, scene));
    // A device without two-sided stencil gets every method too.
    for (const SceneShadowMethod method : std::set{scene.shadow.method, kZFail, kZPass}) {
      scene.shadow.method = method;
      scene.shadow.two_sided = false;
      cases.push_back(CaseOf(name, scene));
    }
  }
  std::ranges::sort(cases, {}, &Case::name);
  return cases;
}

}  // namespace gnomon

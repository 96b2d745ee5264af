#include "conformance/cases/catalogue.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <system_error>

#include "conformance/cases/histories/families.h"
#include "conformance/cases/lattice/case_list.h"
#include "reference/base/input_error.h"
#include "reference/render/render.h"
#include "reference/scene/scene_reader.h"

namespace gnomon {
namespace {

// Each scene file of the folder, by its name.
std::map<std::string, Scene> ScenesIn(const std::filesystem::path& folder) {
  std::error_code error;
  const std::filesystem::directory_iterator files(folder, error);
  if (error) throw InputError(folder.string() + ": " + error.message());

  std::map<std::string, Scene> scenes;
  for (const std::filesystem::path& file : files) {
    if (file.extension() != ".json") continue;
    const std::string name = file.stem().string();
    if (name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") != std::string::npos) {
      throw InputError(file.string() + ": a case's name may hold only a-z, 0-9, '_' and '-'");
    }
    scenes.emplace(name, ReadScene(file));
  }
  return scenes;
}

Case CaseOf(const std::string& scene_name, const Scene& scene) {
  std::string variant(NameOf(scene.shadow.technique));
  if (UsesVolumes(scene.shadow)) {
    variant = std::string(NameOf(scene.shadow.method)) + (scene.shadow.two_sided ? "" : "-culled");
  }
  return {.name = "world." + scene_name + "." + variant,
          .purpose = scene.description,
          .build = [scene] { return RenderFrame(scene); }};
}

std::vector<Case> CasesOfSubfolder(const std::filesystem::path& scenes_folder,
                                   const std::string& subfolder, Frame (*render)(const Scene&)) {
  const std::string prefix = subfolder + ".";
  std::vector<Case> cases;
  for (const auto& [name, read] : ScenesIn(scenes_folder / subfolder)) {
    cases.push_back({.name = prefix + name,
                     .purpose = read.description,
                     .build = [render, scene = read] { return render(scene); }});
  }
  return cases;
}

}  // namespace

std::vector<Case> WorldCases(const std::filesystem::path& scenes_folder) {
  std::vector<Case> cases;
  for (auto& [name, scene] : ScenesIn(scenes_folder)) {
    using enum SceneShadowMethod;
    if (scene.shadow.two_sided || !UsesVolumes(scene.shadow)) cases.push_back(CaseOf(name, scene));
    if (!UsesVolumes(scene.shadow)) continue;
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

std::vector<Case> NoStencilCases(const std::filesystem::path& scenes_folder) {
  return CasesOfSubfolder(scenes_folder, "no_stencil",
                          [](const Scene& scene) { return Renderer().RenderUnshadowed(scene); });
}

std::vector<Case> SurfaceSceneCases(const std::filesystem::path& scenes_folder) {
  return CasesOfSubfolder(scenes_folder, "surfaces", RenderFrame);
}

std::vector<Case> LatticeCases() {
  CaseList list;
  for (const auto add :
       {AddBufferCases, AddClearCases, AddDepthCases, AddEngineCases, AddFacingCases,
        AddGeometryCases, AddLimitCases, AddProbeCases, AddReliedOnCases, AddShadingCases,
        AddStencilCases, AddTieCases, AddPassCases, AddSampleCases, AddShaderCases,
        AddTransferCases, AddWindowCases, AddVariantCases}) {
    add(list);
  }
  return list.Take();
}

std::vector<Case> HistoryCases() {
  std::vector<Case> cases;
  for (const HistorySheet& sheet : HistorySheets()) {
    cases.push_back({sheet.name, sheet.purpose,
                     [&sheet] { return FrameOfHistories(sheet.staging, sheet.histories); }});
  }
  return cases;
}

std::vector<Case> Catalogue(const std::filesystem::path& scenes) {
  std::vector<Case> cases = LatticeCases();
  std::ranges::move(HistoryCases(), std::back_inserter(cases));
  std::ranges::move(WorldCases(scenes), std::back_inserter(cases));
  std::ranges::move(NoStencilCases(scenes), std::back_inserter(cases));
  std::ranges::move(SurfaceSceneCases(scenes), std::back_inserter(cases));
  for (Case& each : cases) each.origin = Origin::kCatalogue;
  std::ranges::sort(cases, {}, &Case::name);
  return cases;
}

}  // namespace gnomon

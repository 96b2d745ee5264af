
#include <fmt/format.h>

#include <map>
#include <system_error>

#include "conformance/run/selection.h"
#include "conformance/tools/masks/mask_judge.h"
#include "reference/base/files.h"
#include "reference/base/input_error.h"
#include "reference/scene/animation.h"
#include "reference/scene/scene_reader.h"

namespace gnomon {

namespace fs = std::filesystem;

std::vector<MaskedScene> PairWithMasks(const std::vector<std::string>& arguments,
                                       const fs::path& masks) {
  std::error_code unknown;
  if (!is_directory(masks, unknown)) {
    throw InputError(masks.string() + ": --masks takes a folder, and this is none");
  }
  std::vector<MaskedScene> scenes;
  std::map<fs::path, std::string> owners;
  const auto add = [&](const std::string& name, fs::path from_masks) {
    const fs::path folder = masks / from_masks.replace_extension();
    const auto [owner, added] = owners.try_emplace(folder, name);
    if (added) {
      scenes.push_back({name, folder});
    } else if (owner->second != name) {
      throw InputError(fmt::format("{}: ambiguous masks: they would be those of both {} and {}",
                                   folder.string(), owner->second, name));
    }
  };
  for (const std::string& argument : arguments) {
    if (fs::is_directory(argument, unknown)) {
      for (const std::string& name : SceneFilesIn(argument)) {
        add(name, fs::path(name).lexically_normal().lexically_relative(
                      fs::path(argument).lexically_normal()));
      }
      continue;
    }
    add(NameOfFile(argument), fs::path(argument).filename());
    if (arguments.size() > 1 || !HoldsMasks(masks)) continue;
    if (HoldsMasks(scenes[0].masks)) {
      throw InputError(fmt::format("{}: ambiguous masks: {} holds some too", masks.string(),
                                   scenes[0].masks.string()));
    }
    scenes[0].masks = masks;
  }
  return scenes;
}

LoadedScene Load(const MaskedScene& each) {
  LoadedScene loaded{.scene = ReadScene(each.name)};
  Scene& scene = loaded.scene;
  scene = InFile(each.name, [&] { return SceneAt(scene, scene.time); });
  if (NeedsMasks(scene)) {
    loaded.masks =
        ReadMasks(each.masks, scene.lights.size(), scene.target.samples, scene.width, scene.height);
  }
  return loaded;
}

}  // namespace gnomon

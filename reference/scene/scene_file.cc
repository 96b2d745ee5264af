#include <string>

#include "reference/base/files.h"
#include "reference/scene/fitted_scene.h"
#include "reference/scene/scene_reader.h"

namespace gnomon {

Scene ReadScene(const std::filesystem::path& path) {
  if (IsModelFile(path)) return FittedScene(path);
  const std::string text = ReadTextFile(path, {"a scene file", 16});
  return InFile(path, [&] { return ParseScene(text, path.parent_path()); });
}

}  // namespace gnomon

#include "reference/render/selection.h"

#include <fmt/format.h>

#include "reference/render/render.h"

namespace gnomon {
namespace {

// Counts `number` down at each object that has a mesh.
std::string Describe(const std::vector<SceneObject>& objects, const std::string& list,
                     std::uint32_t& number) {
  for (std::size_t i = 0; i < objects.size(); ++i) {
    const SceneObject& object = objects[i];
    std::string place = fmt::format("{}[{}]", list, i);
    if (object.mesh && --number == 0) {
      return object.name.empty() ? place : fmt::format("{} \"{}\"", place, object.name);
    }
    std::string child = Describe(object.children, place + ".children", number);
    if (!child.empty()) return child;
  }
  return {};
}

}  // namespace

Frame SelectionFrame(Scene scene) {
  TurnOff(scene.shadow);
  scene.earlier_times.clear();
  scene.target = {.depth_format = scene.target.depth_format};
  return Renderer().Render(scene, {.after = {AddSelectionPass}});
}

std::string DescribeObject(const Scene& scene, std::uint32_t number) {
  return number == 0 ? "background" : Describe(scene.objects, "objects", number);
}

}  // namespace gnomon

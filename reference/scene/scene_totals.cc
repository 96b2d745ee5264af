#include "reference/scene/scene_totals.h"

#include <fmt/format.h>

#include <string_view>

namespace gnomon {
namespace {

void RequireAtMost(std::size_t most, std::size_t count, std::string_view what,
                   const JsonField& place) {
  if (count > most) place.Fail(fmt::format("a scene may have at most {} {}", most, what));
}

}  // namespace

int ReadDetail(const JsonField& object, Shape shape) {
  const auto detail = object.Find("detail");
  return detail ? detail->Integer(1, kMaxDetail) : DefaultDetail(shape);
}

SceneTotals::SceneTotals(const JsonField& root) {
  AddLights(root);
  if (const auto objects = root.Find("objects")) AddObjects(*objects);
}

void SceneTotals::AddTriangles(const JsonField& object, std::size_t count) {
  RequireAtMost(kMaxTriangles, triangles_ += count, "triangles", object);
}

void SceneTotals::AddLights(const JsonField& owner) {
  const auto list = owner.Find("lights");
  if (!list) return;
  for (const JsonField& light : list->List(0, kMaxLights)) {
    RequireAtMost(kMaxLights, ++lights_, "lights", light);
  }
}

void SceneTotals::AddObjects(const JsonField& list) {
  for (const JsonField& object : list.List(0, kMaxObjects)) {
    RequireAtMost(kMaxObjects, ++objects_, "objects", object);
    if (const auto name = object.Find("shape")) {
      const auto shape = name->Named<Shape>();
      AddTriangles(object, TriangleCount(shape, ReadDetail(object, shape)));
    }
    AddLights(object);
    if (const auto children = object.Find("children")) AddObjects(*children);
  }
}

}  // namespace gnomon

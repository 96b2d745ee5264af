#include "reference/scene/part_readers.h"

#include <bit>

#include "reference/frame/surface.h"

namespace gnomon {
namespace {

// These two have the names of the formats and the capabilities that a scene may ask for.
enum class PackedFormat : std::uint8_t {};
constexpr auto NamesOf(PackedFormat /*tag*/) { return Names("d16s8", "d24s8", "d32fs8"); }

enum class ApiPath : std::uint8_t {};
constexpr auto NamesOf(ApiPath /*tag*/) {
  return Names("dynamic_rendering", "dynamic_state", "core_profile");
}

std::set<Capability> ReadPaths(const JsonField& field) {
  std::set<Capability> paths;
  for (const JsonField& each : field.List(0, ValuesOf<ApiPath>().size())) {
    if (!paths.insert(*FromName<Capability>(NameOf(each.Named<ApiPath>()))).second) {
      each.Fail("this path is given twice");
    }
  }
  if (paths.contains(Capability::kCoreProfile) && paths.size() > 1) {
    field.Fail(R"("core_profile" is OpenGL's and the others are Vulkan's, so no device has both)");
  }
  return paths;
}

}  // namespace

SceneTarget ReadSceneTarget(const JsonField& root) {
  SceneTarget target;
  if (const auto value = root.Find("samples")) {
    target.samples = value->Integer(1, kMaxSamples);
    if (!std::has_single_bit(static_cast<unsigned>(target.samples))) {
      value->FailExpecting("1, 2, 4 or 8");
    }
  }
  if (const auto value = root.Find("window")) target.window = value->Boolean();
  if (const auto value = root.Find("depth_format")) {
    target.depth_format = FromName<DepthFormat>(NameOf(value->Named<PackedFormat>()));
  }
  if (const auto value = root.Find("paths")) target.paths = ReadPaths(*value);
  return target;
}

}  // namespace gnomon

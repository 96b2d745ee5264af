
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "reference/base/input_error.h"
#include "reference/mesh/guards/guards.h"
#include "reference/mesh/mesh.h"

namespace gnomon {
namespace {

using Json = nlohmann::json;

// Both versions of GLB state their size at byte 8 and the JSON's at 12, and start it at 20.
std::string_view JsonTextOf(std::string_view bytes) {
  if (!bytes.starts_with("glTF")) return bytes;
  RequireStatedSize(bytes, 8);
  if (bytes.size() < 20) throw InputError("the file is cut short within its header");
  return bytes.substr(20, UnsignedOf(bytes.substr(12, 4)));
}

Json Parse(std::string text) {
  // assimp takes names in any encoding, and they do not matter here.
  std::ranges::replace_if(text, [](unsigned char c) { return c >= 0x80; }, '?');
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();  // It starts with its number in brackets.
    throw InputError(fmt::format("{:.200}", message.substr(message.find("] ") + 2)));
  }
}

// Empty if it is anything else, which assimp reports. In glTF 1 it is an object.
const Json::array_t& ListIn(const Json& owner, const char* key) {
  static const Json::array_t none;
  const auto list = owner.find(key);
  return list != owner.end() && list->is_array() ? list->get_ref<const Json::array_t&>() : none;
}

// A node is visited once for each way to it, as assimp makes a copy for each.
void CheckNodes(const Json& scene, const Json::array_t& nodes) {
  std::vector<std::pair<std::size_t, std::size_t>> waiting;  // Each node with its level.
  std::size_t found = 0;
  const auto add = [&](const Json::array_t& indices, std::size_t level) {
    for (const Json& index : indices) {
      if (!index.is_number_unsigned() || index.get<std::size_t>() >= nodes.size()) continue;
      waiting.emplace_back(index.get<std::size_t>(), level);
      // Only by a loop can a node be deeper than there are nodes.
      const auto cause =
          level > nodes.size() ? "it is its own descendant" : TooManyNodes(++found, level);
      if (cause) throw InputError(fmt::format("nodes[{}]: {}", waiting.back().first, *cause));
    }
  };
  add(ListIn(scene, "nodes"), 1);
  while (!waiting.empty()) {
    const auto [node, level] = waiting.back();
    waiting.pop_back();
    add(ListIn(nodes[node], "children"), level + 1);
  }
}

void CheckCounts(const Json::array_t& accessors) {
  constexpr std::size_t kMaxCount = 3 * kMaxTriangles;
  for (std::size_t i = 0; i < accessors.size(); ++i) {
    const auto count = accessors[i].find("count");
    if (count == accessors[i].end() || !count->is_number() || count->get<double>() <= kMaxCount)
      continue;
    throw InputError(fmt::format("accessors[{}]: a count of {:.0f}, but the limit is {}", i,
                                 count->get<double>(), kMaxCount));
  }
}

// Null if there is none.
const Json& Member(const Json& owner, std::string_view key) {
  static const Json none;
  const auto member = owner.find(key);
  return member != owner.end() ? *member : none;
}

// glTF 2 refers to it by number, and glTF 1 by name. Null if there is none, which assimp reports.
const Json& Accessor(const Json& gltf, const Json& reference) {
  if (reference.is_string())
    return Member(Member(gltf, "accessors"), reference.get<std::string_view>());
  static const Json none;
  const Json::array_t& all = ListIn(gltf, "accessors");
  const bool exists = reference.is_number_unsigned() && reference.get<std::size_t>() < all.size();
  return exists ? all[reference.get<std::size_t>()] : none;
}

// Optional compression has plain data to fall back on. An assimp without Draco says so itself.
void CheckExtensions(const Json& gltf) {
  for (const Json& name : ListIn(gltf, "extensionsRequired")) {
    if (name != "EXT_meshopt_compression" && name != "KHR_meshopt_compression") continue;
    throw InputError(fmt::format("assimp cannot read {}; export the model without compression",
                                 name.get<std::string>()));
  }
  for (const Json& node : ListIn(gltf, "nodes")) {
    if (!Member(node, "extensions").contains("EXT_mesh_gpu_instancing")) continue;
    throw InputError(
        "assimp cannot read EXT_mesh_gpu_instancing; export the model with a node for each copy");
  }
}

// Mode 4 is a list of triangles, whose leftover vertices assimp drops. Modes 2 and 3 are a loop and
// a strip of lines, and 5 and 6 a strip and a fan of triangles; its count of their faces wraps.
void CheckLength(const Json& gltf, const Json& primitive, const std::string& place) {
  const Json& mode = Member(primitive, "mode");
  const Json& corners = primitive.contains("indices")
                            ? Member(primitive, "indices")
                            : Member(Member(primitive, "attributes"), "POSITION");
  const Json& stated = Member(Accessor(gltf, corners), "count");
  if (!stated.is_number()) return;
  const auto count = stated.get<double>();
  if ((!primitive.contains("mode") || mode == 4) && std::fmod(count, 3) != 0) {
    throw InputError(
        fmt::format("{}: {} vertices make no whole number of triangles", place, count));
  }
  const bool has_triangles = mode == 5 || mode == 6;
  const int least = has_triangles ? 3 : 2;
  if ((!has_triangles && mode != 2 && mode != 3) || count >= least) return;
  throw InputError(
      fmt::format("{}: a strip, fan or loop needs {} vertices, but has {}", place, least, count));
}

// Returns whether the normals are misread. A mesh can do without those.
bool CheckAttributes(const Json& gltf, const Json& primitive, const std::string& place) {
  constexpr int kFloat = 5126;
  const Json& mode = Member(primitive, "mode");
  if (mode.is_number() && mode.get<double>() < 4) return false;  // Points and lines are ignored.
  bool normals_are_misread = false;
  for (const auto& attribute : Member(primitive, "attributes").items()) {
    const Json& type = Member(Accessor(gltf, attribute.value()), "componentType");
    if (!type.is_number() || type == kFloat) continue;
    const std::string& name = attribute.key();
    if (name == "NORMAL") normals_are_misread = true;
    if (name == "POSITION" || name == "TEXCOORD_0" ||
        (name.starts_with("WEIGHTS_") && !ListIn(gltf, "skins").empty())) {
      throw InputError(fmt::format(
          "{}: {:.40} holds integers, which assimp misreads; export the model without quantization "
          "(KHR_mesh_quantization)",
          place, name));
    }
  }
  return normals_are_misread;
}

}  // namespace

GuardedFile CheckGltf(const std::string& extension, std::string_view bytes) {
  const std::string_view text = JsonTextOf(bytes);
  CheckBracketNesting(text);
  const Json gltf = Parse(std::string(text));
  for (const Json& scene : ListIn(gltf, "scenes")) CheckNodes(scene, ListIn(gltf, "nodes"));
  CheckCounts(ListIn(gltf, "accessors"));
  CheckExtensions(gltf);
  GuardedFile file{extension, std::string(bytes)};
  for (const auto& mesh : Member(gltf, "meshes").items()) {
    const std::string place = fmt::format("meshes[{:.40}]", mesh.key());
    for (const Json& primitive : ListIn(mesh.value(), "primitives")) {
      CheckLength(gltf, primitive, place);
      if (CheckAttributes(gltf, primitive, place)) file.normals_are_misread = true;
    }
  }
  return file;
}

}  // namespace gnomon

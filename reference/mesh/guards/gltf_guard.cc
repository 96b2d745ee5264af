#include "reference/mesh/guards/gltf_guard.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "reference/base/input_error.h"
#include "reference/mesh/guards/spelling.h"
#include "reference/mesh/guards/structure_guard.h"
#include "reference/mesh/mesh.h"
#include "reference/mesh/mesh_limits.h"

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

}  // namespace

void CheckGltf(std::string_view bytes) {
  const std::string_view text = JsonTextOf(bytes);
  CheckBracketNesting(text);
  const Json gltf = Parse(std::string(text));
  for (const Json& scene : ListIn(gltf, "scenes")) CheckNodes(scene, ListIn(gltf, "nodes"));
  CheckCounts(ListIn(gltf, "accessors"));
}

}  // namespace gnomon

#include "reference/mesh/mesh_limits.h"

#include <fmt/format.h>

#include <string_view>

#include "reference/mesh/mesh.h"

namespace gnomon {
namespace {

std::optional<std::string> Beyond(std::size_t limit, std::size_t count, std::string_view what) {
  if (count <= limit) return std::nullopt;
  return fmt::format("{} {}, but the limit is {}", count, what, limit);
}

}  // namespace

std::optional<std::string> TooManyTriangles(std::size_t triangles) {
  return Beyond(kMaxTriangles, triangles, "triangles");
}

std::optional<std::string> TooManyCorners(std::size_t corners) {
  return Beyond(kMaxPolygonCorners, corners, "corners in one polygon");
}

std::optional<std::string> TooManyNodes(std::size_t nodes, std::size_t levels) {
  if (auto cause = Beyond(kMaxNodeLevels, levels, "levels of nesting")) return cause;
  return Beyond(kMaxNodes, nodes, "nodes");
}

}  // namespace gnomon

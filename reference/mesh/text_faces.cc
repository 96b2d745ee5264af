#include "reference/mesh/text_faces.h"

#include <fmt/format.h>

#include <utility>

#include "reference/mesh/triangulate.h"

namespace gnomon {

std::uint32_t VertexNumbered(std::string_view word, std::size_t vertices, const LineReader& lines) {
  const std::int64_t number = lines.WholeNumberIn(word);
  if (number < 1 || std::cmp_greater(number, vertices)) {
    lines.Fail(
        fmt::format("there is no vertex {}: the {} vertices count from 1", number, vertices));
  }
  return static_cast<std::uint32_t>(number - 1);
}

void AddFace(std::span<const std::uint32_t> corners, const LineReader& lines, Mesh& mesh) {
  if (corners.size() < 3) lines.Fail("the face is cut short: it has fewer than 3 corners");
  if (mesh.triangles.size() + corners.size() - 2 > kMaxTriangles) {
    lines.Fail(fmt::format("more triangles than the limit of {}", kMaxTriangles));
  }
  Triangulate(mesh.positions, corners, mesh.triangles);
}

}  // namespace gnomon

#include "reference/mesh/text_faces.h"

#include <fmt/format.h>

#include <utility>

#include "reference/mesh/mesh.h"
#include "reference/mesh/triangulate.h"

namespace gnomon {

std::string NoSuchVertex(std::int64_t number, std::size_t vertices) {
  return fmt::format("there is no vertex {}: the {} vertices count from 1", number, vertices);
}

std::uint32_t VertexNumbered(std::string_view word, std::size_t vertices, const LineReader& lines) {
  const std::int64_t number = lines.WholeNumberIn(word);
  if (number < 1 || std::cmp_greater(number, vertices)) lines.Fail(NoSuchVertex(number, vertices));
  return static_cast<std::uint32_t>(number - 1);
}

std::size_t WithFace(std::size_t triangles, std::size_t corners, const LineReader& lines) {
  if (corners < 3) lines.Fail("the face is cut short: it has fewer than 3 corners");
  if (const auto cause = TooManyCorners(corners)) lines.Fail(*cause);
  if (const auto cause = TooManyTriangles(triangles + corners - 2)) lines.Fail(*cause);
  return triangles + corners - 2;
}

void AddFace(std::span<const std::uint32_t> corners, const LineReader& lines, Mesh& mesh) {
  WithFace(mesh.triangles.size(), corners.size(), lines);
  Triangulate(mesh.positions, corners, mesh.triangles);
}

}  // namespace gnomon

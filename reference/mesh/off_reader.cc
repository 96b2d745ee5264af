#include "reference/mesh/own_formats.h"

#include <fmt/format.h>

#include "reference/mesh/faces.h"
#include "reference/mesh/line_reader.h"

namespace gnomon {
namespace {

// The keyword, [ST][C][N]OFF, is optional, and the counts may follow it with no space. Returns the
// letters before "OFF", and leaves `lines` at the counts.
std::string_view ReadOffKeyword(std::string_view text, LineReader& lines) {
  lines.Require("the header");
  const std::string_view keyword = lines.Word(0);
  const std::size_t at = keyword.find("OFF");
  if (at == std::string_view::npos) return {};
  if (keyword.find_first_not_of("STCN") != at) {
    lines.Fail("only OFF files with three coordinates to a vertex are read");
  }
  lines.Resume(text.substr(keyword.data() - text.data() + at + 3));
  lines.Require("the count of vertices");
  return keyword.substr(0, at);
}

}  // namespace

Mesh ParseOff(std::string_view text, const Vec3d& origin) {
  LineReader lines(text);
  const std::string_view options = ReadOffKeyword(text, lines);
  const std::size_t vertices = lines.Count(0);
  const std::size_t faces = lines.Count(1);
  if (const auto cause = TooManyTriangles(faces)) lines.Fail(*cause);
  Mesh mesh{.origin = origin};
  while (mesh.positions.size() < vertices) {
    lines.Require("a vertex");
    mesh.positions.push_back(lines.Point(0, origin));
    if (options.ends_with('N')) mesh.normals.push_back(lines.PointOrNan(3));
    if (const std::size_t end = lines.words().size(); options.starts_with("ST")) {
      mesh.uvs.push_back({lines.FloatOrNan(end - 2), lines.FloatOrNan(end - 1)});
    }
  }
  std::vector<std::uint32_t> corners;
  for (std::size_t face = 0; face < faces; ++face) {
    lines.Require("a face");
    for (corners.clear(); corners.size() < lines.Count(0);) {
      const std::size_t vertex = lines.Count(corners.size() + 1);
      if (vertex >= vertices) {
        lines.Fail(fmt::format("vertex {} is used, but there are {}", vertex, vertices));
      }
      corners.push_back(static_cast<std::uint32_t>(vertex));
    }
    if (corners.size() >= 3) AddFace(corners, lines, mesh);
  }
  return mesh;
}

}  // namespace gnomon

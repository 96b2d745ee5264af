#include "reference/mesh/own_formats.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <system_error>
#include <utility>

#include "reference/mesh/faces.h"
#include "reference/mesh/line_reader.h"
#include "reference/mesh/mesh_file.h"

namespace gnomon {
namespace {

// The file of the pair that has this extension, in any mix of cases.
std::filesystem::path HalfOfPair(const std::filesystem::path& given, const std::string& extension) {
  if (ExtensionOf(given) == extension) return given;
  std::filesystem::path half = given;
  std::error_code absent;
  if (exists(half.replace_extension(extension), absent)) return half;
  for (const std::filesystem::path& other :
       std::filesystem::directory_iterator(given.parent_path() / ".", absent)) {
    if (other.stem() == given.stem() && ExtensionOf(other) == extension) {
      return half.replace_extension(other.extension());
    }
  }
  FailInFile(given, fmt::format("the other file of the pair, {}, is missing", half.string()));
}

// Both files are a count and then that many lines.
template <class ReadLine>
void ForEachCountedLine(std::string_view text, std::string_view item, const ReadLine& read_line) {
  LineReader lines(text);
  lines.Require("the count");
  if (lines.words().size() != 1) lines.Fail("expected only the count of the lines that follow");
  const std::size_t count = lines.Count(0);
  for (std::size_t number = 1; number <= count; ++number) {
    if (!lines.Next()) lines.Require(fmt::format("{} {} of {}", item, number, count));
    read_line(lines);
  }
  if (lines.Next()) lines.Fail(fmt::format("the first line counts {}, but more follow", count));
}

// Where the comma is the decimal mark, spreadsheets separate with semicolons.
char SeparatorOf(std::string_view coor) {
  LineReader lines(coor);
  const bool has_vertex = lines.Next() && lines.Next();
  return has_vertex && lines.Word(0).find(';') != std::string_view::npos ? ';' : ',';
}

Mesh ParseCoor(std::string text, const Vec3d& origin) {
  std::ranges::replace(text, SeparatorOf(text), ' ');
  std::vector<Vec3> positions;
  ForEachCountedLine(text, "vertex", [&](const LineReader& line) {
    if (line.words().size() != 4) {
      line.Fail(fmt::format("expected the 4 values number,x,y,z, found {}", line.words().size()));
    }
    // Otherwise a polygon's index could mean the number or the line.
    if (std::cmp_not_equal(line.WholeNumber(0), positions.size() + 1)) {
      line.Fail(fmt::format("expected vertex {}, found {}: vertices are numbered in order from 1",
                            positions.size() + 1, line.WholeNumber(0)));
    }
    positions.push_back(line.Point(1, origin));
  });
  return {.positions = std::move(positions), .origin = origin};
}

void ParsePoly(std::string_view text, Mesh& mesh) {
  std::vector<std::uint32_t> corners;
  ForEachCountedLine(text, "polygon", [&](const LineReader& line) {
    if (line.words().size() < 4) line.Fail("expected a name and at least 3 corners");
    corners.clear();
    for (const std::string_view word : std::span(line.words()).subspan(1)) {
      corners.push_back(VertexNumbered(word, mesh.positions.size(), line));
    }
    AddFace(corners, line, mesh);
  });
  if (mesh.triangles.empty()) throw InputError("the file has no triangles");
}

}  // namespace

Mesh ReadCoorPoly(const std::filesystem::path& path, const Vec3d& origin) {
  // If neither file is there, the error is about the one that was named.
  if (std::error_code error; !exists(path, error)) ReadMeshFile(path);
  const std::filesystem::path coor = HalfOfPair(path, ".coor");
  const std::filesystem::path poly = HalfOfPair(path, ".poly");
  Mesh mesh =
      ParseMeshFile(coor, [&](std::string text) { return ParseCoor(std::move(text), origin); });
  ParseMeshFile(poly, [&](std::string_view text) { ParsePoly(text, mesh); });
  return mesh;
}

}  // namespace gnomon

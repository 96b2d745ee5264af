#include "reference/mesh/own_formats.h"

#include <fmt/format.h>

#include <utility>

#include "reference/base/input_error.h"
#include "reference/mesh/faces.h"
#include "reference/mesh/line_reader.h"
#include "reference/mesh/weld.h"

namespace gnomon {
namespace {

// The file holds no skeleton, so its highest joint number decides how many joints are made.
constexpr std::size_t kMaxJoints = 4096;

bool IsJointWeights(std::string_view keyword) {
  return keyword == "jw1" || keyword == "jw2" || keyword == "jw3" || keyword == "jw4";
}

Influences ReadInfluences(const LineReader& line) {
  Influences influences;
  const std::size_t pairs = line.Word(0).back() - '0';
  for (std::size_t pair = 0; pair < pairs; ++pair) {
    const float weight = line.Float(2 + 2 * pair);
    if (weight <= 0) continue;
    const std::size_t joint = line.Count(1 + 2 * pair);
    if (joint >= kMaxJoints) {
      line.Fail(fmt::format("joint {}, but the limit is {}", joint, kMaxJoints - 1));
    }
    influences.Add(static_cast<std::uint32_t>(joint), weight);
  }
  influences.Normalize();
  return influences;
}

void CheckOnePerVertex(std::string_view keyword, std::size_t count, const Mesh& mesh) {
  if (count == 0 || count == mesh.positions.size()) return;
  throw InputError(fmt::format(R"({} "{}" lines for {} "v" lines: each vertex needs one, or none)",
                               count, keyword, mesh.positions.size()));
}

// Returns whether the file is of the 1999 kind, whose "we" lines mean something else.
bool ReadVertices(std::string_view text, N3dFile& file) {
  Mesh& mesh = file.mesh;
  bool is_of_1999 = false;
  for (auto line = LineReader::WithContinuations(text); line.Next();) {
    const std::string_view keyword = line.Word(0);
    if (keyword == "v") {
      mesh.positions.push_back(line.Point(1, mesh.origin));
    } else if (keyword == "vn") {
      mesh.normals.push_back(line.PointOrNan(1));
    } else if (keyword == "vt") {
      mesh.uvs.push_back({line.FloatOrNan(1), line.FloatOrNan(2)});
    } else if (IsJointWeights(keyword)) {
      mesh.influences.push_back(ReadInfluences(line));
    } else if (keyword == "rgba") {
      file.has_colors = true;
    } else if (keyword == "fn") {
      is_of_1999 = true;
    }
  }
  CheckOnePerVertex("vn", mesh.normals.size(), mesh);
  CheckOnePerVertex("vt", mesh.uvs.size(), mesh);
  CheckOnePerVertex("jw", mesh.influences.size(), mesh);
  return is_of_1999;
}

WingedEdge ReadWingedEdge(const LineReader& line, std::size_t vertices) {
  const auto vertex = [&](std::size_t word) {
    const std::size_t index = line.Count(word);
    if (index >= vertices) {
      line.Fail(fmt::format(R"(there is no vertex {}: for "we", the {} vertices count from 0)",
                            index, vertices));
    }
    return static_cast<std::uint32_t>(index);
  };
  return {vertex(1), vertex(2), vertex(3), vertex(4)};
}

// Only the first number of a corner counts: it selects every attribute.
void AppendCorners(const LineReader& line, const Mesh& mesh, std::vector<std::uint32_t>& corners) {
  for (const std::string_view word : std::span(line.words()).subspan(1)) {
    corners.push_back(VertexNumbered(word.substr(0, word.find('/')), mesh.positions.size(), line));
  }
}

// A "t" line starts a strip, and a "q" line goes on with it.
void ExtendStrip(const LineReader& line, std::vector<std::uint32_t>& strip, Mesh& mesh) {
  if (line.Word(0) == "t") {
    strip.clear();
  } else if (strip.empty()) {
    line.Fail(R"("q" goes on with a strip, but no "t" has started one)");
  }
  const std::size_t known = strip.size();
  AppendCorners(line, mesh, strip);
  if (strip.size() < 3) line.Fail("the strip is cut short: it has fewer than 3 corners");
  for (std::size_t last = known == 0 ? 2 : known; last < strip.size(); ++last) {
    Triangle triangle{strip[last - 2], strip[last - 1], strip[last]};
    if (last % 2 == 1) std::swap(triangle[0], triangle[1]);
    if (!HasRepeatedCorner(triangle)) AddFace(triangle, line, mesh);
  }
}

}  // namespace

N3dFile ParseN3d(std::string_view text, const Vec3d& origin) {
  // Two passes, because a face may come before its vertices.
  N3dFile file{.mesh = {.origin = origin}};
  const bool is_of_1999 = ReadVertices(text, file);
  std::vector<std::uint32_t> corners;
  std::vector<std::uint32_t> strip;
  for (auto line = LineReader::WithContinuations(text); line.Next();) {
    const std::string_view keyword = line.Word(0);
    if (keyword == "f") {
      corners.clear();
      AppendCorners(line, file.mesh, corners);
      AddFace(corners, line, file.mesh);
    } else if (keyword == "t" || keyword == "q") {
      ExtendStrip(line, strip, file.mesh);
    } else if (keyword == "we" && !is_of_1999) {
      file.winged_edges.push_back(ReadWingedEdge(line, file.mesh.positions.size()));
    }
  }
  if (file.mesh.triangles.empty()) throw InputError("the file has no triangles");
  return file;
}

}  // namespace gnomon

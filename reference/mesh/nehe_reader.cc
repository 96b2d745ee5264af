#include "reference/mesh/own_formats.h"

#include <fmt/format.h>

#include "reference/mesh/faces.h"
#include "reference/mesh/line_reader.h"

namespace gnomon {
namespace {

// Line breaks mean nothing in this format.
class NumberStream {
 public:
  explicit NumberStream(std::string_view text) : lines_(text) {}

  std::size_t Count(std::string_view what) { return lines_.Count(Advance(what)); }

  Vec3 Point(const Vec3d& origin) {
    const auto next = [&](double from) { return lines_.Float(Advance("a point"), from); };
    return {next(origin.x), next(origin.y), next(origin.z)};
  }

  Vec3 Normal() {
    return {lines_.FloatOrNan(Advance("a normal")), lines_.FloatOrNan(Advance("a normal")),
            lines_.FloatOrNan(Advance("a normal"))};
  }

  std::uint32_t Corner(std::size_t points) {
    return VertexNumbered(lines_.Word(Advance("a face")), points, lines_);
  }

  std::size_t Remaining() const {
    std::size_t words = lines_.words().size() - next_;
    for (LineReader ahead = lines_; ahead.Next();) words += ahead.words().size();
    return words;
  }

  const LineReader& lines() const { return lines_; }

 private:
  // Returns the next word's place in its line.
  std::size_t Advance(std::string_view what) {
    if (next_ == lines_.words().size()) {
      lines_.Require(what);
      next_ = 0;
    }
    return next_++;
  }

  LineReader lines_;
  std::size_t next_ = 0;
};

}  // namespace

bool StartsLikeNehe(std::string_view text) {
  LineReader lines(text);
  return lines.Next() && lines.Word(0).find_first_of("0123456789") == 0;
}

Mesh ParseNehe(std::string_view text, const Vec3d& origin) {
  NumberStream numbers(text);
  std::vector<Vec3> points;
  const std::size_t point_count = numbers.Count("the count of points");
  while (points.size() < point_count) points.push_back(numbers.Point(origin));

  const std::size_t faces = numbers.Count("the count of faces");
  const std::size_t remaining = numbers.Remaining();
  const bool has_normals = remaining == 12 * faces;
  if (!has_normals && remaining != 3 * faces) {
    numbers.lines().Fail(
        fmt::format("{} faces take {} numbers, or {} without normals, but {} follow", faces,
                    12 * faces, 3 * faces, remaining));
  }

  // Normals belong to corners, so each corner is a vertex of its own.
  Mesh mesh{.origin = origin};
  for (std::size_t face = 0; face < faces; ++face) {
    for (int i = 0; i < 3; ++i) mesh.positions.push_back(points[numbers.Corner(points.size())]);
    AddFace(LastThree(mesh), numbers.lines(), mesh);
    for (int i = 0; has_normals && i < 3; ++i) mesh.normals.push_back(numbers.Normal());
  }
  return mesh;
}

}  // namespace gnomon

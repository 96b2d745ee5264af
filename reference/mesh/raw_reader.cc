#include "reference/mesh/own_formats.h"

#include "reference/mesh/faces.h"
#include "reference/mesh/line_reader.h"

namespace gnomon {

// A line is a group's name, or a triangle: perhaps a colour, nine coordinates, perhaps a texture.
Mesh ParseRaw(std::string_view text, const Vec3d& origin) {
  const auto is_name = [](std::string_view word) {
    return word.find_first_of("0123456789+-.") != 0;
  };
  Mesh mesh{.origin = origin};
  for (LineReader line(text); line.Next();) {
    if (is_name(line.Word(0))) continue;
    const std::size_t first = line.words().size() >= 12 && !is_name(line.Word(11)) ? 3 : 0;
    for (const std::size_t word : {0, 3, 6})
      mesh.positions.push_back(line.Point(first + word, origin));
    AddFace(LastThree(mesh), line, mesh);
  }
  return mesh;
}

}  // namespace gnomon

#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "reference/math/vector.h"

namespace gnomon {

struct GuardedFile {
  std::string extension{};  // With its dot, in lower case.
  std::string bytes{};
  Vec3d origin{};                          // From which the coordinates in `bytes` are measured.
  std::optional<std::size_t> triangles{};  // If the guard counts them. assimp must lose none.
  bool normals_are_misread = false;
};

}  // namespace gnomon

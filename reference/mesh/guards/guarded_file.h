#pragma once

#include <string>

#include "reference/math/vector.h"

namespace gnomon {

struct GuardedFile {
  std::string extension{};  // With its dot, in lower case.
  std::string bytes{};
  Vec3d origin{};  // From which the coordinates in `bytes` are measured.
};

}  // namespace gnomon

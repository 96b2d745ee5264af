#pragma once

#include <string>

namespace gnomon {

struct MeshFile {
  std::string extension{};  // With its dot, in lower case.
  std::string bytes{};
};

// assimp takes some damage to OBJ, OFF, PLY and STL files for geometry, and misreads some sound
// ones. This returns the same mesh in a form that it reads rightly, or throws InputError with the
// place and the cause; the caller adds the file. Other formats pass unchanged.
MeshFile GuardFormat(MeshFile file);

}  // namespace gnomon

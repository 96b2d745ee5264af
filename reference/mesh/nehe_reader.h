#pragma once

#include <string_view>

#include "reference/mesh/mesh.h"

namespace gnomon {

// The format has no signature, but no other that a .txt file may hold starts with a number.
bool StartsLikeNehe(std::string_view text);

// The format of NeHe's lesson 27, with or without normals, which are left as they are written.
// Positions are measured from `origin`. Throws InputError with the line and the cause.
Mesh ParseNehe(std::string_view text, const Vec3d& origin = {});

}  // namespace gnomon

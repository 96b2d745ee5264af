#pragma once

#include <string_view>

#include "reference/mesh/guards/guarded_file.h"

namespace gnomon {

// assimp accepts a text that stops between two triangles, drops a facet's fourth vertex, knows no
// upper-case keywords, and names no place or cause for a bad number or a binary file's wrong size.
GuardedFile CleanStl(std::string_view bytes, const Vec3d& origin);

}  // namespace gnomon

#pragma once

#include <string_view>

#include "reference/mesh/guards/guarded_file.h"

namespace gnomon {

// assimp never returns from a header with no end, repeats the last line of a text that is cut
// short, and drops the lines that the header does not count.
GuardedFile CleanPly(std::string_view bytes, const Vec3d& origin);

}  // namespace gnomon

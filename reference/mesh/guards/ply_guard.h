#pragma once

#include <string_view>

#include "reference/mesh/guards/guarded_file.h"

namespace gnomon {

// assimp never returns from a header with no end, repeats the last line of a text that is cut
// short, and drops the lines that the header does not count. It does not skip the data of an
// element that it does not know, and reads one triangle of a strip. So it gets only the vertices
// and then the faces.
GuardedFile CleanPly(std::string_view bytes, const Vec3d& origin);

}  // namespace gnomon

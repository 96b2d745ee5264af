#pragma once

#include <string_view>

#include "reference/mesh/guards/guarded_file.h"

namespace gnomon {

// assimp skips an indented line and a vertex that it cannot count, which shifts every later index,
// takes a face of two corners for a line, reads the index "01" as two, and drops a face "1/1/1 ..."
// that no "vt" comes before. Only statements that shape polygons are passed on.
GuardedFile CleanObj(std::string_view text, const Vec3d& origin);

// assimp clamps an index that is out of range, fills a short face with zeros, and drops a face of
// more than nine corners. The last cannot be spelt another way, so the mesh goes to it as OBJ.
GuardedFile OffAsObj(std::string_view text, const Vec3d& origin);

// assimp loses the groups of a RAW file, and skips a line that is cut short.
GuardedFile RawAsObj(std::string_view text, const Vec3d& origin);

}  // namespace gnomon

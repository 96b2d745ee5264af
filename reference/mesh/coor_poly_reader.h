#pragma once

#include <filesystem>

#include "reference/mesh/mesh.h"

namespace gnomon {

bool IsCoorOrPoly(const std::filesystem::path& path);

// Reads STEM.coor and STEM.poly, given either. Positions are measured from `origin`. Throws
// InputError with the file that is at fault, the line and the cause.
Mesh ReadCoorPoly(const std::filesystem::path& path, const Vec3d& origin = {});

}  // namespace gnomon

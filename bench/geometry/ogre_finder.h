#pragma once

#include "bench/geometry/silhouette_finder.h"

namespace gnomon {

// By OGRE's EdgeListBuilder and EdgeData. It is defined only with GNOMON_HAS_OGRE.
std::unique_ptr<SilhouetteFinder> MakeOgreFinder(std::span<const Mesh> poses);

}  // namespace gnomon

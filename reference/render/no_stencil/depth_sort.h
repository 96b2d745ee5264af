// Sorts triangles from back to front without cutting any, since a cut triangle would no longer
// have the depth of its own near cap. Where triangles cross, or overlap in a ring, no one order
// serves, so the image is cut instead.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "reference/frame/image.h"
#include "reference/render/no_stencil/overlaps.h"

namespace gnomon {

struct SortedRegion {
  std::vector<Rect> pixels{};
  // From back to front. Within the region, the triangles of one layer do not overlap.
  std::vector<std::vector<std::uint32_t>> layers{};
};

// Each pixel is in one region. Without `may_cut` there is one region, and a ring of overlaps is
// broken somewhere. Throws InputError if the triangles are too tangled.
std::vector<SortedRegion> SortByDepth(std::span<const ScreenTriangle> triangles, int width,
                                      int height, bool may_cut);

}  // namespace gnomon

#pragma once

#include <optional>
#include <span>

#include "conformance/judge/fragment.h"
#include "conformance/judge/possibility.h"

namespace gnomon {

// The stencil values that a pass which only counts may leave. A closed volume's count is a winding
// number, so the edges that its triangles share give a device no freedom. None if a saturating
// operation may reach its limit midway, where the order of the fragments matters.
std::optional<StencilSet> CountedStencil(std::span<const Fragment> fragments,
                                         const Possibility& before, const TestedSurfaces& tested,
                                         NearBoundary& scratch);

}  // namespace gnomon

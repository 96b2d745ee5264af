// The paired edges between lit and unlit triangles.
#pragma once

#include <span>
#include <vector>

#include "reference/shadow/facing.h"
#include "reference/shadow/patches.h"

namespace gnomon {

// Each runs as its lit triangle does. They lie in `room`, which only grows.
std::span<const DirectedEdge> FindTerminator(const Patches& patches, const Facing& facing,
                                             std::vector<DirectedEdge>& room);

}  // namespace gnomon

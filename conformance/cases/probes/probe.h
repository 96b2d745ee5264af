// A probe is one draw whose result shows as much of the state as any draw's can. Its tile has 16
// stencil values from left to right. From top to bottom it has strips of both windings that are
// nearer than, equal to and farther than the stored depth, in each way that shading can differ.
#pragma once

#include <span>

#include "reference/lattice/builder.h"

namespace gnomon {

inline constexpr int kProbeTargetSide = 128;
inline constexpr int kProbeTiles = 8;

// Clear of the tiles, for clears that only interrupt.
inline constexpr Rect kSpareRect{5, 91, 22, 19};

// Adds the buffers and textures that settings name. The builder is new.
void PrepareProbes(FrameBuilder& b);

// Rewrites a buffer that no draw reads.
UpdateBuffer SpareUpdate();

// The state of the first and the last draw of LayBackground.
State BackgroundState();

// Readies the first tiles, each for a probe with its state.
void LayBackground(FrameBuilder& b, std::span<const State> states);

// Stores a probe for the builder's state.
Draw StoreProbe(FrameBuilder& b, int tile);

// Shows in the colour where probes wrote depth.
void RevealProbeDepth(FrameBuilder& b);

}  // namespace gnomon

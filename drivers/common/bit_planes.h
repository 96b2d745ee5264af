// Reads a stencil buffer where the API has no call for it. The driver binds the stencil buffer with
// a spare colour buffer, clears that to 0, draws kCoveringTriangle once in each state and reads it.
#pragma once

#include <array>
#include <cstdint>

#include "reference/frame/state.h"

namespace gnomon {

// Three vertices of the default VertexLayout.
inline constexpr std::array<float, 12> kCoveringTriangle{-2,   -2, 0.5F, 1, 6,    -2,
                                                         0.5F, 1,  -2,   6, 0.5F, 1};

// Each tests one stencil bit and adds to the colour where it is set. None writes depth or stencil.
std::array<State, 8> BitPlaneStates(int vertex_buffer);

Image<std::uint8_t> StencilFromBitPlanes(const Image<Rgba8>& drawn);

}  // namespace gnomon

#pragma once

#include <span>

#include "conformance/cases/fuzz/palette.h"
#include "reference/lattice/builder.h"

namespace gnomon {

// A rectangle inside `bounds`, which starts at the origin. It is not empty.
Rect AnyRect(Random& random, const Rect& bounds);

// A rectangle, a strip or a closed solid, in or around the viewport as the palette allows.
Corners AnyTriangles(Random& random, const Palette& palette, const Rect& viewport);

// Gives one position, wherever it occurs in the vertices, a w of 0 or nearly 0.
void SendCornerToInfinity(Random& random, const VertexLayout& layout, std::span<float> vertices);

}  // namespace gnomon

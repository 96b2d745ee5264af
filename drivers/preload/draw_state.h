// The program's fixed state, in the terms of a Frame.
#pragma once

#include <optional>
#include <string>

#include "drivers/preload/bound_buffer.h"
#include "reference/frame/frame.h"

namespace gnomon::preload {

// Only its tests and its colour mask, which say whether a draw matters. A plane that is not
// attached is not tested.
State TestsOfDraw(const BoundBuffer& buffer);

// Adds the rest, with a matrix that takes OpenGL's clip positions to a Frame's. Gives what keeps a
// Frame from holding the draw, such as "draws with a clip plane", or else nothing.
std::string CompleteState(const BoundBuffer& buffer, State& state);

bool TestsAlpha();

// Applies the masks and the scissor. None if nothing is cleared.
std::optional<Clear> EffectiveClear(const BoundBuffer& buffer, Clear asked);

}  // namespace gnomon::preload

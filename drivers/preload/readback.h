#pragma once

#include "drivers/preload/bound_buffer.h"
#include "drivers/preload/recorded_frame.h"

namespace gnomon::preload {

// It leaves the program's state as it was. A plane that the context cannot read is empty.
Contents ReadBoundBuffer(const BoundBuffer& buffer);

}  // namespace gnomon::preload

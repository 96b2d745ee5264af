#pragma once

#include "reference/lattice/random.h"
#include "reference/scene/scene.h"

namespace gnomon {

// A few coarse shapes over a floor or in a room, with random lights, camera and shadow settings.
Scene RandomWorldScene(Random random);

}  // namespace gnomon

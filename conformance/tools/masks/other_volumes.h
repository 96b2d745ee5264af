#pragma once

#include <cstddef>

#include "reference/frame/frame.h"
#include "reference/scene/scene.h"

namespace gnomon {

// The triangles that an engine's volumes may have and gnomon's do not: each side split along its
// other diagonal, and a far cap for every face. The frame is only for finding their hairlines, and
// ends with one capture. The scene is one that SurveyFrame has taken.
Frame OtherVolumesFrame(const Scene& scene, std::size_t light);

}  // namespace gnomon

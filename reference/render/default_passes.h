#pragma once

#include "reference/render/passes/pass.h"

namespace gnomon {

// The lists that a scene's settings ask for.
PassLists DefaultPasses(const Scene& scene);

}  // namespace gnomon

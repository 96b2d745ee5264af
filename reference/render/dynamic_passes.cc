#include "reference/render/dynamic_passes.h"

namespace gnomon {

void DynamicLights::BeginFrame() {}
void DynamicLights::BeginMoment(Scene&) {}
void ApplyLighting(const Scene&, PassLists&) {}

}  // namespace gnomon

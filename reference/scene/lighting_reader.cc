#include "reference/scene/lighting_reader.h"

namespace gnomon {

void ReadSceneLighting(const JsonField&, Scene&) {}
LightReach ReadLightReach(const JsonField&, LightType, const Scene&) { return {}; }
void ReadObjectLighting(const JsonField&, const Scene&, SceneObject&) {}

}  // namespace gnomon

#include "reference/scene/shadow_reader.h"

namespace gnomon {

SceneShadow ReadSceneShadow(const JsonField& field) {
  field.AllowKeys({"method", "two_sided", "look"});
  SceneShadow shadow;
  if (const auto value = field.Find("method")) shadow.method = value->Named<SceneShadowMethod>();
  if (const auto value = field.Find("two_sided")) shadow.two_sided = value->Boolean();
  if (const auto value = field.Find("look")) shadow.look = value->Named<ShadowLook>();
  return shadow;
}

ObjectShadow ReadObjectShadow(const JsonField& field, const SceneObject&, const Scene&) {
  field.AllowKeys({});
  return {};
}

}  // namespace gnomon

#include "reference/render/default_passes.h"

#include "reference/render/dynamic_passes.h"
#include "reference/render/no_stencil/selection_pass.h"
#include "reference/render/passes/shadow_passes.h"
#include "reference/render/passes/surface_passes.h"

namespace gnomon {
namespace {

void Ambient(const PassContext& context) {
  context.frame.commands.emplace_back(Marker{"ambient"});
  AddAmbientPass(context);
  context.frame.commands.emplace_back(Capture{"depth", {.depth = true}});
}

void Stencil(const PassContext& context, std::size_t light) {
  context.shadows.AddStencilPass(context, light);
}

void Light(const PassContext& context, std::size_t light) {
  context.frame.commands.emplace_back(Marker{"light"});
  AddLightPass(context, light);
}

void UnshadowedLight(const PassContext& context, std::size_t light) {
  context.frame.commands.emplace_back(Marker{"light"});
  context.frame.commands.emplace_back(Clear{.stencil = 0});
  AddLightPass(context, light);
}

void AllLightsUnshadowed(const PassContext& context) {
  for (std::size_t light = 0; light < context.scene.lights.size(); ++light) {
    UnshadowedLight(context, light);
  }
}

void CaptureColor(const PassContext& context) {
  context.frame.commands.emplace_back(Capture{"color", {.color = true}});
}

}  // namespace

PassLists DefaultPasses(const Scene& scene) {
  PassLists lists{.ambient = {Ambient}};
  if (!CastsShadows(scene.shadow)) {
    lists.each_light = {UnshadowedLight};
  } else if (scene.shadow.look == ShadowLook::kModulated) {
    lists.ambient.emplace_back(AllLightsUnshadowed);
    lists.each_light = {Stencil, AddShadowQuad};
  } else {
    lists.each_light = {Stencil, Light};
  }
  ApplyLighting(scene, lists);
  if (CastsShadows(scene.shadow)) lists.after.emplace_back(AddVisibleVolumes);
  lists.after.emplace_back(CaptureColor);
  if (scene.selection) lists.after.emplace_back(AddSelectionPass);
  return lists;
}

}  // namespace gnomon

#include "drivers/d3d9/texture_stages.h"

#include <utility>

#include "drivers/common/changes.h"
#include "drivers/d3d9/color.h"
#include "drivers/d3d9/version.h"

namespace gnomon::d3d9 {

void TextureStages::Use(const State& state) {
  const int count = TextureCount(state.shader);
  const bool flat = !UsesVertexColor(state.shader);
  if (flat && Changes(factor_, D3DCOLOR{PackedColor(state.color)})) {
    Check(device_.SetRenderState(D3DRS_TEXTUREFACTOR, *factor_), "SetRenderState");
  }
  if (count == 0) {
    Combine(0, D3DTOP_SELECTARG1, flat ? D3DTA_TFACTOR : D3DTA_DIFFUSE, D3DTA_DIFFUSE);
  } else {
    Combine(0, D3DTOP_MODULATE, D3DTA_TEXTURE, D3DTA_DIFFUSE);
  }
  Combine(1, count > 1 ? D3DTOP_MODULATE : D3DTOP_DISABLE, D3DTA_TEXTURE, D3DTA_CURRENT);
  for (int stage = 0; stage < count; ++stage) Sample(stage, state.samplers[stage]);
}

void TextureStages::Combine(DWORD stage, D3DTEXTUREOP operation, DWORD first, DWORD second) {
  for (const auto& [name, value] :
       {std::pair<D3DTEXTURESTAGESTATETYPE, DWORD>{D3DTSS_COLOROP, operation},
        {D3DTSS_COLORARG1, first},
        {D3DTSS_COLORARG2, second},
        {D3DTSS_ALPHAOP, operation},
        {D3DTSS_ALPHAARG1, first},
        {D3DTSS_ALPHAARG2, second}}) {
    if (Changes(stages_[stage].states[name], value)) {
      Check(device_.SetTextureStageState(stage, name, value), "SetTextureStageState");
    }
  }
}

void TextureStages::Sample(DWORD stage, const Sampler& sampler) {
  Stage& sent = stages_[stage];
  if (Changes(sent.texture, textures_.at(sampler.texture))) {
    Check(device_.SetTexture(stage, sent.texture), "SetTexture");
  }
  if (Changes(sent.filter, sampler.filter)) {
    SetFilter(device_, stage, sampler.filter == Filter::kBilinear ? D3DTEXF_LINEAR : D3DTEXF_POINT);
  }
  if (Changes(sent.wrap, sampler.wrap)) {
    SetAddress(device_, stage,
               sampler.wrap == Wrap::kRepeat ? D3DTADDRESS_WRAP : D3DTADDRESS_CLAMP);
  }
}

}  // namespace gnomon::d3d9

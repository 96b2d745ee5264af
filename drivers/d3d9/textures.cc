#include "drivers/d3d9/textures.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "drivers/common/replayer.h"
#include "drivers/d3d9/version.h"

namespace gnomon::d3d9 {

Textures::Textures(IDevice& device, const Playback& playback) {
  for (const Texture& texture : playback.frame().textures) {
    textures_.push_back(Create<ITexture>(device, &IDevice::CreateTexture, "CreateTexture",
                                         texture.width, texture.height, /*Levels=*/1, /*Usage=*/0,
                                         kColorFormat, D3DPOOL_MANAGED));
  }
  Upload(playback);
}

void Textures::Upload(const Playback& playback) {
  for (int i = 0; std::cmp_less(i, textures_.size()); ++i) Write(i, 0, 0, playback.texture(i));
}

void Textures::Update(const UpdateTexture& update) {
  Write(update.texture, update.x, update.y, update.texels);
}

void Textures::Write(int index, int x, int y, const Image<Rgba8>& texels) const {
  const RECT rect = CornersOf({x, y, texels.width, texels.height});
  D3DLOCKED_RECT locked{};
  Check(at(index)->LockRect(0, &locked, &rect, 0), "LockRect");
  auto* out = static_cast<std::byte*>(locked.pBits);
  for (int row = 0; row < texels.height; ++row, out += locked.Pitch) {
    const Rgba8* in = &texels.at(0, row);
    std::transform(in, in + texels.width, reinterpret_cast<Rgba8*>(out), WithRedAndBlueSwapped);
  }
  Check(at(index)->UnlockRect(0), "UnlockRect");
}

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
    const DWORD filter = sampler.filter == Filter::kBilinear ? D3DTEXF_LINEAR : D3DTEXF_POINT;
    for (const SamplerState name : kFilterStates) SetSamplerState(device_, stage, name, filter);
  }
  if (Changes(sent.wrap, sampler.wrap)) {
    const DWORD address = sampler.wrap == Wrap::kRepeat ? D3DTADDRESS_WRAP : D3DTADDRESS_CLAMP;
    for (const SamplerState name : kAddressStates) SetSamplerState(device_, stage, name, address);
  }
}

}  // namespace gnomon::d3d9

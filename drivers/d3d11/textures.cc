#include "drivers/d3d11/textures.h"

#include "drivers/common/replayer.h"
#include "drivers/dxgi/formats.h"
#include "drivers/dxgi/shader_code.h"

namespace gnomon::d3d11 {
namespace {

ComPtr<ID3D11SamplerState> NewSampler(const Gpu& gpu, const Sampler& sampler) {
  const auto description = dxgi::DescribeSampler<D3D11_SAMPLER_DESC>(sampler.filter, sampler.wrap);
  ComPtr<ID3D11SamplerState> object;
  gpu.Check(gpu.device().CreateSamplerState(&description, &object), "CreateSamplerState");
  return object;
}

}  // namespace

Textures::Textures(const Gpu& gpu, const Frame& frame) : gpu_(gpu) {
  for (const Texture& image : frame.textures) {
    auto& [texture, view] = objects_.emplace_back();
    texture = gpu_.NewTexture(DescribeTexture(D3D11_BIND_SHADER_RESOURCE,
                                              {0, 0, image.width, image.height}, kColorFormat));
    gpu_.Check(gpu_.device().CreateShaderResourceView(texture.Get(), nullptr, &view),
               "CreateShaderResourceView");
  }
}

void Textures::Upload(const Playback& playback) const {
  for (int i = 0; std::cmp_less(i, objects_.size()); ++i) Write(i, 0, 0, playback.texture(i));
}

void Textures::Update(const UpdateTexture& update) const {
  Write(update.texture, update.x, update.y, update.texels);
}

void Textures::Use(const State& state) {
  for (int i = 0; i < TextureCount(state.shader); ++i) {
    const Sampler& sampler = state.samplers[i];
    Unit& unit = units_[i];
    if (Changes(unit.view, objects_[sampler.texture].view.Get())) {
      gpu_.context().PSSetShaderResources(i, 1, &unit.view);
    }
    if (auto* object = unit.samplers.Switch({sampler.filter, sampler.wrap},
                                            [&] { return NewSampler(gpu_, sampler); })) {
      gpu_.context().PSSetSamplers(i, 1, &object);
    }
  }
}

void Textures::Fetch(ID3D11ShaderResourceView* view) {
  if (Changes(fetched_, view)) gpu_.context().PSSetShaderResources(dxgi::kFetchSlot, 1, &view);
}

void Textures::Write(int texture, int x, int y, const Image<Rgba8>& texels) const {
  const auto box = dxgi::DescribeBox<D3D11_BOX>({x, y, texels.width, texels.height});
  gpu_.context().UpdateSubresource(objects_[texture].texture.Get(), 0, &box, texels.pixels.data(),
                                   texels.width * sizeof(Rgba8), 0);
}

}  // namespace gnomon::d3d11

#include "drivers/d3d11/profile.h"

#include <d3d11_1.h>

#include "drivers/d3d11/surface_texture.h"
#include "drivers/dxgi/profile.h"

namespace gnomon::d3d11 {
namespace {

dxgi::Trials TrialsOn(const Gpu& gpu) {
  const auto read_cleared = [&gpu](const Surface& surface, const Clear& clear) {
    SurfaceTexture texture(gpu, surface, /*fetched=*/false);
    gpu.context().ClearDepthStencilView(texture.DepthStencilView(),
                                        D3D11_CLEAR_DEPTH | D3D11_CLEAR_STENCIL, *clear.depth,
                                        *clear.stencil);
    return texture.ReadDepth();
  };
  const auto qualities = [&gpu](DXGI_FORMAT format, UINT samples) {
    UINT count = 0;
    return FAILED(gpu.device().CheckMultisampleQualityLevels(format, samples, &count)) ? 0 : count;
  };
  return {read_cleared, qualities};
}

bool HasStencilOutput(const Gpu& gpu) {
  D3D11_FEATURE_DATA_D3D11_OPTIONS2 options{};
  return SUCCEEDED(gpu.device().CheckFeatureSupport(D3D11_FEATURE_D3D11_OPTIONS2, &options,
                                                    sizeof options)) &&
         options.PSSpecifiedStencilRefSupported != FALSE;
}

}  // namespace

DeviceProfile ProfileOf(const Gpu& gpu) {
  using enum Capability;
  const D3D_FEATURE_LEVEL level = gpu.device().GetFeatureLevel();
  DeviceProfile profile = level < D3D_FEATURE_LEVEL_10_1
                              ? dxgi::ProfileOfLevel10()
                              : dxgi::ProfileOfLevel10Point1(TrialsOn(gpu));
  std::set<Capability>& has = profile.capabilities;
  ComPtr<ID3D11DeviceContext1> newer_context;
  if (SUCCEEDED(gpu.context().QueryInterface(IID_PPV_ARGS(&newer_context)))) has.insert(kDiscard);
  if (level < D3D_FEATURE_LEVEL_11_0) return profile;
  has.insert({kReadOnly, kFetchAttached});
  if (HasStencilOutput(gpu)) has.insert(kStencilOutput);
  return profile;
}

}  // namespace gnomon::d3d11

#include "drivers/d3d12/profile.h"

#include "drivers/d3d12/output.h"
#include "drivers/dxgi/profile.h"

namespace gnomon::d3d12 {

DeviceProfile ProfileOf(Gpu& gpu) {
  const auto read_cleared = [&](const Surface& surface, const Clear& clear) {
    GpuImage image(gpu, surface, GpuImage::Role::kDrawn);
    Output output(gpu);
    output.Attach({.bound = {surface.width, surface.height}, .depth_stencil = {&image}});
    output.Erase(clear);
    return image.Read({}, {.depth = true}).depth;
  };
  const auto qualities = [&](DXGI_FORMAT format, UINT samples) {
    D3D12_FEATURE_DATA_MULTISAMPLE_QUALITY_LEVELS levels{
        format, samples, D3D12_MULTISAMPLE_QUALITY_LEVELS_FLAG_NONE, 0};
    const HRESULT result = gpu.device().CheckFeatureSupport(
        D3D12_FEATURE_MULTISAMPLE_QUALITY_LEVELS, &levels, sizeof levels);
    return FAILED(result) ? 0 : levels.NumQualityLevels;
  };
  DeviceProfile profile = dxgi::ProfileOfLevel10Point1({read_cleared, qualities});

  using enum Capability;
  std::set<Capability>& has = profile.capabilities;
  has.insert({kReadOnly, kFetchAttached, kDiscard});  // Every device has feature level 11_0.
  const Features& features = gpu.features();
  if (features.stencil_output) has.insert(kStencilOutput);
  if (features.depth_bounds) has.insert(kDepthBounds);
  if (features.per_face_stencil) has.insert(kPerFaceStencilValues);
  if (features.resolves_regions && has.contains(kResolve)) has.insert(kResolveDepthStencil);
  return profile;
}

}  // namespace gnomon::d3d12

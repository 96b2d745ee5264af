#include "drivers/d3d12/shader_views.h"

#include "drivers/common/replayer.h"
#include "drivers/dxgi/transfers.h"

namespace gnomon::d3d12 {
namespace {

UINT MostDescriptors(const Frame& frame) {
  std::size_t count = 1 + frame.textures.size();
  for (int id = kTargetDepthStencil; id < std::ssize(frame.surfaces); ++id) {
    const Surface surface = SurfaceOf(frame, SurfaceId{id});
    if (dxgi::IsFetched(frame, SurfaceId{id}))
      count += std::size_t{2} * surface.levels * surface.layers;
  }
  return count;
}

constexpr UINT kWraps = ValuesOf<Wrap>().size();

constexpr UINT SamplerAt(Filter filter, Wrap wrap) {
  return static_cast<UINT>(filter) * kWraps + static_cast<UINT>(wrap);
}

}  // namespace

ShaderViews::ShaderViews(Gpu& gpu, const Frame& frame)
    : gpu_(gpu),
      views_(gpu, D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, MostDescriptors(frame)),
      samplers_(gpu, D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER, ValuesOf<Filter>().size() * kWraps) {
  for (const Texture& texture : frame.textures) {
    textures_.emplace_back(gpu, Surface{texture.width, texture.height, SurfaceKind::kColor},
                           GpuImage::Role::kSampled);
  }
  auto null_view =
      dxgi::DescribeView<D3D12_SHADER_RESOURCE_VIEW_DESC>(D3D12_SRV_DIMENSION_TEXTURE2D, 1, 1, {});
  null_view.Format = dxgi::kColorFormat;
  null_view.Shader4ComponentMapping = D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING;
  gpu.device().CreateShaderResourceView(nullptr, &null_view, views_.ForCpu(0));
  for (const Filter filter : ValuesOf<Filter>()) {
    for (const Wrap wrap : ValuesOf<Wrap>()) {
      const auto sampler = dxgi::DescribeSampler<D3D12_SAMPLER_DESC>(filter, wrap);
      gpu.device().CreateSampler(&sampler, samplers_.ForCpu(SamplerAt(filter, wrap)));
    }
  }
}

void ShaderViews::Upload(const Playback& playback) {
  for (int i = 0; std::cmp_less(i, textures_.size()); ++i) {
    Update({.texture = TextureId{i}, .texels = playback.texture(i)});
  }
}

void ShaderViews::Update(const UpdateTexture& update) {
  textures_[update.texture].Update(
      {.x = update.x, .y = update.y, .texels = {.color = update.texels}});
  gpu_.FinishIfLaden();
}

// Devices of the first binding tier need every table set, even those that no shader reads.
void ShaderViews::Use(const State& state, Surfaces& surfaces) {
  if (Changes(bound_in_list_, gpu_.list_number())) {
    const std::array heaps{views_.get(), samplers_.get()};
    gpu_.list().SetDescriptorHeaps(heaps.size(), heaps.data());
    bound_.fill(UINT64_MAX);
  }
  for (int unit = 0; std::cmp_less(unit, kSamplerCount); ++unit) {
    const bool used = unit < TextureCount(state.shader);
    const Sampler sampler = used ? state.samplers[unit] : Sampler{};
    Bind(kFirstViewAt + unit,
         views_.ForGpu(used ? DescriptorOf(textures_[sampler.texture], {}, Plane::kColor) : 0));
    Bind(kFirstSamplerAt + unit, samplers_.ForGpu(SamplerAt(sampler.filter, sampler.wrap)));
  }
  const std::optional<Fetch>& fetch = state.fetch;
  Bind(kFirstViewAt + dxgi::kFetchSlot,
       views_.ForGpu(fetch ? DescriptorOf(surfaces[fetch->from], fetch->from, fetch->plane) : 0));
}

// It also puts the image in the state to be read. A render pass allows that barrier on what it
// does not attach.
UINT ShaderViews::DescriptorOf(GpuImage& image, const SurfaceView& view, Plane plane) {
  image.UseFetched(view, plane);
  const auto [found, is_new] =
      descriptors_.try_emplace({&image, image.SubresourceOf(view, plane)}, descriptors_.size() + 1);
  if (is_new) image.WriteFetchedView(views_.ForCpu(found->second), view, plane);
  return found->second;
}

void ShaderViews::Bind(UINT parameter, D3D12_GPU_DESCRIPTOR_HANDLE descriptor) {
  if (Changes(bound_[parameter], descriptor.ptr))
    gpu_.list().SetGraphicsRootDescriptorTable(parameter, descriptor);
}

}  // namespace gnomon::d3d12

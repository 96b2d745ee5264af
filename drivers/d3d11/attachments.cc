#include "drivers/d3d11/attachments.h"

#include <cassert>
#include <cstring>
#include <stdexcept>

namespace gnomon::d3d11 {
namespace {

// A format's name lists its parts from the low bits up (Direct3D 11.3, section 19.1.3.1).
struct Layout {
  DXGI_FORMAT format;
  std::size_t pixel_size;
  std::size_t stencil_offset;
  StoredDepth depth_mask;  // Of the first word.
};

constexpr Layout LayoutOf(DepthFormat format) {
  switch (format) {
    case DepthFormat::kD24S8: return {DXGI_FORMAT_D24_UNORM_S8_UINT, 4, 3, kMaxD24};
    case DepthFormat::kD32FS8: return {DXGI_FORMAT_D32_FLOAT_S8X24_UINT, 8, 4, UINT32_MAX};
    default: break;
  }
  throw std::logic_error("no such depth format");
}

// Takes a Part from `offset` bytes into each pixel, by way of a staging texture.
template <class Part>
Image<Part> ReadBack(const Gpu& gpu, ID3D11Texture2D& texture, std::size_t pixel_size,
                     std::size_t offset) {
  D3D11_TEXTURE2D_DESC description{};
  texture.GetDesc(&description);
  auto image = Image<Part>::Filled(static_cast<int>(description.Width),
                                   static_cast<int>(description.Height));
  const auto staging = gpu.NewTexture(0, image.width, image.height, description.Format);
  gpu.context().CopyResource(staging.Get(), &texture);
  D3D11_MAPPED_SUBRESOURCE mapped{};
  gpu.Check(gpu.context().Map(staging.Get(), 0, D3D11_MAP_READ, 0, &mapped), "Map");
  const auto* row = static_cast<const std::byte*>(mapped.pData);
  for (int y = 0; y < image.height; ++y, row += mapped.RowPitch) {
    for (int x = 0; x < image.width; ++x) {
      std::memcpy(&image.at(x, y), row + x * pixel_size + offset, sizeof(Part));
    }
  }
  gpu.context().Unmap(staging.Get(), 0);
  return image;
}

}  // namespace

ColorBuffer::ColorBuffer(const Gpu& gpu, int width, int height)
    : gpu_(gpu),
      texture_(
          gpu.NewTexture(D3D11_BIND_RENDER_TARGET, width, height, DXGI_FORMAT_R8G8B8A8_UNORM)) {
  gpu_.Check(gpu_.device().CreateRenderTargetView(texture_.Get(), nullptr, &view_),
             "CreateRenderTargetView");
}

void ColorBuffer::Clear(const Float4& color) const {
  gpu_.context().ClearRenderTargetView(view_.Get(), color.data());
}

Image<Rgba8> ColorBuffer::Read() const {
  return ReadBack<Rgba8>(gpu_, *texture_.Get(), sizeof(Rgba8), 0);
}

DepthStencilBuffer::DepthStencilBuffer(const Gpu& gpu, int width, int height, DepthFormat format)
    : gpu_(gpu),
      format_(format),
      texture_(gpu.NewTexture(D3D11_BIND_DEPTH_STENCIL, width, height, LayoutOf(format).format)) {
  gpu_.Check(gpu_.device().CreateDepthStencilView(texture_.Get(), nullptr, &view_),
             "CreateDepthStencilView");
}

void DepthStencilBuffer::BindWith(const ColorBuffer& color) const {
  gpu_.context().OMSetRenderTargets(1, color.view().GetAddressOf(), view_.Get());
}

void DepthStencilBuffer::Clear(std::optional<float> depth,
                               std::optional<std::uint8_t> stencil) const {
  const UINT planes = (depth ? D3D11_CLEAR_DEPTH : 0) | (stencil ? D3D11_CLEAR_STENCIL : 0);
  if (planes == 0) return;
  gpu_.context().ClearDepthStencilView(view_.Get(), planes, depth.value_or(0), stencil.value_or(0));
}

Image<StoredDepth> DepthStencilBuffer::ReadDepth() const {
  assert(gpu_.device().GetFeatureLevel() >= D3D_FEATURE_LEVEL_10_1);
  const Layout layout = LayoutOf(format_);
  auto depths = ReadBack<StoredDepth>(gpu_, *texture_.Get(), layout.pixel_size, 0);
  for (StoredDepth& depth : depths.pixels) depth &= layout.depth_mask;
  return depths;
}

Image<std::uint8_t> DepthStencilBuffer::ReadStencil() const {
  assert(gpu_.device().GetFeatureLevel() >= D3D_FEATURE_LEVEL_10_1);
  const Layout layout = LayoutOf(format_);
  return ReadBack<std::uint8_t>(gpu_, *texture_.Get(), layout.pixel_size, layout.stencil_offset);
}

}  // namespace gnomon::d3d11

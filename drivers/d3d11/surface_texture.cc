#include "drivers/d3d11/surface_texture.h"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

namespace gnomon::d3d11 {
namespace {

template <class Description>
Description ViewOf(int plain, const D3D11_TEXTURE2D_DESC& texture, const SurfaceView& view) {
  return dxgi::DescribeView<Description>(plain, static_cast<int>(texture.SampleDesc.Count),
                                         static_cast<int>(texture.ArraySize), view);
}

// Copies the low `size` bytes of each part to its pixel.
template <class Part>
void Interleave(const Image<Part>& image, std::size_t size, std::size_t pixel_size,
                std::byte* first) {
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    std::memcpy(first + i * pixel_size, &image.pixels[i], size);
  }
}

// The reverse, for one row. A copy whose size is not a constant would be a call for each pixel.
template <class Part>
void Gather(const std::byte* first, std::size_t size, std::size_t pixel_size,
            std::span<Part> parts) {
  if (size == pixel_size && size == sizeof(Part)) {
    std::memcpy(parts.data(), first, parts.size_bytes());
    return;
  }
  auto* to = reinterpret_cast<std::byte*>(parts.data());
  for (std::size_t byte = 0; byte < size; ++byte) {
    for (std::size_t i = 0; i < parts.size(); ++i) {
      to[i * sizeof(Part) + byte] = first[i * pixel_size + byte];
    }
  }
}

}  // namespace

SurfaceTexture::SurfaceTexture(const Gpu& gpu, const Surface& surface, bool fetched,
                               const Texels& texels)
    : gpu_(gpu), depth_format_(surface.depth_format.value_or(dxgi::kOwnDepthFormat)) {
  if (surface.kind == SurfaceKind::kColor) {
    description_ = DescribeTexture(D3D11_BIND_RENDER_TARGET, surface.bounds(), kColorFormat);
  } else {
    const dxgi::DepthFormats formats = DxgiFormatsOf(depth_format_).value();
    description_ = DescribeTexture(D3D11_BIND_DEPTH_STENCIL, surface.bounds(),
                                   fetched ? formats.typeless : formats.attached);
  }
  if (fetched) description_.BindFlags |= D3D11_BIND_SHADER_RESOURCE;
  description_.MipLevels = surface.levels;
  description_.ArraySize = surface.layers;
  description_.SampleDesc.Count = surface.samples;
  if (surface.samples > 1) description_.SampleDesc.Quality = D3D11_STANDARD_MULTISAMPLE_PATTERN;

  const std::vector<std::byte> bytes = Packed(texels);
  const D3D11_SUBRESOURCE_DATA data{bytes.data(), static_cast<UINT>(surface.width * PixelSize()),
                                    0};
  texture_ = gpu_.NewTexture(description_, bytes.empty() ? nullptr : &data);
}

SurfaceTexture::SurfaceTexture(const Gpu& gpu, ComPtr<ID3D11Texture2D> color)
    : gpu_(gpu), texture_(std::move(color)) {
  texture_->GetDesc(&description_);
}

ID3D11RenderTargetView* SurfaceTexture::ColorView(const SurfaceView& view) {
  auto& made = color_views_[{view.level, view.layer, view.layers, 0}];
  if (made) return made.Get();
  auto description =
      ViewOf<D3D11_RENDER_TARGET_VIEW_DESC>(D3D11_RTV_DIMENSION_TEXTURE2D, description_, view);
  description.Format = description_.Format;
  gpu_.Check(gpu_.device().CreateRenderTargetView(get(), &description, &made),
             "CreateRenderTargetView");
  return made.Get();
}

ID3D11DepthStencilView* SurfaceTexture::DepthStencilView(const SurfaceView& view,
                                                         const Planes& read_only) {
  const UINT flags = (read_only.depth ? D3D11_DSV_READ_ONLY_DEPTH : 0) |
                     (read_only.stencil ? D3D11_DSV_READ_ONLY_STENCIL : 0);
  auto& made = depth_stencil_views_[{view.level, view.layer, view.layers, flags}];
  if (made) return made.Get();
  auto description =
      ViewOf<D3D11_DEPTH_STENCIL_VIEW_DESC>(D3D11_DSV_DIMENSION_TEXTURE2D, description_, view);
  description.Format = DxgiFormatsOf(depth_format_)->attached;
  description.Flags = flags;
  gpu_.Check(gpu_.device().CreateDepthStencilView(get(), &description, &made),
             "CreateDepthStencilView");
  return made.Get();
}

ID3D11ShaderResourceView* SurfaceTexture::FetchView(const SurfaceView& view, Plane plane) {
  auto description =
      ViewOf<D3D11_SHADER_RESOURCE_VIEW_DESC>(D3D11_SRV_DIMENSION_TEXTURE2D, description_, view);
  description.Format = dxgi::FetchedFormatOf(depth_format_, plane);
  auto& made = fetch_views_[{view.level, view.layer, 1, description.Format}];
  if (made) return made.Get();
  gpu_.Check(gpu_.device().CreateShaderResourceView(get(), &description, &made),
             "CreateShaderResourceView");
  return made.Get();
}

// UpdateSubresource takes no depth-stencil texture (Direct3D 11.3, section 5.6.8), so that is
// copied from a staging texture.
void SurfaceTexture::Update(const UpdateSurface& update) const {
  const Rect rect = update.rect();
  const auto box = dxgi::DescribeBox<D3D11_BOX>(rect);
  const std::vector<std::byte> bytes = Packed(update.texels);
  const UINT pitch = rect.width * PixelSize();
  for (int layer = 0; layer < update.to.layers; ++layer) {
    const D3D11_SUBRESOURCE_DATA data{&bytes[bytes.size() / update.to.layers * layer], pitch, 0};
    const UINT to = SubresourceOf(update.to, layer);
    if (IsColor()) {
      gpu_.context().UpdateSubresource(get(), to, &box, data.pSysMem, pitch, 0);
    } else {
      gpu_.context().CopySubresourceRegion(get(), to, 0, 0, 0,
                                           NewStaging(update.to.level, &data).Get(), 0, nullptr);
    }
  }
}

Image<Rgba8> SurfaceTexture::ReadColor(const SurfaceView& view) const {
  return Read<Rgba8>(view, 0, sizeof(Rgba8));
}

Image<StoredDepth> SurfaceTexture::ReadDepth(const SurfaceView& view) const {
  return Read<StoredDepth>(view, 0, DepthSize());
}

Image<std::uint8_t> SurfaceTexture::ReadStencil(const SurfaceView& view) const {
  return Read<std::uint8_t>(view, DepthSize(), 1);
}

std::size_t SurfaceTexture::PixelSize() const {
  return IsColor() ? sizeof(Rgba8) : DxgiFormatsOf(depth_format_)->pixel_size;
}

std::vector<std::byte> SurfaceTexture::Packed(const Texels& texels) const {
  std::vector<std::byte> bytes(PixelSize() * texels.width() * texels.height());
  if (bytes.empty()) return bytes;
  Interleave(texels.color, sizeof(Rgba8), PixelSize(), bytes.data());
  Interleave(texels.depth, DepthSize(), PixelSize(), bytes.data());
  Interleave(texels.stencil, 1, PixelSize(), bytes.data() + DepthSize());
  return bytes;
}

ComPtr<ID3D11Texture2D> SurfaceTexture::NewStaging(int level,
                                                   const D3D11_SUBRESOURCE_DATA* data) const {
  const Surface whole{static_cast<int>(description_.Width), static_cast<int>(description_.Height)};
  return gpu_.NewTexture(DescribeTexture(0, whole.bounds(level), description_.Format), data);
}

// Takes `size` bytes from `offset` bytes into each pixel.
template <class Part>
Image<Part> SurfaceTexture::Read(const SurfaceView& view, std::size_t offset,
                                 std::size_t size) const {
  ID3D11DeviceContext& context = gpu_.context();
  const ComPtr<ID3D11Texture2D> staging = NewStaging(view.level, nullptr);
  if (description_.MipLevels == 1 && description_.ArraySize == 1) {
    context.CopyResource(staging.Get(), get());
  } else {
    context.CopySubresourceRegion(staging.Get(), 0, 0, 0, 0, get(), SubresourceOf(view), nullptr);
  }
  D3D11_TEXTURE2D_DESC copied{};
  staging->GetDesc(&copied);
  auto image = Image<Part>::Filled(static_cast<int>(copied.Width), static_cast<int>(copied.Height));
  D3D11_MAPPED_SUBRESOURCE mapped{};
  gpu_.Check(context.Map(staging.Get(), 0, D3D11_MAP_READ, 0, &mapped), "Map");
  const std::size_t pixel_size = PixelSize();
  const auto* row = static_cast<const std::byte*>(mapped.pData) + offset;
  for (int y = 0; y < image.height; ++y, row += mapped.RowPitch) {
    Gather(row, size, pixel_size, std::span(&image.at(0, y), image.width));
  }
  context.Unmap(staging.Get(), 0);
  return image;
}

}  // namespace gnomon::d3d11

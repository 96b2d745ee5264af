// The members of GpuImage that copy texels.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "drivers/d3d12/image.h"
#include "drivers/dxgi/descriptions.h"
#include "reference/frame/planes.h"

namespace gnomon::d3d12 {
namespace {

// A device that knows no planes would take the stencil's subresource for a layer beyond the last,
// and copy outside the texture. That must fail this frame, and not spoil a later one.
void CheckStencilPlane(const Gpu& gpu, const D3D12_RESOURCE_DESC& texture, UINT subresource) {
  D3D12_PLACED_SUBRESOURCE_FOOTPRINT placed{};
  UINT64 row_size = 0;
  gpu.device().GetCopyableFootprints(&texture, subresource, 1, 0, &placed, nullptr, &row_size,
                                     nullptr);
  if (row_size == placed.Footprint.Width) return;
  throw std::runtime_error(
      fmt::format("GetCopyableFootprints gives the stencil plane {} bytes for a row of {} texels, "
                  "so it cannot be copied safely",
                  row_size, placed.Footprint.Width));
}

// Of a texel that is larger at one end, only the low bytes count.
void CopyRow(void* to, std::size_t to_step, const void* from, std::size_t from_step, int count) {
  if (to_step == from_step) {
    std::memcpy(to, from, to_step * count);
    return;
  }
  for (int x = 0; x < count; ++x) {
    std::memcpy(static_cast<std::byte*>(to) + x * to_step,
                static_cast<const std::byte*>(from) + x * from_step, std::min(to_step, from_step));
  }
}

}  // namespace

void GpuImage::CopyFrom(GpuImage& from, const CopySurface& copy) {
  from.Use(copy.from, D3D12_RESOURCE_STATE_COPY_SOURCE);
  Use(copy.to, D3D12_RESOURCE_STATE_COPY_DEST);
  const auto is_all_of = [&](const Surface& shape, const Rect& rect) {
    return shape.levels == 1 && shape.layers == copy.from.layers && rect == shape.bounds() &&
           copy.planes == shape.planes();
  };
  if (is_all_of(from.shape_, copy.from_rect) && is_all_of(shape_, copy.to_rect)) {
    gpu_.list().CopyResource(get(), from.get());
    return;
  }
  const bool whole = copy.from_rect == from.shape_.bounds(copy.from.level);
  const auto box = dxgi::DescribeBox<D3D12_BOX>(copy.from_rect);
  ForEachPlaneAndLayer(copy.planes, copy.from, [&](Plane plane, int layer) {
    const D3D12_TEXTURE_COPY_LOCATION source = from.LocationOf(copy.from, plane, layer);
    const D3D12_TEXTURE_COPY_LOCATION target = LocationOf(copy.to, plane, layer);
    gpu_.list().CopyTextureRegion(&target, copy.to_rect.x, copy.to_rect.y, 0, &source,
                                  whole ? nullptr : &box);
  });
}

void GpuImage::Update(const UpdateSurface& update) {
  Use(update.to, D3D12_RESOURCE_STATE_COPY_DEST);
  UpdatePlane(update, Plane::kColor, update.texels.color);
  UpdatePlane(update, Plane::kDepth, update.texels.depth);
  UpdatePlane(update, Plane::kStencil, update.texels.stencil);
}

CapturedPlanes GpuImage::Read(const SurfaceView& view, const Planes& planes) {
  CapturedPlanes read;
  if (planes.color) read.color = ReadPlane<Rgba8>(view, Plane::kColor);
  if (planes.depth) read.depth = ReadPlane<StoredDepth>(view, Plane::kDepth);
  if (planes.stencil) read.stencil = ReadPlane<std::uint8_t>(view, Plane::kStencil);
  // The byte above 24 bits of depth is unused.
  if (planes.depth && InfoOf(*shape_.depth_format).depth_bits == 24) {
    for (StoredDepth& depth : read.depth.pixels) depth &= kMaxD24;
  }
  return read;
}

std::size_t GpuImage::TexelSize(Plane plane) const {
  if (plane == Plane::kStencil) return 1;
  return shape_.depth_format == DepthFormat::kD16 ? 2 : 4;
}

// "Planar Depth Stencil", "Planar Layout for Staging From Buffer".
D3D12_SUBRESOURCE_FOOTPRINT GpuImage::FootprintOf(Plane plane, const Rect& rect) const {
  const std::size_t size = TexelSize(plane);
  DXGI_FORMAT format = size == 2 ? DXGI_FORMAT_R16_TYPELESS : DXGI_FORMAT_R32_TYPELESS;
  if (plane == Plane::kColor) format = attached_format_;
  if (plane == Plane::kStencil) format = DXGI_FORMAT_R8_TYPELESS;
  return CD3DX12_SUBRESOURCE_FOOTPRINT(
      format, rect.width, rect.height, 1,
      RoundedUp(size * rect.width, D3D12_TEXTURE_DATA_PITCH_ALIGNMENT));
}

D3D12_TEXTURE_COPY_LOCATION GpuImage::LocationOf(const SurfaceView& view, Plane plane,
                                                 int layer) const {
  const UINT subresource = SubresourceOf(view, plane, layer);
  if (plane == Plane::kStencil) CheckStencilPlane(gpu_, description_, subresource);
  return CD3DX12_TEXTURE_COPY_LOCATION(get(), subresource);
}

template <class Texel>
void GpuImage::UpdatePlane(const UpdateSurface& update, Plane plane, const Image<Texel>& texels) {
  if (texels.empty()) return;
  const Rect rect = update.rect();
  const D3D12_SUBRESOURCE_FOOTPRINT footprint = FootprintOf(plane, rect);
  const std::size_t pitch = footprint.RowPitch;
  std::vector<std::byte> bytes(pitch * rect.height);
  for (int layer = 0; layer < update.to.layers; ++layer) {
    for (int y = 0; y < rect.height; ++y) {
      CopyRow(&bytes[y * pitch], TexelSize(plane), &texels.at(0, layer * rect.height + y),
              sizeof(Texel), rect.width);
    }
    const Staged staged = gpu_.Stage(bytes);
    const CD3DX12_TEXTURE_COPY_LOCATION source(staged.buffer, {staged.offset, footprint});
    const D3D12_TEXTURE_COPY_LOCATION target = LocationOf(update.to, plane, layer);
    gpu_.list().CopyTextureRegion(&target, rect.x, rect.y, 0, &source, nullptr);
  }
}

template <class Texel>
Image<Texel> GpuImage::ReadPlane(const SurfaceView& view, Plane plane) {
  const Rect rect = shape_.bounds(view.level);
  const D3D12_SUBRESOURCE_FOOTPRINT footprint = FootprintOf(plane, rect);
  const std::size_t pitch = footprint.RowPitch;
  std::vector<std::byte> bytes(pitch * rect.height);
  const ComPtr<ID3D12Resource> buffer = gpu_.NewBuffer(D3D12_HEAP_TYPE_READBACK, bytes.size());
  const D3D12_TEXTURE_COPY_LOCATION source = LocationOf(view, plane);
  const CD3DX12_TEXTURE_COPY_LOCATION target(buffer.Get(), {0, footprint});
  Use(view, D3D12_RESOURCE_STATE_COPY_SOURCE);
  gpu_.list().CopyTextureRegion(&target, 0, 0, 0, &source, nullptr);
  gpu_.Finish();
  gpu_.Read(*buffer.Get(), bytes);
  auto image = Image<Texel>::Filled(rect.width, rect.height);
  for (int y = 0; y < rect.height; ++y) {
    CopyRow(&image.at(0, y), sizeof(Texel), &bytes[y * pitch], TexelSize(plane), rect.width);
  }
  return image;
}

}  // namespace gnomon::d3d12

#pragma once

#include <array>
#include <vector>

#include "drivers/d3d12/gpu.h"
#include "drivers/dxgi/formats.h"
#include "reference/frame/captures.h"
#include "reference/frame/surface_commands.h"

namespace gnomon::d3d12 {

// A texture, and the state of each of its subresources. Depth and stencil are two planes, each with
// subresources of its own ("Planar Depth Stencil"). A SurfaceView here gives only the level and the
// layers.
class GpuImage {
 public:
  enum class Role : std::uint8_t { kDrawn, kDrawnAndFetched, kSampled };

  // Several samples lie in the standard pattern. The colour format has four bytes a pixel.
  GpuImage(Gpu& gpu, const Surface& shape, Role role,
           DXGI_FORMAT color_format = dxgi::kColorFormat);

  // Of a swap chain's buffer.
  GpuImage(Gpu& gpu, const Rect& bounds, ComPtr<ID3D12Resource> buffer);

  ID3D12Resource* get() const { return resource_.Get(); }
  const Surface& shape() const { return shape_; }
  DXGI_FORMAT attached_format() const { return attached_format_; }
  DXGI_FORMAT FetchedFormat(Plane plane) const;

  // `layer` counts from the view's first.
  UINT SubresourceOf(const SurfaceView& view, Plane plane, int layer = 0) const;

  // These record the barriers that are needed.
  void Use(const SurfaceView& view, D3D12_RESOURCE_STATES state) { Use(view, {state, state}); }
  void UseAttached(const SurfaceView& view, const Planes& read_only = {});
  void UseFetched(const SurfaceView& view, Plane plane);

  void WriteAttachedView(D3D12_CPU_DESCRIPTOR_HANDLE to, const SurfaceView& view,
                         const Planes& read_only = {}) const;
  void WriteFetchedView(D3D12_CPU_DESCRIPTOR_HANDLE to, const SurfaceView& view, Plane plane) const;

  // Depth, stencil and samples go only as whole levels.
  void CopyFrom(GpuImage& from, const CopySurface& copy);
  void Update(const UpdateSurface& update);

  void Discard(const SurfaceView& view, const Planes& planes, const std::optional<Rect>& area);

  // For one sample. It finishes the GPU's work.
  CapturedPlanes Read(const SurfaceView& view, const Planes& planes);

 private:
  bool IsColor() const { return shape_.kind == SurfaceKind::kColor; }
  D3D12_RESOURCE_STATES WrittenState() const;
  D3D12_RESOURCE_STATES ReadState() const;
  void Use(const SurfaceView& view, const std::array<D3D12_RESOURCE_STATES, 2>& of_planes);

  std::size_t TexelSize(Plane plane) const;
  D3D12_SUBRESOURCE_FOOTPRINT FootprintOf(Plane plane, const Rect& rect) const;
  D3D12_TEXTURE_COPY_LOCATION LocationOf(const SurfaceView& view, Plane plane, int layer = 0) const;

  template <class Texel>
  void UpdatePlane(const UpdateSurface& update, Plane plane, const Image<Texel>& texels);
  template <class Texel>
  Image<Texel> ReadPlane(const SurfaceView& view, Plane plane);

  Gpu& gpu_;
  Surface shape_;  // It names its depth format.
  Role role_ = Role::kDrawn;
  DXGI_FORMAT attached_format_ = dxgi::kColorFormat;
  D3D12_RESOURCE_DESC description_{};
  ComPtr<ID3D12Resource> resource_;
  std::vector<D3D12_RESOURCE_STATES> states_;
};

constexpr DXGI_SAMPLE_DESC SamplesOf(int count) {
  return {static_cast<UINT>(count), count > 1 ? DXGI_STANDARD_MULTISAMPLE_QUALITY_PATTERN : 0};
}

}  // namespace gnomon::d3d12

#pragma once

#include <cstdint>
#include <map>
#include <tuple>

#include "drivers/d3d11/gpu.h"
#include "drivers/dxgi/formats.h"
#include "reference/frame/surface_commands.h"

namespace gnomon::d3d11 {

// A texture that draws write, with its views, each made when first used. A SurfaceView here gives
// only the level and the layers.
class SurfaceTexture {
 public:
  // Several samples lie in the standard pattern. Only a `fetched` one can be read by shaders.
  SurfaceTexture(const Gpu& gpu, const Surface& surface, bool fetched, const Texels& texels = {});

  // Of a render target with four bytes a pixel.
  SurfaceTexture(const Gpu& gpu, ComPtr<ID3D11Texture2D> color);

  ID3D11Texture2D* get() const { return texture_.Get(); }

  // `layer` counts from the view's first.
  UINT SubresourceOf(const SurfaceView& view, int layer = 0) const {
    return D3D11CalcSubresource(view.level, view.layer + layer, description_.MipLevels);
  }

  ID3D11RenderTargetView* ColorView(const SurfaceView& view = {});
  ID3D11DepthStencilView* DepthStencilView(const SurfaceView& view = {},
                                           const Planes& read_only = {});
  ID3D11ShaderResourceView* FetchView(const SurfaceView& view, Plane plane);

  // Depth and stencil need all of a level and every plane.
  void Update(const UpdateSurface& update) const;

  // For one sample. Depth and stencil need feature level 10_1, and take the layout to be the
  // documented one.
  Image<Rgba8> ReadColor(const SurfaceView& view = {}) const;
  Image<StoredDepth> ReadDepth(const SurfaceView& view = {}) const;
  Image<std::uint8_t> ReadStencil(const SurfaceView& view = {}) const;

 private:
  // The level, the layers, and the flags or the format.
  template <class View>
  using Views = std::map<std::tuple<int, int, int, UINT>, ComPtr<View>>;

  bool IsColor() const { return (description_.BindFlags & D3D11_BIND_RENDER_TARGET) != 0; }
  std::size_t PixelSize() const;
  std::size_t DepthSize() const { return InfoOf(depth_format_).depth_bits / 8; }
  std::vector<std::byte> Packed(const Texels& texels) const;
  ComPtr<ID3D11Texture2D> NewStaging(int level, const D3D11_SUBRESOURCE_DATA* data) const;

  template <class Part>
  Image<Part> Read(const SurfaceView& view, std::size_t offset, std::size_t size) const;

  const Gpu& gpu_;
  DepthFormat depth_format_ = dxgi::kOwnDepthFormat;
  D3D11_TEXTURE2D_DESC description_{};
  ComPtr<ID3D11Texture2D> texture_;
  Views<ID3D11RenderTargetView> color_views_;
  Views<ID3D11DepthStencilView> depth_stencil_views_;
  Views<ID3D11ShaderResourceView> fetch_views_;
};

}  // namespace gnomon::d3d11

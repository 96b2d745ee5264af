// The two textures that a draw writes.
#pragma once

#include <cstdint>
#include <optional>

#include "drivers/d3d11/gpu.h"
#include "reference/frame/captures.h"

namespace gnomon::d3d11 {

class ColorBuffer {
 public:
  ColorBuffer(const Gpu& gpu, int width, int height);

  const ComPtr<ID3D11RenderTargetView>& view() const { return view_; }

  void Clear(const Float4& color) const;
  Image<Rgba8> Read() const;

 private:
  const Gpu& gpu_;
  ComPtr<ID3D11Texture2D> texture_;
  ComPtr<ID3D11RenderTargetView> view_;
};

class DepthStencilBuffer {
 public:
  DepthStencilBuffer(const Gpu& gpu, int width, int height, DepthFormat format);

  // Makes the two the target of draws.
  void BindWith(const ColorBuffer& color) const;

  // Clears those that have a value, in one call.
  void Clear(std::optional<float> depth, std::optional<std::uint8_t> stencil) const;

  // These need feature level 10_1, and take the layout to be the documented one.
  Image<StoredDepth> ReadDepth() const;
  Image<std::uint8_t> ReadStencil() const;

 private:
  const Gpu& gpu_;
  DepthFormat format_;
  ComPtr<ID3D11Texture2D> texture_;
  ComPtr<ID3D11DepthStencilView> view_;
};

}  // namespace gnomon::d3d11

#pragma once

#include <optional>

#include "drivers/d3d11/gpu.h"
#include "drivers/dxgi/shader_code.h"

namespace gnomon::d3d11 {

// The shaders, each made when first used, with their constants and input layouts.
class Programs {
 public:
  explicit Programs(const Gpu& gpu);

  // For a context that is new or has been cleaned.
  void Start();

  // Sends what differs from the state before.
  void Use(const State& state, const Frame& frame, const Target& bound);

 private:
  template <class Constants>
  struct ConstantBuffer {
    ComPtr<ID3D11Buffer> buffer{};
    std::optional<Constants> held{};
  };

  template <class Constants>
  void Send(ConstantBuffer<Constants>& to, const Constants& constants) const;

  const Gpu& gpu_;
  ObjectCache<Shader, ID3D11VertexShader> vertex_shaders_;
  ObjectCache<dxgi::PixelProgram, ID3D11PixelShader> pixel_shaders_;
  ObjectCache<dxgi::LayoutKey, ID3D11InputLayout> layouts_;
  ConstantBuffer<dxgi::VertexConstants> vertex_constants_;
  ConstantBuffer<dxgi::PixelConstants> pixel_constants_;
};

}  // namespace gnomon::d3d11

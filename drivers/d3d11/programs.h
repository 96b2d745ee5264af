#pragma once

#include <optional>
#include <tuple>

#include "drivers/d3d11/gpu.h"
#include "drivers/d3d11/shader_code.h"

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

  using LayoutKey = std::tuple<Shader, int, int, int, int, int>;

  template <class Constants>
  void Send(ConstantBuffer<Constants>& to, const Constants& constants) const;

  const Gpu& gpu_;
  ObjectCache<Shader, ID3D11VertexShader> vertex_shaders_;
  ObjectCache<PixelProgram, ID3D11PixelShader> pixel_shaders_;
  ObjectCache<LayoutKey, ID3D11InputLayout> layouts_;
  ConstantBuffer<VertexConstants> vertex_constants_;
  ConstantBuffer<PixelConstants> pixel_constants_;
};

}  // namespace gnomon::d3d11

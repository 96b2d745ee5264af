#include "drivers/d3d11/programs.h"

#include <span>
#include <vector>

#include "drivers/common/replayer.h"

namespace gnomon::d3d11 {
namespace {

std::size_t SizeOf(const dxbc::Words& code) { return std::span(code).size_bytes(); }

ComPtr<ID3D11VertexShader> NewVertexShader(const Gpu& gpu, const State& state) {
  const dxbc::Words code = VertexShaderCode(state.shader);
  ComPtr<ID3D11VertexShader> shader;
  gpu.Check(gpu.device().CreateVertexShader(code.data(), SizeOf(code), nullptr, &shader),
            "CreateVertexShader");
  return shader;
}

ComPtr<ID3D11PixelShader> NewPixelShader(const Gpu& gpu, const PixelProgram& program) {
  const dxbc::Words code = PixelShaderCode(program);
  ComPtr<ID3D11PixelShader> shader;
  gpu.Check(gpu.device().CreatePixelShader(code.data(), SizeOf(code), nullptr, &shader),
            "CreatePixelShader");
  return shader;
}

ComPtr<ID3D11InputLayout> NewLayout(const Gpu& gpu, const State& state) {
  std::vector<D3D11_INPUT_ELEMENT_DESC> elements;
  const auto add = [&](const dxbc::Semantic& semantic, DXGI_FORMAT format, int offset) {
    elements.push_back({.SemanticName = semantic.name,
                        .SemanticIndex = semantic.index,
                        .Format = format,
                        .InputSlot = 0,
                        .AlignedByteOffset = static_cast<UINT>(offset * sizeof(float)),
                        .InputSlotClass = D3D11_INPUT_PER_VERTEX_DATA,
                        .InstanceDataStepRate = 0});
  };
  const VertexLayout& at = state.layout;
  add(kPosition,
      at.position_size == 3 ? DXGI_FORMAT_R32G32B32_FLOAT : DXGI_FORMAT_R32G32B32A32_FLOAT,
      at.position);
  if (UsesVertexColor(state.shader)) add(kColor, DXGI_FORMAT_R32G32B32A32_FLOAT, at.color);
  if (TextureCount(state.shader) > 0) add(kUv[0], DXGI_FORMAT_R32G32_FLOAT, at.uv0);
  if (TextureCount(state.shader) > 1) add(kUv[1], DXGI_FORMAT_R32G32_FLOAT, at.uv1);

  const dxbc::Words code = VertexShaderCode(state.shader);
  ComPtr<ID3D11InputLayout> layout;
  gpu.Check(gpu.device().CreateInputLayout(elements.data(), elements.size(), code.data(),
                                           SizeOf(code), &layout),
            "CreateInputLayout");
  return layout;
}

}  // namespace

Programs::Programs(const Gpu& gpu)
    : gpu_(gpu),
      vertex_constants_{gpu.NewBuffer(D3D11_BIND_CONSTANT_BUFFER, sizeof(VertexConstants))},
      pixel_constants_{gpu.NewBuffer(D3D11_BIND_CONSTANT_BUFFER, sizeof(PixelConstants))} {}

void Programs::Start() {
  vertex_shaders_.ForgetBound();
  pixel_shaders_.ForgetBound();
  layouts_.ForgetBound();
  vertex_constants_.held.reset();
  pixel_constants_.held.reset();
  gpu_.context().VSSetConstantBuffers(0, 1, vertex_constants_.buffer.GetAddressOf());
  gpu_.context().PSSetConstantBuffers(0, 1, pixel_constants_.buffer.GetAddressOf());
}

void Programs::Use(const State& state, const Frame& frame, const Target& bound) {
  if (auto* shader =
          vertex_shaders_.Switch(state.shader, [&] { return NewVertexShader(gpu_, state); })) {
    gpu_.context().VSSetShader(shader, nullptr, 0);
  }
  const PixelProgram program = PixelProgramOf(state, frame, bound);
  if (auto* shader =
          pixel_shaders_.Switch(program, [&] { return NewPixelShader(gpu_, program); })) {
    gpu_.context().PSSetShader(shader, nullptr, 0);
  }
  const VertexLayout& at = state.layout;
  const LayoutKey key{state.shader, at.position, at.position_size, at.color, at.uv0, at.uv1};
  if (auto* layout = layouts_.Switch(key, [&] { return NewLayout(gpu_, state); })) {
    gpu_.context().IASetInputLayout(layout);
  }
  Send(vertex_constants_, {state.matrix, state.light});
  Send(pixel_constants_, PixelConstantsOf(state, frame));
}

template <class Constants>
void Programs::Send(ConstantBuffer<Constants>& to, const Constants& constants) const {
  if (!Changes(to.held, constants)) return;
  gpu_.Write(*to.buffer.Get(), D3D11_MAP_WRITE_DISCARD, 0, std::as_bytes(std::span(&constants, 1)));
}

}  // namespace gnomon::d3d11

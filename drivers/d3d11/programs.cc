#include "drivers/d3d11/programs.h"

#include <span>
#include <vector>

#include "drivers/common/replayer.h"

namespace gnomon::d3d11 {
namespace {

std::size_t SizeOf(const dxbc::Words& code) { return std::span(code).size_bytes(); }

ComPtr<ID3D11VertexShader> NewVertexShader(const Gpu& gpu, const State& state) {
  const dxbc::Words code = dxgi::VertexShaderCode(state.shader);
  ComPtr<ID3D11VertexShader> shader;
  gpu.Check(gpu.device().CreateVertexShader(code.data(), SizeOf(code), nullptr, &shader),
            "CreateVertexShader");
  return shader;
}

ComPtr<ID3D11PixelShader> NewPixelShader(const Gpu& gpu, const dxgi::PixelProgram& program) {
  const dxbc::Words code = dxgi::PixelShaderCode(program);
  ComPtr<ID3D11PixelShader> shader;
  gpu.Check(gpu.device().CreatePixelShader(code.data(), SizeOf(code), nullptr, &shader),
            "CreatePixelShader");
  return shader;
}

ComPtr<ID3D11InputLayout> NewLayout(const Gpu& gpu, const State& state) {
  const std::vector elements = dxgi::DescribeLayout<D3D11_INPUT_ELEMENT_DESC>(state);
  const dxbc::Words code = dxgi::VertexShaderCode(state.shader);
  ComPtr<ID3D11InputLayout> layout;
  gpu.Check(gpu.device().CreateInputLayout(elements.data(), elements.size(), code.data(),
                                           SizeOf(code), &layout),
            "CreateInputLayout");
  return layout;
}

}  // namespace

Programs::Programs(const Gpu& gpu)
    : gpu_(gpu),
      vertex_constants_{gpu.NewBuffer(D3D11_BIND_CONSTANT_BUFFER, sizeof(dxgi::VertexConstants))},
      pixel_constants_{gpu.NewBuffer(D3D11_BIND_CONSTANT_BUFFER, sizeof(dxgi::PixelConstants))} {}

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
  const dxgi::PixelProgram program = dxgi::PixelProgramOf(state, frame, bound);
  if (auto* shader =
          pixel_shaders_.Switch(program, [&] { return NewPixelShader(gpu_, program); })) {
    gpu_.context().PSSetShader(shader, nullptr, 0);
  }
  if (auto* layout =
          layouts_.Switch(dxgi::LayoutKeyOf(state), [&] { return NewLayout(gpu_, state); })) {
    gpu_.context().IASetInputLayout(layout);
  }
  Send(vertex_constants_, {state.matrix, state.light});
  Send(pixel_constants_, dxgi::PixelConstantsOf(state, frame));
}

template <class Constants>
void Programs::Send(ConstantBuffer<Constants>& to, const Constants& constants) const {
  if (!Changes(to.held, constants)) return;
  gpu_.Write(*to.buffer.Get(), D3D11_MAP_WRITE_DISCARD, 0, std::as_bytes(std::span(&constants, 1)));
}

}  // namespace gnomon::d3d11

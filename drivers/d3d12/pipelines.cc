#include "drivers/d3d12/pipelines.h"

#include <array>
#include <span>
#include <vector>

#include "drivers/common/replayer.h"

namespace gnomon::d3d12 {
namespace {

ComPtr<ID3D12RootSignature> NewSignature(const Gpu& gpu, const Library& library) {
  constexpr D3D12_SHADER_VISIBILITY kPixel = D3D12_SHADER_VISIBILITY_PIXEL;
  std::array<CD3DX12_ROOT_PARAMETER, kFirstSamplerAt + kSamplerCount> parameters{};
  std::array<CD3DX12_DESCRIPTOR_RANGE, parameters.size()> ranges{};
  parameters[kVertexConstantsAt].InitAsConstantBufferView(0, 0, D3D12_SHADER_VISIBILITY_VERTEX);
  parameters[kPixelConstantsAt].InitAsConstantBufferView(0, 0, kPixel);
  for (UINT at = kFirstViewAt; at < parameters.size(); ++at) {
    if (at < kFirstSamplerAt) {
      ranges[at].Init(D3D12_DESCRIPTOR_RANGE_TYPE_SRV, 1, at - kFirstViewAt);
    } else {
      ranges[at].Init(D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER, 1, at - kFirstSamplerAt);
    }
    parameters[at].InitAsDescriptorTable(1, &ranges[at], kPixel);
  }
  const ComPtr<ID3DBlob> bytes = library.Serialized(
      CD3DX12_ROOT_SIGNATURE_DESC(parameters.size(), parameters.data(), 0, nullptr,
                                  D3D12_ROOT_SIGNATURE_FLAG_ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT));
  ComPtr<ID3D12RootSignature> signature;
  gpu.Check(gpu.device().CreateRootSignature(0, bytes->GetBufferPointer(), bytes->GetBufferSize(),
                                             IID_PPV_ARGS(&signature)),
            "CreateRootSignature");
  return signature;
}

// Only a stream can hold depth bounds, and only a later one the back faces' masks.
template <class Stream, class DepthStencil>
ComPtr<ID3D12PipelineState> NewFromStream(const Gpu& gpu,
                                          const D3D12_GRAPHICS_PIPELINE_STATE_DESC& plain,
                                          const State& state) {
  Stream stream(plain);
  DepthStencil& depth_stencil = stream.DepthStencilState;
  depth_stencil.DepthBoundsTestEnable = dxgi::ToBool(state.depth.bounds_test);
  if constexpr (requires { depth_stencil.BackFace.StencilReadMask; }) {
    depth_stencil.BackFace.StencilReadMask = dxgi::BackOf(state.stencil).read_mask;
    depth_stencil.BackFace.StencilWriteMask = dxgi::BackOf(state.stencil).write_mask;
  }
  const D3D12_PIPELINE_STATE_STREAM_DESC description{sizeof stream, &stream};
  ComPtr<ID3D12PipelineState> pipeline;
  gpu.Check(gpu.Newer<ID3D12Device2>(gpu.device())
                ->CreatePipelineState(&description, IID_PPV_ARGS(&pipeline)),
            "CreatePipelineState");
  return pipeline;
}

ComPtr<ID3D12PipelineState> NewFromDescription(const Gpu& gpu,
                                               const D3D12_GRAPHICS_PIPELINE_STATE_DESC& plain,
                                               const State& state) {
  const StencilFace& front = state.stencil.front;
  const StencilFace& back = dxgi::BackOf(state.stencil);
  if (front.read_mask != back.read_mask || front.write_mask != back.write_mask) {
    return NewFromStream<CD3DX12_PIPELINE_STATE_STREAM3, CD3DX12_DEPTH_STENCIL_DESC2>(gpu, plain,
                                                                                      state);
  }
  if (state.depth.bounds_test) {
    return NewFromStream<CD3DX12_PIPELINE_STATE_STREAM, CD3DX12_DEPTH_STENCIL_DESC1>(gpu, plain,
                                                                                     state);
  }
  ComPtr<ID3D12PipelineState> pipeline;
  gpu.Check(gpu.device().CreateGraphicsPipelineState(&plain, IID_PPV_ARGS(&pipeline)),
            "CreateGraphicsPipelineState");
  return pipeline;
}

}  // namespace

Pipelines::Pipelines(Gpu& gpu, const Library& library)
    : gpu_(gpu), signature_(NewSignature(gpu, library)) {}

void Pipelines::Trim() {
  constexpr std::size_t kCapacity = 1024;
  if (pipelines_.size() > kCapacity) pipelines_.clear();
}

// The scissor test is always on.
void Pipelines::Apply(const State& state, const Target& bound) {
  applied_ = {.viewport = dxgi::ViewportKeyOf(state, bound),
              .scissor = state.scissor_test ? state.scissor : bound.bounds(),
              .references = {state.stencil.front.reference, dxgi::BackOf(state.stencil).reference},
              .depth_bounds = {state.depth.bounds_min, state.depth.bounds_max}};
}

void Pipelines::Use(const State& state, const Frame& frame, const Attachments& attached) {
  if (sent_.list != gpu_.list_number()) {
    sent_ = {.list = gpu_.list_number()};
    gpu_.list().SetGraphicsRootSignature(signature_.Get());
  }
  const Target& bound = attached.bound;
  const dxgi::PixelProgram program = dxgi::PixelProgramOf(state, frame, bound);
  ComPtr<ID3D12PipelineState>& pipeline = pipelines_[{
      dxgi::RasterizerKeyOf(state), dxgi::DepthStencilKeyOf(state), state.depth.bounds_test,
      dxgi::BlendKeyOf(state, bound), dxgi::SampleMaskOf(state, bound), dxgi::LayoutKeyOf(state),
      program, attached.color.format(), attached.depth_stencil.format(), bound.samples}];
  if (!pipeline) pipeline = NewPipeline(state, program, attached);
  if (Changes(sent_.pipeline, pipeline.Get())) gpu_.list().SetPipelineState(pipeline.Get());
  SendDynamic();
  Send(kVertexConstantsAt, sent_.vertex_constants, {state.matrix, state.light});
  Send(kPixelConstantsAt, sent_.pixel_constants, dxgi::PixelConstantsOf(state, frame));
}

ComPtr<ID3D12PipelineState> Pipelines::NewPipeline(const State& state,
                                                   const dxgi::PixelProgram& program,
                                                   const Attachments& attached) const {
  const dxbc::Words vertex_code = dxgi::VertexShaderCode(state.shader);
  const dxbc::Words pixel_code = dxgi::PixelShaderCode(program);
  const std::vector elements = dxgi::DescribeLayout<D3D12_INPUT_ELEMENT_DESC>(state);
  auto description = dxgi::Zeroed<D3D12_GRAPHICS_PIPELINE_STATE_DESC>();
  description.pRootSignature = signature_.Get();
  description.VS = {vertex_code.data(), std::span(vertex_code).size_bytes()};
  description.PS = {pixel_code.data(), std::span(pixel_code).size_bytes()};
  description.BlendState =
      dxgi::DescribeBlend<D3D12_BLEND_DESC>(dxgi::BlendKeyOf(state, attached.bound));
  for (auto& each : description.BlendState.RenderTarget) each.LogicOp = D3D12_LOGIC_OP_NOOP;
  description.SampleMask = dxgi::SampleMaskOf(state, attached.bound);
  description.RasterizerState = dxgi::DescribeRasterizer<D3D12_RASTERIZER_DESC>(state);
  description.DepthStencilState = dxgi::DescribeDepthStencil<D3D12_DEPTH_STENCIL_DESC>(state);
  description.InputLayout = {elements.data(), static_cast<UINT>(elements.size())};
  description.PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE;
  description.NumRenderTargets = attached.color.image == nullptr ? 0 : 1;
  description.RTVFormats[0] = attached.color.format();
  description.DSVFormat = attached.depth_stencil.format();
  description.SampleDesc = SamplesOf(attached.bound.samples);
  return NewFromDescription(gpu_, description, state);
}

void Pipelines::SendDynamic() {
  ID3D12GraphicsCommandList& list = gpu_.list();
  const bool first = !sent_.dynamic;
  const Dynamic before = std::exchange(sent_.dynamic, applied_).value_or(Dynamic{});
  if (first || before.viewport != applied_.viewport) {
    const auto viewport = dxgi::DescribeViewport<D3D12_VIEWPORT>(applied_.viewport);
    list.RSSetViewports(1, &viewport);
  }
  if (first || before.scissor != applied_.scissor) {
    const D3D12_RECT scissor = dxgi::CornersOf(applied_.scissor);
    list.RSSetScissorRects(1, &scissor);
  }
  if (first || before.references != applied_.references) {
    const auto [front, back] = applied_.references;
    if (front == back) {
      list.OMSetStencilRef(front);
    } else {
      gpu_.Newer<ID3D12GraphicsCommandList8>(list)->OMSetFrontAndBackStencilRef(front, back);
    }
  }
  // A frame may set bounds that it does not test, even on a device that has none.
  if (gpu_.features().depth_bounds && before.depth_bounds != applied_.depth_bounds) {
    const auto [least, greatest] = applied_.depth_bounds;
    gpu_.Newer<ID3D12GraphicsCommandList1>(list)->OMSetDepthBounds(least, greatest);
  }
}

template <class Constants>
void Pipelines::Send(UINT parameter, std::optional<Constants>& sent, const Constants& constants) {
  if (!Changes(sent, constants)) return;
  const Staged staged = gpu_.Stage(std::as_bytes(std::span(&constants, 1)));
  gpu_.list().SetGraphicsRootConstantBufferView(
      parameter, staged.buffer->GetGPUVirtualAddress() + staged.offset);
}

}  // namespace gnomon::d3d12

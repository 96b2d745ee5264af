#include <map>

#include "drivers/common/replayer.h"
#include "drivers/d3d9/version.h"
#include "drivers/d3d9/vertex_shader.h"

namespace gnomon::d3d9 {
namespace {

std::vector<D3DVERTEXELEMENT9> DeclarationOf(const std::vector<VertexElement>& elements) {
  std::vector<D3DVERTEXELEMENT9> declaration;
  declaration.reserve(elements.size() + 1);
  for (const VertexElement& element : elements) {
    declaration.push_back({.Stream = static_cast<WORD>(element.stream),
                           .Offset = static_cast<WORD>(element.offset * sizeof(float)),
                           .Type = static_cast<BYTE>(D3DDECLTYPE_FLOAT1 + element.size - 1),
                           .Method = D3DDECLMETHOD_DEFAULT,
                           .Usage = element.input.usage,
                           .UsageIndex = element.input.usage_index});
  }
  declaration.push_back(D3DDECL_END());
  return declaration;
}

class VertexStage9 final : public VertexStage {
 public:
  explicit VertexStage9(IDevice& device) : device_(device) {}

  void ForgetBound() override {
    declaration_ = nullptr;
    shader_ = nullptr;
    indices_ = nullptr;
  }

  void Use(Shader shader, const std::vector<VertexElement>& elements) override {
    ComPtr<IDirect3DVertexDeclaration9>& declaration = declarations_[elements];
    if (!declaration) {
      Check(device_.CreateVertexDeclaration(DeclarationOf(elements).data(),
                                            declaration.GetAddressOf()),
            "CreateVertexDeclaration");
    }
    if (Changes(declaration_, declaration.Get())) {
      Check(device_.SetVertexDeclaration(declaration_), "SetVertexDeclaration");
    }
    ComPtr<IDirect3DVertexShader9>& program = shaders_[shader];
    if (!program) {
      Check(device_.CreateVertexShader(VertexShaderTokens(shader, /*declare_inputs=*/true).data(),
                                       program.GetAddressOf()),
            "CreateVertexShader");
    }
    if (Changes(shader_, program.Get())) Check(device_.SetVertexShader(shader_), "SetVertexShader");
  }

  void SetConstants(UINT first_register, std::span<const float> values) override {
    Check(device_.SetVertexShaderConstantF(first_register, values.data(), values.size() / 4),
          "SetVertexShaderConstantF");
  }

  void DrawIndexed(const IndexedTriangles& triangles) override {
    if (Changes(indices_, triangles.indices)) Check(device_.SetIndices(indices_), "SetIndices");
    Check(device_.DrawIndexedPrimitive(D3DPT_TRIANGLELIST, static_cast<INT>(triangles.base_vertex),
                                       triangles.least_index, triangles.vertex_count,
                                       triangles.first, triangles.count),
          "DrawIndexedPrimitive");
  }

 private:
  IDevice& device_;
  std::map<std::vector<VertexElement>, ComPtr<IDirect3DVertexDeclaration9>> declarations_;
  std::map<Shader, ComPtr<IDirect3DVertexShader9>> shaders_;
  IDirect3DVertexDeclaration9* declaration_ = nullptr;
  IDirect3DVertexShader9* shader_ = nullptr;
  IIndexBuffer* indices_ = nullptr;
};

class StateBlock9 final : public StateBlock {
 public:
  explicit StateBlock9(IDevice& device) {
    Check(device.CreateStateBlock(D3DSBT_ALL, block_.GetAddressOf()), "CreateStateBlock");
  }

  void Apply() const override { Check(block_->Apply(), "Apply"); }

 private:
  ComPtr<IDirect3DStateBlock9> block_;
};

}  // namespace

AdapterIdentifier IdentifierOf(IDirect3d& direct3d, UINT adapter) {
  AdapterIdentifier identifier{};
  Check(direct3d.GetAdapterIdentifier(adapter, 0, &identifier), "GetAdapterIdentifier");
  return identifier;
}

std::optional<windows::VulkanLayer> DxvkBehind(IDirect3d& direct3d, UINT adapter) {
  return windows::DxvkBehindDirect3d9(direct3d, adapter);
}

std::set<Capability> NewerCapabilities(const Caps& caps) {
  std::set<Capability> has;
  if (HasAll(caps.StencilCaps, D3DSTENCILCAPS_TWOSIDED)) has.insert(Capability::kTwoSidedStencil);
  if (HasAll(caps.RasterCaps, D3DPRASTERCAPS_SCISSORTEST)) has.insert(Capability::kScissor);
  if (HasAll(caps.RasterCaps, D3DPRASTERCAPS_DEPTHBIAS | D3DPRASTERCAPS_SLOPESCALEDEPTHBIAS)) {
    has.insert(Capability::kDepthBias);
  }
  if (HasAll(caps.StretchRectFilterCaps, D3DPTFILTERCAPS_MINFPOINT | D3DPTFILTERCAPS_MAGFPOINT)) {
    has.insert(Capability::kBlit);
  }
  return has;
}

bool HasStreamOffsets(const Caps& caps) { return HasAll(caps.DevCaps2, D3DDEVCAPS2_STREAMOFFSET); }

void PresentWithoutWaiting(D3DPRESENT_PARAMETERS& parameters) {
  parameters.PresentationInterval = D3DPRESENT_INTERVAL_IMMEDIATE;
}

ComPtr<ISurface> BackBufferOf(IDevice& device) {
  ComPtr<ISurface> surface;
  Check(device.GetBackBuffer(0, 0, D3DBACKBUFFER_TYPE_MONO, surface.GetAddressOf()),
        "GetBackBuffer");
  return surface;
}

ComPtr<ISurface> NewColorSurface(IDevice& device, UINT width, UINT height) {
  return Create<ISurface>(device, &IDevice::CreateRenderTarget, "CreateRenderTarget", width, height,
                          kColorFormat, D3DMULTISAMPLE_NONE, 0, /*Lockable=*/FALSE);
}

ComPtr<ISurface> NewDepthSurface(IDevice& device, UINT width, UINT height, D3DFORMAT format) {
  return Create<ISurface>(device, &IDevice::CreateDepthStencilSurface, "CreateDepthStencilSurface",
                          width, height, format, D3DMULTISAMPLE_NONE, 0, /*Discard=*/FALSE);
}

ComPtr<ISurface> CopyToSystemMemory(IDevice& device, ISurface& color, UINT width, UINT height) {
  auto copy =
      Create<ISurface>(device, &IDevice::CreateOffscreenPlainSurface, "CreateOffscreenPlainSurface",
                       width, height, kColorFormat, D3DPOOL_SYSTEMMEM);
  Check(device.GetRenderTargetData(&color, copy.Get()), "GetRenderTargetData");
  return copy;
}

void Blit(IDevice& device, ISurface& from, ISurface& to, const CopySurface& blit) {
  const RECT from_rect = CornersOf(blit.from_rect);
  const RECT to_rect = CornersOf(blit.to_rect);
  Check(blit.planes.color ? device.StretchRect(&from, &from_rect, &to, &to_rect, D3DTEXF_POINT)
                          : device.StretchRect(&from, nullptr, &to, nullptr, D3DTEXF_NONE),
        "StretchRect");
}

void SetSurfaces(IDevice& device, ISurface& color, ISurface* depth) {
  Check(device.SetRenderTarget(0, &color), "SetRenderTarget");
  Check(device.SetDepthStencilSurface(depth), "SetDepthStencilSurface");
}

void SetSamplerState(IDevice& device, DWORD stage, SamplerState name, DWORD value) {
  Check(device.SetSamplerState(stage, name, value), "SetSamplerState");
}

void SetStream(IDevice& device, UINT number, const Stream& stream) {
  Check(device.SetStreamSource(number, stream.buffer, stream.offset, stream.stride),
        "SetStreamSource");
}

std::unique_ptr<VertexStage> NewVertexStage(IDevice& device, bool /*in_software*/) {
  return std::make_unique<VertexStage9>(device);
}

std::unique_ptr<StateBlock> CaptureState(IDevice& device) {
  return std::make_unique<StateBlock9>(device);
}

}  // namespace gnomon::d3d9

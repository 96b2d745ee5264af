#include <algorithm>
#include <cassert>
#include <map>
#include <utility>

#include "drivers/common/replayer.h"
#include "drivers/d3d9/version.h"
#include "drivers/d3d9/vertex_shader.h"

namespace gnomon::d3d9 {
namespace {

// It has no offsets: a stream's elements follow each other, with gaps of up to 15 words.
std::vector<DWORD> DeclarationOf(const std::vector<VertexElement>& elements) {
  constexpr int kLongestSkip = 15;
  std::vector<DWORD> tokens;
  int stream = -1;
  int at = 0;
  for (const VertexElement& element : elements) {
    if (Changes(stream, element.stream)) {
      tokens.push_back(D3DVSD_STREAM(stream));
      at = 0;
    }
    for (; at < element.offset; at += kLongestSkip) {
      tokens.push_back(D3DVSD_SKIP(std::min(kLongestSkip, element.offset - at)));
    }
    tokens.push_back(D3DVSD_REG(element.input.number, D3DVSDT_FLOAT1 + element.size - 1));
    at = element.offset + element.size;
  }
  tokens.push_back(D3DVSD_END());
  return tokens;
}

// A shader and its declaration are one object, and the base vertex is set with the indices.
class VertexStage8 final : public VertexStage {
 public:
  VertexStage8(IDevice& device, bool in_software)
      : device_(device), usage_(in_software ? D3DUSAGE_SOFTWAREPROCESSING : 0) {}
  VertexStage8(const VertexStage8&) = delete;
  VertexStage8& operator=(const VertexStage8&) = delete;

  ~VertexStage8() override {
    device_.SetVertexShader(D3DFVF_XYZ);
    for (const auto& [key, handle] : shaders_) {
      if (handle != 0) device_.DeleteVertexShader(handle);
    }
  }

  void ForgetBound() override {
    shader_ = 0;
    indices_ = {};
  }

  void Use(Shader shader, const std::vector<VertexElement>& elements) override {
    DWORD& handle = shaders_[{shader, elements}];
    if (handle == 0) {
      Check(device_.CreateVertexShader(DeclarationOf(elements).data(),
                                       VertexShaderTokens(shader, /*declare_inputs=*/false).data(),
                                       &handle, usage_),
            "CreateVertexShader");
    }
    if (Changes(shader_, handle)) Check(device_.SetVertexShader(handle), "SetVertexShader");
  }

  void SetConstants(UINT first_register, std::span<const float> values) override {
    Check(device_.SetVertexShaderConstant(first_register, values.data(), values.size() / 4),
          "SetVertexShaderConstant");
  }

  void DrawIndexed(const IndexedTriangles& triangles) override {
    if (Changes(indices_, std::pair(triangles.indices, triangles.base_vertex))) {
      Check(device_.SetIndices(triangles.indices, triangles.base_vertex), "SetIndices");
    }
    Check(device_.DrawIndexedPrimitive(D3DPT_TRIANGLELIST, triangles.least_index,
                                       triangles.vertex_count, triangles.first, triangles.count),
          "DrawIndexedPrimitive");
  }

 private:
  IDevice& device_;
  DWORD usage_;
  std::map<std::pair<Shader, std::vector<VertexElement>>, DWORD> shaders_;
  DWORD shader_ = 0;
  std::pair<IIndexBuffer*, UINT> indices_{};
};

class StateBlock8 final : public StateBlock {
 public:
  explicit StateBlock8(IDevice& device) : device_(device) {
    Check(device_.CreateStateBlock(D3DSBT_ALL, &token_), "CreateStateBlock");
  }
  StateBlock8(const StateBlock8&) = delete;
  StateBlock8& operator=(const StateBlock8&) = delete;
  ~StateBlock8() override { device_.DeleteStateBlock(token_); }

  void Apply() const override { Check(device_.ApplyStateBlock(token_), "ApplyStateBlock"); }

 private:
  IDevice& device_;
  DWORD token_ = 0;
};

}  // namespace

AdapterIdentifier IdentifierOf(IDirect3d& direct3d, UINT adapter) {
  AdapterIdentifier identifier{};
  Check(direct3d.GetAdapterIdentifier(adapter, D3DENUM_NO_WHQL_LEVEL, &identifier),
        "GetAdapterIdentifier");
  return identifier;
}

std::optional<windows::VulkanLayer> DxvkBehind(IDirect3d& /*direct3d*/, UINT adapter) {
  return windows::DxvkBehindDirect3d8(adapter);
}

// D3DRS_ZBIAS is no depth bias in a frame's sense: it has no slope, no sign and no stated size.
std::set<Capability> NewerCapabilities(const Caps& /*caps*/) { return {}; }

bool HasStreamOffsets(const Caps& /*caps*/) { return false; }

// The interval can be chosen only in full screen, where nothing is timed.
void PresentWithoutWaiting(D3DPRESENT_PARAMETERS& parameters) {
  parameters.FullScreen_PresentationInterval = D3DPRESENT_INTERVAL_DEFAULT;
}

// There are no queries, but a pixel cannot be read until it has been drawn.
void WaitUntilIdle(IDevice& device, ISurface& target) {
  const ComPtr<ISurface> pixel = CopyToSystemMemory(device, target, 1, 1);
  D3DLOCKED_RECT locked{};
  Check(pixel->LockRect(&locked, nullptr, D3DLOCK_READONLY), "LockRect");
  Check(pixel->UnlockRect(), "UnlockRect");
}

std::unique_ptr<TimerQuery> NewTimer(IDevice& /*device*/) { return nullptr; }

ComPtr<ISurface> BackBufferOf(IDevice& device) {
  ComPtr<ISurface> surface;
  Check(device.GetBackBuffer(0, D3DBACKBUFFER_TYPE_MONO, surface.GetAddressOf()), "GetBackBuffer");
  return surface;
}

ComPtr<ISurface> NewColorSurface(IDevice& device, UINT width, UINT height) {
  return Create<ISurface>(device, &IDevice::CreateRenderTarget, "CreateRenderTarget", width, height,
                          kColorFormat, D3DMULTISAMPLE_NONE, /*Lockable=*/FALSE);
}

ComPtr<ISurface> NewDepthSurface(IDevice& device, UINT width, UINT height, D3DFORMAT format) {
  return Create<ISurface>(device, &IDevice::CreateDepthStencilSurface, "CreateDepthStencilSurface",
                          width, height, format, D3DMULTISAMPLE_NONE);
}

ComPtr<ISurface> CopyToSystemMemory(IDevice& device, ISurface& color, UINT width, UINT height) {
  auto copy = Create<ISurface>(device, &IDevice::CreateImageSurface, "CreateImageSurface", width,
                               height, kColorFormat);
  const RECT from{0, 0, static_cast<LONG>(width), static_cast<LONG>(height)};
  const POINT to{0, 0};
  Check(device.CopyRects(&color, &from, 1, copy.Get(), &to), "CopyRects");
  return copy;
}

void Blit(IDevice& /*device*/, ISurface& /*from*/, ISurface& /*to*/, const CopySurface& /*blit*/) {
  throw Unsupported("Direct3D 8 has no StretchRect");
}

void SetSurfaces(IDevice& device, ISurface& color, ISurface* depth) {
  Check(device.SetRenderTarget(&color, depth), "SetRenderTarget");
}

void SetSamplerState(IDevice& device, DWORD stage, SamplerState name, DWORD value) {
  Check(device.SetTextureStageState(stage, name, value), "SetTextureStageState");
}

void SetStream(IDevice& device, UINT number, const Stream& stream) {
  assert(stream.offset == 0);
  Check(device.SetStreamSource(number, stream.buffer, stream.stride), "SetStreamSource");
}

std::unique_ptr<VertexStage> NewVertexStage(IDevice& device, bool in_software) {
  return std::make_unique<VertexStage8>(device, in_software);
}

std::unique_ptr<StateBlock> CaptureState(IDevice& device) {
  return std::make_unique<StateBlock8>(device);
}

}  // namespace gnomon::d3d9

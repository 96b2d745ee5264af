// The calls that differ between Direct3D 8 and 9. version8.cc and version9.cc each define them all,
// and they throw if the device fails.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "drivers/common/device.h"
#include "drivers/d3d9/api.h"
#include "drivers/d3d9/vertex_shader.h"
#include "drivers/windows/vulkan_layers.h"
#include "reference/frame/capabilities.h"

namespace gnomon::d3d9 {

AdapterIdentifier IdentifierOf(IDirect3d& direct3d, UINT adapter);

std::optional<windows::VulkanLayer> DxvkBehind(IDirect3d& direct3d, UINT adapter);

// Those that Direct3D 8 has no states or calls for.
std::set<Capability> NewerCapabilities(const Caps& caps);

bool HasStreamOffsets(const Caps& caps);

void PresentWithoutWaiting(D3DPRESENT_PARAMETERS& parameters);

void WaitUntilIdle(IDevice& device, ISurface& target);

// Null if the device has no timestamps, as on Direct3D 8.
std::unique_ptr<TimerQuery> NewTimer(IDevice& device);

ComPtr<ISurface> BackBufferOf(IDevice& device);
ComPtr<ISurface> NewColorSurface(IDevice& device, UINT width, UINT height);
ComPtr<ISurface> NewDepthSurface(IDevice& device, UINT width, UINT height, D3DFORMAT format);
ComPtr<ISurface> CopyToSystemMemory(IDevice& device, ISurface& color, UINT width, UINT height);

// Outside a scene, and only if NewerCapabilities has it.
void Blit(IDevice& device, ISurface& from, ISurface& to, const CopySurface& blit);

// Also makes the viewport and the scissor rectangle the whole surface.
void SetSurfaces(IDevice& device, ISurface& color, ISurface* depth);

void SetSamplerState(IDevice& device, DWORD stage, SamplerState name, DWORD value);

struct Stream {
  IVertexBuffer* buffer = nullptr;
  UINT offset = 0;  // In bytes, as is the stride. It is 0 unless HasStreamOffsets.
  UINT stride = 0;
  friend bool operator==(const Stream&, const Stream&) = default;
};

void SetStream(IDevice& device, UINT number, const Stream& stream);

struct IndexedTriangles {
  IIndexBuffer* indices = nullptr;
  UINT base_vertex = 0;
  UINT least_index = 0;
  UINT vertex_count = 0;  // From the least index to the greatest.
  UINT first = 0;
  UINT count = 0;
};

// Vertex shaders, declarations and indices. It sends only what has changed, and must not outlive a
// reset, which Direct3D 8's shaders do not survive.
class VertexStage {
 public:
  virtual ~VertexStage() = default;

  // For when the device's state has been replaced. The shaders stay.
  virtual void ForgetBound() = 0;

  virtual void Use(Shader shader, const std::vector<VertexElement>& elements) = 0;
  virtual void SetConstants(UINT first_register, std::span<const float> values) = 0;
  virtual void DrawIndexed(const IndexedTriangles& triangles) = 0;
};

std::unique_ptr<VertexStage> NewVertexStage(IDevice& device, bool in_software);

// All of a device's state but its surfaces. It must not outlive a reset either.
class StateBlock {
 public:
  virtual ~StateBlock() = default;

  virtual void Apply() const = 0;
};

std::unique_ptr<StateBlock> CaptureState(IDevice& device);

}  // namespace gnomon::d3d9

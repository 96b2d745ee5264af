#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "drivers/d3d12/api.h"

namespace gnomon::d3d12 {

// What a device may lack.
struct Features {
  bool render_passes = false;
  bool resolves_regions = false;  // And depth and stencil, and in other modes than the average.
  bool depth_bounds = false;
  bool per_face_stencil = false;
  bool stencil_output = false;
};

// Bytes that the GPU can read until the next Finish.
struct Staged {
  ID3D12Resource* buffer;
  UINT64 offset;
};

// A device with its queue, and the one command list that is open on it. The queue is idle whenever
// a call returns, so only the open list can be using a resource.
class Gpu {
 public:
  explicit Gpu(ComPtr<ID3D12Device> device);

  const Features& features() const { return features_; }
  ID3D12Device& device() const { return *device_.Get(); }
  ID3D12CommandQueue& queue() const { return *queue_.Get(); }
  ID3D12GraphicsCommandList& list() const { return *list_.Get(); }

  // A later interface of the list or the device, which the features must promise.
  template <class Interface>
  ComPtr<Interface> Newer(IUnknown& object) const {
    ComPtr<Interface> newer;
    Check(object.QueryInterface(IID_PPV_ARGS(&newer)), "QueryInterface");
    return newer;
  }

  // It changes when the list starts again, which it does with nothing bound or set.
  UINT64 list_number() const { return list_number_; }

  // Throws if the call failed, with the reason if the debug layer or a removal gives one.
  void Check(HRESULT result, std::string_view call) const;
  void CheckErrors() const;

  // Runs the list, waits for it and starts it again. No render pass may be open.
  void Finish();

  // Does so if the list holds much memory.
  void FinishIfLaden();

  // Starts the list again without running it.
  void Abandon() noexcept;

  // In the state in which its heap must start.
  ComPtr<ID3D12Resource> NewBuffer(D3D12_HEAP_TYPE heap, std::size_t size) const;
  ComPtr<ID3D12Resource> NewResource(D3D12_HEAP_TYPE heap, const D3D12_RESOURCE_DESC& description,
                                     D3D12_RESOURCE_STATES state,
                                     const D3D12_CLEAR_VALUE* usual_clear = nullptr) const;

  // To an upload buffer and from a readback buffer.
  void Write(ID3D12Resource& buffer, std::size_t offset, std::span<const std::byte> bytes) const;
  void Read(ID3D12Resource& buffer, std::span<std::byte> bytes) const;

  // Aligned for constants and for texels.
  Staged Stage(std::span<const std::byte> bytes);

  // Keeps a buffer that the list may use until that has run.
  void Retire(ComPtr<ID3D12Resource> buffer, std::size_t size);

 private:
  HRESULT Restart();

  ComPtr<ID3D12Device> device_;
  Features features_;
  ComPtr<ID3D12InfoQueue> messages_;  // Null without the debug layer.
  ComPtr<ID3D12CommandQueue> queue_;
  ComPtr<ID3D12Fence> fence_;
  ComPtr<ID3D12Resource> staging_;
  std::size_t staged_ = 0;
  std::vector<ComPtr<ID3D12Resource>> retired_;
  std::size_t retired_size_ = 0;
  ComPtr<ID3D12CommandAllocator> allocator_;
  ComPtr<ID3D12GraphicsCommandList> list_;
  UINT64 list_number_ = 1;
};

class DescriptorHeap {
 public:
  // Shaders see those of samplers and shader resources.
  DescriptorHeap(const Gpu& gpu, D3D12_DESCRIPTOR_HEAP_TYPE type, UINT count);

  ID3D12DescriptorHeap* get() const { return heap_.Get(); }
  D3D12_CPU_DESCRIPTOR_HANDLE ForCpu(UINT index = 0) const;
  D3D12_GPU_DESCRIPTOR_HANDLE ForGpu(UINT index) const;

 private:
  ComPtr<ID3D12DescriptorHeap> heap_;
  std::size_t step_;
};

constexpr std::size_t RoundedUp(std::size_t size, std::size_t unit) {
  return (size + unit - 1) / unit * unit;
}

}  // namespace gnomon::d3d12

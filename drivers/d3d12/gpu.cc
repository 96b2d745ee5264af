#include "drivers/d3d12/gpu.h"

#include <array>
#include <cstring>
#include <memory>
#include <utility>

#include "drivers/dxgi/descriptions.h"
#include "drivers/dxgi/errors.h"
#include "drivers/windows/system.h"

namespace gnomon::d3d12 {
namespace {

constexpr std::size_t kStagingSize = 1 << 20;

// A runtime that does not know the question has none of its features.
template <class Options>
Options OptionsOf(ID3D12Device& device, D3D12_FEATURE feature) {
  const auto none = dxgi::Zeroed<Options>();
  Options options = none;
  return FAILED(device.CheckFeatureSupport(feature, &options, sizeof options)) ? none : options;
}

// An older runtime has BeginRenderPass too, but its use is undefined ("D3D12 Render Passes",
// "Checking for Support").
Features FeaturesOf(ID3D12Device& device) {
  const auto first =
      OptionsOf<D3D12_FEATURE_DATA_D3D12_OPTIONS>(device, D3D12_FEATURE_D3D12_OPTIONS);
  const auto second =
      OptionsOf<D3D12_FEATURE_DATA_D3D12_OPTIONS2>(device, D3D12_FEATURE_D3D12_OPTIONS2);
  const auto later =
      OptionsOf<D3D12_FEATURE_DATA_D3D12_OPTIONS14>(device, D3D12_FEATURE_D3D12_OPTIONS14);
  return {.render_passes = OptionsOf<Options18>(device, kOptions18).render_passes_valid != FALSE,
          .resolves_regions =
              second.ProgrammableSamplePositionsTier >= D3D12_PROGRAMMABLE_SAMPLE_POSITIONS_TIER_1,
          .depth_bounds = second.DepthBoundsTestSupported != FALSE,
          .per_face_stencil = later.IndependentFrontAndBackStencilRefMaskSupported != FALSE,
          .stencil_output = first.PSSpecifiedStencilRefSupported != FALSE};
}

// Most cases clear to other values than a resource's usual ones, which is only slower.
void IgnoreSlowClears(ID3D12InfoQueue& messages) {
  std::array ignored{D3D12_MESSAGE_ID_CLEARRENDERTARGETVIEW_MISMATCHINGCLEARVALUE,
                     D3D12_MESSAGE_ID_CLEARDEPTHSTENCILVIEW_MISMATCHINGCLEARVALUE};
  D3D12_INFO_QUEUE_FILTER filter{};
  filter.DenyList.NumIDs = ignored.size();
  filter.DenyList.pIDList = ignored.data();
  messages.AddStorageFilterEntries(&filter);
}

}  // namespace

Gpu::Gpu(ComPtr<ID3D12Device> device)
    : device_(std::move(device)), features_(FeaturesOf(*device_.Get())) {
  if (SUCCEEDED(device_.As(&messages_))) IgnoreSlowClears(*messages_.Get());
  constexpr D3D12_COMMAND_LIST_TYPE kDirect = D3D12_COMMAND_LIST_TYPE_DIRECT;
  D3D12_COMMAND_QUEUE_DESC queue{};
  queue.Type = kDirect;
  Check(device_->CreateCommandQueue(&queue, IID_PPV_ARGS(&queue_)), "CreateCommandQueue");
  Check(device_->CreateFence(0, D3D12_FENCE_FLAG_NONE, IID_PPV_ARGS(&fence_)), "CreateFence");
  Check(device_->CreateCommandAllocator(kDirect, IID_PPV_ARGS(&allocator_)),
        "CreateCommandAllocator");
  Check(device_->CreateCommandList(0, kDirect, allocator_.Get(), nullptr, IID_PPV_ARGS(&list_)),
        "CreateCommandList");
  staging_ = NewBuffer(D3D12_HEAP_TYPE_UPLOAD, kStagingSize);
}

void Gpu::Check(HRESULT result, std::string_view call) const {
  if (SUCCEEDED(result)) return;
  CheckErrors();
  windows::Check(result, call);
}

void Gpu::CheckErrors() const {
  if (messages_) dxgi::CheckMessages<D3D12_MESSAGE>(*messages_.Get());
  dxgi::CheckNotRemoved(device());
}

void Gpu::Finish() {
  Check(list_->Close(), "Close");
  const std::array<ID3D12CommandList*, 1> lists{list_.Get()};
  queue_->ExecuteCommandLists(lists.size(), lists.data());
  Check(queue_->Signal(fence_.Get(), list_number_), "Signal");
  // With no event, the call itself waits.
  Check(fence_->SetEventOnCompletion(list_number_, nullptr), "SetEventOnCompletion");
  Check(Restart(), "Reset");
  CheckErrors();
}

void Gpu::FinishIfLaden() {
  constexpr std::size_t kMostRetired = 32 << 20;
  if (retired_size_ > kMostRetired) Finish();
}

// A failure leaves the list unusable, which the next Finish reports.
void Gpu::Abandon() noexcept {
  list_->Close();
  Restart();
}

ComPtr<ID3D12Resource> Gpu::NewBuffer(D3D12_HEAP_TYPE heap, std::size_t size) const {
  D3D12_RESOURCE_STATES state = D3D12_RESOURCE_STATE_COMMON;
  if (heap == D3D12_HEAP_TYPE_UPLOAD) state = D3D12_RESOURCE_STATE_GENERIC_READ;
  if (heap == D3D12_HEAP_TYPE_READBACK) state = D3D12_RESOURCE_STATE_COPY_DEST;
  return NewResource(heap, CD3DX12_RESOURCE_DESC::Buffer(size), state);
}

ComPtr<ID3D12Resource> Gpu::NewResource(D3D12_HEAP_TYPE heap,
                                        const D3D12_RESOURCE_DESC& description,
                                        D3D12_RESOURCE_STATES state,
                                        const D3D12_CLEAR_VALUE* usual_clear) const {
  const CD3DX12_HEAP_PROPERTIES properties(heap);
  ComPtr<ID3D12Resource> resource;
  Check(device_->CreateCommittedResource(&properties, D3D12_HEAP_FLAG_NONE, &description, state,
                                         usual_clear, IID_PPV_ARGS(&resource)),
        "CreateCommittedResource");
  return resource;
}

void Gpu::Write(ID3D12Resource& buffer, std::size_t offset,
                std::span<const std::byte> bytes) const {
  const D3D12_RANGE nothing{};
  const D3D12_RANGE written{offset, offset + bytes.size()};
  void* mapped = nullptr;
  Check(buffer.Map(0, &nothing, &mapped), "Map");
  std::memcpy(static_cast<std::byte*>(mapped) + offset, bytes.data(), bytes.size());
  buffer.Unmap(0, &written);
}

void Gpu::Read(ID3D12Resource& buffer, std::span<std::byte> bytes) const {
  const D3D12_RANGE nothing{};
  const D3D12_RANGE read{0, bytes.size()};
  void* mapped = nullptr;
  Check(buffer.Map(0, &read, &mapped), "Map");
  std::memcpy(bytes.data(), mapped, bytes.size());
  buffer.Unmap(0, &nothing);
}

Staged Gpu::Stage(std::span<const std::byte> bytes) {
  if (bytes.size() > kStagingSize) {
    Retire(NewBuffer(D3D12_HEAP_TYPE_UPLOAD, bytes.size()), bytes.size());
    Write(*retired_.back().Get(), 0, bytes);
    return {retired_.back().Get(), 0};
  }
  if (staged_ + bytes.size() > kStagingSize) {
    Retire(std::exchange(staging_, NewBuffer(D3D12_HEAP_TYPE_UPLOAD, kStagingSize)), kStagingSize);
    staged_ = 0;
  }
  Write(*staging_.Get(), staged_, bytes);
  const std::size_t size = RoundedUp(bytes.size(), D3D12_TEXTURE_DATA_PLACEMENT_ALIGNMENT);
  return {staging_.Get(), std::exchange(staged_, staged_ + size)};
}

void Gpu::Retire(ComPtr<ID3D12Resource> buffer, std::size_t size) {
  retired_.push_back(std::move(buffer));
  retired_size_ += RoundedUp(size, D3D12_DEFAULT_RESOURCE_PLACEMENT_ALIGNMENT);
}

HRESULT Gpu::Restart() {
  ++list_number_;
  HRESULT result = allocator_->Reset();
  if (SUCCEEDED(result)) result = list_->Reset(allocator_.Get(), nullptr);
  retired_.clear();
  retired_size_ = staged_ = 0;
  return result;
}

DescriptorHeap::DescriptorHeap(const Gpu& gpu, D3D12_DESCRIPTOR_HEAP_TYPE type, UINT count)
    : step_(gpu.device().GetDescriptorHandleIncrementSize(type)) {
  const bool seen =
      type == D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV || type == D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER;
  const D3D12_DESCRIPTOR_HEAP_DESC description{
      type, count,
      seen ? D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE : D3D12_DESCRIPTOR_HEAP_FLAG_NONE, 0};
  gpu.Check(gpu.device().CreateDescriptorHeap(&description, IID_PPV_ARGS(&heap_)),
            "CreateDescriptorHeap");
}

D3D12_CPU_DESCRIPTOR_HANDLE DescriptorHeap::ForCpu(UINT index) const {
  D3D12_CPU_DESCRIPTOR_HANDLE first{};
  heap_->GetCPUDescriptorHandleForHeapStart(&first);
  return {first.ptr + index * step_};
}

D3D12_GPU_DESCRIPTOR_HANDLE DescriptorHeap::ForGpu(UINT index) const {
  D3D12_GPU_DESCRIPTOR_HANDLE first{};
  heap_->GetGPUDescriptorHandleForHeapStart(&first);
  return {first.ptr + index * step_};
}

}  // namespace gnomon::d3d12

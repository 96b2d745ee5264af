#include "drivers/d3d9/buffers.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "drivers/common/replayer.h"

namespace gnomon::d3d9 {
namespace {

D3DPOOL PoolOf(BufferUsage usage) {
  if (usage == BufferUsage::kStatic) return D3DPOOL_MANAGED;
  return usage == BufferUsage::kDynamic ? D3DPOOL_DEFAULT : D3DPOOL_SYSTEMMEM;
}

ComPtr<IVertexBuffer> NewVertexBuffer(IDevice& device, UINT bytes, DWORD usage, D3DPOOL pool) {
  return Create<IVertexBuffer>(device, &IDevice::CreateVertexBuffer, "CreateVertexBuffer", bytes,
                               usage, /*FVF=*/0, pool);
}

}  // namespace

void Buffers::Storage::Write(std::size_t offset, std::span<const std::byte> bytes,
                             DWORD lock_flags) const {
  const auto write = [&](auto& buffer) {
    LockedBytes locked = nullptr;
    Check(buffer.Lock(offset, bytes.size(), &locked, lock_flags), "Lock");
    std::memcpy(locked, bytes.data(), bytes.size());
    Check(buffer.Unlock(), "Unlock");
  };
  vertices ? write(*vertices.Get()) : write(*indices.Get());
}

Buffers::Buffers(IDevice& device, const Adapter& adapter, const Playback& playback)
    : device_(device),
      playback_(playback),
      common_usage_(D3DUSAGE_WRITEONLY |
                    (adapter.ShadesVerticesInSoftware() ? D3DUSAGE_SOFTWAREPROCESSING : 0)),
      covering_triangle_{
          NewVertexBuffer(device, sizeof kCoveringTriangle, common_usage_, D3DPOOL_MANAGED)} {
  covering_triangle_.Write(0, std::as_bytes(std::span(kCoveringTriangle)), 0);
  CreateMissing();
}

void Buffers::Upload() {
  for (const auto& [key, storage] : stored_) Fill(key, storage);
}

void Buffers::Update(const UpdateBuffer& update) {
  const std::span<const std::byte> bytes = BytesOf(update.data);
  const std::size_t offset = update.offset * ElementSize(update.data);
  const bool discards = update.mode == UpdateMode::kDiscard;
  for (const auto& [key, storage] : stored_) {
    if (key.buffer != update.buffer) continue;
    const std::size_t start = std::max(offset, key.skipped_bytes);
    if (start - offset < bytes.size()) {
      storage.Write(start - key.skipped_bytes, bytes.subspan(start - offset),
                    discards ? D3DLOCK_DISCARD : D3DLOCK_NOOVERWRITE);
    } else if (discards) {
      Fill(key, storage);  // The update misses this copy, but later ones count on the discard.
    }
  }
}

void Buffers::ReleaseDefaultPool() {
  std::erase_if(stored_,
                [&](const auto& entry) { return PoolOf(UsageOf(entry.first)) == D3DPOOL_DEFAULT; });
}

void Buffers::CreateMissing() {
  for (int buffer = 0; std::cmp_less(buffer, playback_.frame().buffers.size()); ++buffer) {
    Find({buffer});
  }
}

IVertexBuffer* Buffers::Vertices(int buffer, std::size_t skipped) {
  return Find({buffer, skipped * sizeof(float)}).vertices.Get();
}

IIndexBuffer* Buffers::Indices(int buffer) { return Find({buffer}).indices.Get(); }

const Buffers::Storage& Buffers::Find(const Key& key) {
  if (const auto found = stored_.find(key); found != stored_.end()) return found->second;
  const BufferData& data = playback_.buffer(key.buffer);
  const std::size_t size = BytesOf(data).size() - key.skipped_bytes;
  const DWORD usage = common_usage_ | (UsageOf(key) == BufferUsage::kStatic ? 0 : D3DUSAGE_DYNAMIC);
  const D3DPOOL pool = PoolOf(UsageOf(key));
  Storage storage;
  if (std::holds_alternative<std::vector<float>>(data)) {
    storage.vertices = NewVertexBuffer(device_, size, usage, pool);
  } else {
    const D3DFORMAT format = ElementSize(data) == 2 ? D3DFMT_INDEX16 : D3DFMT_INDEX32;
    storage.indices = Create<IIndexBuffer>(device_, &IDevice::CreateIndexBuffer,
                                           "CreateIndexBuffer", size, usage, format, pool);
  }
  Fill(key, storage);
  return stored_.emplace(key, std::move(storage)).first->second;
}

void Buffers::Fill(const Key& key, const Storage& storage) const {
  storage.Write(0, BytesOf(playback_.buffer(key.buffer)).subspan(key.skipped_bytes),
                UsageOf(key) == BufferUsage::kStatic ? 0 : D3DLOCK_DISCARD);
}

}  // namespace gnomon::d3d9

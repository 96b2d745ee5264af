#pragma once

#include <cstddef>
#include <map>
#include <span>

#include "drivers/d3d9/adapter.h"
#include "reference/frame/playback.h"

namespace gnomon::d3d9 {

// A frame's vertex and index buffers. Static ones are managed, and dynamic ones are in the default
// or the system-memory pool. Only those in the default pool are written again after a reset.
class Buffers {
 public:
  // The playback must outlive it.
  Buffers(IDevice& device, const Adapter& adapter, const Playback& playback);

  // Gives every buffer the contents that it has in the playback.
  void Upload();

  void Update(const UpdateBuffer& update);

  // For before and after a reset.
  void ReleaseDefaultPool();
  void CreateMissing();

  // The buffer from float `skipped` on. Past 0 that is a copy, made when it is first asked for.
  IVertexBuffer* Vertices(int buffer, std::size_t skipped);
  IIndexBuffer* Indices(int buffer);

  IVertexBuffer* covering_triangle() const { return covering_triangle_.vertices.Get(); }

 private:
  struct Key {
    int buffer = 0;
    std::size_t skipped_bytes = 0;
    friend auto operator<=>(const Key&, const Key&) = default;
  };

  // One of the two is set.
  struct Storage {
    ComPtr<IVertexBuffer> vertices{};
    ComPtr<IIndexBuffer> indices{};

    void Write(std::size_t offset, std::span<const std::byte> bytes, DWORD lock_flags) const;
  };

  const Storage& Find(const Key& key);
  void Fill(const Key& key, const Storage& storage) const;
  BufferUsage UsageOf(const Key& key) const { return playback_.frame().buffers[key.buffer].usage; }

  IDevice& device_;
  const Playback& playback_;
  DWORD common_usage_;
  std::map<Key, Storage> stored_;
  Storage covering_triangle_;
};

}  // namespace gnomon::d3d9

#pragma once

#include <cstdint>
#include <span>

#include "conformance/cases/fuzz/palette.h"
#include "reference/lattice/builder.h"

namespace gnomon {

// Brings vertices to a draw by a random route: static or dynamic buffers, with or without indices.
class VertexStore {
 public:
  VertexStore(Random& random, const Palette& palette, FrameBuilder& builder);

  // Binds buffers in the builder's state and adds any updates. The vertices have the state's
  // layout. The draw is valid until the next call.
  Draw Store(std::span<const float> vertices);

 private:
  // A dynamic buffer that is filled from its start, and discarded when it is full.
  struct Ring {
    BufferId buffer{};
    std::uint32_t used = 0;
  };

  std::uint32_t Append(Ring& ring, const BufferData& data);
  Draw StoreDynamic(std::span<const float> vertices);
  Draw StoreStatic(std::span<const float> vertices);

  Random& random_;
  const Palette& palette_;
  FrameBuilder& builder_;
  BufferId spare_vertices_{};
  BufferId indices_{};
  Ring dynamic_vertices_;
  Ring dynamic_indices_;
};

}  // namespace gnomon

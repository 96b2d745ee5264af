#pragma once

#include <cstdint>
#include <span>

#include "conformance/cases/fuzz/palette.h"
#include "reference/frame/state.h"
#include "reference/lattice/builder.h"
#include "reference/lattice/random.h"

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

// Random values that several parts of the fuzzer take. Braces evaluate from left to right and
// arguments need not, so no call in this folder has two random arguments.
inline std::uint8_t AnyByte(Random& random) {
  return static_cast<std::uint8_t>(random.Int(0, 255));
}

inline float Sixteenths(Random& random, int least, int greatest) {
  return static_cast<float>(random.Int(least, greatest)) / 16;
}

inline Float4 AnyColor(Random& random) {
  Float4 color{};
  for (float& channel : color) channel = Sixteenths(random, 0, 16);
  return color;
}

// A rectangle inside `bounds`, which starts at the origin. It is not empty.
Rect AnyRect(Random& random, const Rect& bounds);

// A rectangle, a strip or a closed solid, in or around the viewport as the palette allows.
Corners AnyTriangles(Random& random, const Palette& palette, const Rect& viewport);

// Gives one position, wherever it occurs in the vertices, a w of 0 or nearly 0.
void SendCornerToInfinity(Random& random, const VertexLayout& layout, std::span<float> vertices);

}  // namespace gnomon

#include "conformance/cases/fuzz/random_geometry.h"

#include <numeric>
#include <vector>

#include "reference/frame/playback.h"

namespace gnomon {
namespace {

using Floats = std::vector<float>;
using Indices16 = std::vector<std::uint16_t>;
using Indices32 = std::vector<std::uint32_t>;

// Each holds two of the largest draws, of 12 corners with 13 floats each.
constexpr std::size_t kRingFloats = 320;
constexpr std::size_t kRingIndices = 24;

}  // namespace

VertexStore::VertexStore(Random& random, const Palette& palette, FrameBuilder& builder)
    : random_(random), palette_(palette), builder_(builder) {
  spare_vertices_ = builder.AddBuffer({});
  indices_ = builder.AddBuffer(
      {palette.Has(Feature::kIndex32) ? BufferData{Indices32{}} : BufferData{Indices16{}}});
  if (!palette.Has(Feature::kDynamicBuffers)) return;
  const BufferUsage usage = random.Pick({BufferUsage::kDynamic, BufferUsage::kSystemMemory});
  dynamic_vertices_.buffer = builder.AddBuffer({Floats(kRingFloats), usage});
  dynamic_indices_.buffer = builder.AddBuffer({Indices16(kRingIndices), usage});
}

Draw VertexStore::Store(std::span<const float> vertices) {
  builder_.state.index_buffer.reset();
  const bool dynamic = palette_.Has(Feature::kDynamicBuffers) && !random_.OneIn(3);
  return dynamic ? StoreDynamic(vertices) : StoreStatic(vertices);
}

std::uint32_t VertexStore::Append(Ring& ring, const BufferData& data) {
  const auto count = static_cast<std::uint32_t>(ElementCount(data));
  const bool discard = random_.OneIn(4) ||
                       ring.used + count > ElementCount(builder_.frame().buffers[ring.buffer].data);
  const std::uint32_t offset = discard ? 0 : ring.used;
  builder_.Add(UpdateBuffer{ring.buffer, offset, data,
                            discard ? UpdateMode::kDiscard : UpdateMode::kNoOverwrite});
  ring.used = offset + count;
  return offset;
}

Draw VertexStore::StoreDynamic(std::span<const float> vertices) {
  State& state = builder_.state;
  state.vertex_buffer = dynamic_vertices_.buffer;
  Draw draw{.count = static_cast<std::uint32_t>(vertices.size() / state.layout.stride),
            .vertex_offset = Append(dynamic_vertices_, Floats(vertices.begin(), vertices.end()))};
  if (random_.OneIn(2)) return draw;
  Indices16 indices(draw.count);
  std::iota(indices.begin(), indices.end(), 0);
  state.index_buffer = dynamic_indices_.buffer;
  draw.first = Append(dynamic_indices_, indices);
  return draw;
}

Draw VertexStore::StoreStatic(std::span<const float> vertices) {
  State& state = builder_.state;
  state.vertex_buffer = random_.Pick({BufferId{0}, spare_vertices_});
  if (random_.OneIn(2)) {
    Draw draw = builder_.Store(vertices);
    if (random_.OneIn(3)) std::swap(draw.first, draw.base_vertex);
    return draw;
  }
  state.index_buffer = indices_;
  // Indices past 16 bits need a megabyte of vertices, so they are rare.
  if (palette_.Has(Feature::kIndex32) && state.layout.stride <= 4 && random_.OneIn(32)) {
    state.vertex_buffer = builder_.AddBuffer({Floats(state.layout.stride << 16)});
  }
  return builder_.Store(vertices);
}

}  // namespace gnomon

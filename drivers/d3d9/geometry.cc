#include "drivers/d3d9/geometry.h"

#include <algorithm>
#include <cstdint>

#include "drivers/common/replayer.h"
#include "drivers/d3d9/vertex_shader.h"
#include "reference/frame/api_rules.h"

namespace gnomon::d3d9 {
namespace {

// Pixel centres are at whole coordinates here, so everything moves half a pixel left and up.
Float4 HalfPixelShift(const Rect& viewport) {
  return {-1 / static_cast<float>(viewport.width), 1 / static_cast<float>(viewport.height), 0, 0};
}

// Direct3D copies or transforms only this range, when the vertices are in system memory.
std::pair<UINT, UINT> IndexRange(const Playback& playback, UINT first, UINT corners) {
  const VertexFetch fetch(playback, {.first = first, .count = corners});
  std::size_t least = SIZE_MAX;
  std::size_t greatest = 0;
  for (UINT corner = 0; corner < corners; ++corner) {
    least = std::min(least, fetch.VertexAt(corner));
    greatest = std::max(greatest, fetch.VertexAt(corner));
  }
  return {least, greatest};
}

}  // namespace

Geometry::Geometry(const WindowDevice& device, const Caps& caps, const Target& bound,
                   Buffers& buffers)
    : device_(device.get()),
      caps_(caps),
      bound_(bound),
      buffers_(buffers),
      stage_(device.vertex_stage()) {}

void Geometry::Submit(const Draw& draw, const Playback& playback) {
  if (draw.count == 0) return;  // Direct3D rejects an empty draw.
  const State& state = playback.state();
  const UINT stride = state.layout.stride;
  // Without stream offsets, whole vertices go into the base vertex. A stream cannot start inside a
  // vertex then, so the rest takes a copy of the buffer that starts there.
  const UINT in_stream = HasStreamOffsets(caps_) ? draw.vertex_offset : 0;
  const UINT left_over = draw.vertex_offset - in_stream;
  const UINT base_vertex = draw.base_vertex + left_over / stride;
  constexpr UINT kFloat = sizeof(float);
  Prepare(state, {buffers_.Vertices(state.vertex_buffer, left_over % stride), in_stream * kFloat,
                  stride * kFloat});

  const UINT most = std::max<UINT>(caps_.MaxPrimitiveCount, 1);
  for (UINT done = 0, count = 0; done < draw.count / 3; done += count) {
    count = std::min(draw.count / 3 - done, most);
    const UINT first = draw.first + 3 * done;
    if (state.index_buffer) {
      const auto [least, greatest] = IndexRange(playback, first, 3 * count);
      stage_.DrawIndexed({.indices = buffers_.Indices(*state.index_buffer),
                          .base_vertex = base_vertex,
                          .least_index = least,
                          .vertex_count = greatest - least + 1,
                          .first = first,
                          .count = count});
    } else {
      Check(device_.DrawPrimitive(D3DPT_TRIANGLELIST, base_vertex + first, count), "DrawPrimitive");
    }
  }
}

void Geometry::Cover(const State& state) {
  Prepare(state, {.buffer = buffers_.covering_triangle(), .stride = sizeof(Float4)});
  Check(device_.DrawPrimitive(D3DPT_TRIANGLELIST, 0, 1), "DrawPrimitive");
}

void Geometry::Prepare(const State& state, const Stream& stream) {
  const std::vector<VertexElement> elements = ElementsOf(state.shader, state.layout);
  stage_.Use(state.shader, elements);
  for (int number = 0; number <= elements.back().stream; ++number) {
    if (Changes(streams_[number], stream)) SetStream(device_, number, stream);
  }
  if (Changes(matrix_, state.matrix)) stage_.SetConstants(kMatrixRegister, *matrix_);
  if (Changes(shift_, HalfPixelShift(ViewportOf(state, bound_)))) {
    stage_.SetConstants(kShiftRegister, *shift_);
  }
  if (state.shader == Shader::kExtrude && Changes(light_, state.light)) {
    stage_.SetConstants(kLightRegister, *light_);
  }
}

}  // namespace gnomon::d3d9

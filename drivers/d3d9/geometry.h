#pragma once

#include <array>
#include <optional>

#include "drivers/d3d9/buffers.h"
#include "drivers/d3d9/version.h"
#include "drivers/d3d9/window_device.h"

namespace gnomon::d3d9 {

// Draws triangles, with the shader, constants and streams that they need, where those are not set
// already. It must not outlive a reset.
class Geometry {
 public:
  // `bound` is read at each draw.
  Geometry(const WindowDevice& device, const Caps& caps, const Target& bound, Buffers& buffers);

  void Submit(const Draw& draw, const Playback& playback);

  // Draws kCoveringTriangle, whatever buffers the state names.
  void Cover(const State& state);

 private:
  void Prepare(const State& state, const Stream& stream);

  IDevice& device_;
  const Caps& caps_;
  const Target& bound_;
  Buffers& buffers_;
  VertexStage& stage_;
  std::array<Stream, kMaxStreams> streams_{};
  std::optional<Float4x4> matrix_;
  std::optional<Float4> shift_;
  std::optional<Float4> light_;
};

}  // namespace gnomon::d3d9

// Builds a Frame from triangles given in pixels. With a target whose sides are powers of two and
// corners on the 1/16-pixel grid, no device rounds a position: that is a lattice frame.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "reference/frame/frame.h"

namespace gnomon {

struct Corner {
  float x = 0;  // In pixels from the target's top left corner.
  float y = 0;
  float z = 0.5F;  // Before the depth range.
  float w = 1;
  Float4 color{1, 1, 1, 1};
  std::array<float, 2> uv0{};
  std::array<float, 2> uv1{};
};

using Corners = std::vector<Corner>;

// Two triangles, with no pixel centre on an edge. Colours are white, and each pair of texture
// coordinates spans the rectangle.
Corners QuadCorners(const Rect& rect, float z = 0.5F, Winding winding = Winding::kCounterClockwise);

// The same triangles, wound the other way.
Corners Reversed(Corners corners);

Corners operator+(Corners first, const Corners& second);

inline constexpr VertexLayout kBuilderLayout{.stride = 12, .color = 4, .uv0 = 8, .uv1 = 10};
inline constexpr Planes kAllPlanes{.color = true, .depth = true, .stencil = true};

class FrameBuilder {
 public:
  // Buffer 0 is the static vertex buffer that Store fills.
  FrameBuilder(int width, int height);

  // Changes reach the frame as one SetState before the next command.
  State state{.layout = kBuilderLayout};

  Frame& frame() { return frame_; }
  Rect bounds() const { return bound().bounds(); }  // Of the open pass, or of the target.

  void Add(Command command);
  BufferId AddBuffer(Buffer buffer);
  TextureId AddTexture(Texture texture);
  SurfaceId AddSurface(Surface surface);

  // The corners as vertices of the current layout, placed for the current viewport and an identity
  // matrix. Where attributes overlap, the position wins.
  std::vector<float> Vertices(std::span<const Corner> corners) const;

  // Appends vertices of the current layout to the current vertex buffer, and indices for them to
  // the current index buffer if there is one. Returns the draw, which may be added many times.
  Draw Store(std::span<const float> vertices);
  Draw Store(std::span<const Corner> corners) { return Store(Vertices(corners)); }

  void Triangles(const Corners& corners) { Add(Store(corners)); }
  void Quad(const Rect& rect, float z = 0.5F, Winding winding = Winding::kCounterClockwise) {
    Triangles(QuadCorners(rect, z, winding));
  }

  // A capture for each sample. With several, their names get "-s0", "-s1" and so on.
  void CaptureSamples(Capture capture);

  // Captures those of the planes that the target has, if any, as "end", and gives the frame up.
  Frame Finish(Planes planes = kAllPlanes);

 private:
  Target bound() const;

  Frame frame_;
  std::optional<BeginPass> pass_;
  State sent_;
};

}  // namespace gnomon

#include "conformance/tools/triage/history.h"

#include <algorithm>
#include <utility>

#include "reference/frame/stencil_rules.h"

namespace gnomon {
namespace {

// Runs the oracle's own stages on one pixel, so every value is the oracle's.
class Tracer {
 public:
  Tracer(const Frame& frame, DepthFormat format, int x, int y)
      : playback_(frame),
        options_{.depth_format = format},
        surfaces_(frame, format),
        framebuffer_(surfaces_.FramebufferOf(playback_.binding(), playback_.binding().sheets[0])),
        pixel_{x, y, 1, 1} {}

  std::vector<PixelEvent> Run() && {
    for (const Command& command : playback_.frame().commands) {
      playback_.Play(command, *this);
      ++command_;
    }
    return std::move(events_);
  }

  void operator()(Clearing clearing) {
    if (!Holds(clearing.extent.rect)) return;
    const PixelValue before = Value();
    clearing.extent.rect = pixel_;
    ClearPlanes(clearing.values, clearing.extent, framebuffer_);
    events_.push_back({command_, {}, before, Value()});
  }

  void operator()(const Draw& draw) {
    // Culled and scissored triangles are set up too: a faulty device may draw them.
    Pipeline pipeline(playback_, draw, options_, surfaces_);
    pipeline.state.cull = CullMode::kNone;
    pipeline.drawable = pipeline.viewport;
    ClipPolygon polygon;
    for (std::size_t index = 0; index < pipeline.triangle_count; ++index) {
      ForEachPiece(pipeline, index, polygon,
                   [&](const SnappedTriangle& piece, const auto& corners) {
                     if (!Holds(piece.bounds) || !piece.Covers(pixel_.x, pixel_.y)) return;
                     Process(pipeline, index, piece, PieceShader(pipeline, index, piece, corners));
                   });
    }
  }

  void operator()(const OneOf<Capture, Binding, Transfer> auto& /*changes nothing*/) {}

 private:
  bool Holds(const Rect& rect) const { return !Intersect(rect, pixel_).empty(); }

  PixelValue Value() const {
    return {framebuffer_.color.at(pixel_.x, pixel_.y), framebuffer_.depth.at(pixel_.x, pixel_.y),
            framebuffer_.stencil.at(pixel_.x, pixel_.y)};
  }

  void Process(const Pipeline& pipeline, std::size_t index, const SnappedTriangle& piece,
               const PieceShader& shader) {
    const State& state = playback_.state();
    const PixelValue before = Value();
    TracedFragment fragment{.triangle = index,
                            .front = piece.front,
                            .depth = FragmentDepth(pipeline, piece, pixel_.x, pixel_.y),
                            .face = pipeline.face(piece.front)};
    if (IsCulled(state.cull, piece.front)) {
      fragment.fate = Fate::kCulled;
    } else if (!Holds(DrawableRect(state, playback_.frame().target))) {
      fragment.fate = Fate::kScissored;
    } else {
      fragment.fate = ProcessFragment(pipeline, piece, shader, pixel_.x, pixel_.y, framebuffer_);
    }
    if (state.stencil.test) {
      if (fragment.fate == Fate::kStencilFail) fragment.op = fragment.face.on_stencil_fail;
      if (fragment.fate == Fate::kDepthFail) fragment.op = fragment.face.on_depth_fail;
      if (fragment.fate == Fate::kPass) fragment.op = fragment.face.on_pass;
    }
    events_.push_back({command_, fragment, before, Value()});
  }

  Playback playback_;
  RasterOptions options_;
  SurfaceStore surfaces_;
  Framebuffer framebuffer_;
  Rect pixel_;
  std::size_t command_ = 0;
  std::vector<PixelEvent> events_;
};

}  // namespace

std::vector<PixelEvent> HistoryOf(const Frame& frame, DepthFormat format, int x, int y) {
  return Tracer(frame, format, x, y).Run();
}

}  // namespace gnomon

#include "conformance/tools/triage/history.h"

#include <algorithm>
#include <utility>

#include "reference/frame/stencil_rules.h"
#include "reference/raster/plain/fragment_ops.h"
#include "reference/raster/plain/setup.h"

namespace gnomon {
namespace {

// Runs the oracle's own stages on one pixel, so every value is the oracle's.
class Tracer {
 public:
  Tracer(const Frame& frame, DepthFormat format, int x, int y)
      : playback_(frame),
        options_{.depth_format = format},
        framebuffer_(MakeFramebuffer(frame.target, format)),
        pixel_{x, y, 1, 1} {
    Wipe(kInitialContents);
  }

  std::vector<PixelEvent> Run() && {
    for (const Command& command : playback_.frame().commands) {
      playback_.Apply(command);
      const auto* clear = std::holds_alternative<ResetDevice>(command)
                              ? &kInitialContents
                              : std::get_if<Clear>(&command);
      const PixelValue before = Value();
      if (clear != nullptr && Wipe(*clear)) events_.push_back({command_, {}, before, Value()});
      if (const auto* draw = std::get_if<Draw>(&command)) Trace(*draw);
      ++command_;
    }
    return std::move(events_);
  }

 private:
  bool Holds(const Rect& rect) const { return !Intersect(rect, pixel_).empty(); }

  PixelValue Value() const {
    return {framebuffer_.color.at(pixel_.x, pixel_.y), framebuffer_.depth.at(pixel_.x, pixel_.y),
            framebuffer_.stencil.at(pixel_.x, pixel_.y)};
  }

  bool Wipe(const Clear& clear) {
    ClearExtent extent = ExtentOf(clear, playback_.state(), playback_.frame());
    if (!Holds(extent.rect)) return false;
    extent.rect = pixel_;
    ClearPlanes(clear, extent, framebuffer_);
    return true;
  }

  void Trace(const Draw& draw) {
    // Culled and scissored triangles are set up too: a faulty device may draw them.
    Pipeline pipeline(playback_, draw, options_);
    pipeline.state.cull = CullMode::kNone;
    pipeline.drawable = pipeline.viewport;
    const auto inside = [&](const EdgeFunction& edge) {
      return edge.At(pixel_.x, pixel_.y) >= edge.LeastInside();
    };
    ClipPolygon polygon;
    for (std::size_t index = 0; index < pipeline.triangle_count; ++index) {
      ForEachPiece(pipeline, index, polygon,
                   [&](const SnappedTriangle& piece, const auto& corners) {
                     if (!Holds(piece.bounds) || !std::ranges::all_of(piece.edges, inside)) return;
                     Process(pipeline, index, piece, PieceShader(pipeline, index, piece, corners));
                   });
    }
  }

  void Process(const Pipeline& pipeline, std::size_t index, const SnappedTriangle& piece,
               const PieceShader& shader) {
    const float depth = std::clamp(piece.depth.At(pixel_.x, pixel_.y), pipeline.depth_limits.least,
                                   pipeline.depth_limits.greatest);
    TracedFragment fragment{.triangle = index,
                            .front = piece.front,
                            .depth = RoundDepth(depth, pipeline.format),
                            .face = pipeline.face(piece.front)};
    fragment.fate = FateOf(pipeline, fragment, shader);
    if (pipeline.state.stencil.test) {
      if (fragment.fate == Fate::kStencilFail) fragment.op = fragment.face.on_stencil_fail;
      if (fragment.fate == Fate::kDepthFail) fragment.op = fragment.face.on_depth_fail;
      if (fragment.fate == Fate::kPass) fragment.op = fragment.face.on_pass;
    }
    const PixelValue before = Value();
    if (fragment.fate > Fate::kScissored) {
      ProcessFragment(pipeline, piece, shader, pixel_.x, pixel_.y, framebuffer_);
    }
    events_.push_back({command_, fragment, before, Value()});
  }

  Fate FateOf(const Pipeline& pipeline, const TracedFragment& fragment,
              const PieceShader& shader) const {
    const State& state = playback_.state();
    const PixelValue stored = Value();
    if (IsCulled(state.cull, fragment.front)) return Fate::kCulled;
    if (!Holds(DrawableRect(state, playback_.frame().target))) return Fate::kScissored;
    if (stored.depth < pipeline.bounds_min || stored.depth > pipeline.bounds_max) {
      return Fate::kOutOfBounds;
    }
    const auto alpha = static_cast<float>(shader.At(pixel_.x, pixel_.y)[3]);
    if (!Passes(state.alpha.compare, alpha, state.alpha.reference)) return Fate::kAlphaFail;
    if (!PassesStencilTest(fragment.face, stored.stencil)) return Fate::kStencilFail;
    return Passes(pipeline.depth_compare, fragment.depth, stored.depth) ? Fate::kPass
                                                                        : Fate::kDepthFail;
  }

  Playback playback_;
  RasterOptions options_;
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

#include "reference/raster/tuned/kernels.h"

#include <algorithm>
#include <bit>

#include "reference/frame/fields.h"
#include "reference/raster/plain/plain.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/raster/tuned/fill_kernel.cc"
#include <hwy/foreach_target.h>  // Includes this file again for each target.

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "reference/raster/tuned/painter-inl.h"
#include "reference/raster/tuned/run_tests-inl.h"
#include "reference/raster/tuned/spans-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gnomon::HWY_NAMESPACE {
namespace {

// One colour that replaces the target's, with no arithmetic for each fragment.
class FlatPainter {
 public:
  explicit FlatPainter(const State& state) : written_(WrittenBits(state.color_mask)) {
    Rgba8 pixel{};
    std::ranges::transform(state.color, pixel.begin(), ToUnorm8);
    pixel_ = std::bit_cast<std::int32_t>(pixel) & written_;
  }

  HWY_INLINE void Paint(IntMask passes, std::int32_t* pixels) const {
    const IntVec old = hn::LoadU(Ints(), pixels);
    const IntVec fresh = hn::Or(hn::AndNot(AllInts(written_), old), AllInts(pixel_));
    hn::StoreU(hn::IfThenElse(passes, fresh, old), Ints(), pixels);
  }

 private:
  std::int32_t written_;
  std::int32_t pixel_ = 0;
};

// Calls fill(spans) to drain the spans of the work's pieces, a list at a time.
template <class Fill>
HWY_INLINE void ForEachSpanList(const BandWork& work, const Fill& fill) {
  SpanList spans;
  for (std::size_t next = 0; next < work.bin.size();) {
    for (; next < work.bin.size() && !spans.full(); ++next) spans.AddPiece(work, work.bin[next]);
    fill(spans);
  }
}

// One band of the planes.
struct BandPlanes {
  BandPlanes(const BandWork& work, Framebuffer& framebuffer)
      : top(work.band * kBandRows),
        pitch(framebuffer.depth.width),
        depths(&framebuffer.depth.at(0, top)),
        stencils(&framebuffer.stencil.at(0, top)),
        colors(AsLanes(&framebuffer.color.at(0, top))) {}

  // The processor foresees a walk along a row, but not one down the short rows of a piece.
  template <bool WithStencil>
  HWY_INLINE void Prefetch(const SpanList::Span& span) const {
    constexpr int kInCacheLine = 64 / sizeof(StoredDepth);
    std::ptrdiff_t at = span.row * pitch + span.begin;
    const std::ptrdiff_t end = span.row * pitch + span.end;
    do {
      hwy::Prefetch(depths + at);
      hwy::Prefetch(colors + at);
      if (WithStencil) hwy::Prefetch(stencils + at);
      at += kInCacheLine;
    } while (at < end);
  }

  int top;
  std::ptrdiff_t pitch;
  StoredDepth* depths;
  std::uint8_t* stencils;
  std::int32_t* colors;
};

// For a draw that has only the depth test. Calls paint(lanes that pass, pixels).
template <DepthEncoding Encoding, class Paint>
HWY_NOINLINE void TestOnlyDepths(const BandWork& work, SpanList& spans, const BandPlanes band,
                                 const DepthTest test, const Paint paint) {
  const Piece* const pieces = work.pieces.data();
  spans.Drain([&](const SpanList::Span& span, const SpanList::Span& later) HWY_ATTR {
    band.Prefetch<false>(later);
    const DepthPlane plane = pieces[span.piece].depth;
    WalkSpan<Encoding>(plane, test.limits, band.top + span.row, span.begin, span.end,
                       [&](int x, IntVec incoming, IntMask covered) HWY_ATTR {
                         const std::ptrdiff_t at = span.row * band.pitch + x;
                         paint(hn::And(test.Apply(incoming, covered, band.depths + at), covered),
                               band.colors + at);
                       });
  });
}

// Runs all the tests, and calls paint_vector(lanes, pixels) and paint_run(run) for what passes. A
// run's stencil is tested first and in bytes, so a run in shadow costs no depths.
template <DepthEncoding Encoding, class PaintVector, class PaintRun>
HWY_NOINLINE void TestRuns(const BandWork& work, SpanList& spans, const BandPlanes band,
                           const RunTests& tests, const PaintVector paint_vector,
                           const PaintRun paint_run) {
  const DepthTest depth_test = tests.depth;  // No store to a plane can alias a copy.
  const Piece* const pieces = work.pieces.data();
  spans.Drain([&](const SpanList::Span& span, const SpanList::Span& later) HWY_ATTR {
    band.Prefetch<true>(later);
    const Piece& piece = pieces[span.piece];
    const StencilTest& stencil = tests.stencil[static_cast<int>(piece.front)];
    const DepthPlane plane = piece.depth;
    const FloatVec at_row = hn::Set(Floats(), plane.AtRow(band.top + span.row));
    int x = span.begin;
    do {
      const std::ptrdiff_t at = span.row * band.pitch + x;
      const int length = std::min(span.end - x, LaneCount(RunBytes()));
      const std::uint32_t live = tests.WithinBounds(band.depths + at, ~0U >> (32 - length));
      const std::uint32_t unmasked = stencil.Passing(band.stencils + at, live);
      std::uint32_t passed = 0;
      for (int i = 0; unmasked != 0 && i < length; i += LaneCount(Ints())) {
        const IntVec columns = hn::Add(hn::Iota(Ints(), 0), AllInts(x + i));
        const IntVec incoming =
            RoundDepths<Encoding>(UnroundedDepths(plane, depth_test.limits, at_row, columns));
        const IntMask chosen = MaskOf(Ints(), unmasked >> i);
        const IntMask passes = depth_test.Apply(incoming, chosen, band.depths + at + i);
        paint_vector(hn::And(passes, chosen), band.colors + at + i);
        passed |= BitsOf(Ints(), passes) << i;
      }
      passed &= unmasked;
      stencil.Update(band.stencils + at, live, unmasked, passed);
      paint_run(Run{span.piece, x, band.top + span.row, passed});
      x += LaneCount(RunBytes());
    } while (x < span.end);
  });
}

template <DepthEncoding Encoding>
void FillIn(const BandWork& work, Framebuffer& framebuffer) {
  const State& state = work.pipeline->state;
  const RunTests tests(*work.pipeline);
  const BandPlanes band(work, framebuffer);
  const auto fill_flat = [&](const auto& paint) HWY_ATTR {
    ForEachSpanList(work, [&](SpanList& spans) HWY_ATTR {
      if (tests.OnlyDepth()) {
        TestOnlyDepths<Encoding>(work, spans, band, tests.depth, paint);
      } else {
        TestRuns<Encoding>(work, spans, band, tests, paint, [](const Run& /*run*/) {});
      }
    });
  };
  const auto unpainted = [](IntMask /*passes*/, std::int32_t* /*pixels*/) HWY_ATTR {};
  if (state.color_mask == ColorMask::kNone) {
    fill_flat(unpainted);
  } else if (!UsesVertexColor(state.shader) && state.blend == Blend::kOff && !state.fetch) {
    fill_flat([flat = FlatPainter(state)](IntMask passes, std::int32_t* pixels)
                  HWY_ATTR { flat.Paint(passes, pixels); });
  } else {
    Painter painter(work, framebuffer.color);
    ForEachSpanList(work, [&](SpanList& spans) HWY_ATTR {
      TestRuns<Encoding>(work, spans, band, tests, unpainted,
                         [&](const Run& run) HWY_ATTR { painter.Add(run); });
    });
    painter.Flush();
  }
}

void FillOneByOne(const BandWork& work, Framebuffer& framebuffer) {
  const auto fill_span = [&](const SpanList::Span& span, const SpanList::Span& /*later*/) {
    const Piece& piece = work.pieces[span.piece];
    const SnappedTriangle triangle{.depth = piece.depth, .front = piece.front};
    for (int x = span.begin; x < span.end; ++x) {
      ProcessFragment(*work.pipeline, triangle, work.shaders[span.piece], x,
                      work.band * kBandRows + span.row, framebuffer);
    }
  };
  ForEachSpanList(work, [&](SpanList& spans) HWY_ATTR { spans.Drain(fill_span); });
}

void FillKernel(const BandWork& work, Framebuffer& framebuffer) {
  if (ShadesOneByOne(*work.pipeline)) {
    FillOneByOne(work, framebuffer);
  } else if (!IsFloat(work.pipeline->format)) {
    FillIn<DepthEncoding::kFixed>(work, framebuffer);
  } else {
    FillIn<DepthEncoding::kFloat>(work, framebuffer);
  }
}

}  // namespace
}  // namespace gnomon::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gnomon {

HWY_EXPORT(FillKernel);

bool CanFill(const State& state) {
  static const FieldSet kAccepted = FieldSet(kVersion1Fields).set(*FieldNamed("fetch"));
  return UsesOnly(kAccepted, state) && (!state.fetch || state.fetch->use != FetchUse::kOutput);
}

void Fill(const BandWork& work, Framebuffer& framebuffer) {
  HWY_DYNAMIC_DISPATCH(FillKernel)(work, framebuffer);
}

}  // namespace gnomon
#endif

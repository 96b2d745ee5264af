#include "reference/raster/tuned/kernels.h"

#include <algorithm>
#include <bit>

#include "reference/raster/plain/plain.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/raster/tuned/fill_kernel.cc"
#include <hwy/foreach_target.h>  // Includes this file again for each target.

#include <hwy/highway.h>

#include "reference/raster/tuned/color-inl.h"
#include "reference/raster/tuned/spans-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gnomon::HWY_NAMESPACE {
namespace {

HWY_INLINE IntMask PassingLanes(Compare compare, IntVec incoming, IntVec stored) {
  return hn::TestBit(AllInts(static_cast<int>(compare)),
                     ByOrder(incoming, stored, AllInts(1), AllInts(2), AllInts(4)));
}

// Before the write mask, which also drops what lies above the low byte.
HWY_INLINE IntVec OpResult(StencilOp op, IntVec stored, IntVec reference) {
  const IntVec one = AllInts(1);
  switch (op) {
    case StencilOp::kKeep: break;
    case StencilOp::kZero: return AllInts(0);
    case StencilOp::kReplace: return reference;
    case StencilOp::kIncrementSaturate: return hn::Min(hn::Add(stored, one), AllInts(255));
    case StencilOp::kDecrementSaturate: return hn::Max(hn::Sub(stored, one), AllInts(0));
    case StencilOp::kInvert: return hn::Not(stored);
    case StencilOp::kIncrementWrap: return hn::Add(stored, one);
    case StencilOp::kDecrementWrap: return hn::Sub(stored, one);
  }
  return stored;
}

bool WritesStencil(const StencilFace& face) {
  return face.write_mask != 0 &&
         (face.on_pass != StencilOp::kKeep || face.on_depth_fail != StencilOp::kKeep ||
          face.on_stencil_fail != StencilOp::kKeep);
}

struct StencilTest {
  explicit StencilTest(const StencilFace& given)
      : face(given),
        writes(WritesStencil(given)),
        used(writes || given.compare != Compare::kAlways) {}

  // Tests and updates the stencil of the live lanes, and returns the lanes that pass its test.
  HWY_INLINE IntMask Apply(IntMask live, IntMask depth_passes, std::uint8_t* stencils) const {
    const IntVec reference = AllInts(static_cast<int>(face.reference));
    const IntVec read_mask = AllInts(face.read_mask);
    const IntVec value = hn::PromoteTo(Ints(), hn::LoadU(Bytes(), stencils));
    const IntMask passes =
        PassingLanes(face.compare, hn::And(reference, read_mask), hn::And(value, read_mask));
    if (!writes) return passes;
    const IntVec result =
        hn::IfThenElse(passes,
                       hn::IfThenElse(depth_passes, OpResult(face.on_pass, value, reference),
                                      OpResult(face.on_depth_fail, value, reference)),
                       OpResult(face.on_stencil_fail, value, reference));
    const IntVec written = hn::IfThenElseZero(live, AllInts(face.write_mask));
    const IntVec merged = hn::Or(hn::AndNot(written, value), hn::And(written, result));
    hn::StoreU(hn::DemoteTo(Bytes(), merged), Bytes(), stencils);
    return passes;
  }

  StencilFace face;
  bool writes;
  bool used;
};

// What the depth stages read, copied out so that no store to a plane can alias it.
struct Tests {
  explicit Tests(const Pipeline& pipeline)
      : depth_compare(pipeline.depth_compare),
        depth_write(pipeline.depth_write),
        below_bounds(static_cast<int>(pipeline.bounds_min) - 1),
        above_bounds(static_cast<int>(pipeline.bounds_max) + 1) {}

  // Updates depth and stencil, and returns the lanes that go on to be coloured.
  HWY_INLINE IntMask Apply(const StencilTest& stencil, IntVec incoming, IntMask covered,
                           StoredDepth* depths, std::uint8_t* stencils) const {
    const IntVec stored = LoadDepths(depths);
    const IntMask live = hn::And(covered, hn::And(hn::Gt(stored, AllInts(below_bounds)),
                                                  hn::Lt(stored, AllInts(above_bounds))));
    IntMask passes = hn::And(live, PassingLanes(depth_compare, incoming, stored));
    if (stencil.used) passes = hn::And(passes, stencil.Apply(live, passes, stencils));
    if (depth_write) {
      const hn::RebindToUnsigned<Ints> words;
      hn::StoreU(hn::BitCast(words, hn::IfThenElse(passes, incoming, stored)), words, depths);
    }
    return passes;
  }

  Compare depth_compare;
  bool depth_write;
  int below_bounds;
  int above_bounds;
};

std::int32_t FlatPixel(const Float4& color) {
  Rgba8 pixel{};
  std::ranges::transform(color, pixel.begin(), ToUnorm8);
  return std::bit_cast<std::int32_t>(pixel);
}

// Calls fill(spans) to drain the spans of the work's pieces, a list at a time.
template <class Fill>
HWY_INLINE void ForEachSpanList(const BandWork& work, const Fill& fill) {
  SpanList spans;
  for (std::size_t next = 0; next < work.bin.size();) {
    for (; next < work.bin.size() && !spans.full(); ++next) spans.AddPiece(work, work.bin[next]);
    fill(spans);
  }
}

// How a draw that passes its tests changes the colour.
enum class Paint : std::uint8_t {
  kNone,
  kFlat,  // One colour replaces the target's, with no arithmetic for each fragment.
  kShaded,
};

template <DepthEncoding Encoding, Paint Painted>
void FillWith(const BandWork& work, Framebuffer& framebuffer) {
  const Ints ints;
  const Pipeline& pipeline = *work.pipeline;
  const DepthLimits limits = pipeline.depth_limits;
  const Tests tests(pipeline);
  const std::array stencil_tests{StencilTest(pipeline.back), StencilTest(pipeline.front)};
  const std::int32_t written = WrittenBits(pipeline.state.color_mask);
  const std::int32_t flat = Painted == Paint::kFlat ? FlatPixel(pipeline.state.color) & written : 0;
  const int top = work.band * kBandRows;
  const std::ptrdiff_t pitch = framebuffer.depth.width;
  StoredDepth* const depths = &framebuffer.depth.at(0, top);
  std::uint8_t* const stencils = &framebuffer.stencil.at(0, top);
  std::int32_t* const colors = AsLanes(&framebuffer.color.at(0, top));
  const Piece* const pieces = work.pieces.data();
  Painter painter(work, framebuffer.color);  // NOLINT(misc-const-correctness): kShaded changes it.
  const auto fill_span = [&](const SpanList::Span& span) HWY_ATTR {
    const DepthPlane plane = pieces[span.piece].depth;
    const StencilTest& stencil = stencil_tests[static_cast<int>(pieces[span.piece].front)];
    const auto visit = [&](int x, IntVec incoming, IntMask covered) HWY_ATTR {
      const std::ptrdiff_t at = span.row * pitch + x;
      const IntMask passes = tests.Apply(stencil, incoming, covered, depths + at, stencils + at);
      if constexpr (Painted == Paint::kFlat) {
        const IntVec old = hn::LoadU(ints, colors + at);
        const IntVec fresh = hn::Or(hn::AndNot(AllInts(written), old), AllInts(flat));
        hn::StoreU(hn::IfThenElse(passes, fresh, old), ints, colors + at);
      } else if constexpr (Painted == Paint::kShaded) {
        painter.Add({span.piece, x, top + span.row}, passes);
      }
    };
    WalkSpan<Encoding>(plane, limits, top + span.row, span.begin, span.end, visit);
  };
  ForEachSpanList(work, [&](SpanList& spans) HWY_ATTR { spans.Drain(fill_span); });
  if constexpr (Painted == Paint::kShaded) painter.Flush();
}

template <DepthEncoding Encoding>
void FillIn(const BandWork& work, Framebuffer& framebuffer) {
  const State& state = work.pipeline->state;
  if (state.color_mask == ColorMask::kNone) {
    FillWith<Encoding, Paint::kNone>(work, framebuffer);
  } else if (!UsesVertexColor(state.shader) && state.blend == Blend::kOff) {
    FillWith<Encoding, Paint::kFlat>(work, framebuffer);
  } else {
    FillWith<Encoding, Paint::kShaded>(work, framebuffer);
  }
}

void FillOneByOne(const BandWork& work, Framebuffer& framebuffer) {
  const auto fill_span = [&](const SpanList::Span& span) {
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

void Fill(const BandWork& work, Framebuffer& framebuffer) {
  HWY_DYNAMIC_DISPATCH(FillKernel)(work, framebuffer);
}

}  // namespace gnomon
#endif

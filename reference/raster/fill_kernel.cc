#include "reference/raster/fill_kernel.h"

#include <algorithm>
#include <bit>

#include "reference/raster/fragment_ops.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/raster/fill_kernel.cc"
#include <hwy/foreach_target.h>  // Includes this file again for each target.

#include <hwy/highway.h>

#include "reference/raster/color-inl.h"
#include "reference/raster/spans-inl.h"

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

// Tests and updates the stencil of the live lanes, and returns the lanes that pass its test.
HWY_INLINE IntMask ApplyStencil(const StencilFace& face, bool writes, IntMask live,
                                IntMask depth_passes, std::uint8_t* stencils) {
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

// What the depth and stencil stages read, copied out so that no store to a plane can alias it.
struct Tests {
  Tests(const Pipeline& pipeline, bool front)
      : face(pipeline.face(front)),
        writes_stencil(WritesStencil(face)),
        uses_stencil(writes_stencil || face.compare != Compare::kAlways),
        depth_compare(pipeline.depth_compare),
        depth_write(pipeline.depth_write),
        below_bounds(static_cast<int>(pipeline.bounds_min) - 1),
        above_bounds(static_cast<int>(pipeline.bounds_max) + 1) {}

  // Updates depth and stencil, and returns the lanes that go on to be coloured.
  HWY_INLINE IntMask Apply(IntVec incoming, IntMask covered, StoredDepth* depths,
                           std::uint8_t* stencils) const {
    const IntVec stored = LoadDepths(depths);
    const IntMask live = hn::And(covered, hn::And(hn::Gt(stored, AllInts(below_bounds)),
                                                  hn::Lt(stored, AllInts(above_bounds))));
    IntMask passes = hn::And(live, PassingLanes(depth_compare, incoming, stored));
    if (uses_stencil) {
      passes = hn::And(passes, ApplyStencil(face, writes_stencil, live, passes, stencils));
    }
    if (depth_write) {
      const hn::RebindToUnsigned<Ints> words;
      hn::StoreU(hn::BitCast(words, hn::IfThenElse(passes, incoming, stored)), words, depths);
    }
    return passes;
  }

  StencilFace face;
  bool writes_stencil;
  bool uses_stencil;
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

template <DepthFormat Format>
void FillIn(const BandWork& work, Framebuffer& framebuffer) {
  const Ints ints;
  const Pipeline& pipeline = *work.pipeline;
  const State& state = pipeline.state;
  const DepthLimits limits = pipeline.depth_limits;
  const std::array tests_by_face{Tests(pipeline, false), Tests(pipeline, true)};
  const std::int32_t written = WrittenBits(state.color_mask);
  // One colour that replaces the target's needs no arithmetic for each fragment.
  const bool flat = written != 0 && work.shaders.empty() && state.blend == Blend::kOff;
  const bool shaded = written != 0 && !flat;
  const std::int32_t flat_bits = flat ? FlatPixel(state.color) & written : 0;
  std::array<std::int32_t, kMaxImageSize + kMaxInts> live;
  Spans spans;
  for (const std::uint16_t index : work.bin) {
    const Piece& piece = work.pieces[index];
    const DepthPlane plane = piece.depth;
    const Tests tests = tests_by_face[static_cast<int>(piece.front)];
    const PieceShader* const shader = work.shaders.empty() ? nullptr : &work.shaders[index];
    FindSpans(piece, work.band, spans);
    for (int row = 0; row < spans.rows; ++row) {
      const int y = spans.top + row;
      const int begin = spans.begin[row];
      const int end = spans.end[row];
      StoredDepth* const depths = &framebuffer.depth.at(0, y);
      std::uint8_t* const stencils = &framebuffer.stencil.at(0, y);
      Rgba8* const colors = &framebuffer.color.at(0, y);
      IntMask any = hn::FirstN(ints, 0);
      const auto visit = [&](int x, IntVec incoming, IntMask covered) HWY_ATTR {
        const IntMask passes = tests.Apply(incoming, covered, depths + x, stencils + x);
        if (flat) {
          const IntVec old = hn::LoadU(ints, AsLanes(colors + x));
          const IntVec fresh = hn::Or(hn::AndNot(AllInts(written), old), AllInts(flat_bits));
          hn::StoreU(hn::IfThenElse(passes, fresh, old), ints, AsLanes(colors + x));
        } else if (shaded) {
          hn::StoreU(hn::VecFromMask(ints, passes), ints, &live[x]);
          any = hn::Or(any, passes);
        }
      };
      WalkSpan<Format>(plane, limits, y, begin, end, visit);
      if (!hn::AllFalse(ints, any)) {
        WriteColors(pipeline, shader, {y, begin, end, live.data(), colors});
      }
    }
  }
}

void FillOneByOne(const BandWork& work, Framebuffer& framebuffer) {
  Spans spans;
  for (const std::uint16_t index : work.bin) {
    const Piece& piece = work.pieces[index];
    const Triangle triangle{.depth = piece.depth, .front = piece.front};
    FindSpans(piece, work.band, spans);
    for (int row = 0; row < spans.rows; ++row) {
      for (int x = spans.begin[row]; x < spans.end[row]; ++x) {
        ProcessFragment(*work.pipeline, triangle, work.shaders[index], x, spans.top + row,
                        framebuffer);
      }
    }
  }
}

void FillKernel(const BandWork& work, Framebuffer& framebuffer) {
  if (ShadesOneByOne(*work.pipeline)) {
    FillOneByOne(work, framebuffer);
  } else if (work.pipeline->format == DepthFormat::kD24S8) {
    FillIn<DepthFormat::kD24S8>(work, framebuffer);
  } else {
    FillIn<DepthFormat::kD32FS8>(work, framebuffer);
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

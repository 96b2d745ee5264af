#include "reference/raster/fill_kernels.h"

#include <algorithm>
#include <cstdlib>

#include "reference/frame/stencil_rules.h"
#include "reference/raster/framebuffer.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/raster/fill_kernels.cc"
#include <hwy/foreach_target.h>  // Includes this file again for each target.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gnomon::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Ints = hn::CappedTag<std::int32_t, Framebuffer::kRowPadding>;
using Floats = hn::Rebind<float, Ints>;
using Bytes = hn::Rebind<std::uint8_t, Ints>;
using IntVec = hn::Vec<Ints>;
using IntMask = hn::Mask<Ints>;

// Where an edge bounds the span, as a real number whose floor is the column.
struct Limit {
  double at_top = 0;
  double per_row = 0;
};

// The column is floor(n / d) for integers n and d. (n + 1/2) / d lies at least 1 / 2d from any
// integer, and with n below 2^48 the roundings here and in the caller add up to less than 1 / 8d.
HWY_INLINE Limit LimitOf(const EdgeFunction& edge, int top) {
  const std::int64_t excess = edge.At(0, top) - edge.LeastInside();
  const std::int64_t numerator = edge.per_x > 0 ? edge.per_x - 1 - excess : excess - edge.per_x;
  const double inverse = 1 / static_cast<double>(edge.per_x);
  return {(static_cast<double>(numerator) + 0.5) * std::abs(inverse),
          -static_cast<double>(edge.per_y) * inverse};
}

HWY_INLINE void FindSpansKernel(const Triangle& triangle, int band, Spans& spans) {
  const Rect& bounds = triangle.bounds;
  spans.top = std::max(bounds.y, band * kBandRows);
  spans.rows = std::min(bounds.bottom(), (band + 1) * kBandRows) - spans.top;

  // A level edge needs no test: the bounds leave out the rows beyond it.
  std::array<Limit, 2> left{};
  std::array<Limit, 2> right{Limit{kMaxImageSize}, Limit{kMaxImageSize}};
  int lefts = 0;
  int rights = 0;
  for (const EdgeFunction& edge : triangle.edges) {
    if (edge.per_x > 0) left[lefts++] = LimitOf(edge, spans.top);
    if (edge.per_x < 0) right[rights++] = LimitOf(edge, spans.top);
  }

  const hn::CappedTag<double, kBandRows> doubles;
  const hn::Rebind<std::int32_t, decltype(doubles)> ints;
  const int lanes = static_cast<int>(hn::Lanes(doubles));
  const auto least = hn::Set(doubles, bounds.x);
  const auto greatest = hn::Set(doubles, bounds.right());
  auto rows = hn::Iota(doubles, 0);
  for (int row = 0; row < spans.rows; row += lanes) {
    const auto at = [&](const Limit& limit) HWY_ATTR {
      return hn::Add(hn::Set(doubles, limit.at_top),
                     hn::Mul(hn::Set(doubles, limit.per_row), rows));
    };
    // Once clamped they are not negative, so the conversion's truncation is the floor.
    const auto begin = hn::Clamp(hn::Max(at(left[0]), at(left[1])), least, greatest);
    const auto end = hn::Clamp(hn::Min(at(right[0]), at(right[1])), least, greatest);
    hn::StoreU(hn::DemoteTo(ints, begin), ints, &spans.begin[row]);
    hn::StoreU(hn::DemoteTo(ints, end), ints, &spans.end[row]);
    rows = hn::Add(rows, hn::Set(doubles, lanes));
  }
}

// Calls visit(offset in the planes, fragments' depths, which lanes are covered) along each span.
// The depth is DepthPlane::At, clamped and rounded as ProcessFragment does.
template <DepthFormat Format, class Visit>
HWY_INLINE void ForEachVector(const Triangle& triangle, const BandWork& work, std::ptrdiff_t pitch,
                              Spans& spans, const Visit& visit) {
  FindSpansKernel(triangle, work.band, spans);
  const Ints ints;
  const Floats floats;
  const int lanes = static_cast<int>(hn::Lanes(ints));
  const DepthPlane plane = triangle.depth;
  const auto per_x = hn::Set(floats, plane.per_x);
  const auto least = hn::Set(floats, work.pipeline->depth_limits.least);
  const auto greatest = hn::Set(floats, work.pipeline->depth_limits.greatest);
  const IntVec from_anchor = hn::Sub(hn::Iota(ints, 0), hn::Set(ints, plane.x));
  const int top = spans.top;
  const int rows = spans.rows;
  for (int row = 0; row < rows; ++row) {
    const int end = spans.end[row];
    int x = spans.begin[row];
    const auto at_row = hn::Set(floats, plane.AtRow(top + row));
    const IntVec end_column = hn::Set(ints, end - plane.x);
    IntVec columns = hn::Add(from_anchor, hn::Set(ints, x));
    // An empty span takes one idle turn, which costs less than the branch that would skip it.
    do {
      const auto scaled = hn::Clamp(hn::Add(at_row, hn::Mul(per_x, hn::ConvertTo(floats, columns))),
                                    least, greatest);
      // The limits keep the value within an integer's range, and the absolute value mends -0.
      const IntVec depths = Format == DepthFormat::kD24S8 ? hn::NearestInt(scaled)
                                                          : hn::BitCast(ints, hn::Abs(scaled));
      visit((top + row) * pitch + x, depths, hn::Lt(columns, end_column));
      columns = hn::Add(columns, hn::Set(ints, lanes));
      x += lanes;
    } while (x < end);
  }
}

// Picks among three values by how `incoming` compares with `stored`.
HWY_INLINE IntVec ByOrder(IntVec incoming, IntVec stored, IntVec less, IntVec equal,
                          IntVec greater) {
  return hn::IfThenElse(hn::Lt(incoming, stored), less,
                        hn::IfThenElse(hn::Gt(incoming, stored), greater, equal));
}

HWY_INLINE IntMask PassingLanes(Compare compare, IntVec incoming, IntVec stored) {
  const Ints ints;
  const IntVec bit =
      ByOrder(incoming, stored, hn::Set(ints, 1), hn::Set(ints, 2), hn::Set(ints, 4));
  return hn::TestBit(hn::Set(ints, static_cast<int>(compare)), bit);
}

// Stored depths are below 2^31, so they compare rightly as signed lanes.
HWY_INLINE IntVec LoadDepths(const StoredDepth* depths) {
  return hn::BitCast(Ints(), hn::LoadU(hn::RebindToUnsigned<Ints>(), depths));
}

HWY_INLINE void AddTo(std::int32_t* counts, IntVec steps) {
  hn::StoreU(hn::Add(hn::LoadU(Ints(), counts), steps), Ints(), counts);
}

HWY_INLINE void AddTo(std::uint8_t* counts, IntVec steps) {
  const Bytes bytes;
  const auto low_bytes = hn::TruncateTo(bytes, hn::BitCast(hn::RebindToUnsigned<Ints>(), steps));
  hn::StoreU(hn::Add(hn::LoadU(bytes, counts), low_bytes), bytes, counts);
}

template <DepthFormat Format, class Count>
void CountIn(const BandWork& work, const Image<StoredDepth>& depth, Image<Count>& counts) {
  const StoredDepth* const stored = depth.pixels.data();
  Count* const sums = counts.pixels.data();
  Spans spans;
  for (const std::uint32_t index : work.bin) {
    const Triangle& triangle = work.triangles[index];
    const StencilFace& face = work.pipeline->face(triangle.front);
    const auto step = [&](int order) HWY_ATTR {
      const bool passes = Passes(work.pipeline->depth_compare, order, 0);
      return hn::Set(Ints(), StepOf(passes ? face.on_pass : face.on_depth_fail));
    };
    const IntVec less = step(-1);
    const IntVec equal = step(0);
    const IntVec greater = step(1);
    ForEachVector<Format>(triangle, work, depth.width, spans,
                          [&](std::ptrdiff_t at, IntVec depths, IntMask covered) HWY_ATTR {
                            const IntVec steps =
                                ByOrder(depths, LoadDepths(stored + at), less, equal, greater);
                            AddTo(sums + at, hn::IfThenElseZero(covered, steps));
                          });
  }
}

template <class Count>
void CountKernel(const BandWork& work, const Image<StoredDepth>& depth, Image<Count>& counts) {
  if (work.pipeline->format == DepthFormat::kD24S8) {
    CountIn<DepthFormat::kD24S8>(work, depth, counts);
  } else {
    CountIn<DepthFormat::kD32FS8>(work, depth, counts);
  }
}

void CountBytesKernel(const BandWork& work, const Image<StoredDepth>& depth,
                      Image<std::uint8_t>& counts) {
  CountKernel(work, depth, counts);
}

void CountWideKernel(const BandWork& work, const Image<StoredDepth>& depth,
                     Image<std::int32_t>& counts) {
  CountKernel(work, depth, counts);
}

// Before the write mask, which also drops what lies above the low byte.
HWY_INLINE IntVec OpResult(StencilOp op, IntVec stored, IntVec reference) {
  const Ints ints;
  const IntVec one = hn::Set(ints, 1);
  switch (op) {
    case StencilOp::kKeep: break;
    case StencilOp::kZero: return hn::Zero(ints);
    case StencilOp::kReplace: return reference;
    case StencilOp::kIncrementSaturate: return hn::Min(hn::Add(stored, one), hn::Set(ints, 255));
    case StencilOp::kDecrementSaturate: return hn::Max(hn::Sub(stored, one), hn::Zero(ints));
    case StencilOp::kInvert: return hn::Not(stored);
    case StencilOp::kIncrementWrap: return hn::Add(stored, one);
    case StencilOp::kDecrementWrap: return hn::Sub(stored, one);
  }
  return stored;
}

template <DepthFormat Format>
void DepthStencilIn(const BandWork& work, Image<StoredDepth>& depth, Image<std::uint8_t>& stencil) {
  const Ints ints;
  const Bytes bytes;
  const hn::RebindToUnsigned<Ints> words;
  const Compare depth_compare = work.pipeline->depth_compare;
  const bool depth_write = work.pipeline->depth_write;
  const IntVec below_bounds = hn::Set(ints, static_cast<int>(work.pipeline->bounds_min) - 1);
  const IntVec above_bounds = hn::Set(ints, static_cast<int>(work.pipeline->bounds_max) + 1);
  StoredDepth* const depths = depth.pixels.data();
  std::uint8_t* const stencils = stencil.pixels.data();
  Spans spans;
  for (const std::uint32_t index : work.bin) {
    const Triangle& triangle = work.triangles[index];
    const StencilFace face = work.pipeline->face(triangle.front);
    const IntVec reference = hn::Set(ints, static_cast<int>(face.reference));
    const IntVec read_mask = hn::Set(ints, face.read_mask);
    const auto visit = [&](std::ptrdiff_t at, IntVec incoming, IntMask covered) HWY_ATTR {
      const IntVec stored = LoadDepths(depths + at);
      const IntVec value = hn::PromoteTo(ints, hn::LoadU(bytes, stencils + at));
      const IntMask live =
          hn::And(covered, hn::And(hn::Gt(stored, below_bounds), hn::Lt(stored, above_bounds)));
      const IntMask stencil_passes =
          PassingLanes(face.compare, hn::And(reference, read_mask), hn::And(value, read_mask));
      const IntMask depth_passes = PassingLanes(depth_compare, incoming, stored);
      const IntVec result =
          hn::IfThenElse(stencil_passes,
                         hn::IfThenElse(depth_passes, OpResult(face.on_pass, value, reference),
                                        OpResult(face.on_depth_fail, value, reference)),
                         OpResult(face.on_stencil_fail, value, reference));
      const IntVec written = hn::IfThenElseZero(live, hn::Set(ints, face.write_mask));
      const IntVec merged = hn::Or(hn::AndNot(written, value), hn::And(written, result));
      hn::StoreU(hn::DemoteTo(bytes, merged), bytes, stencils + at);
      if (!depth_write) return;
      const IntMask passes = hn::And(live, hn::And(stencil_passes, depth_passes));
      hn::StoreU(hn::BitCast(words, hn::IfThenElse(passes, incoming, stored)), words, depths + at);
    };
    ForEachVector<Format>(triangle, work, depth.width, spans, visit);
  }
}

void DepthStencilKernel(const BandWork& work, Image<StoredDepth>& depth,
                        Image<std::uint8_t>& stencil) {
  if (work.pipeline->format == DepthFormat::kD24S8) {
    DepthStencilIn<DepthFormat::kD24S8>(work, depth, stencil);
  } else {
    DepthStencilIn<DepthFormat::kD32FS8>(work, depth, stencil);
  }
}

}  // namespace
}  // namespace gnomon::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gnomon {

HWY_EXPORT(FindSpansKernel);
HWY_EXPORT(CountBytesKernel);
HWY_EXPORT(CountWideKernel);
HWY_EXPORT(DepthStencilKernel);

void FindSpans(const Triangle& triangle, int band, Spans& spans) {
  HWY_DYNAMIC_DISPATCH(FindSpansKernel)(triangle, band, spans);
}

void FillCounts(const BandWork& work, const Image<StoredDepth>& depth,
                Image<std::uint8_t>& counts) {
  HWY_DYNAMIC_DISPATCH(CountBytesKernel)(work, depth, counts);
}

void FillCounts(const BandWork& work, const Image<StoredDepth>& depth,
                Image<std::int32_t>& counts) {
  HWY_DYNAMIC_DISPATCH(CountWideKernel)(work, depth, counts);
}

void FillDepthStencil(const BandWork& work, Image<StoredDepth>& depth,
                      Image<std::uint8_t>& stencil) {
  HWY_DYNAMIC_DISPATCH(DepthStencilKernel)(work, depth, stencil);
}

}  // namespace gnomon
#endif

#include "reference/raster/tuned/block_setup.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/raster/tuned/project.cc"
#include <hwy/foreach_target.h>  // Includes this file again for each target.

#include <hwy/highway.h>

#include "reference/raster/tuned/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gnomon::HWY_NAMESPACE {
namespace {

using Block = ProjectedBlock;
using Positions = std::array<float, 4 * Block::kTriangles>;  // x, y, z and w of each in turn.

// A bit for each plane of the view that a corner lies beyond, and one for any need to clip.
constexpr int kSides = 15;
constexpr int kNearAndFar = 48;
constexpr int kMustClip = 64;

HWY_INLINE DoubleVec BitIfLess(DoubleVec a, DoubleVec b, int bit) {
  return hn::IfThenElseZero(hn::Lt(a, b), AllDoubles(bit));
}

// Compares where Clip looks at the sign of a sum or a difference, which is the same thing.
HWY_INLINE HalfIntVec Outcodes(DoubleVec x, DoubleVec y, DoubleVec z, DoubleVec w, bool clamp) {
  const DoubleVec zero = hn::Zero(Doubles());
  DoubleVec code = hn::Add(hn::Add(BitIfLess(x, hn::Neg(w), 1), BitIfLess(w, x, 2)),
                           hn::Add(BitIfLess(y, hn::Neg(w), 4), BitIfLess(w, y, 8)));
  if (!clamp) code = hn::Add(code, hn::Add(BitIfLess(z, zero, 16), BitIfLess(w, z, 32)));
  const auto beyond_guard = hn::Or(
      hn::Lt(hn::Mul(AllDoubles(kGuardBand), w), hn::Max(hn::Abs(x), hn::Abs(y))), hn::Le(w, zero));
  return hn::DemoteTo(HalfInts(),
                      hn::Add(code, hn::IfThenElseZero(beyond_guard, AllDoubles(kMustClip))));
}

// `ratio` runs from -1 to 1 across the viewport.
HWY_INLINE HalfIntVec Snapped(DoubleVec ratio, int origin, int size, int sample_offset) {
  const DoubleVec guarded = hn::Clamp(ratio, AllDoubles(-kGuardBand), AllDoubles(kGuardBand));
  const DoubleVec pixels =
      hn::Add(AllDoubles(origin), hn::Mul(hn::Add(AllDoubles(1), guarded), AllDoubles(0.5 * size)));
  const DoubleVec shifted = hn::Add(hn::Mul(pixels, AllDoubles(kSubpixels)), AllDoubles(kRounder));
  return hn::DemoteTo(HalfInts(), hn::Sub(shifted, AllDoubles(kRounder + sample_offset)));
}

// Transform and ToWindow, operation for operation, for one corner of each triangle.
void ProjectCorners(const Pipeline& pipeline, const Positions& in, std::size_t corner,
                    std::size_t count, Block& block, std::int32_t* outcodes) {
  const Doubles doubles;
  const HalfInts ints;
  std::array<double, 16> matrix{};
  std::ranges::copy(pipeline.state.matrix, matrix.begin());
  const Rect viewport = pipeline.viewport;
  const int offset_x = SubpixelsToSample(pipeline, 0);
  const int offset_y = SubpixelsToSample(pipeline, 1);
  const bool clamp = pipeline.state.depth.clamp;
  const double near = pipeline.state.depth.range_min;
  const double far = pipeline.state.depth.range_max;
  const double scale = DepthScale(pipeline.format);
  for (std::size_t i = 0; i < count; i += hn::Lanes(doubles)) {
    const hn::Rebind<float, Doubles> floats;
    auto in_x = hn::Zero(floats);
    auto in_y = in_x;
    auto in_z = in_x;
    auto in_w = in_x;
    hn::LoadInterleaved4(floats, &in[4 * i], in_x, in_y, in_z, in_w);
    const auto row = [&](std::size_t r) HWY_ATTR {
      const auto term = [&](std::size_t c, decltype(in_x) coordinate) HWY_ATTR {
        return hn::Mul(AllDoubles(matrix[4 * r + c]), hn::PromoteTo(doubles, coordinate));
      };
      return hn::Add(hn::Add(term(0, in_x), term(1, in_y)), hn::Add(term(2, in_z), term(3, in_w)));
    };
    const DoubleVec x = row(0);
    const DoubleVec y = row(1);
    const DoubleVec z = row(2);
    const DoubleVec w = row(3);
    hn::StoreU(Outcodes(x, y, z, w, clamp), ints, outcodes + i);
    // A corner without a positive w is clipped, and what is stored for it goes unread.
    const DoubleVec one = AllDoubles(1);
    const DoubleVec inverse_w = hn::Div(one, hn::IfThenElse(hn::Gt(w, hn::Zero(doubles)), w, one));
    hn::StoreU(Snapped(hn::Mul(x, inverse_w), viewport.x, viewport.width, offset_x), ints,
               &block.x[corner][i]);
    hn::StoreU(Snapped(hn::Neg(hn::Mul(y, inverse_w)), viewport.y, viewport.height, offset_y), ints,
               &block.y[corner][i]);
    const DoubleVec depth =
        hn::Add(AllDoubles(near), hn::Mul(hn::Mul(z, inverse_w), AllDoubles(far - near)));
    hn::StoreU(hn::Mul(depth, AllDoubles(scale)), doubles, &block.depth[corner][i]);
    hn::StoreU(inverse_w, doubles, &block.inverse_w[corner][i]);
  }
}

// For every third corner of the draw from `first`.
HWY_INLINE void FetchPositions(const Pipeline& pipeline, std::size_t first, std::size_t count,
                               Positions& HWY_RESTRICT positions) {
  const VertexFetch& fetch = pipeline.fetch;
  for (std::size_t i = 0; i < count; ++i) {
    const Float4 position = fetch.Position(fetch.VertexAt(first + 3 * i));
    for (std::size_t c = 0; c < 4; ++c) positions[4 * i + c] = position[c];
  }
}

void ProjectKernel(const Pipeline& pipeline, std::size_t first, std::size_t count, Block& block) {
  const Ints ints;
  const std::size_t padded = hwy::RoundUpTo(count, kMaxInts);
  Block::PerCorner<std::int32_t> outcodes;
  for (std::size_t corner = 0; corner < 3; ++corner) {
    Positions in;
    FetchPositions(pipeline, 3 * first + corner, count, in);
    std::fill(in.data() + 4 * count, in.data() + 4 * padded, 0.0F);
    ProjectCorners(pipeline, in, corner, padded, block, outcodes[corner].data());
  }

  const DepthState& depth = pipeline.state.depth;
  const bool scalar = pipeline.options->snap || depth.bias_constant != 0 || depth.bias_slope != 0;
  const auto route = [](Route value) HWY_ATTR { return AllInts(static_cast<int>(value)); };
  for (std::size_t i = 0; i < padded; i += hn::Lanes(ints)) {
    const IntVec a = hn::LoadU(ints, &outcodes[0][i]);
    const IntVec b = hn::LoadU(ints, &outcodes[1][i]);
    const IntVec c = hn::LoadU(ints, &outcodes[2][i]);
    const IntVec all = hn::And(hn::And(a, b), hn::And(c, AllInts(kSides | kNearAndFar)));
    const IntVec any = hn::And(hn::Or(hn::Or(a, b), c), AllInts(kNearAndFar | kMustClip));
    const IntVec inside =
        hn::IfThenElse(hn::Eq(any, hn::Zero(ints)), route(scalar ? Route::kScalar : Route::kBlock),
                       route(Route::kScalar));
    hn::StoreU(hn::IfThenElse(hn::Eq(all, hn::Zero(ints)), inside, route(Route::kOutside)), ints,
               &block.routes[i]);
  }
  block.count = count;
}

}  // namespace
}  // namespace gnomon::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gnomon {

HWY_EXPORT(ProjectKernel);

void Project(const Pipeline& pipeline, std::size_t first, std::size_t count,
             ProjectedBlock& block) {
  HWY_DYNAMIC_DISPATCH(ProjectKernel)(pipeline, first, count, block);
}

}  // namespace gnomon
#endif

#include "reference/shadow/facing.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/shadow/facing.cc"
#include <hwy/foreach_target.h>  // Includes this file again for each target.

#include <hwy/highway.h>

#include "reference/shadow/kernel_ops-inl.h"

// MulAdd rounds once on some targets and twice on others. The error bounds allow for either.
HWY_BEFORE_NAMESPACE();
namespace gnomon::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Planes = FacingTest::Planes;
using Floats = hn::CappedTag<float, 16>;
using Shorts = hn::Rebind<std::int16_t, Floats>;
using FloatVec = hn::Vec<Floats>;

constexpr std::size_t kSlots = Patches::kSize;

struct Vectors {
  FloatVec x;
  FloatVec y;
  FloatVec z;
};

HWY_INLINE Vectors Difference(const Vectors& a, const Vectors& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

HWY_INLINE Vectors CrossOf(const Vectors& u, const Vectors& v) {
  return {hn::NegMulAdd(u.z, v.y, u.y * v.z), hn::NegMulAdd(u.x, v.z, u.z * v.x),
          hn::NegMulAdd(u.y, v.x, u.x * v.y)};
}

HWY_INLINE FloatVec DotOf(const Vectors& u, const Vectors& v) {
  return hn::MulAdd(u.x, v.x, hn::MulAdd(u.y, v.y, u.z * v.z));
}

HWY_INLINE FloatVec MagnitudeSum(const Vectors& v) {
  return hn::Abs(v.x) + hn::Abs(v.y) + hn::Abs(v.z);
}

HWY_INLINE Vectors Repeated(const Vec3& v) {
  const Floats d;
  return {hn::Set(d, v.x), hn::Set(d, v.y), hn::Set(d, v.z)};
}

#if HWY_TARGET == HWY_SCALAR
HWY_INLINE Vectors LoadPoints(const float* floats, const std::uint32_t* at) {
  return Repeated({floats[*at], floats[*at + 1], floats[*at + 2]});
}
#else
// Every fourth point, each with the float that follows it.
template <typename Tag>
HWY_INLINE hn::Vec<Tag> LoadRow(Tag d, const float* floats, const std::uint32_t* at) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    return hn::LoadU(d, floats + *at);
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(d, LoadRow(half, floats, at + hn::Lanes(half)), LoadRow(half, floats, at));
  }
}

// Whole points and a transposition are several times as fast as three gathers.
HWY_INLINE Vectors LoadPoints(const float* floats, const std::uint32_t* at) {
  const Floats d;
  const hn::Repartition<std::uint64_t, Floats> pairs;
  const FloatVec a = LoadRow(d, floats, at);
  const FloatVec b = LoadRow(d, floats, at + 1);
  const FloatVec c = LoadRow(d, floats, at + 2);
  const FloatVec e = LoadRow(d, floats, at + 3);
  const auto first_xy = hn::BitCast(pairs, hn::InterleaveLower(d, a, b));
  const auto second_xy = hn::BitCast(pairs, hn::InterleaveLower(d, c, e));
  const auto first_z = hn::BitCast(pairs, hn::InterleaveUpper(d, a, b));
  const auto second_z = hn::BitCast(pairs, hn::InterleaveUpper(d, c, e));
  return {hn::BitCast(d, hn::InterleaveLower(pairs, first_xy, second_xy)),
          hn::BitCast(d, hn::InterleaveUpper(pairs, first_xy, second_xy)),
          hn::BitCast(d, hn::InterleaveLower(pairs, first_z, second_z))};
}
#endif

// A corner of each triangle, and the two sides that leave it.
struct Triangles {
  Vectors corner;
  Vectors u;
  Vectors v;
};

HWY_INLINE Triangles LoadTriangles(const Vec3* positions, const Patches::Corners& corners,
                                   std::size_t slot) {
  const auto* floats = reinterpret_cast<const float*>(positions);
  const Vectors corner = LoadPoints(floats, &corners.floats[0][slot]);
  return {corner, Difference(LoadPoints(floats, &corners.floats[1][slot]), corner),
          Difference(LoadPoints(floats, &corners.floats[2][slot]), corner)};
}

// The slots whose planes the light is further above, or below, than the error bound.
struct Sides {
  std::uint64_t above = 0;
  std::uint64_t below = 0;
};

HWY_INLINE void AddSides(FloatVec height, FloatVec error, std::size_t slot, Sides& sides) {
  sides.above |= BitsOf(Floats(), height > error) << slot;
  sides.below |= BitsOf(Floats(), height < hn::Neg(error)) << slot;
}

HWY_INLINE void AddUndecided(const Sides& sides, std::size_t first,
                             std::vector<std::uint32_t>& list) {
  for (std::uint64_t left = ~(sides.above | sides.below); left != 0; left &= left - 1) {
    list.push_back(first + std::countr_zero(left));
  }
}

// Puts the patch after the `mixed` so far if it is one of them, and returns their new number.
HWY_INLINE std::size_t Note(const Sides& sides, std::uint32_t patch, std::size_t mixed,
                            Facing& facing) {
  facing.words[patch] = sides.above;
  AddUndecided(sides, patch * kSlots, facing.doubtful);
  facing.mixed[mixed] = patch;
  return mixed + (std::max(sides.above, sides.below) != ~std::uint64_t{0} ? 1 : 0);
}

// The vertices of so many patches stay in the processor's caches.
constexpr std::size_t kCachedPatches = 8192;

// Those of every other first corner, which share their cache lines with most of the rest.
HWY_INLINE void PrefetchVertices(const Vec3* positions, const Patches::Corners& corners) {
  for (std::size_t slot = 1; slot < kSlots; slot += 2) {
    __builtin_prefetch(reinterpret_cast<const float*>(positions) + corners.floats[0][slot]);
  }
}

// A height is in doubt up to `error` times the squares of the triangle's two sides.
void VerticesKernel(std::span<const Patches::Corners> patches, const Vec3* positions,
                    const Vec4 light, float error, Facing& facing) {
  const Floats d;
  const Vectors lamp = Repeated({light.x, light.y, light.z});
  const FloatVec w = hn::Set(d, light.w);
  facing.mixed.resize(patches.size());
  std::size_t mixed = 0;
  for (std::uint32_t patch = 0; patch < patches.size(); ++patch) {
    if (patches.size() - patch > kPatchesAhead && patches.size() > kCachedPatches) {
      PrefetchWhole(patches[patch + kPatchesAhead]);
      PrefetchVertices(positions, patches[patch + kPatchesAhead / 2]);
    }
    Sides sides;
    for (std::size_t slot = 0; slot < kSlots; slot += hn::Lanes(d)) {
      const auto [corner, u, v] = LoadTriangles(positions, patches[patch], slot);
      const Vectors way{hn::NegMulAdd(w, corner.x, lamp.x), hn::NegMulAdd(w, corner.y, lamp.y),
                        hn::NegMulAdd(w, corner.z, lamp.z)};
      // The constant covers underflow.
      AddSides(DotOf(CrossOf(u, v), way),
               hn::MulAdd(DotOf(u, u) + DotOf(v, v), hn::Set(d, error), hn::Set(d, 0x1p-100F)),
               slot, sides);
    }
    mixed = Note(sides, patch, mixed, facing);
  }
  facing.mixed.resize(mixed);
}

HWY_INLINE void StoreFixed(FloatVec value, std::int16_t* to) {
  constexpr float kUnit = 32000;
  hn::Store(hn::DemoteTo(Shorts(), hn::NearestInt(value * hn::Set(Floats(), kUnit))), Shorts(), to);
}

HWY_INLINE FloatVec LoadFixed(const std::int16_t* from) {
  return hn::ConvertTo(Floats(),
                       hn::PromoteTo(hn::RebindToSigned<Floats>(), hn::Load(Shorts(), from)));
}

HWY_INLINE void FindPlanes(const Triangles& triangles, const Vec3& origin, float per_reach,
                           std::size_t slot, Planes& planes) {
  const Floats d;
  // The magnitudes of the cross product's six terms sum to no more than this. In the range that
  // is kept, none overflows, and what underflows is far below the error bound.
  const FloatVec size = MagnitudeSum(triangles.u) * MagnitudeSum(triangles.v);
  const auto kept = hn::And(size > hn::Set(d, 0x1p-100F), size < hn::Set(d, 0x1p100F));
  const Vectors cross = CrossOf(triangles.u, triangles.v);
  const FloatVec length = hn::Max(MagnitudeSum(cross), size * hn::Set(d, 0x1p-6F));
  const FloatVec one = hn::Set(d, 1);
  const FloatVec scale = one / hn::IfThenElse(kept, length, one);
  const Vectors normal{hn::IfThenElseZero(kept, cross.x * scale),
                       hn::IfThenElseZero(kept, cross.y * scale),
                       hn::IfThenElseZero(kept, cross.z * scale)};
  StoreFixed(normal.x, &planes.of[0][slot]);
  StoreFixed(normal.y, &planes.of[1][slot]);
  StoreFixed(normal.z, &planes.of[2][slot]);
  StoreFixed(DotOf(normal, Difference(Repeated(origin), triangles.corner)) * hn::Set(d, per_reach),
             &planes.of[3][slot]);
}

void MakePlanesKernel(std::span<const Patches::Corners> patches, const Vec3* positions,
                      const Vec3& origin, float per_reach, Planes* planes,
                      FacingTest::Bounds* bounds) {
  for (std::size_t patch = 0; patch < patches.size(); ++patch) {
    for (std::size_t slot = 0; slot < kSlots; slot += hn::Lanes(Floats())) {
      FindPlanes(LoadTriangles(positions, patches[patch], slot), origin, per_reach, slot,
                 planes[patch]);
    }
    for (std::size_t i = 0; i < 4; ++i) {
      std::int16_t least = planes[patch].of[i][0];
      std::int16_t greatest = least;
      for (const std::int16_t each : planes[patch].of[i]) {
        least = std::min(least, each);
        greatest = std::max(greatest, each);
      }
      bounds[patch / kSlots].least.of[i][patch % kSlots] = least;
      bounds[patch / kSlots].greatest.of[i][patch % kSlots] = greatest;
    }
  }
}

// Each coefficient may come from different planes.
HWY_INLINE Sides SidesOf(const Planes& x, const Planes& y, const Planes& z, const Planes& offset,
                         const Vec4& light, float error) {
  const Floats d;
  Sides sides;
  for (std::size_t i = 0; i < kSlots; i += hn::Lanes(d)) {
    const Vectors normal{LoadFixed(&x.of[0][i]), LoadFixed(&y.of[1][i]), LoadFixed(&z.of[2][i])};
    AddSides(hn::MulAdd(LoadFixed(&offset.of[3][i]), hn::Set(d, light.w),
                        DotOf(normal, Repeated({light.x, light.y, light.z}))),
             hn::Set(d, error), i, sides);
  }
  return sides;
}

// The patches all of whose planes are on one side. Rounding is monotonic, so a height from the
// extreme coefficients bounds each height that the patch's own planes would give.
HWY_INLINE Sides SidesOf(const FacingTest::Bounds& bounds, const Vec4& light, float error) {
  const auto lowest = [&](float factor) { return factor < 0 ? &bounds.greatest : &bounds.least; };
  const auto highest = [&](float factor) { return factor < 0 ? &bounds.least : &bounds.greatest; };
  return {SidesOf(*lowest(light.x), *lowest(light.y), *lowest(light.z), bounds.least, light, error)
              .above,
          SidesOf(*highest(light.x), *highest(light.y), *highest(light.z), bounds.greatest, light,
                  error)
              .below};
}

// A word of ones or zeros for each bit.
HWY_INLINE void Spread(std::uint64_t bits, std::uint64_t* words) {
  const hn::CappedTag<std::uint64_t, 8> d;
  for (std::size_t i = 0; i < kSlots; i += hn::Lanes(d)) {
    hn::StoreU(hn::VecFromMask(d, MaskOf(d, bits >> i)), d, words + i);
  }
}

void PlanesKernel(std::span<const Planes> patches, std::span<const FacingTest::Bounds> bounds,
                  const Vec4 light, float error, Facing& facing) {
  std::vector<std::uint32_t>& mixed = facing.mixed;
  mixed.clear();
  for (std::size_t first = 0; first < patches.size(); first += kSlots) {
    Sides sides = SidesOf(bounds[first / kSlots], light, error);
    Spread(sides.above, &facing.words[first]);
    if (patches.size() - first < kSlots)
      sides.below |= ~std::uint64_t{0} << (patches.size() - first);
    AddUndecided(sides, first, mixed);
  }
  std::size_t still_mixed = 0;
  for (std::size_t i = 0; i < mixed.size(); ++i) {
    PrefetchWhole(patches[mixed[std::min(i + kPatchesAhead, mixed.size() - 1)]]);
    const std::uint32_t patch = mixed[i];
    const Planes& planes = patches[patch];
    still_mixed =
        Note(SidesOf(planes, planes, planes, planes, light, error), patch, still_mixed, facing);
  }
  mixed.resize(still_mixed);
}

}  // namespace
}  // namespace gnomon::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gnomon {
namespace {

double LargestMagnitude(const Vec3d& v) {
  return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)});
}

// In both, the light is at most `distance` from any vertex, by way of the origin, along any axis.

// The determinant's six terms sum to at most the distance times the squares of the two sides, and
// each is rounded 8 times, by 2^-24. Where one might overflow, nothing is decided.
float ErrorFromVertices(double distance, double reach) {
  if (std::max(distance, reach) > 0x1p40) return std::numeric_limits<float>::infinity();
  return static_cast<float>(0x1p-20 * distance + 0x1p-120);
}

// In steps of the fixed point, for a light that has been divided by the distance. A term of the
// cross product is rounded 4 times, by 2^-24, and scaled, those terms sum to at most 2^6: that is
// under half a step, and the later roundings of floats add under a tenth. Each coefficient is then
// rounded by half a step.
float ErrorFromPlanes(const Vec4& light) {
  return 0.6F + (std::abs(light.x) + std::abs(light.y) + std::abs(light.z) + light.w) / 2;
}

}  // namespace

HWY_EXPORT(VerticesKernel);
HWY_EXPORT(MakePlanesKernel);
HWY_EXPORT(PlanesKernel);

// The least reach has a reciprocal among the floats.
FacingTest::FacingTest(const Vec3d& box_min, const Vec3d& box_max)
    : origin_(Narrow((box_min + box_max) / 2)),
      reach_(std::max(LargestMagnitude(Max(box_max - Widen(origin_), Widen(origin_) - box_min)),
                      0x1p-100)) {}

void FacingTest::MakePlanes(const Patches& patches, const Positions& positions) {
  planes_.resize(patches.corners.size());
  bounds_.resize(hwy::DivCeil(planes_.size(), Patches::kSize));
  HWY_DYNAMIC_DISPATCH(MakePlanesKernel)
  (patches.corners, positions.data(), origin_, static_cast<float>(1 / reach_), planes_.data(),
   bounds_.data());
}

void FacingTest::Run(const Patches& patches, const Positions& positions, const Vec4& light,
                     Facing& facing) const {
  // Bounds write 64 words at once, and even a mesh without a patch has a place 0.
  facing.words.resize(patches.corners.size() + Patches::kSize);
  facing.doubtful.clear();
  const Vec3d local = Widen(light).xyz() - light.w * Widen(origin_);
  const double distance = LargestMagnitude(local) + light.w * reach_;
  if (planes_.empty() || distance == 0) {
    HWY_DYNAMIC_DISPATCH(VerticesKernel)
    (patches.corners, positions.data(), light, ErrorFromVertices(distance, reach_), facing);
  } else {
    const Vec3d way = local / distance;
    const Vec4 scaled = Narrow(Vec4d{way.x, way.y, way.z, light.w * reach_ / distance});
    HWY_DYNAMIC_DISPATCH(PlanesKernel)(planes_, bounds_, scaled, ErrorFromPlanes(scaled), facing);
  }
  for (const std::uint32_t place : facing.doubtful) {
    if (patches.triangle_at[place] == Patches::kSpare) continue;
    const auto& [a, b, c] = patches.corners[place / Patches::kSize].floats;
    const std::size_t slot = place % Patches::kSize;
    const bool lit = FacesLight(positions, {a[slot] / 3, b[slot] / 3, c[slot] / 3}, light);
    facing.words[place / Patches::kSize] |= std::uint64_t{lit} << slot;
  }
}

}  // namespace gnomon
#endif

#include "reference/shadow/facing.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "reference/mesh/weld.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/shadow/facing.cc"
#include <hwy/foreach_target.h>  // Includes this file again for each target.

#include <hwy/highway.h>

#include "reference/shadow/kernel_ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gnomon::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Block = FacePlanes::Block;
using Floats = hn::CappedTag<float, 16>;
using FloatVec = hn::Vec<Floats>;

// One corner of each triangle of a block.
using Corners = std::array<Vec3, Block::kSize>;

HWY_INLINE void LoadPoints(const Vec3* points, FloatVec& x, FloatVec& y, FloatVec& z) {
  static_assert(sizeof(Vec3) == 3 * sizeof(float));
  hn::LoadInterleaved3(Floats(), reinterpret_cast<const float*>(points), x, y, z);
}

HWY_INLINE void FindPlanes(const std::array<Corners, 3>& corners, const Vec3& origin,
                           Block& planes) {
  const Floats d;
  const auto& [a, b, c] = corners;
  for (std::size_t i = 0; i < Block::kSize; i += hn::Lanes(d)) {
    FloatVec ax, ay, az, ux, uy, uz, vx, vy, vz;  // NOLINT(readability-isolate-declaration)
    LoadPoints(&a[i], ax, ay, az);
    LoadPoints(&b[i], ux, uy, uz);
    LoadPoints(&c[i], vx, vy, vz);
    ux = ux - ax;
    uy = uy - ay;
    uz = uz - az;
    vx = vx - ax;
    vy = vy - ay;
    vz = vz - az;
    // The magnitudes of the cross product's six terms sum to no more than this. In the range that
    // is kept, none overflows, and what underflows is far below the error bound.
    const FloatVec size =
        (hn::Abs(ux) + hn::Abs(uy) + hn::Abs(uz)) * (hn::Abs(vx) + hn::Abs(vy) + hn::Abs(vz));
    const auto kept = hn::And(size > hn::Set(d, 0x1p-100F), size < hn::Set(d, 0x1p100F));
    const FloatVec nx = uy * vz - uz * vy;
    const FloatVec ny = uz * vx - ux * vz;
    const FloatVec nz = ux * vy - uy * vx;
    const FloatVec length =
        hn::Max(hn::Abs(nx) + hn::Abs(ny) + hn::Abs(nz), size * hn::Set(d, 0x1p-6F));
    const FloatVec one = hn::Set(d, 1);
    const FloatVec scale = one / hn::IfThenElse(kept, length, one);
    const FloatVec x = hn::IfThenElseZero(kept, nx * scale);
    const FloatVec y = hn::IfThenElseZero(kept, ny * scale);
    const FloatVec z = hn::IfThenElseZero(kept, nz * scale);
    hn::Store(x, d, &planes.x[i]);
    hn::Store(y, d, &planes.y[i]);
    hn::Store(z, d, &planes.z[i]);
    hn::Store(x * (hn::Set(d, origin.x) - ax) + y * (hn::Set(d, origin.y) - ay) +
                  z * (hn::Set(d, origin.z) - az),
              d, &planes.offset[i]);
  }
}

HWY_INLINE void FindBounds(const Block& planes, std::size_t place, FacePlanes::Bounds& bounds) {
  const Floats d;
  for (const auto coefficient : {&Block::x, &Block::y, &Block::z, &Block::offset}) {
    const float* values = (planes.*coefficient).data();
    FloatVec least = hn::Load(d, values);
    FloatVec greatest = least;
    for (std::size_t i = hn::Lanes(d); i < Block::kSize; i += hn::Lanes(d)) {
      least = hn::Min(least, hn::Load(d, values + i));
      greatest = hn::Max(greatest, hn::Load(d, values + i));
    }
    (bounds.least.*coefficient)[place] = hn::GetLane(hn::MinOfLanes(d, least));
    (bounds.greatest.*coefficient)[place] = hn::GetLane(hn::MaxOfLanes(d, greatest));
  }
}

void PlanesKernel(std::span<const Vec3> positions, std::span<const Triangle> triangles,
                  const Vec3& origin, std::vector<Block>& blocks,
                  std::span<FacePlanes::Bounds> bounds) {
  std::array<Corners, 3> corners;
  Block planes{};
  for (std::size_t first = 0; first < triangles.size(); first += Block::kSize) {
    const std::size_t count = std::min(Block::kSize, triangles.size() - first);
    for (std::size_t i = 0; i < count; ++i) {
      const auto [a, b, c] = triangles[first + i];
      corners[0][i] = positions[a];
      corners[1][i] = positions[b];
      corners[2][i] = positions[c];
    }
    FindPlanes(corners, origin, planes);
    FindBounds(planes, blocks.size() % Block::kSize, bounds[blocks.size() / Block::kSize]);
    blocks.push_back(planes);
  }
}

// The planes that the light is further above, or below, than the error bound.
struct Sides {
  std::uint64_t above = 0;
  std::uint64_t below = 0;
};

// Each coefficient may come from a different block.
HWY_INLINE Sides SidesOf(const Block& x, const Block& y, const Block& z, const Block& offset,
                         const Vec4& light, float error) {
  const Floats d;
  Sides sides;
  for (std::size_t i = 0; i < Block::kSize; i += hn::Lanes(d)) {
    const FloatVec height =
        (hn::Load(d, &x.x[i]) * hn::Set(d, light.x) + hn::Load(d, &y.y[i]) * hn::Set(d, light.y)) +
        (hn::Load(d, &z.z[i]) * hn::Set(d, light.z) +
         hn::Load(d, &offset.offset[i]) * hn::Set(d, light.w));
    sides.above |= BitsOf(d, height > hn::Set(d, error)) << i;
    sides.below |= BitsOf(d, height < hn::Set(d, -error)) << i;
  }
  return sides;
}

// The blocks all of whose planes are on one side. Rounding is monotonic, so a height from the
// extreme coefficients bounds each height that the block's own planes would give.
HWY_INLINE Sides SidesOf(const FacePlanes::Bounds& bounds, const Vec4& light, float error) {
  const auto lowest = [&](float factor) { return factor < 0 ? &bounds.greatest : &bounds.least; };
  const auto highest = [&](float factor) { return factor < 0 ? &bounds.least : &bounds.greatest; };
  return {SidesOf(*lowest(light.x), *lowest(light.y), *lowest(light.z), bounds.least, light, error)
              .above,
          SidesOf(*highest(light.x), *highest(light.y), *highest(light.z), bounds.greatest, light,
                  error)
              .below};
}

// Sets the bits of the triangles that surely face the light, and returns those that are in doubt.
std::vector<std::uint32_t> FilterKernel(std::span<const Block> blocks,
                                        std::span<const FacePlanes::Bounds> bounds,
                                        const Vec4 light, float error,
                                        std::uint64_t* HWY_RESTRICT facing) {
  std::vector<std::uint32_t> mixed(blocks.size());
  std::size_t count = 0;
  for (std::size_t first = 0; first < blocks.size(); first += Block::kSize) {
    const Sides sides = SidesOf(bounds[first / Block::kSize], light, error);
    for (std::size_t i = 0; i < std::min(Block::kSize, blocks.size() - first); ++i) {
      facing[first + i] = 0 - (sides.above >> i & 1);
      mixed[count] = static_cast<std::uint32_t>(first + i);
      count += ~(sides.above | sides.below) >> i & 1;
    }
  }
  std::vector<std::uint32_t> doubtful;
  for (std::size_t i = 0; i < count; ++i) {
    PrefetchWhole(blocks[mixed[std::min(i + 3, count - 1)]]);
    const std::uint32_t block = mixed[i];
    const Block& planes = blocks[block];
    const Sides sides = SidesOf(planes, planes, planes, planes, light, error);
    facing[block] = sides.above;
    for (std::uint64_t left = ~(sides.above | sides.below); left != 0; left &= left - 1) {
      doubtful.push_back(block * Block::kSize + std::countr_zero(left));
    }
  }
  return doubtful;
}

// Writes 64 weights for each word.
void WeightsKernel(std::span<const std::uint64_t> facing, std::int8_t facing_away,
                   std::int8_t* HWY_RESTRICT weights) {
  const hn::CappedTag<std::int8_t, Block::kSize> d;
  for (const std::uint64_t word : facing) {
    for (std::size_t i = 0; i < Block::kSize; i += hn::Lanes(d)) {
      const std::uint64_t bits = word >> i;
      const auto faces = hn::LoadMaskBits(d, reinterpret_cast<const std::uint8_t*>(&bits));
      hn::StoreU(hn::IfThenElse(faces, hn::Set(d, 1), hn::Set(d, facing_away)), d, weights + i);
    }
    weights += Block::kSize;
  }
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

// For a light that is at most `distance` from any vertex, by way of the origin, along any axis. A
// term of the cross product is rounded 4 times, by 2^-24, and scaled, those terms sum to at most
// 2^6: that is 2^-16 of the distance. The 7 later roundings add less than 2^-21. The constant
// covers underflow, and where a sum might overflow nothing is decided.
float ErrorBound(double distance) {
  if (distance > 0x1p120) return std::numeric_limits<float>::infinity();
  return static_cast<float>(0x1p-15 * distance + 0x1p-120);
}

}  // namespace

HWY_EXPORT(PlanesKernel);
HWY_EXPORT(FilterKernel);
HWY_EXPORT(WeightsKernel);

FacePlanes::FacePlanes(std::span<const Vec3> positions, std::span<const Triangle> triangles,
                       const Vec3d& box_min, const Vec3d& box_max)
    : origin_(Narrow((box_min + box_max) / 2)),
      reach_(LargestMagnitude(Max(box_max - Widen(origin_), Widen(origin_) - box_min))) {
  blocks_.reserve(hwy::DivCeil(triangles.size(), Block::kSize));
  bounds_.resize(hwy::DivCeil(triangles.size(), Block::kSize * Block::kSize));
  HWY_DYNAMIC_DISPATCH(PlanesKernel)(positions, triangles, origin_, blocks_, bounds_);
}

FacingBits FacePlanes::Facing(std::span<const Vec3> positions, std::span<const Triangle> triangles,
                              const Vec4& light) const {
  const Vec3d local = Widen(light).xyz() - light.w * Widen(origin_);
  const Vec4 rounded = Narrow(Vec4d{local.x, local.y, local.z, light.w});
  const float error = ErrorBound(LargestMagnitude(local) + light.w * reach_);
  FacingBits facing(blocks_.size() + 1);
  const std::vector<std::uint32_t> doubtful =
      HWY_DYNAMIC_DISPATCH(FilterKernel)(blocks_, bounds_, rounded, error, facing.data());
  for (const std::uint32_t i : doubtful) {
    if (i >= triangles.size() || HasRepeatedCorner(triangles[i])) continue;
    if (FacesLight(positions, triangles[i], light)) facing[i / 64] |= std::uint64_t{1} << i % 64;
  }
  return facing;
}

std::vector<std::int8_t> WeightsOf(const FacingBits& facing, std::size_t triangles,
                                   std::int8_t facing_away) {
  std::vector<std::int8_t> weights(facing.size() * FacePlanes::Block::kSize);
  HWY_DYNAMIC_DISPATCH(WeightsKernel)(facing, facing_away, weights.data());
  weights.resize(triangles);
  return weights;
}

}  // namespace gnomon
#endif

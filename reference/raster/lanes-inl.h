// The vector types of the kernels. Like every -inl.h, it is compiled once for each SIMD target.
#if defined(GNOMON_RASTER_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GNOMON_RASTER_LANES_INL_H
#undef GNOMON_RASTER_LANES_INL_H
#else
#define GNOMON_RASTER_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <bit>
#include <cstdint>

#include "reference/raster/depth.h"

HWY_BEFORE_NAMESPACE();
namespace gnomon::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Kernels read a lane as bytes, and bytes as a lane.
static_assert(std::endian::native == std::endian::little);

inline constexpr int kMaxInts = 16;
using Ints = hn::CappedTag<std::int32_t, kMaxInts>;
using Floats = hn::Rebind<float, Ints>;
using Bytes = hn::Rebind<std::uint8_t, Ints>;
using IntVec = hn::Vec<Ints>;
using IntMask = hn::Mask<Ints>;
using FloatVec = hn::Vec<Floats>;

inline constexpr int kMaxDoubles = 8;
using Doubles = hn::CappedTag<double, kMaxDoubles>;
using HalfInts = hn::Rebind<std::int32_t, Doubles>;  // As many lanes as Doubles.
using DoubleVec = hn::Vec<Doubles>;
using HalfIntVec = hn::Vec<HalfInts>;

template <class Tag>
HWY_INLINE int LaneCount(Tag tag) {
  return static_cast<int>(hn::Lanes(tag));
}

HWY_INLINE IntVec AllInts(int value) { return hn::Set(Ints(), value); }
HWY_INLINE DoubleVec AllDoubles(double value) { return hn::Set(Doubles(), value); }

// Writes the chosen lanes side by side, and then anything up to a whole vector.
template <class Tag>
HWY_INLINE void StoreChosen(Tag tag, hn::Vec<Tag> values, hn::Mask<Tag> chosen, std::int32_t* to) {
  hn::StoreU(hn::Compress(values, chosen), tag, to);
}

// Stored depths are below 2^31, so they compare rightly as signed lanes.
HWY_INLINE IntVec LoadDepths(const StoredDepth* depths) {
  return hn::BitCast(Ints(), hn::LoadU(hn::RebindToUnsigned<Ints>(), depths));
}

// Picks among three values by how `incoming` compares with `stored`.
HWY_INLINE IntVec ByOrder(IntVec incoming, IntVec stored, IntVec less, IntVec equal,
                          IntVec greater) {
  return hn::IfThenElse(hn::Lt(incoming, stored), less,
                        hn::IfThenElse(hn::Gt(incoming, stored), greater, equal));
}

// Adding this to a double below 2^51 leaves no bit for a fraction, so the sum is rounded as lrint
// rounds, and its low bits hold the integer.
inline constexpr double kRounder = 0x1.8p52;

}  // namespace gnomon::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// The vector types of the kernels. Like every -inl.h, it is compiled once for each SIMD target.
#if defined(GNOMON_RASTER_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GNOMON_RASTER_LANES_INL_H
#undef GNOMON_RASTER_LANES_INL_H
#else
#define GNOMON_RASTER_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cstdint>

#include "reference/raster/plain/depth.h"

HWY_BEFORE_NAMESPACE();
namespace gnomon::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Kernels read a pixel's bytes as one lane.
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

// A bit for each of at most 32 lanes.
template <class Tag>
HWY_INLINE unsigned BitsOf(Tag tag, hn::Mask<Tag> mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(tag, mask, bytes.data());
  // Only the bytes that were stored are read, or the load would wait for the store.
  constexpr std::size_t kBytes = (hn::MaxLanes(Tag()) + 7) / 8;
  hwy::UnsignedFromSize<kBytes> bits = 0;
  hwy::CopyBytes<kBytes>(bytes.data(), &bits);
  return bits;
}

// For each byte, the places of its set bits.
alignas(32) inline constexpr auto kSetBits = [] {
  std::array<std::array<std::int32_t, 8>, 256> table{};
  for (std::size_t byte = 0; byte < table.size(); ++byte) {
    std::size_t count = 0;
    for (int bit = 0; bit < 8; ++bit) {
      if (((byte >> bit) & 1) != 0) table[byte][count++] = bit;
    }
  }
  return table;
}();

// Writes the chosen lanes side by side, and then anything up to a whole vector.
template <class Tag>
HWY_INLINE void StoreChosen(Tag tag, hn::Vec<Tag> values, hn::Mask<Tag> chosen, std::int32_t* to) {
  if constexpr (hn::MaxLanes(Ints()) > 8) {
    hn::StoreU(hn::Compress(values, chosen), tag, to);
  } else {
    // On these targets Highway 1.0.3 copies its own table to the stack in every Compress.
    const auto order = hn::SetTableIndices(tag, kSetBits[BitsOf(tag, chosen)].data());
    hn::StoreU(hn::TableLookupLanes(values, order), tag, to);
  }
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

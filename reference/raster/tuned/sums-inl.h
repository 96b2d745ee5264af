// Adding to counts: the steps of some fragments, or the running sum of a row of differences.
#if defined(GNOMON_RASTER_SUMS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GNOMON_RASTER_SUMS_INL_H
#undef GNOMON_RASTER_SUMS_INL_H
#else
#define GNOMON_RASTER_SUMS_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <cstdint>

#include "reference/raster/tuned/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gnomon::HWY_NAMESPACE {

// Only for steps that a signed byte holds.
struct WrappingCounts {
  HWY_INLINE void Add(std::ptrdiff_t at, IntVec steps) const {
    const Bytes bytes;
    const auto narrow = hn::BitCast(bytes, hn::DemoteTo(hn::RebindToSigned<Bytes>(), steps));
    hn::StoreU(hn::Add(hn::LoadU(bytes, counts + at), narrow), bytes, counts + at);
  }
  std::uint8_t* counts;
};

struct SaturatingCounts {
  HWY_INLINE void Add(std::ptrdiff_t at, IntVec steps) const {
    const IntVec sum = hn::Add(hn::PromoteTo(Ints(), hn::LoadU(Bytes(), counts + at)), steps);
    hn::StoreU(hn::DemoteTo(Bytes(), hn::Clamp(sum, AllInts(0), AllInts(255))), Bytes(),
               counts + at);
  }
  std::uint8_t* counts;
};

struct WideCounts {
  HWY_INLINE void Add(std::ptrdiff_t at, IntVec steps) const {
    hn::StoreU(hn::Add(hn::LoadU(Ints(), counts + at), steps), Ints(), counts + at);
  }
  std::int32_t* counts;
};

#if HWY_TARGET == HWY_SCALAR

template <class Tag>
HWY_INLINE hn::Vec<Tag> RunningSums(Tag /*tag*/, hn::Vec<Tag> values) {
  return values;
}

template <class Tag>
HWY_INLINE hn::Vec<Tag> AllOfLast(Tag /*tag*/, hn::Vec<Tag> values) {
  return values;
}

#else

// Each block of 16 bytes is filled with its last lane.
template <class Tag>
HWY_INLINE hn::Vec<Tag> LastOfBlocks(Tag tag, hn::Vec<Tag> values) {
  const hn::Repartition<std::int32_t, Tag> words;
  constexpr int kLastBytes = sizeof(hn::TFromD<Tag>) == 1 ? 0x0f0f0f0f : 0x0f0e0d0c;
  return hn::BitCast(tag,
                     hn::TableLookupBytes(hn::BitCast(words, values), hn::Set(words, kLastBytes)));
}

// Each lane plus all before it; Hillis and Steele 1986, "Data Parallel Algorithms".
template <class Tag>
HWY_INLINE hn::Vec<Tag> RunningSums(Tag tag, hn::Vec<Tag> values) {
  if constexpr (sizeof(hn::TFromD<Tag>) == 1) {
    values = hn::Add(values, hn::ShiftLeftBytes<1>(tag, values));
    values = hn::Add(values, hn::ShiftLeftBytes<2>(tag, values));
  }
  values = hn::Add(values, hn::ShiftLeftBytes<4>(tag, values));
  values = hn::Add(values, hn::ShiftLeftBytes<8>(tag, values));
  const hn::Repartition<std::int32_t, Tag> words;
  for (int shift = 4; shift < LaneCount(words); shift *= 2) {
    const auto from = hn::Sub(hn::Iota(words, 0), hn::Set(words, shift));
    const auto earlier =
        hn::TableLookupLanes(hn::BitCast(words, LastOfBlocks(tag, values)),
                             hn::IndicesFromVec(words, hn::Max(from, hn::Zero(words))));
    values = hn::Add(values,
                     hn::BitCast(tag, hn::IfThenZeroElse(hn::Lt(from, hn::Zero(words)), earlier)));
  }
  return values;
}

template <class Tag>
HWY_INLINE hn::Vec<Tag> AllOfLast(Tag tag, hn::Vec<Tag> values) {
  const hn::Repartition<std::int32_t, Tag> words;
  return hn::BitCast(
      tag, hn::TableLookupLanes(hn::BitCast(words, LastOfBlocks(tag, values)),
                                hn::IndicesFromVec(words, hn::Set(words, LaneCount(words) - 1))));
}

#endif

// Calls add(index, running sums) along the differences from `first` up to `end`, and zeroes them.
// They add up to 0, so the rest of the last vector gains nothing.
template <class Tag, class Add>
HWY_INLINE void SumDifferences(Tag tag, hn::TFromD<Tag>* differences, std::ptrdiff_t first,
                               std::ptrdiff_t end, const Add& add) {
  auto carried = hn::Zero(tag);
  for (std::ptrdiff_t at = first; at < end; at += LaneCount(tag)) {
    const auto sums = RunningSums(tag, hn::LoadU(tag, differences + at));
    hn::StoreU(hn::Zero(tag), tag, differences + at);
    add(at, hn::Add(carried, sums));
    carried = hn::Add(carried, AllOfLast(tag, sums));
  }
}

}  // namespace gnomon::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// Runs of fragments, in which the fill kernel tests and colours them.
#if defined(GNOMON_RASTER_RUN_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GNOMON_RASTER_RUN_INL_H
#undef GNOMON_RASTER_RUN_INL_H
#else
#define GNOMON_RASTER_RUN_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cstdint>

#include "reference/raster/tuned/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gnomon::HWY_NAMESPACE {

// Lane i is set if bit i is.
template <class Tag>
HWY_INLINE hn::Mask<Tag> MaskOf(Tag tag, std::uint32_t bits) {
  const auto bytes = std::bit_cast<std::array<std::uint8_t, 8>>(std::uint64_t{bits});
  return hn::LoadMaskBits(tag, bytes.data());
}

// Some fragments of a piece in one row: bit i of `live` stands for column x + i.
struct Run {
  int piece;
  int x;
  int y;
  std::uint32_t live;
};

using RunBytes = hn::CappedTag<std::uint8_t, 32>;  // A run has at most as many fragments.
using RunVec = hn::Vec<RunBytes>;

HWY_INLINE RunVec AllBytes(std::uint8_t value) { return hn::Set(RunBytes(), value); }

}  // namespace gnomon::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

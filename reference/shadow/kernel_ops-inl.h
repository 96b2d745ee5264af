// What the silhouette's kernels share. It is compiled for each target, so it has Highway's guard.
#if defined(GNOMON_KERNEL_OPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GNOMON_KERNEL_OPS_INL_H
#undef GNOMON_KERNEL_OPS_INL_H
#else
#define GNOMON_KERNEL_OPS_INL_H
#endif

#include <hwy/highway.h>

#include <bit>
#include <cstddef>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace gnomon::HWY_NAMESPACE {

static_assert(std::endian::native == std::endian::little, "Words of bits are also read as bytes");

// Bit i is lane i, of at most 64.
template <typename Tag>
HWY_INLINE std::uint64_t BitsOf(Tag tag, hwy::HWY_NAMESPACE::Mask<Tag> mask) {
  std::uint64_t bits = 0;
  hwy::HWY_NAMESPACE::StoreMaskBits(tag, mask, reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

// Lane i is bit i.
template <typename Tag>
HWY_INLINE hwy::HWY_NAMESPACE::Mask<Tag> MaskOf(Tag tag, std::uint64_t bits) {
  return hwy::HWY_NAMESPACE::LoadMaskBits(tag, reinterpret_cast<const std::uint8_t*>(&bits));
}

// How far a loop over scattered patches reads ahead.
constexpr std::size_t kPatchesAhead = 6;

template <typename Object>
HWY_INLINE void PrefetchWhole(const Object& object) {
  constexpr std::size_t kCacheLine = 64;
  for (std::size_t i = 0; i < sizeof object; i += kCacheLine) {
    __builtin_prefetch(reinterpret_cast<const char*>(&object) + i);
  }
}

}  // namespace gnomon::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

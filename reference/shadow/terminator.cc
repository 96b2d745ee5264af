#include "reference/shadow/terminator.h"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/shadow/terminator.cc"
#include <hwy/foreach_target.h>  // Includes this file again for each target.

#include <hwy/highway.h>

#include "reference/shadow/kernel_ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gnomon::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kEdgesAtOnce = 32;

// The word's bit at each of 32 slots, by byte shuffles.
HWY_INLINE std::uint64_t BitsAt(std::uint64_t word, const std::uint8_t* slots) {
  std::uint64_t bits = 0;
#if HWY_TARGET == HWY_SCALAR  // It has no register of 16 bytes.
  for (std::size_t i = 0; i < kEdgesAtOnce; ++i) bits |= (word >> slots[i] & 1) << i;
#else
  const hn::CappedTag<std::uint8_t, kEdgesAtOnce> d;
  const hn::Repartition<std::uint64_t, decltype(d)> words;
  const auto bytes = hn::BitCast(d, hn::Set(words, word));
  const auto bit_of_byte = hn::BitCast(d, hn::Set(words, 0x8040201008040201));
  for (std::size_t i = 0; i < kEdgesAtOnce; i += hn::Lanes(d)) {
    const auto slot = hn::Load(d, slots + i);
    bits |= BitsOf(d, hn::TestBit(hn::TableLookupBytes(bytes, hn::ShiftRight<3>(slot)),
                                  hn::TableLookupBytes(bit_of_byte, slot & hn::Set(d, 7))))
            << i;
  }
#endif
  return bits;
}

// Of kCount edges from kFirst. It writes kStep at a time, even past the end that it returns, so
// that the loop's branch is mostly the same.
template <std::size_t kFirst, std::size_t kCount, int kStep>
HWY_INLINE DirectedEdge* AddEdges(const Patches::Edges& edges, std::uint64_t word,
                                  DirectedEdge* HWY_RESTRICT found) {
  std::uint64_t forwards = 0;
  std::uint64_t backwards = 0;
  for (std::size_t i = 0; i < kCount; i += kEdgesAtOnce) {
    forwards |= BitsAt(word, &edges.slots[0][kFirst + i]) << i;
    backwards |= BitsAt(word, &edges.slots[1][kFirst + i]) << i;
  }
  std::uint64_t left = forwards ^ backwards;
  DirectedEdge* const end = found + std::popcount(left);
  do {
    for (int i = 0; i < kStep; ++i) {
      const int bit = std::countr_zero(left) % kCount;
      *found++ = edges.forwards[kFirst + bit] | (backwards >> bit & 1);
      left &= left - 1;
    }
  } while (left != 0);
  return end;
}

// Returns the end of what it found. It may write as many as the patches have edges.
DirectedEdge* TerminatorKernel(const Patches::Edges* patches, const std::uint64_t* facing,
                               std::span<const std::uint32_t> mixed, DirectedEdge* found) {
  for (std::size_t i = 0; i < mixed.size(); ++i) {
    PrefetchWhole(patches[mixed[std::min(i + kPatchesAhead, mixed.size() - 1)]]);
    found = AddEdges<0, 64, 8>(patches[mixed[i]], facing[mixed[i]], found);
    found = AddEdges<64, Patches::kMostEdges - 64, 4>(patches[mixed[i]], facing[mixed[i]], found);
  }
  return found;
}

}  // namespace
}  // namespace gnomon::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gnomon {

HWY_EXPORT(TerminatorKernel);

std::span<const DirectedEdge> FindTerminator(const Patches& patches, const Facing& facing,
                                             std::vector<DirectedEdge>& room) {
  room.resize(std::max(room.size(), facing.mixed.size() * Patches::kMostEdges));
  return {room.data(), HWY_DYNAMIC_DISPATCH(TerminatorKernel)(
                           patches.edges.data(), facing.words.data(), facing.mixed, room.data())};
}

}  // namespace gnomon
#endif

#include "reference/shadow/edge_table.h"

#include <algorithm>
#include <bit>
#include <span>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/shadow/edge_table.cc"
#include <hwy/foreach_target.h>  // Includes this file again for each target.

#include <hwy/highway.h>

#include "reference/shadow/kernel_ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gnomon::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Windows = std::span<const EdgeTable::Window>;

constexpr std::size_t kWindowBytes = EdgeTable::kWindowSize / 8;

// Whether the triangles in the windows' bytes are all lit or all unlit, so that paired edges
// cancel.
HWY_INLINE bool IsUniform(Windows windows, const std::uint8_t* facing) {
  const hn::CappedTag<std::uint8_t, kWindowBytes> d;
  std::uint64_t lit = 0;
  std::uint64_t unlit = 0;
  for (const EdgeTable::Window& window : windows) {
    for (std::size_t i = 0; i < kWindowBytes; i += hn::Lanes(d)) {
      const auto bytes = hn::LoadU(d, facing + window.index * kWindowBytes + i);
      lit |= BitsOf(d, bytes != hn::Zero(d)) << i & window.bytes;
      unlit |= BitsOf(d, bytes != hn::Set(d, 0xff)) << i & window.bytes;
    }
  }
  return lit == 0 || unlit == 0;
}

// The facing bit of each triangle of the lookup.
HWY_INLINE std::uint64_t LookUp(const EdgeTable::Lookup& lookup, Windows windows,
                                const std::uint8_t* facing) {
  std::uint64_t bits = 0;
#if HWY_TARGET == HWY_SCALAR  // It has no register of 16 bytes.
  for (std::size_t i = 0; i < EdgeTable::kBlockSize && !windows.empty(); ++i) {
    const std::uint64_t byte =
        facing[windows[lookup.window[i]].index * kWindowBytes + lookup.bit[i] / 8];
    bits |= (byte >> lookup.bit[i] % 8 & 1) << i;
  }
#else
  alignas(16) static constexpr std::array<std::uint8_t, 16> kBitOfByte{1, 2, 4, 8, 16, 32, 64, 128};
  const hn::CappedTag<std::uint8_t, EdgeTable::kBlockSize> d;
  for (std::size_t i = 0; i < EdgeTable::kBlockSize; i += hn::Lanes(d)) {
    const auto window = hn::Load(d, &lookup.window[i]);
    const auto bit = hn::Load(d, &lookup.bit[i]);
    const auto byte = hn::ShiftRight<3>(bit);
    auto bytes = hn::Zero(d);
    auto number = hn::Zero(d);
    for (const EdgeTable::Window& each : windows) {
      const auto found =
          hn::TableLookupBytes(hn::LoadDup128(d, facing + each.index * kWindowBytes), byte);
      bytes = hn::IfThenElse(window == number, found, bytes);
      number = number + hn::Set(d, 1);
    }
    const auto wanted =
        hn::TableLookupBytes(hn::LoadDup128(d, kBitOfByte.data()), bit & hn::Set(d, 7));
    bits |= BitsOf(d, hn::TestBit(bytes, wanted)) << i;
  }
#endif
  return bits;
}

void CandidatesKernel(std::span<const EdgeTable::Block> blocks,
                      std::span<const EdgeTable::Summary> summaries, Windows windows,
                      const FacingBits& facing, EdgeCandidates& candidates) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(facing.data());
  // Sifted first and without a branch, so that the reads of the blocks that are left can overlap.
  struct Mixed {
    std::uint32_t block = 0;
    std::uint32_t first_window = 0;
  };
  std::vector<Mixed> mixed(blocks.size());
  std::size_t count = 0;
  std::uint32_t first_window = 0;
  for (std::uint32_t block = 0; block < blocks.size(); ++block) {
    const auto [unpaired, window_count] = summaries[block];
    mixed[count] = {block, first_window};
    count += IsUniform(windows.subspan(first_window, window_count), bytes) && unpaired == 0 ? 0 : 1;
    first_window += window_count;
  }

  candidates.blocks.resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    PrefetchWhole(blocks[mixed[std::min(i + 12, count - 1)].block]);
    const auto [block, first] = mixed[i];
    const auto [unpaired, window_count] = summaries[block];
    const Windows own = windows.subspan(first, window_count);
    const std::uint64_t forwards = LookUp(blocks[block].forward, own, bytes);
    // Past the last edge both lookups are alike, so they cancel.
    const std::uint64_t members =
        (forwards ^ LookUp(blocks[block].backward, own, bytes)) | unpaired;
    candidates.blocks[i] = {block * EdgeTable::kBlockSize, members, unpaired, forwards};
    candidates.count += std::popcount(members);
  }
}

}  // namespace
}  // namespace gnomon::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gnomon {

HWY_EXPORT(CandidatesKernel);

EdgeTable::EdgeTable(const Adjacency& adjacency, std::size_t triangles)
    : blocks_(hwy::DivCeil(adjacency.edges.size(), kBlockSize)), summaries_(blocks_.size()) {
  // For each window, how long windows_ was just after it was last added.
  std::vector<std::size_t> added_at(hwy::DivCeil(triangles, kWindowSize));
  for (std::size_t block = 0; block < blocks_.size(); ++block) {
    const std::size_t first_window = windows_.size();
    const std::size_t first_edge = block * kBlockSize;
    const std::size_t count = std::min(kBlockSize, adjacency.edges.size() - first_edge);
    for (std::size_t i = 0; i < count; ++i) {
      const std::span<const EdgeUse> uses = adjacency.UsesOf(first_edge + i);
      if (uses.size() != 2 || uses[0].direction() == uses[1].direction()) {
        summaries_[block].unpaired |= std::uint64_t{1} << i;
        continue;
      }
      for (const EdgeUse use : uses) {
        const std::uint32_t window = use.triangle() / kWindowSize;
        if (added_at[window] <= first_window) {
          windows_.push_back({.index = window});
          added_at[window] = windows_.size();
        }
        Lookup& lookup = use.direction() > 0 ? blocks_[block].forward : blocks_[block].backward;
        lookup.window[i] = static_cast<std::uint8_t>(added_at[window] - 1 - first_window);
        lookup.bit[i] = static_cast<std::uint8_t>(use.triangle() % kWindowSize);
        windows_[added_at[window] - 1].bytes |= 1U << lookup.bit[i] / 8;
      }
    }
    summaries_[block].window_count = windows_.size() - first_window;
  }
}

EdgeCandidates EdgeTable::Candidates(const FacingBits& facing) const {
  EdgeCandidates candidates;
  HWY_DYNAMIC_DISPATCH(CandidatesKernel)(blocks_, summaries_, windows_, facing, candidates);
  return candidates;
}

}  // namespace gnomon
#endif

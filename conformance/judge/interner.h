#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

namespace gnomon {

// Numbers distinct keys from 0 in order of first sight. Open addressing, since a dense frame asks
// millions of times and a node for each key would cost more than all the judging.
template <std::size_t Words>
class Interner {
 public:
  using Key = std::array<std::uint32_t, Words>;

  std::uint32_t IdOf(const Key& key) {
    if (2 * keys_.size() >= slots_.size()) Grow();
    std::uint32_t& slot = SlotOf(key);
    if (slot == kEmpty) {
      slot = static_cast<std::uint32_t>(keys_.size());
      keys_.push_back(key);
    }
    return slot;
  }

  // A large table misses the cache, so it pays to name a key some time before IdOf.
  bool IsLarge() const { return slots_.size() > 1 << 17; }
  // Unless it is inlined early, g++ finds that it has no effect and drops the call.
  [[gnu::always_inline]] void Expect(const Key& key) const {
    if (!slots_.empty()) __builtin_prefetch(&slots_[HashOf(key) & (slots_.size() - 1)]);
  }

  // By their numbers. It is the last call.
  std::vector<Key> TakeKeys() { return std::move(keys_); }

 private:
  static constexpr std::uint32_t kEmpty = ~0U;

  // The array's own == calls memcmp, which costs more than these few words.
  static bool Same(const Key& a, const Key& b) { return std::ranges::equal(a, b, std::equal_to{}); }

  static std::size_t HashOf(const Key& key) {
    std::uint64_t hash = 0;
    for (const std::uint32_t word : key) {
      hash = (hash ^ (hash >> 32) ^ word) * 0x9e3779b97f4a7c15;  // 2^64 over the golden ratio.
    }
    return hash >> 32;
  }

  std::uint32_t& SlotOf(const Key& key) {
    for (std::size_t at = HashOf(key);; ++at) {
      std::uint32_t& slot = slots_[at & (slots_.size() - 1)];
      if (slot == kEmpty || Same(keys_[slot], key)) return slot;
    }
  }

  void Grow() {
    slots_.assign(std::max<std::size_t>(64, 4 * slots_.size()), kEmpty);
    constexpr std::size_t kAhead = 16;
    for (std::uint32_t id = 0; id < keys_.size(); ++id) {
      if (id + kAhead < keys_.size()) Expect(keys_[id + kAhead]);
      SlotOf(keys_[id]) = id;
    }
  }

  std::vector<Key> keys_;
  std::vector<std::uint32_t> slots_;
};

}  // namespace gnomon

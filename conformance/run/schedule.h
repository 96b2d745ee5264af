// Which of a selection's cases a run takes, and in what order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace gnomon {

// One of `count` parts of a selection. Cases are dealt in turn, so slow groups are spread evenly.
struct Shard {
  std::size_t number = 1;  // From 1.
  std::size_t count = 1;

  // Where the shard's nth case lies in the selection; both count from 0.
  constexpr std::size_t IndexOf(std::size_t nth) const { return (nth * count) + number - 1; }
  constexpr std::size_t ShareOf(std::size_t cases) const {
    return (cases / count) + (number <= cases % count ? 1 : 0);
  }
};

inline constexpr std::size_t kMaxShards = 100'000;

constexpr bool IsValid(Shard shard) {
  return shard.number >= 1 && shard.number <= shard.count && shard.count <= kMaxShards;
}

// From "I/N". Throws InputError.
Shard ParseShard(std::string_view text);

class Schedule {
 public:
  // Without a number of cases it never ends. A seed gives the same order on every machine, and does
  // not change which cases the shard has. Throws InputError if there are too many to shuffle.
  Schedule(std::optional<std::size_t> cases, Shard shard, std::optional<std::uint64_t> shuffle);

  std::optional<std::size_t> size() const { return size_; }

  // An index in the selection.
  std::optional<std::size_t> Next();

 private:
  Shard shard_;
  std::optional<std::size_t> size_;
  std::vector<std::size_t> shuffled_;
  std::size_t taken_ = 0;
};

}  // namespace gnomon

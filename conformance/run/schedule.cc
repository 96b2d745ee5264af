#include "conformance/run/schedule.h"

#include <fmt/format.h>

#include <charconv>
#include <numeric>
#include <random>
#include <utility>

#include "reference/base/input_error.h"

namespace gnomon {
namespace {

constexpr std::size_t kMaxShuffled = 10'000'000;

std::optional<std::uint64_t> NumberIn(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end() ? std::optional(number) : std::nullopt;
}

}  // namespace

Shard ParseShard(std::string_view text) {
  if (const std::size_t slash = text.find('/'); slash != std::string_view::npos) {
    const Shard shard{NumberIn(text.substr(0, slash)).value_or(0),
                      NumberIn(text.substr(slash + 1)).value_or(0)};
    if (IsValid(shard)) return shard;
  }
  throw InputError(fmt::format("expected I/N, with I from 1 to N and N at most {}, not \"{}\"",
                               kMaxShards, text));
}

Schedule::Schedule(std::optional<std::size_t> cases, Shard shard,
                   std::optional<std::uint64_t> shuffle)
    : shard_(shard) {
  if (cases) size_ = shard.ShareOf(*cases);
  if (!shuffle) return;
  if (!size_ || *size_ > kMaxShuffled) {
    throw InputError(fmt::format("--shuffle needs a count of at most {} cases", kMaxShuffled));
  }
  shuffled_.resize(*size_);
  std::iota(shuffled_.begin(), shuffled_.end(), 0);
  // Fisher and Yates. The standard fixes the engine's numbers, but not what std::shuffle does.
  std::mt19937_64 random(*shuffle);
  for (std::size_t left = *size_; left > 1; --left) {
    std::swap(shuffled_[left - 1], shuffled_[random() % left]);
  }
}

std::optional<std::size_t> Schedule::Next() {
  if (taken_ == size_) return std::nullopt;
  const std::size_t nth = taken_++;
  return shard_.IndexOf(shuffled_.empty() ? nth : shuffled_[nth]);
}

}  // namespace gnomon

// The sets of values that the judge computes with.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "reference/frame/captures.h"
#include "reference/frame/state.h"

namespace gnomon {

// Both ends are included.
template <class Value>
struct Range {
  Value lo{};
  Value hi{};

  constexpr bool Contains(Value value) const { return lo <= value && value <= hi; }
  friend constexpr bool operator==(const Range&, const Range&) = default;
};

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

using Interval = Range<double>;
using DepthRange = Range<StoredDepth>;
using LevelRange = Range<std::uint8_t>;
using ColorRange = std::array<LevelRange, 4>;

inline constexpr ColorRange kAnyColor{{{0, 255}, {0, 255}, {0, 255}, {0, 255}}};

template <class Value>
constexpr Range<Value> Hull(const Range<Value>& a, const Range<Value>& b) {
  return {std::min(a.lo, b.lo), std::max(a.hi, b.hi)};
}

constexpr ColorRange Hull(const ColorRange& a, const ColorRange& b) {
  return {Hull(a[0], b[0]), Hull(a[1], b[1]), Hull(a[2], b[2]), Hull(a[3], b[3])};
}

constexpr bool Contains(const ColorRange& ranges, const Rgba8& color) {
  return ranges[0].Contains(color[0]) && ranges[1].Contains(color[1]) &&
         ranges[2].Contains(color[2]) && ranges[3].Contains(color[3]);
}

// As std::clamp, which g++ compiles to branches.
constexpr double Clamped(double value, double least, double greatest) {
  const double raised = value > least ? value : least;
  return raised < greatest ? raised : greatest;
}

// For values that fit an int. Without SSE4.1, std::floor and std::ceil take several times as long.
constexpr int FloorToInt(double value) {
  const int whole = static_cast<int>(value);
  return whole - static_cast<int>(whole > value);
}

// It stays in doubles, which lets g++ vectorise it.
constexpr int CeilToInt(double value) {
  const double whole = static_cast<int>(value);
  return static_cast<int>(whole + (whole < value ? 1.0 : 0.0));
}

// A conversion to fixed point may give either neighbour (OpenGL 4.6, section 2.3.5.2). The ends are
// from 0 to `top`, so truncation is the floor.
template <class Value>
Range<Value> EitherNeighbour(double lo, double hi, double top) {
  return {static_cast<Value>(static_cast<int>(lo * top)), static_cast<Value>(CeilToInt(hi * top))};
}

// How an API converts a float to fixed point.
enum class Rounding : std::uint8_t {
  kEitherNeighbour,
  kNearest,  // Within 0.6 of a step (Direct3D 11.3, section 3.2.3.6).
};

template <class Value>
[[gnu::always_inline]] inline Range<Value> ToFixed(const Interval& value, double top,
                                                   Rounding rounding) {
  if (rounding == Rounding::kEitherNeighbour)
    return EitherNeighbour<Value>(value.lo, value.hi, top);
  // The rule's own steps, taken in float32, round the scaled value and then its sum with a half. At
  // 24 bits that can lead further than the tolerance, to the neighbour above.
  const auto scaled_least = static_cast<float>(value.lo * top);
  const auto scaled_greatest = static_cast<float>(value.hi * top);
  const int least = CeilToInt(std::min<double>(value.lo * top, scaled_least) - 0.6);
  const auto greatest =
      static_cast<int>(std::max<double>(value.hi * top + 0.6, scaled_greatest + 0.5F));
  return {static_cast<Value>(least),
          static_cast<Value>(std::min(greatest, CeilToInt(value.hi * top)))};
}

inline LevelRange ToLevels(const Interval& value, Rounding rounding = Rounding::kEitherNeighbour) {
  return ToFixed<std::uint8_t>({Clamped(value.lo, 0, 1), Clamped(value.hi, 0, 1)}, 255, rounding);
}

inline ColorRange ToLevels(const Float4& color, Rounding rounding) {
  ColorRange levels;
  for (int c = 0; c < 4; ++c) levels[c] = ToLevels(Interval{color[c], color[c]}, rounding);
  return levels;
}

// Every API lets a device flush a float below this to zero.
inline constexpr double kLeastNormal = std::numeric_limits<float>::min();

// What the conversion needs of a format's row, looked up once.
struct DepthStorage {
  DepthStorage(DepthFormat format = {}) : is_float(IsFloat(format)), top(FarthestDepth(format)) {}

  bool is_float;
  double top;
};

// The ends are from 0 to 1.
[[gnu::always_inline]] inline DepthRange ToStored(const Interval& depth,
                                                  const DepthStorage& storage,
                                                  Rounding rounding = Rounding::kEitherNeighbour) {
  if (!storage.is_float) return ToFixed<StoredDepth>(depth, storage.top, rounding);
  return {depth.lo < kLeastNormal ? 0 : std::bit_cast<StoredDepth>(static_cast<float>(depth.lo)),
          std::bit_cast<StoredDepth>(static_cast<float>(depth.hi) + 0.0F)};
}

// The ways in which an incoming value may compare with a stored one, in Compare's own bits.
using Orders = unsigned;
inline constexpr Orders kLess = 1;
inline constexpr Orders kEqual = 2;
inline constexpr Orders kGreater = 4;

template <class Value>
constexpr Orders OrdersOf(const Range<Value>& incoming, const Range<Value>& stored) {
  return (incoming.lo < stored.hi ? kLess : 0) | (incoming.hi > stored.lo ? kGreater : 0) |
         (incoming.lo <= stored.hi && incoming.hi >= stored.lo ? kEqual : 0);
}

// What a test may do.
struct Outcomes {
  bool may_pass = false;
  bool may_fail = false;

  constexpr bool sure() const { return may_pass != may_fail; }
};

constexpr Outcomes OutcomesOf(Compare compare, Orders orders) {
  const auto passing = static_cast<Orders>(compare);
  return {(orders & passing) != 0, (orders & ~passing) != 0};
}

class StencilSet {
 public:
  static constexpr StencilSet Of(std::uint8_t value) {
    StencilSet set;
    set.Insert(value);
    return set;
  }

  static constexpr StencilSet All() {
    StencilSet set;
    set.words_.fill(~std::uint64_t{0});
    return set;
  }

  constexpr void Insert(std::uint8_t value) {
    words_[value / 64] |= std::uint64_t{1} << value % 64;
  }
  constexpr bool Contains(std::uint8_t value) const {
    return ((words_[value / 64] >> value % 64) & 1) != 0;
  }
  constexpr bool empty() const { return (words_[0] | words_[1] | words_[2] | words_[3]) == 0; }
  constexpr int size() const {
    int count = 0;
    for (const std::uint64_t word : words_) count += std::popcount(word);
    return count;
  }

  // In rising order.
  template <class Visit>
  constexpr void ForEach(const Visit& visit) const {
    for (int i = 0; i < 4; ++i) {
      for (std::uint64_t word = words_[i]; word != 0; word &= word - 1) {
        visit(static_cast<std::uint8_t>(64 * i + std::countr_zero(word)));
      }
    }
  }

  constexpr Range<int> Span() const {
    Range<int> span{255, 0};
    ForEach([&](int value) { span = Hull(span, {value, value}); });
    return span;
  }

  constexpr StencilSet& operator|=(const StencilSet& other) {
    for (int i = 0; i < 4; ++i) words_[i] |= other.words_[i];
    return *this;
  }
  friend constexpr bool operator==(const StencilSet&, const StencilSet&) = default;

 private:
  std::array<std::uint64_t, 4> words_{};
};

}  // namespace gnomon

#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <random>

#include "reference/base/enum_names.h"

namespace gnomon {

// The standard fixes the engine's output but not the distributions', so these are our own: a seed
// gives the same values with every library.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  // Both ends are included.
  int Int(int least, int greatest) {
    return least + static_cast<int>(engine_() % (std::int64_t{greatest} - least + 1));
  }
  bool OneIn(int chances) { return Int(1, chances) == 1; }
  float Real(float least, float greatest) {
    return least + (greatest - least) * (static_cast<float>(engine_() >> 40) * 0x1p-24F);
  }

  template <class Items>
  auto Pick(const Items& items) {
    return *std::next(std::begin(items), Int(0, static_cast<int>(std::size(items)) - 1));
  }
  template <class Item>
  Item Pick(std::initializer_list<Item> items) {
    return items.begin()[Int(0, static_cast<int>(items.size()) - 1)];
  }
  template <NamedEnum Enum>
  Enum Any() {
    return Pick(ValuesOf<Enum>());
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace gnomon

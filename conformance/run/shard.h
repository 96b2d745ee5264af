#pragma once

#include <cstddef>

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

}  // namespace gnomon

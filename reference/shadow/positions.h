#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "reference/math/vector.h"

namespace gnomon {

// Allocates one element more than it is asked for.
template <typename T>
struct SpareAllocator {
  using value_type = T;

  SpareAllocator() = default;
  template <typename Other>
  explicit SpareAllocator(const SpareAllocator<Other>& /*other*/) {}

  // NOLINTBEGIN(readability-identifier-naming): the standard library's names.
  T* allocate(std::size_t count) { return std::allocator<T>().allocate(count + 1); }
  void deallocate(T* first, std::size_t count) { std::allocator<T>().deallocate(first, count + 1); }
  // NOLINTEND(readability-identifier-naming)

  friend bool operator==(SpareAllocator, SpareAllocator) = default;
};

// Each of these, the last too, can be loaded as a vector of four floats.
using Positions = std::vector<Vec3, SpareAllocator<Vec3>>;
static_assert(sizeof(Vec3) == 3 * sizeof(float));

}  // namespace gnomon

#pragma once

#include <concepts>

namespace gnomon {

// Joins lambdas into one visitor for std::visit.
template <class... Functions>
struct Overloaded : Functions... {
  using Functions::operator()...;
};
template <class... Functions>
Overloaded(Functions...) -> Overloaded<Functions...>;

// For a visitor to treat several alternatives alike, and still not compile for one that it omits.
template <class Type, class... Listed>
concept OneOf = (std::same_as<Type, Listed> || ...);

}  // namespace gnomon

#pragma once

#include <utility>

namespace gnomon {

// Whether a call is needed to turn `held`, our copy of something in the API, into `wanted`. The
// copy is brought up to date.
template <class Held, class Wanted>
bool Changes(Held& held, const Wanted& wanted) {
  return std::exchange(held, wanted) != wanted;
}

}  // namespace gnomon

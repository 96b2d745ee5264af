#pragma once

#include <stdexcept>

namespace gnomon {

// What was asked for does not exist here, through no fault of a device: a device of that number, or
// something that a frame needs and no capability names. A case then gets `unsupported`.
class Unsupported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace gnomon

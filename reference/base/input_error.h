#pragma once

#include <stdexcept>

namespace gnomon {

// Something that the user gave is wrong. The message is one line: the file, the place, the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace gnomon

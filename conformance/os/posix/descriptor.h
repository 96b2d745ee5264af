#pragma once

#include <unistd.h>

namespace gnomon {

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { Reset(); }

  int number() const { return number_; }
  bool open() const { return number_ >= 0; }
  void Reset(int number = -1) {
    if (open()) close(number_);
    number_ = number;
  }

 private:
  int number_;
};

}  // namespace gnomon

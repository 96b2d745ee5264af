#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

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

// No program started later inherits either end.
struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
    }
    read.Reset(ends[0]);
    write.Reset(ends[1]);
  }

  Descriptor read;
  Descriptor write;
};

}  // namespace gnomon

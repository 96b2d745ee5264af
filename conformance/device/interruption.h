// Ctrl-C, SIGTERM and SIGHUP as a request to stop, so that finished work can be saved.
#pragma once

#include <exception>

namespace gnomon {

class Interrupted : public std::exception {
 public:
  const char* what() const noexcept override { return "interrupted"; }
};

// From now on those signals only make WasInterrupted true, and the process dies of the first when
// it exits. Another, two seconds or more later, kills it at once. One that is ignored stays so, as
// nohup asks. Call it before opening a device, so that Wine's display is closed before that death.
void DeferInterruptions();

bool WasInterrupted();
void ThrowIfInterrupted();

}  // namespace gnomon

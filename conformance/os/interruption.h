// Ctrl-C, SIGTERM, SIGHUP, SIGQUIT and SIGPIPE as a request to stop, so that finished work can be
// saved and unfinished work removed. On Windows: Ctrl-C, Ctrl-Break and the closing of the console.
#pragma once

#include <exception>

namespace gnomon {

class Interrupted : public std::exception {
 public:
  const char* what() const noexcept override { return "interrupted"; }
};

// From now on those signals only make WasInterrupted true, and the process dies of the first when
// it exits. Another, two seconds or more later, kills it at once. One that is ignored stays so, as
// nohup asks. Call it before opening a device or an output, and then look at least between frames.
void DeferInterruptions();

bool WasInterrupted();
void ThrowIfInterrupted();

}  // namespace gnomon

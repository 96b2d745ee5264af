#include "conformance/os/signals.h"

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <initializer_list>

namespace gnomon {
namespace {

std::atomic<void (*)(int)> interruption_handler;

void OnSignal(int number) {
  std::signal(SIGPIPE, SIG_IGN);  // Ctrl-C also ends the `tee` that reads our output.
  interruption_handler.load()(number);
}

}  // namespace

void CatchInterruptions(void (*handler)(int number)) {
  interruption_handler = handler;
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
    if (std::signal(number, OnSignal) == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

// A shell leaves its loop only if the command died of the signal.
void DieOf(int number) {
  std::signal(number, SIG_DFL);
  sigset_t blocked;  // As it is inside its own handler.
  sigemptyset(&blocked);
  sigaddset(&blocked, number);
  pthread_sigmask(SIG_UNBLOCK, &blocked, nullptr);
  std::raise(number);
  std::_Exit(128 + number);  // The first process of a container survives its own signals.
}

}  // namespace gnomon

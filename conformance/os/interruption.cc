#include "conformance/os/interruption.h"

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <initializer_list>

namespace gnomon {
namespace {

// timeout(1) and some CI runners signal both the process and its group.
constexpr long kEchoMilliseconds = 2000;

std::atomic<int> first_signal = 0;
std::atomic<long> first_milliseconds = 0;

void DieOf(int number) {
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void OnSignal(int number) {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const long milliseconds = (now.tv_sec * 1000) + (now.tv_nsec / 1'000'000);
  if (long none = 0; first_milliseconds.compare_exchange_strong(none, milliseconds)) {
    first_signal = number;
    std::signal(SIGPIPE, SIG_IGN);  // Ctrl-C also ends the `tee` that reads our output.
  } else if (milliseconds - first_milliseconds >= kEchoMilliseconds) {
    DieOf(number);
  }
}

// A shell leaves its loop only if the command died of the signal.
void DieIfInterrupted() {
  if (!WasInterrupted()) return;
  std::fflush(nullptr);
  DieOf(first_signal);
  std::_Exit(128 + first_signal);  // The first process of a container survives its own signals.
}

}  // namespace

void DeferInterruptions() {
  static std::atomic_flag deferred;
  if (deferred.test_and_set()) return;
  std::atexit(DieIfInterrupted);
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
    if (std::signal(number, OnSignal) == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

bool WasInterrupted() { return first_signal != 0; }

void ThrowIfInterrupted() {
  if (WasInterrupted()) throw Interrupted();
}

}  // namespace gnomon

#include "conformance/os/interruption.h"

#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "conformance/os/signals.h"

namespace gnomon {
namespace {

// timeout(1) and some CI runners signal both the process and its group.
constexpr std::int64_t kEchoMilliseconds = 2000;

std::atomic<int> first_signal = 0;
std::atomic<std::int64_t> first_milliseconds = 0;

void OnInterruption(int number) {
  const std::int64_t milliseconds =
      std::chrono::steady_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
  if (std::int64_t none = 0; first_milliseconds.compare_exchange_strong(none, milliseconds)) {
    first_signal = number;
  } else if (milliseconds - first_milliseconds >= kEchoMilliseconds) {
    DieOf(number);
  }
}

void DieIfInterrupted() {
  if (!WasInterrupted()) return;
  std::fflush(nullptr);
  DieOf(first_signal);
}

}  // namespace

void DeferInterruptions() {
  static std::atomic_flag deferred;
  if (deferred.test_and_set()) return;
  std::atexit(DieIfInterrupted);
  CatchInterruptions(OnInterruption);
}

bool WasInterrupted() { return first_signal != 0; }

void ThrowIfInterrupted() {
  if (WasInterrupted()) throw Interrupted();
}

}  // namespace gnomon

#include "conformance/os/child_process.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace gnomon {
namespace {

constexpr std::size_t kLogHalf = 1 << 15;

}  // namespace

ChildProcess::~ChildProcess() {
  Kill();
  if (HasEnded()) return;
  // A process that is stuck in a hung GPU's kernel driver does not die, and must not hold us.
  Dismiss(std::chrono::steady_clock::now() + std::chrono::seconds(5));
}

ChildProcess::Outcome ChildProcess::Exchange(std::string_view input, std::string& output,
                                             const std::function<bool()>& complete,
                                             Deadline deadline) {
  while (true) {
    // Asked first, so that whatever the program wrote before its end is still read.
    const bool ended = HasEnded();
    const bool received = Read(Stream::kOutput, output);
    ReadLog();
    input.remove_prefix(Offer(input));
    if (complete() && input.empty()) return Outcome::kDone;
    if (ended && !received) return Outcome::kEnded;
    if (std::chrono::steady_clock::now() >= deadline) return Outcome::kTimedOut;
    Wait(/*for_room=*/!input.empty());
  }
}

void ChildProcess::Dismiss(Deadline deadline) {
  CloseInput();
  std::string ignored;
  const auto never = [&] {
    ignored.clear();
    return false;
  };
  Exchange({}, ignored, never, deadline);
}

std::string ChildProcess::TakeLog() {
  constexpr int kBlocksInAFullPipe = 16;
  for (int block = 0; block < kBlocksInAFullPipe && ReadLog(); ++block) {
  }
  if (left_out_ > 0) log_.insert(kLogHalf, fmt::format("\n[{} bytes left out]\n", left_out_));
  left_out_ = 0;
  return std::exchange(log_, {});
}

bool ChildProcess::ReadLog() {
  const bool received = Read(Stream::kErrors, log_);
  const std::size_t excess = log_.size() - std::min(log_.size(), 2 * kLogHalf);
  if (excess > 0) log_.erase(kLogHalf, excess);
  left_out_ += excess;
  return received;
}

}  // namespace gnomon

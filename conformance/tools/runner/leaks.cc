#include "conformance/tools/runner/leaks.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "conformance/os/interruption.h"
#include "conformance/tools/report/text.h"
#include "conformance/tools/triage/outcome.h"

namespace gnomon {
namespace {

// Results that one process drew, in order.
using Drawn = std::vector<const CaseResult*>;

// So that a flaky device is not called leaky, a claim must hold this many times running.
constexpr int kConfirmations = 3;

// The diagnosis of the closing text names this many; the report has all.
constexpr std::size_t kMostSaid = 3;

struct RetrialTimeIsUp {};

std::string Listed(const Drawn& cases) {
  std::vector<std::string> names;
  names.reserve(cases.size());
  for (const CaseResult* each : cases) names.push_back(each->name);
  return FirstFew(names, kMostSaid);
}

// Failures that have one account.
struct Account {
  Drawn causes{};  // None if they do not repeat.
  std::string claim{};
  Drawn failures{};
};

class Retrier {
 public:
  explicit Retrier(const LeakSetting& setting) : setting_(setting) {}

  double Seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  const std::vector<Account>& accounts() const { return accounts_; }

  void Examine(CaseResult& failure, const Drawn& earlier) {
    if (FailsAfter({}, failure)) return;
    for (const Account& known : accounts_) {
      const auto was_drawn = [&](const CaseResult* each) {
        return std::ranges::count(earlier, each) > 0;
      };
      if (!known.causes.empty() && std::ranges::all_of(known.causes, was_drawn) &&
          FailsAfter(known.causes, failure)) {
        Settle(failure, known.causes, known.claim);
        return;
      }
    }
    Drawn causes = earlier;
    std::string doubt;
    try {
      if (!FailsAfter(causes, failure) || !Narrow(causes, failure)) causes.clear();
    } catch (const RetrialTimeIsUp&) {
      doubt = "; the search ran out of time, so fewer may do or the device may be flaky";
    }
    Settle(failure, causes,
           causes.empty()
               ? "Flaky: a fresh device does not fail steadily, alone or after the same frames"
               : fmt::format("State leaked from {}{}", Listed(causes), doubt));
  }

 private:
  bool FailsAfter(const Drawn& earlier, const CaseResult& failure) const {
    ThrowIfInterrupted();
    if (Seconds() >= setting_.seconds) throw RetrialTimeIsUp{};
    setting_.renew();
    for (const CaseResult* each : earlier) {
      const Frame frame = BuildFrame(setting_.make(each->index));
      for (int i = 0; i < setting_.device.repeat; ++i) Replay(frame, setting_.device);
    }
    return IsDeviceFailure(Try(BuildFrame(setting_.make(failure.index)), setting_.device).verdict);
  }

  // Drops the oldest of the cases after the first `kept`, as long as the failure stays. The tail
  // doubles before it is bisected, as the last frames are the likeliest and the cheapest to try.
  void ShortenTail(Drawn& causes, std::size_t kept, const CaseResult& failure) const {
    const auto shortened = [&](std::size_t tail) {
      Drawn fewer = causes;
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(kept),
                  fewer.end() - static_cast<std::ptrdiff_t>(tail));
      if (!FailsAfter(fewer, failure)) return false;
      causes = std::move(fewer);
      return true;
    };
    if (kept > 0 && shortened(0)) return;
    for (std::size_t too_short = 0; too_short + 1 < causes.size() - kept;) {
      const std::size_t tail = std::min(2 * too_short + 1, (too_short + causes.size() - kept) / 2);
      if (!shortened(tail)) too_short = tail;
    }
  }

  // The first case of the shortest tail is needed, and the search goes on behind it. False if the
  // result does not hold up.
  bool Narrow(Drawn& causes, const CaseResult& failure) const {
    for (std::size_t kept = 0; kept < causes.size(); ++kept) ShortenTail(causes, kept, failure);
    for (int i = 0; i < 2 * kConfirmations; ++i) {
      const bool alone = i >= kConfirmations;
      if (FailsAfter(alone ? Drawn{} : causes, failure) == alone) return false;
    }
    return true;
  }

  void Settle(CaseResult& failure, const Drawn& causes, const std::string& claim) {
    failure.diagnosis = {claim};
    if (!causes.empty()) {
      std::vector<std::size_t> indices;
      indices.reserve(causes.size() + 1);
      for (const CaseResult* each : causes) indices.push_back(each->index);
      indices.push_back(failure.index);
      failure.command = setting_.command_of(indices);
      failure.reduce_command.clear();  // Its frame alone shows nothing.
    }
    const auto known = std::ranges::find(accounts_, causes, &Account::causes);
    Account& account = known == accounts_.end() ? accounts_.emplace_back(causes, claim) : *known;
    account.failures.push_back(&failure);
  }

  const LeakSetting& setting_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::vector<Account> accounts_;
};

// The failures on a used device. Hangs come last, since a trial of one may cost a whole timeout.
std::vector<CaseResult*> FailuresToRetry(std::span<CaseResult> results) {
  std::vector<CaseResult*> failures;
  std::set<std::uint64_t> used;
  for (CaseResult& each : results) {
    const bool was_fresh = used.insert(each.process).second;
    if (!was_fresh && IsDeviceFailure(each.verdict) && each.FailsRun() && each.flaky.empty()) {
      failures.push_back(&each);
    }
  }
  std::ranges::stable_partition(
      failures, [](const CaseResult* each) { return each->verdict != Verdict::kTimeout; });
  return failures;
}

Drawn DrawnBefore(const CaseResult& failure, std::span<const CaseResult> results) {
  Drawn earlier;
  for (const CaseResult& each : results.first(&failure - results.data())) {
    if (each.process == failure.process) earlier.push_back(&each);
  }
  return earlier;
}

}  // namespace

Retrial Retry(std::span<CaseResult> results, const LeakSetting& setting) {
  const std::vector<CaseResult*> failures = FailuresToRetry(results);
  Retrier retrier(setting);
  std::size_t done = 0;
  std::string_view cut_short;
  try {
    for (; done < failures.size(); ++done) {
      retrier.Examine(*failures[done], DrawnBefore(*failures[done], results));
    }
  } catch (const RetrialTimeIsUp&) {
    cut_short = "; --diagnosis-seconds gives more time";
  } catch (const Interrupted&) {
    cut_short = ", as the run was interrupted";
  }
  setting.renew();

  Retrial retrial{.seconds = retrier.Seconds()};
  for (const Account& account : retrier.accounts()) {
    for (const CaseResult* each : account.failures) retrial.settled.insert(each->name);
    if (std::cmp_greater_equal(&account - retrier.accounts().data(), kMostSaid)) continue;
    retrial.sentences.push_back(
        fmt::format("{}. Failed, but passed alone: {}", account.claim, Listed(account.failures)));
    if (!account.causes.empty()) {
      retrial.sentences.push_back("To repeat it: " + account.failures.front()->command);
    }
  }
  if (retrier.accounts().size() > kMostSaid) {
    retrial.sentences.push_back(fmt::format("In all, {} failures passed alone; the report has each",
                                            retrial.settled.size()));
  }
  if (done < failures.size()) {
    retrial.sentences.push_back(fmt::format("{} of {} failures were not checked for leaked state{}",
                                            failures.size() - done, failures.size(), cut_short));
  }
  return retrial;
}

}  // namespace gnomon

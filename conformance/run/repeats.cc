#include "conformance/run/repeats.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <utility>
#include <vector>

namespace gnomon {
namespace {

// Any failure is graver than a refusal, and a failure with pictures tells the most.
int Gravity(Verdict verdict) {
  if (verdict == Verdict::kFail) return 4;
  if (IsDeviceFailure(verdict)) return 3;
  if (verdict == Verdict::kUnsupported) return 2;
  return verdict == Verdict::kWarn ? 1 : 0;
}

std::string Flakiness(const std::map<Verdict, int>& counts) {
  const bool only_warns = counts.rbegin()->first <= Verdict::kWarn;
  if (counts.size() == 1 || only_warns) return "";
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [verdict, count] : counts) {
    parts.push_back(fmt::format("{} {}", count, NameOf(verdict)));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace

Verdict VerdictOf(DriverFailure::Kind kind) {
  if (kind == DriverFailure::Kind::kUnsupported) return Verdict::kUnsupported;
  if (kind == DriverFailure::Kind::kCrash) return Verdict::kCrash;
  return kind == DriverFailure::Kind::kTimeout ? Verdict::kTimeout : Verdict::kFail;
}

Repeats Repeat(int times, const std::function<DriverReply()>& replay,
               const std::function<Verdict(const Captures&)>& judge) {
  if (times == 1) return {replay()};
  DriverReply gravest;
  Verdict of_gravest = Verdict::kPass;
  std::map<Verdict, int> counts;
  for (int time = 0; time < times; ++time) {
    DriverReply reply = replay();
    Verdict verdict = of_gravest;
    if (reply.failure) {
      verdict = VerdictOf(reply.failure->kind);
    } else if (time == 0 || gravest.failure || reply.captures != gravest.captures) {
      verdict = judge(reply.captures);
    }
    if (++counts[verdict] == kMostHangsInARow && verdict == Verdict::kTimeout) times = time + 1;
    if (time > 0 && Gravity(verdict) <= Gravity(of_gravest)) continue;
    gravest = std::move(reply);
    of_gravest = verdict;
  }
  return {std::move(gravest), Flakiness(counts)};
}

}  // namespace gnomon

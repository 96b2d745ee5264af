#include "bench/comparison.h"

#include <fmt/format.h>

#include <boost/math/distributions/students_t.hpp>
#include <cmath>

#include "reference/base/input_error.h"

namespace gnomon {
namespace {

struct LogMoments {
  explicit LogMoments(std::span<const double> values) : count(static_cast<double>(values.size())) {
    for (const double value : values) mean += std::log(value) / count;
    if (count == 1) return;
    for (const double value : values) variance += std::pow(std::log(value) - mean, 2) / (count - 1);
  }

  double count;
  double mean = 0;
  double variance = 0;
};

double Percent(double factor) { return 100 * (factor - 1); }

constexpr const char* kTooFew = "an interval needs --benchmark_repetitions=2 or more";

// From the logarithm of a factor, and its variance.
Change IntervalAround(double change, double variance, double freedom) {
  const double margin = quantile(boost::math::students_t(freedom), 0.975) * std::sqrt(variance);
  return {{}, std::exp(change), std::exp(change - margin), std::exp(change + margin)};
}

}  // namespace

Change ChangeBetween(std::span<const double> before, std::span<const double> after) {
  const LogMoments a(before);
  const LogMoments b(after);
  double freedom = a.count + b.count - 2;
  if (freedom == 0) throw InputError(kTooFew);
  const double spread_a = (a.count > 1 ? a.variance : b.variance) / a.count;
  const double spread_b = (b.count > 1 ? b.variance : a.variance) / b.count;
  const double spread = spread_a + spread_b;
  if (a.count > 1 && b.count > 1 && spread > 0) {
    freedom = spread * spread /
              (spread_a * spread_a / (a.count - 1) + spread_b * spread_b / (b.count - 1));
  }
  return IntervalAround(b.mean - a.mean, spread, freedom);
}

Change ChangeOver(std::span<const Turn> turns) {
  if (turns.size() < 2) throw InputError(kTooFew);
  std::vector<double> factors;
  for (const Turn& turn : turns) factors.push_back(turn.now / turn.old);
  const LogMoments moments(factors);
  return IntervalAround(moments.mean, moments.variance / moments.count, moments.count - 1);
}

std::vector<Change> ChangesBetween(const Samples& before, const Samples& after) {
  std::vector<Change> changes;
  for (const auto& [name, seconds] : after.seconds) {
    const auto old = before.seconds.find(name);
    if (old == before.seconds.end()) continue;
    changes.emplace_back(ChangeBetween(old->second, seconds)).name = name;
  }
  if (changes.empty()) throw InputError("--compare: the two runs have no benchmark in common");
  return changes;
}

std::string ComparisonText(const Samples& before, const Samples& after,
                           std::span<const Change> changes, double slowdown_percent) {
  std::string text;
  for (const auto& [name, now] : after.context) {
    const auto old = before.context.find(name);
    if (name.ends_with("_THREADS") || old == before.context.end()) continue;
    text += fmt::format("{}\n  old: {}\n  new: {}\n", name, old->second, now);
  }
  text += fmt::format("\n{:<40} {:>9}  {}\n", "benchmark", "time", "95 % interval");
  for (const Change& change : changes) {
    text += fmt::format("{:<40} {:>+7.1f} %  {:+.1f} to {:+.1f} %{}\n", change.name,
                        Percent(change.factor), Percent(change.low), Percent(change.high),
                        change.IsSurelyPast(slowdown_percent) ? "  SLOWER" : "");
  }
  for (const auto& [name, seconds] : after.seconds) {
    if (!before.seconds.contains(name)) text += fmt::format("{:<40} not in the old run\n", name);
  }
  return text;
}

}  // namespace gnomon

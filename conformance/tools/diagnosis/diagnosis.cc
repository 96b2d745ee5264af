#include "conformance/tools/diagnosis/diagnosis.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "conformance/tools/diagnosis/fitting.h"
#include "conformance/tools/diagnosis/hints.h"

namespace gnomon {
namespace {

// Faults that reproduce the same failures are alternatives. More than these get only their names.
constexpr std::size_t kAlternativesNamed = 3;

// Many faults make one frame look the same, so a fault that misses some failures is named only if
// it reproduces so many, and more if the rest have no fault either: they may all be one other bug.
constexpr std::size_t kFewest = 2;
constexpr std::size_t kFewestBesideOthers = 3;

std::set<std::size_t> Reproduced(std::span<const Fit> fits) {
  std::set<std::size_t> all;
  for (const Fit& fit : fits) all.insert(fit.reproduces.begin(), fit.reproduces.end());
  return all;
}

// A lone failure is enough only if its frame, or the passes beside it, can rule faults out.
constexpr std::size_t kFewestCommandsAlone = 12;
constexpr std::size_t kFewestPassesAlone = 20;

std::size_t FewestToName(std::span<const Surveyed> survey, std::size_t failures,
                         std::size_t fitted) {
  if (failures > 1) return std::min(failures, fitted == failures ? kFewest : kFewestBesideOthers);
  const auto failed = [](const Surveyed& each) { return each.observed->failed; };
  const bool telling = std::ranges::find_if(survey, failed)->commands >= kFewestCommandsAlone ||
                       survey.size() > kFewestPassesAlone;
  return telling ? 1 : kFewest;
}

std::string Failures(std::size_t count) {
  return fmt::format("{} failure{}", count, count == 1 ? "" : "s");
}

// Of the fits that reproduce the case, or of all.
std::vector<std::string> Sentences(std::span<const Fit> fits, std::size_t failures,
                                   std::optional<std::size_t> of_case) {
  std::vector<std::string> sentences;
  for (const Fit& fit : fits) {
    if (of_case && !fit.reproduces.contains(*of_case)) continue;
    const auto alike = [&](std::span<const Fit> among) {
      return static_cast<std::size_t>(std::ranges::count(among, fit.reproduces, &Fit::reproduces));
    };
    const std::size_t earlier = alike({fits.data(), &fit});
    if (earlier < kAlternativesNamed) {
      sentences.push_back(fmt::format("{}: reproduces {} of {} ({}){}", fit.fault.description,
                                      fit.reproduces.size(), Failures(failures), fit.fault.name,
                                      earlier > 0 ? ", the same as above" : ""));
    } else if (earlier == kAlternativesNamed) {
      std::vector<std::string_view> names;
      for (const Fit& other : std::span(&fit, fits.data() + fits.size())) {
        if (other.reproduces == fit.reproduces) names.push_back(other.fault.name);
      }
      sentences.push_back(
          fmt::format("These cases cannot tell those faults from {}", fmt::join(names, ", ")));
    }
  }
  return sentences;
}

}  // namespace

Diagnosis Diagnose(std::span<const Observed> run, const DeviceProfile& profile) {
  Diagnosis diagnosis{.of_case = std::vector<std::vector<std::string>>(run.size())};
  const auto failures = static_cast<std::size_t>(std::ranges::count(run, true, &Observed::failed));
  if (failures == 0) return diagnosis;

  const std::vector<Surveyed> survey = Survey(run);
  Fitting fitting = FitFaults(survey, profile);
  const std::set<std::size_t> fitted = Reproduced(fitting.fits);
  const std::size_t enough = FewestToName(survey, failures, fitted.size());
  std::erase_if(fitting.fits, [&](const Fit& fit) { return fit.reproduces.size() < enough; });
  diagnosis.of_run = Sentences(fitting.fits, failures, std::nullopt);
  std::vector<const Surveyed*> unexplained;
  for (const Surveyed& each : survey) {
    if (!each.observed->failed) continue;
    diagnosis.of_case[each.index] = Sentences(fitting.fits, failures, each.index);
    if (diagnosis.of_case[each.index].empty()) unexplained.push_back(&each);
  }
  if (unexplained.empty()) return diagnosis;

  const std::string shared = SharedTraits(unexplained, survey);
  for (const Surveyed* each : unexplained) {
    std::vector<std::string>& sentences = diagnosis.of_case[each->index];
    sentences = {"No fault was found for this failure, and it was not searched on its own", shared};
    if (fitting.searched.contains(each->index))
      sentences[0] = "None of the faults tried fits this failure";
    if (fitted.contains(each->index))
      sentences[0] = "Some faults fit this failure, but on too little evidence to name one";
    if (const auto nearest = NearestPass(*each, survey)) sentences.push_back(*nearest);
  }
  diagnosis.of_run.push_back(
      fmt::format("No fault was found for {} of {}", unexplained.size(), Failures(failures)));
  diagnosis.of_run.push_back(shared);
  const Surveyed& smallest = *unexplained.front();
  diagnosis.of_run.push_back("The smallest of them is " + smallest.name());
  if (const auto nearest = NearestPass(smallest, survey)) diagnosis.of_run.push_back(*nearest);
  return diagnosis;
}

}  // namespace gnomon

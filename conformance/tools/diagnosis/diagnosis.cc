#include "conformance/tools/diagnosis/diagnosis.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <optional>

namespace gnomon {
namespace {

constexpr std::size_t kTraitsNamed = 4;

std::ptrdiff_t PassesWith(const std::string& trait, std::span<const Surveyed> survey) {
  return std::ranges::count_if(survey, [&](const Surveyed& each) {
    return !each.observed->failed && each.traits.contains(trait);
  });
}

std::string Rarest(std::vector<std::string> traits, std::span<const Surveyed> survey) {
  std::vector<std::pair<std::ptrdiff_t, std::string>> ranked;
  ranked.reserve(traits.size());
  for (std::string& trait : traits)
    ranked.emplace_back(PassesWith(trait, survey), std::move(trait));
  std::ranges::sort(ranked);
  std::vector<std::string> parts;
  for (const auto& [passes, trait] :
       std::span(ranked).first(std::min(ranked.size(), kTraitsNamed))) {
    parts.push_back(trait);
  }
  if (ranked.size() > kTraitsNamed)
    parts.push_back(fmt::format("and {} more", ranked.size() - kTraitsNamed));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::vector<std::string> OnlyIn(const Surveyed& one, const Surveyed& other) {
  std::vector<std::string> traits;
  std::ranges::set_difference(one.traits, other.traits, std::back_inserter(traits));
  return traits;
}

// What all the failures use, the rarest among the passing cases first.
std::string SharedTraits(std::span<const Surveyed* const> failures,
                         std::span<const Surveyed> survey) {
  std::vector<std::string> shared(failures.front()->traits.begin(), failures.front()->traits.end());
  for (const Surveyed* failure : failures) {
    std::erase_if(shared,
                  [&](const std::string& trait) { return !failure->traits.contains(trait); });
  }
  if (shared.empty()) return "The unexplained failures share nothing but default state";
  return "Every unexplained failure has " + Rarest(shared, survey);
}

// The passing case that is most like the failure, and what it lacks. None if nothing passed.
std::optional<std::string> NearestPass(const Surveyed& failure, std::span<const Surveyed> survey) {
  // Each leading part of a name that they share, such as "depth.", counts for two traits.
  const auto distance = [&](const Surveyed& pass) {
    const std::string& name = failure.name();
    const auto family = std::count(name.begin(), std::ranges::mismatch(name, pass.name()).in1, '.');
    return std::ssize(OnlyIn(failure, pass)) + std::ssize(OnlyIn(pass, failure)) - 2 * family;
  };
  const Surveyed* nearest = nullptr;
  std::ptrdiff_t least = 0;
  for (const Surveyed& each : survey) {
    if (each.observed->failed) continue;
    const std::ptrdiff_t apart = distance(each);
    if (nearest != nullptr && apart >= least) continue;
    nearest = &each;
    least = apart;
  }
  if (nearest == nullptr) return std::nullopt;
  const std::vector<std::string> lacks = OnlyIn(failure, *nearest);
  return fmt::format(
      "The nearest passing case is {}, which {}", nearest->name(),
      lacks.empty() ? "has all of this case's state" : "lacks " + Rarest(lacks, survey));
}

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

#include "conformance/tools/diagnosis/hints.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <vector>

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

}  // namespace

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

}  // namespace gnomon

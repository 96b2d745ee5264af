#include "conformance/run/suggestion.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "reference/base/edit_distance.h"

namespace gnomon {
namespace {

constexpr std::size_t kMostGuesses = 3;
constexpr std::size_t kMostSlips = 2;

// Two neighbours that change places are one slip.
std::size_t SlipsBetween(std::string_view given, std::string_view name) {
  const std::size_t edits = EditDistance(given, name);
  return edits == 2 && std::ranges::is_permutation(given, name) ? 1 : edits;
}

}  // namespace

std::vector<std::string> NearNames(std::string_view given, const std::vector<std::string>& names) {
  const auto letters = static_cast<std::size_t>(
      std::ranges::count_if(given, [](unsigned char c) { return std::isalnum(c) != 0; }));
  const std::size_t allowed = std::clamp<std::size_t>(letters / 3, 1, kMostSlips);
  std::map<std::size_t, std::vector<std::string>> by_slips;
  for (const std::string& name : names) {
    if (letters < 2 || given.size() > name.size() + allowed) continue;
    if (const std::size_t slips = SlipsBetween(given, name); slips <= allowed) {
      by_slips[slips].push_back(name);
    } else if (name.starts_with(given)) {
      by_slips[kMostSlips].push_back(name);
    }
  }
  if (by_slips.empty()) return {};
  std::vector<std::string>& nearest = by_slips.begin()->second;
  nearest.resize(std::min(nearest.size(), kMostGuesses));
  return nearest;
}

std::string DidYouMean(const std::vector<std::string>& guesses, const std::string& otherwise) {
  if (guesses.empty()) return otherwise;
  return fmt::format("did you mean '{}'?", fmt::join(guesses, "' or '"));
}

}  // namespace gnomon

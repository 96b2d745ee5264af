#include "reference/base/spelling.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <numeric>
#include <utility>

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

std::size_t EditDistance(std::string_view given, std::string_view known) {
  std::vector<std::size_t> row(known.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : given) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == known[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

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
  std::string text = "did you mean '" + guesses.front();
  for (std::size_t i = 1; i < guesses.size(); ++i) text += "' or '" + guesses[i];
  return text + "'?";
}

}  // namespace gnomon

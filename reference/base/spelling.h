// What a user may have meant by a name that does not exist.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace gnomon {

// Levenshtein's distance.
std::size_t EditDistance(std::string_view given, std::string_view known);

// The few names that are fewest slips of the hand away, or else that start with what was given.
// None if no name is near.
std::vector<std::string> NearNames(std::string_view given, const std::vector<std::string>& names);

// "did you mean 'a' or 'b'?", or `otherwise` if there is no guess.
std::string DidYouMean(const std::vector<std::string>& guesses, const std::string& otherwise);

}  // namespace gnomon

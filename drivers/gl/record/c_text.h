// Small pieces of C source, which serve GLSL too.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace gnomon::gl {

// A literal of exactly this value, which is a whole number or a float's.
std::string NumberText(double value);

// The name of an enumerator that the back end uses, as the headers of that API spell it.
std::string EnumText(unsigned value, bool es);

// Without their line feeds.
std::vector<std::string_view> LinesOf(std::string_view text);

// The identifiers and numbers.
std::vector<std::string_view> WordsOf(std::string_view text);

using Replacements = std::map<std::string, std::string, std::less<>>;
std::string WithWordsReplaced(std::string_view text, const Replacements& replacements);

// Whole lines of at most 100 columns, broken after commas and semicolons.
std::string Wrapped(std::string_view line, int indent, int further_indent);

}  // namespace gnomon::gl

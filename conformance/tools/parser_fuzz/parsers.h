// What the fuzzer does with an input for each of gnomon's own parsers.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gnomon {

struct Parser {
  std::string_view name{};
  // Throws InputError for an input that the parser refuses. One that it takes is put to use, and
  // any other exception is a finding.
  void (*exercise)(std::string_view input) = nullptr;
  // Valid inputs to start from.
  std::vector<std::string> (*seeds)() = nullptr;
};

std::span<const Parser> Parsers();

// Throws InputError if there is none.
const Parser& ParserNamed(std::string_view name);

}  // namespace gnomon

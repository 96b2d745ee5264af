#pragma once

#include <span>
#include <string>
#include <vector>

#include "conformance/tools/cli/grammar.h"

namespace gnomon {

// What the last of the words after the program may become, sorted. A dotted name is given up to its
// next dot. There are none where a shell should offer files.
std::vector<std::string> Completions(const Subcommand& program, std::span<const std::string> words);

}  // namespace gnomon

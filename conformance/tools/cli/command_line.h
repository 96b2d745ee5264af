#pragma once

#include <string>
#include <vector>

#include "conformance/tools/cli/grammar.h"

namespace gnomon {

// Gives the words after the program to their options, and returns what they ask for: a command's
// action, or the printing of help or of a fact. Throws InputError.
Action ReadCommandLine(const Subcommand& program, const std::vector<std::string>& words);

}  // namespace gnomon

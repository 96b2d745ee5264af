#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "conformance/cases/catalogue.h"
#include "conformance/tools/deqp/arguments.h"

namespace gnomon {

// Whether the name is ANYTHING.info.renderer, .version or .extensions. deqp-runner takes the first
// part from the first case in its list.
bool IsInfoCase(std::string_view name);

struct ChosenCases {
  std::vector<std::string> names{};    // Each once, in the order asked for.
  std::vector<std::string> unknown{};  // The names and globs that match nothing.
};

// An info case is taken only by its full name. Throws InputError if the list is unreadable or
// empty.
ChosenCases ChosenNames(std::span<const Case> catalogue, const DeqpArguments& arguments);

// dEQP's GROUP and TEST lines, depth first.
std::string CaseListText(std::vector<std::string> names);

}  // namespace gnomon

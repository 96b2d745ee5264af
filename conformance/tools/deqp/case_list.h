#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "conformance/cases/catalogue.h"
#include "reference/base/enum_names.h"

namespace gnomon {

enum class DeqpMode : std::uint8_t { kExecute, kPrintCases, kWriteCases };
constexpr auto NamesOf(DeqpMode /*tag*/) {
  return Names("execute", "stdout-caselist", "txt-caselist");
}

struct DeqpArguments {
  DeqpMode mode = DeqpMode::kExecute;
  std::optional<std::string> patterns{};  // Globs, between commas.
  std::optional<std::string> case_list_file{};
  std::string log_file = "TestResults.qpa";
  std::string export_file = "gnomon-cases.txt";
  std::vector<std::string> others{};  // The words that are not dEQP's.
};

// Whether the words after the program hold a --deqp- flag and start with no command.
bool AsksForDeqp(std::span<const std::string> words);

// Unknown --deqp- flags are ignored, as a runner passes those of other suites; but not those that
// choose cases. Throws InputError.
DeqpArguments ParseDeqpArguments(std::span<const std::string> words);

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

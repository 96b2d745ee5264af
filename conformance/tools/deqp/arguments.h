#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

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

}  // namespace gnomon

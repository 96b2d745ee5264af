// Commands and their options as plain data, which command_line.h reads.
#pragma once

#include <fmt/format.h>

#include <charconv>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "conformance/run/result.h"
#include "reference/base/input_error.h"

namespace gnomon {

enum class ExitStatus : std::uint8_t {
  kSuccess = 0,
  kFailure = 1,
  kBadInput = 2,         // Bad usage, bad input, or an error of the suite.
  kNothingJudged = 125,  // `git bisect run` takes it as "skip".
};

// From the outcome of a whole run.
constexpr ExitStatus StatusOf(Verdict outcome) {
  if (outcome == Verdict::kError) return ExitStatus::kBadInput;
  if (outcome == Verdict::kUnsupported) return ExitStatus::kNothingJudged;
  return outcome == Verdict::kPass ? ExitStatus::kSuccess : ExitStatus::kFailure;
}

struct Option {
  enum class Values : std::uint8_t { kNone, kOne, kMany };

  std::string name{};  // Without dashes, it is taken by position.
  std::string type{};  // Such as "DIR".
  std::string description{};
  std::string by_default{};
  Values values = Values::kOne;
  std::function<void(const std::string&)> read{};  // Called for each value. Throws InputError.
  bool required = false;
  std::vector<std::string> needs{};
  std::vector<std::string> excludes{};
  std::string short_name{};                                  // Such as "-j".
  std::function<std::vector<std::string>()> known_values{};  // For completion; there may be others.

  Option Short(std::string other_name) &&;
  Option Offering(std::function<std::vector<std::string>()> list) &&;
  Option Required() &&;
  Option Needs(std::string other) &&;
  Option Excludes(std::string other) &&;
};

using Options = std::vector<Option>;

// Prints its results. Throws InputError for bad input, and DeviceUnavailable if it has no device.
using Action = std::function<ExitStatus()>;

// A flag that only prints a line, such as --version.
struct Fact {
  std::string flag{};
  std::string description{};
  std::string line{};
};

// It has either an action or commands of its own.
struct Subcommand {
  std::string name{};
  std::string summary{};
  Options options{};
  std::vector<Fact> facts{};
  std::vector<std::string> examples{};
  std::string notes{};
  Action action{};  // It owns the values that the options refer to.
  std::vector<Subcommand> commands{};
};

// `gnomon help COMMAND` is `gnomon COMMAND --help`.
inline constexpr const char* kHelpCommand = "help";

// The names of its own commands, and of its options and facts that start with dashes.
std::vector<std::string> CommandsOf(const Subcommand& group);
std::vector<std::string> FlagsOf(const Subcommand& command);

Options Joined(std::initializer_list<Options> groups);

// Each option fills `value`, and shows what that holds now as its default.
Option FlagOption(std::string name, bool& value, std::string description);
Option TextOption(std::string name, std::string& value, std::string type, std::string description);
Option ListOption(std::string name, std::vector<std::string>& value, std::string type,
                  std::string description);
Option ChoiceOption(std::string name, std::string& value, std::vector<std::string> choices,
                    std::string description);

// Always decimal. The field is a Number, or an optional one.
template <class Number, class Field>
Option NumberOption(std::string name, Field& value, std::string type, Number min, Number max,
                    std::string description) {
  Option option{std::move(name), std::move(type), std::move(description)};
  if constexpr (std::is_arithmetic_v<Field>) option.by_default = fmt::format("{}", value);
  option.read = [&value, min, max](const std::string& text) {
    Number number{};
    const char* last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data(), last, number);
    const bool in_range = number >= min && number <= max;  // A NaN is not.
    if (error != std::errc{} || end != last || !in_range) {
      throw InputError(fmt::format("must be a {} from {} to {}, not \"{}\"",
                                   std::is_integral_v<Number> ? "whole number" : "number", min, max,
                                   text));
    }
    value = number;
  };
  return option;
}

template <class Field>
Option SecondsOption(std::string name, Field& value, std::string description) {
  return NumberOption(std::move(name), value, "SECONDS", 0.001, 1e6, std::move(description));
}

}  // namespace gnomon

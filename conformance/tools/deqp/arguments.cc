#include "conformance/tools/deqp/arguments.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "reference/base/input_error.h"

namespace gnomon {
namespace {

constexpr auto kUnsupportedChoices =
    Names("--deqp-caselist", "--deqp-caselist-resource", "--deqp-stdin-caselist", "--deqp-fraction",
          "--deqp-exclude-case", "--deqp-exclude-caselist-file");

bool IsDeqpFlag(const std::string& word) { return word.starts_with("--deqp-"); }

void Apply(const std::string& flag, const std::string& value, DeqpArguments& arguments) {
  const auto required = [&] {
    if (value.empty()) throw InputError(flag + " needs a value");
    return value;
  };
  if (flag == "--deqp-case") {
    arguments.patterns = required();
  } else if (flag == "--deqp-caselist-file") {
    arguments.case_list_file = required();
  } else if (flag == "--deqp-log-filename") {
    arguments.log_file = required();
  } else if (flag == "--deqp-caselist-export-file") {
    arguments.export_file = required();
  } else if (flag == "--deqp-runmode") {
    const std::optional<DeqpMode> mode = FromName<DeqpMode>(value);
    if (!mode) {
      throw InputError(fmt::format("{}={}: expected one of {}", flag, value,
                                   fmt::join(NamesOf(DeqpMode{}), ", ")));
    }
    arguments.mode = *mode;
  } else if (std::ranges::count(kUnsupportedChoices, flag) > 0) {
    throw InputError(flag + " is not supported; give --deqp-case or --deqp-caselist-file");
  }
}

}  // namespace

bool AsksForDeqp(std::span<const std::string> words) {
  return std::ranges::any_of(words, IsDeqpFlag) && words.front().starts_with('-');
}

DeqpArguments ParseDeqpArguments(std::span<const std::string> words) {
  DeqpArguments arguments;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (!IsDeqpFlag(word)) {
      arguments.others.push_back(word);
    } else if (const std::size_t equals = word.find('='); equals != std::string::npos) {
      Apply(word.substr(0, equals), word.substr(equals + 1), arguments);
    } else {
      const bool has_value = i + 1 < words.size() && !words[i + 1].starts_with("--");
      Apply(word, has_value ? words[++i] : "", arguments);
    }
  }
  if (arguments.patterns && arguments.case_list_file) {
    throw InputError("--deqp-case excludes --deqp-caselist-file");
  }
  return arguments;
}

}  // namespace gnomon

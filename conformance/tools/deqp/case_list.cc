#include "conformance/tools/deqp/case_list.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "conformance/os/glob.h"
#include "reference/base/files.h"
#include "reference/base/input_error.h"
#include "reference/base/text_lines.h"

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

bool IsInfoCase(std::string_view name) {
  const std::size_t dot = name.find('.');
  if (dot == std::string_view::npos || name.find('*') != std::string_view::npos) return false;
  const std::string_view rest = name.substr(dot);
  return rest == ".info.renderer" || rest == ".info.version" || rest == ".info.extensions";
}

ChosenCases ChosenNames(std::span<const Case> catalogue, const DeqpArguments& arguments) {
  std::string list = arguments.patterns.value_or("*");
  std::ranges::replace(list, ',', '\n');
  if (arguments.case_list_file) list = ReadTextFile(*arguments.case_list_file, {"a case list", 64});

  ChosenCases chosen;
  std::set<std::string> taken;
  const auto take = [&](const std::string& name) {
    if (taken.insert(name).second) chosen.names.push_back(name);
  };
  for (const std::string_view line : SplitLines(list)) {
    const std::string pattern(Trim(line));
    if (pattern.empty() || pattern.starts_with('#')) continue;
    bool known = IsInfoCase(pattern);
    if (known) take(pattern);
    for (const Case& each : catalogue) {
      // A runner launches a binary for ever if it reports other names than the file's.
      const bool matches =
          arguments.case_list_file ? pattern == each.name : GlobMatches(pattern, each.name);
      if (matches) take(each.name);
      known = known || matches;
    }
    if (!known) chosen.unknown.push_back(pattern);
  }
  if (arguments.case_list_file && chosen.names.empty() && chosen.unknown.empty()) {
    throw InputError(*arguments.case_list_file + ": the file names no case");
  }
  return chosen;
}

std::string CaseListText(std::vector<std::string> names) {
  std::ranges::sort(names);
  std::string text;
  std::set<std::string> groups;
  for (const std::string& name : names) {
    // The first part stands where dEQP has its package, which gets no line.
    std::size_t dot = name.find('.');
    while ((dot = name.find('.', dot + 1)) != std::string::npos) {
      const auto [group, added] = groups.insert(name.substr(0, dot));
      if (added) text += fmt::format("GROUP: {}\n", *group);
    }
    text += fmt::format("TEST: {}\n", name);
  }
  return text;
}

}  // namespace gnomon

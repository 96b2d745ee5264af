#include "conformance/tools/deqp/case_list.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "reference/base/files.h"
#include "reference/base/text_lines.h"

namespace gnomon {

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
      const bool matches = arguments.case_list_file
                               ? pattern == each.name
                               : fnmatch(pattern.c_str(), each.name.c_str(), 0) == 0;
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

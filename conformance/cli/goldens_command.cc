#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <iostream>
#include <optional>
#include <utility>

#include "conformance/cli/goldens_command.h"
#include "conformance/goldens/golden_folder.h"
#include "conformance/report/text.h"
#include "conformance/run/runner.h"
#include "reference/base/input_error.h"

namespace gnomon {
namespace {

// What the function gives for each case's name and frame, in the cases' order.
template <class Function>
auto ForEachFrame(const std::vector<Case>& cases, const Function& function) {
  std::vector<decltype(function(std::string{}, Frame{}))> results(cases.size());
  tbb::parallel_for(std::size_t{0}, cases.size(), [&](std::size_t i) {
    try {
      results[i] = function(cases[i].name, BuildFrame(cases[i]));
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", cases[i].name, error.what()));
    }
  });
  return results;
}

// The goldens whose case is gone. Globs choose among cases, so they choose none of these.
std::vector<std::string> StaleNames(const GoldenFolder& folder, const std::vector<Case>& cases,
                                    const GoldensOptions& options) {
  if (!options.globs.empty()) return {};
  std::vector<std::string> names = folder.Names();
  std::erase_if(names, [&](const std::string& name) {
    return std::ranges::binary_search(cases, name, {}, &Case::name);
  });
  return names;
}

}  // namespace

ExitStatus GoldensCheckCommand(const GoldensOptions& options) {
  const std::vector<Case> cases = MatchCases(StoredCases(), options.globs);
  const GoldenFolder folder(options.goldens);
  const auto found = ForEachFrame(cases, [&](const std::string& name, const Frame& frame) {
    return folder.Check(name, frame);
  });

  std::vector<std::string> problems;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (found[i]) problems.push_back(fmt::format("{}: {}", cases[i].name, *found[i]));
  }
  const std::size_t matching = cases.size() - problems.size();
  for (const std::string& name : StaleNames(folder, cases, options)) {
    problems.push_back(name + ": stale golden: no case has this name");
  }
  for (const std::string& problem : problems) std::cout << PrintableLine(problem) << '\n';
  std::cout << fmt::format("{} of {} cases match their goldens in {}\n", matching, cases.size(),
                           options.goldens);
  return problems.empty() ? ExitStatus::kSuccess : ExitStatus::kFailure;
}

ExitStatus GoldensUpdateCommand(const GoldensOptions& options) {
  const std::vector<Case> cases = MatchCases(StoredCases(), options.globs);
  GoldenFolder folder(options.goldens);
  auto plans = ForEachFrame(
      cases, [&](const std::string& name, const Frame& frame) { return folder.Plan(name, frame); });

  std::vector<GoldenChange> changes;
  for (std::optional<GoldenChange>& plan : plans) {
    if (plan) changes.push_back(std::move(*plan));
  }
  const std::size_t unchanged = cases.size() - changes.size();
  for (const std::string& name : StaleNames(folder, cases, options)) {
    changes.push_back({.name = name, .summary = "removed"});
  }
  folder.Apply(changes);
  for (const GoldenChange& each : changes) std::cout << each.name << ": " << each.summary << '\n';
  std::cout << fmt::format("{} updated and {} unchanged in {}\n", changes.size(), unchanged,
                           options.goldens);
  return ExitStatus::kSuccess;
}

}  // namespace gnomon

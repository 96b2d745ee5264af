#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>
#include <span>

#include "conformance/cli/commands.h"
#include "conformance/diagnosis/selfcheck.h"
#include "conformance/run/selection.h"
#include "reference/lattice/random.h"

namespace gnomon {
namespace {

// Returns how many survive.
std::size_t CheckFaults(std::span<const Fault> faults, std::span<const Case> cases,
                        std::size_t named) {
  const std::vector<std::vector<std::string>> catching = CasesThatCatch(faults, cases);
  for (std::size_t i = 0; i < faults.size(); ++i) {
    const std::span names(catching[i]);
    std::cout << fmt::format("{}: {}\n", faults[i].name, faults[i].description);
    if (names.empty()) {
      std::cout << "  SURVIVES\n";
      continue;
    }
    std::cout << fmt::format("  caught by {}: {}{}\n", names.size(),
                             fmt::join(names.first(std::min(named, names.size())), " "),
                             names.size() > named ? " ..." : "");
  }
  return std::ranges::count_if(catching, &std::vector<std::string>::empty);
}

std::vector<Mutant> Sample(std::vector<Mutant> mutants, std::size_t count, std::uint64_t seed) {
  Random random(seed);
  count = std::min(count, mutants.size());
  for (std::size_t i = 0; i < count; ++i) {
    std::swap(mutants[i],
              mutants[random.Int(static_cast<int>(i), static_cast<int>(mutants.size()) - 1)]);
  }
  mutants.resize(count);
  return mutants;
}

}  // namespace

ExitStatus FaultsCommand(const FaultsOptions& options) {
  const auto print = [](const Fault& fault) {
    std::cout << fmt::format("{}\t{}.{}{}\n", fault.name, fault.description,
                             fault.approximation.empty() ? "" : " ", fault.approximation);
  };
  std::ranges::for_each(ListedFaults(), print);
  if (options.generated) {
    for (const Mutant& mutant : Mutants()) print(FaultOf(mutant));
  }
  return ExitStatus::kSuccess;
}

ExitStatus SelfcheckCommand(const SelfcheckOptions& options) {
  std::vector<Fault> faults;
  faults.reserve(options.faults.size());
  for (const std::string& name : options.faults) faults.push_back(FaultNamed(name));
  const std::vector<Case> cases = MatchCases(StoredCases(), options.globs);
  if (!faults.empty()) {
    return CheckFaults(faults, cases, cases.size()) == 0 ? ExitStatus::kSuccess
                                                         : ExitStatus::kFailure;
  }

  const std::size_t listed_survivors = CheckFaults(ListedFaults(), cases, 3);
  std::cout << fmt::format("Listed faults: {} of {} caught\n",
                           ListedFaults().size() - listed_survivors, ListedFaults().size())
            << std::flush;
  const std::vector<Mutant> all = Mutants();
  const std::vector<Mutant> tried = Sample(all, options.sample.value_or(all.size()), options.seed);
  std::cerr << fmt::format("Trying {} of {} generated faults\n", tried.size(), all.size());
  const std::vector<Mutant> survivors = Survivors(tried, cases);
  for (const Mutant& mutant : survivors) std::cout << FaultOf(mutant).name << "\n  SURVIVES\n";
  std::cout << fmt::format("Generated faults: {} of {} caught\n", tried.size() - survivors.size(),
                           tried.size());
  return listed_survivors == 0 && survivors.empty() ? ExitStatus::kSuccess : ExitStatus::kFailure;
}

}  // namespace gnomon

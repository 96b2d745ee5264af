#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>
#include <memory>
#include <span>

#include "conformance/cases/faults/mutants.h"
#include "conformance/run/data_folder.h"
#include "conformance/run/selection.h"
#include "conformance/tools/cli/commands.h"
#include "conformance/tools/diagnosis/selfcheck.h"
#include "reference/lattice/random.h"

namespace gnomon {
namespace {

ExitStatus ListFaults(bool generated) {
  const auto print = [](const Fault& fault) {
    std::cout << fmt::format("{}\t{}.{}{}\n", fault.name, fault.description,
                             fault.approximation.empty() ? "" : " ", fault.approximation);
  };
  std::ranges::for_each(ListedFaults(), print);
  if (generated) {
    for (const Mutant& mutant : Mutants()) print(FaultOf(mutant));
  }
  return ExitStatus::kSuccess;
}

}  // namespace

Subcommand FaultsCommand() {
  const auto generated = std::make_shared<bool>();
  return {.name = "faults",
          .summary = "List the faults that can be injected and diagnosed",
          .options = {FlagOption("--generated", *generated, "Also those that are made by rule")},
          .examples = {"gnomon faults --generated | grep depth.compare"},
          .action = [generated] { return ListFaults(*generated); }};
}

namespace {

struct SelfcheckArguments {
  std::vector<std::string> faults{};
  std::vector<std::string> globs{};
  std::optional<std::size_t> sample{};
  std::uint64_t seed = 1;
};

// Names each case that catches a fault, or only the cheapest. Returns how many faults survive.
std::size_t CheckFaults(std::span<const Fault> faults, const Selfchecker& checker, bool each_case) {
  const auto catching = checker.CasesThatCatch(faults, each_case ? SIZE_MAX : 1);
  for (std::size_t i = 0; i < faults.size(); ++i) {
    const std::vector<std::string>& names = catching[i];
    std::cout << fmt::format("{}: {}\n", faults[i].name, faults[i].description);
    if (names.empty()) {
      std::cout << "  SURVIVES\n";
      continue;
    }
    std::cout << fmt::format("  caught by {}{}\n",
                             each_case ? fmt::format("{}: ", names.size()) : "",
                             fmt::join(names, " "));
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

ExitStatus Selfcheck(const SelfcheckArguments& arguments) {
  std::vector<Fault> faults;
  faults.reserve(arguments.faults.size());
  for (const std::string& name : arguments.faults) faults.push_back(FaultNamed(name));
  const std::vector<Case> cases = MatchCases(StoredCases(), arguments.globs);
  const Selfchecker checker(cases);
  if (!faults.empty()) {
    return CheckFaults(faults, checker, /*each_case=*/true) == 0 ? ExitStatus::kSuccess
                                                                 : ExitStatus::kFailure;
  }

  const std::size_t listed_survivors = CheckFaults(ListedFaults(), checker, /*each_case=*/false);
  std::cout << fmt::format("Listed faults: {} of {} caught\n",
                           ListedFaults().size() - listed_survivors, ListedFaults().size())
            << std::flush;
  const std::vector<Mutant> all = Mutants();
  const std::vector<Mutant> tried =
      Sample(all, arguments.sample.value_or(all.size()), arguments.seed);
  std::cerr << fmt::format("Trying {} of {} generated faults\n", tried.size(), all.size());
  const std::vector<Mutant> survivors = checker.Survivors(tried);
  for (const Mutant& mutant : survivors) std::cout << FaultOf(mutant).name << "\n  SURVIVES\n";
  std::cout << fmt::format("Generated faults: {} of {} caught\n", tried.size() - survivors.size(),
                           tried.size());
  return listed_survivors == 0 && survivors.empty() ? ExitStatus::kSuccess : ExitStatus::kFailure;
}

}  // namespace

Subcommand SelfcheckCommand() {
  const auto given = std::make_shared<SelfcheckArguments>();
  return {.name = "selfcheck",
          .summary = "Prove that the cases catch every fault",
          .options = {ListOption("faults", given->faults, "FAULT",
                                 "Only these, with every case that catches each"),
                      ListOption("--cases", given->globs, "GLOB", "Only the cases that match"),
                      NumberOption<std::size_t>("--sample", given->sample, "COUNT", 0, SIZE_MAX,
                                                "Try only so many of the generated faults")
                          .Excludes("faults"),
                      NumberOption<std::uint64_t>("--seed", given->seed, "N", 0, UINT64_MAX,
                                                  "Chooses the sample")
                          .Needs("--sample")},
          .examples = {"gnomon selfcheck --sample 1000", "gnomon selfcheck F9 late:cull"},
          .action = [given] { return Selfcheck(*given); }};
}

}  // namespace gnomon

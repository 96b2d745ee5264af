#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <memory>

#include "conformance/cases/faults/mutants.h"
#include "conformance/tools/cli/commands.h"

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

}  // namespace gnomon

#include "conformance/cases/faults/fault.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "conformance/cases/faults/listed.h"
#include "conformance/cases/faults/mutants.h"
#include "reference/base/input_error.h"

namespace gnomon {

const std::vector<Fault>& ListedFaults() {
  static const std::vector<Fault> faults = [] {
    std::vector<Fault> all;
    for (const auto family :
         {FacingFaults, OperationFaults, DepthFaults, ClearFaults, StaleFaults, TriangleFaults,
          PassFaults, TransferFaults, SampleFaults, CoarseDepthFaults, MemoryFaults}) {
      std::ranges::move(family(), std::back_inserter(all));
    }
    std::ranges::sort(all, {}, [](const Fault& fault) { return std::stoi(fault.name.substr(1)); });
    return all;
  }();
  return faults;
}

Fault FaultNamed(std::string_view name) {
  const auto listed = std::ranges::find(ListedFaults(), name, &Fault::name);
  if (listed != ListedFaults().end()) return *listed;
  if (const std::optional<Mutant> mutant = MutantNamed(name)) return FaultOf(*mutant);
  throw InputError(fmt::format("no fault is named \"{}\"; `gnomon faults` gives the names", name));
}

}  // namespace gnomon

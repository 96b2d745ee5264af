// Proves that the cases catch faults: puts each in front of the oracle, and judges the result as
// leniently as any device is judged.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "conformance/cases/case.h"
#include "conformance/cases/faults/mutants.h"

namespace gnomon {

// For each fault, the names of the cases that fail under it, in the cases' order.
std::vector<std::vector<std::string>> CasesThatCatch(std::span<const Fault> faults,
                                                     std::span<const Case> cases);

// The mutants under which no case fails.
std::vector<Mutant> Survivors(std::vector<Mutant> mutants, std::span<const Case> cases);

}  // namespace gnomon

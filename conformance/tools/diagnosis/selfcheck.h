// Proves that the cases catch faults: puts each in front of the oracle, and judges the result as
// leniently as any device is judged.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "conformance/cases/case.h"
#include "conformance/cases/faults/mutants.h"

namespace gnomon {

// It tries the cheapest cases first. They must outlive it. Its functions throw Interrupted.
class Selfchecker {
 public:
  explicit Selfchecker(std::span<const Case> cases);

  // For each fault, the sorted names of the cases that fail under it, until there are enough.
  std::vector<std::vector<std::string>> CasesThatCatch(std::span<const Fault> faults,
                                                       std::size_t enough) const;

  // The mutants under which no case fails.
  std::vector<Mutant> Survivors(std::vector<Mutant> mutants) const;

 private:
  std::vector<const Case*> cases_;
};

}  // namespace gnomon

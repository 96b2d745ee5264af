// Random cases, which need no goldens. docs/triage.md describes them.
#pragma once

#include <cstdint>

#include "conformance/cases/case.h"

namespace gnomon {

// The case "fuzz.SEED.NUMBER". Its frame is valid, and depends on nothing but these two.
Case FuzzCase(std::uint32_t seed, std::uint32_t number);

}  // namespace gnomon

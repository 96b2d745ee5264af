#pragma once

#include <string>

#include "conformance/tools/triage/explanation.h"

namespace gnomon {

// Whole lines, safe for a terminal: the command, the state that it ran under, and what went wrong.
std::string CulpritText(const Frame& frame, const Culprit& culprit);

// The target and the commands of a reduced frame: all that its failure may depend on.
std::string ConditionsText(const Frame& frame, DepthFormat format,
                           std::optional<std::size_t> culprit);

// The culprit, and the pixel's history as a table.
std::string ExplanationText(const Frame& frame, const Explanation& explanation);

}  // namespace gnomon

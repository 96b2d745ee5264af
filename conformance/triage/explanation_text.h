#pragma once

#include <string>

#include "conformance/triage/explanation.h"

namespace gnomon {

// Whole lines, safe for a terminal: the command, the state that it ran under, and what went wrong.
std::string CulpritText(const Frame& frame, const Culprit& culprit);

// The culprit, and the pixel's history as a table.
std::string ExplanationText(const Frame& frame, const Explanation& explanation);

}  // namespace gnomon

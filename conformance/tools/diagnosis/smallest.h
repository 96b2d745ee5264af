// The frame to experiment on. Beside being small, it must have little that only lets the fault
// show, since each such thing would look like a condition.
#pragma once

#include "conformance/tools/diagnosis/laboratory.h"
#include "conformance/tools/triage/reduction.h"

namespace gnomon {

// `outcome` is the frame's, and shows a problem. After `seconds` it gives the best so far.
Reduction SmallestOf(Frame frame, Outcome outcome, const Laboratory& laboratory, double seconds);

}  // namespace gnomon

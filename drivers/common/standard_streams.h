#pragma once

#include <cstdio>

namespace gnomon {

// Returns a private duplicate of standard output, and sends all else that is printed there to
// standard error, so that no library can corrupt the protocol. It and standard input become binary.
std::FILE* ClaimStandardOutput();

}  // namespace gnomon

#pragma once

#include <cstdio>

namespace gnomon {

// Returns a private duplicate of standard output, and sends all else that is printed there to
// standard error, so that no library can corrupt the protocol. It and standard input become binary.
// Except on Windows, the process ends once nobody can read that output, even if it hangs.
std::FILE* ClaimStandardOutput();

}  // namespace gnomon

#pragma once

#include "drivers/gl/functions.h"

namespace gnomon::gl {

// Has the context keep its debug messages, if it can, for CheckErrors.
void StartDebugOutput(const Functions& gl);

// Prints the debug messages since the last check on standard error. Throws, with their text, if a
// call has failed.
void CheckErrors(const Functions& gl);

}  // namespace gnomon::gl

#pragma once

#include "drivers/gl/context.h"
#include "drivers/gl/record/transcript.h"

namespace gnomon::gl {

// Contexts whose functions tell the transcript of each call, and pass it on. The transcript
// outlives them.
ContextFactory RecordingContexts(ContextFactory real, Transcript& transcript);

}  // namespace gnomon::gl

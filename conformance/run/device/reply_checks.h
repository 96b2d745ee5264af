// Whether a well-formed reply is an answer to the request. Each throws InputError with the cause.
#pragma once

#include "drivers/protocol/messages.h"

namespace gnomon {

// Also turns a float depth of -0, which is a right answer, into the 0 that sorts where it should.
void AcceptCaptures(const Frame& frame, const DeviceProfile& profile, Captures& captures);

void CheckTimings(const Frame& frame, int iterations, const Timings& timings);

}  // namespace gnomon

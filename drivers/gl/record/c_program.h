#pragma once

#include <string>

#include "drivers/gl/record/transcript.h"

namespace gnomon::gl {

// A program for EGL that makes the transcript's calls. It exits with 1 if a pixel is not as
// expected, with 125 if the device lacks something, and else with 0. With `api_failed`, the bug is
// that a call fails, and that gives 1. Throws Unsupported if it would be too long.
std::string CProgramOf(const Transcript& transcript, bool api_failed);

// Only the calls of the frame's commands.
std::string ExcerptOf(const Transcript& transcript);

}  // namespace gnomon::gl

#pragma once

#include <string>

#include "drivers/gl/record/transcript.h"

namespace gnomon::gl {

// The C that compares a transcript's checked pixels with its request's expectation.
struct CChecks {
  std::string definitions;
  std::string statements;  // They return the exit status.
};

CChecks ChecksOf(const Transcript& transcript);

}  // namespace gnomon::gl

// One mistake in a driver is reached in many ways: by either face, by each operation. Each way has
// its own trigger, and these functions see what such triggers have in common.
#pragma once

#include <span>

#include "conformance/tools/diagnosis/investigation.h"

namespace gnomon {

bool AreOneBug(const Claim& a, const Claim& b);

// Without the unusual things that any of these ways needs, in any step and on either face. The
// script is unchanged unless it has their kinds of command.
Frame WithoutAnyOf(std::span<const Claim> ways, Script script);

}  // namespace gnomon

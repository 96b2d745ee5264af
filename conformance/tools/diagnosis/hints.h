// What can still be said of failures that no fault reproduces.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "conformance/tools/diagnosis/survey.h"

namespace gnomon {

// What all the failures use, the rarest among the passing cases first.
std::string SharedTraits(std::span<const Surveyed* const> failures,
                         std::span<const Surveyed> survey);

// The passing case that is most like the failure, and what it lacks. None if nothing passed.
std::optional<std::string> NearestPass(const Surveyed& failure, std::span<const Surveyed> survey);

}  // namespace gnomon

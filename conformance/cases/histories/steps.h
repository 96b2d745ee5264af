// The classes of draw, clear and transfer that drivers treat differently.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "conformance/cases/histories/stage.h"

namespace gnomon {

HistoryStep StepThatDraws(std::string name, const State& state);
HistoryStep StepThatClears(std::string name, const Clear& clear);

// Each list holds names with spaces between. A name that ends in '*' stands for all that start so.
// Throws std::logic_error if one fits no step.
History StepsNamed(std::string_view names);

// One for each file of steps.
std::vector<HistoryStep> EveryDrawStep();
std::vector<HistoryStep> EveryClearStep();
std::vector<HistoryStep> EverySurfaceStep();  // For a history that has the whole target.

}  // namespace gnomon

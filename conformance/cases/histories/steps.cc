#include "conformance/cases/histories/steps.h"

#include <algorithm>
#include <iterator>
#include <stdexcept>

namespace gnomon {
namespace {

const std::vector<HistoryStep>& EveryStep() {
  static const std::vector<HistoryStep> kAll = [] {
    std::vector<HistoryStep> steps;
    for (const auto list : {EveryDrawStep, EveryClearStep, EverySurfaceStep})
      std::ranges::move(list(), std::back_inserter(steps));
    return steps;
  }();
  return kAll;
}

}  // namespace

History StepsNamed(std::string_view names) {
  History found;
  while (!names.empty()) {
    const std::string_view name = names.substr(0, names.find(' '));
    names.remove_prefix(std::min(name.size() + 1, names.size()));
    const std::size_t before = found.size();
    for (const HistoryStep& step : EveryStep()) {
      if (name.ends_with('*') ? step.name.starts_with(name.substr(0, name.size() - 1))
                              : step.name == name)
        found.push_back(&step);
    }
    if (found.size() == before) throw std::logic_error("no step is named " + std::string(name));
  }
  return found;
}

}  // namespace gnomon

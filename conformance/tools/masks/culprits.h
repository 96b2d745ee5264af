// Whose shadow an engine has drawn wrongly.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "reference/frame/capabilities.h"
#include "reference/scene/scene.h"

namespace gnomon {

// Each is an index into a mask's pixels.
struct WrongShadow {
  std::vector<std::size_t> missing{};  // Lit, and should be in shadow.
  std::vector<std::size_t> surplus{};
};

// A sentence that names the casters, and then one on the evidence against each. The first has no
// counts, so that scenes with one fault share it. None if the scene has too many casters to tell.
// The scene is one that SurveyFrame has taken, and `mask` is numbered as in SurveyOrder.
std::vector<std::string> BlameCasters(const Scene& scene, const DeviceProfile& engine,
                                      std::size_t mask, const WrongShadow& wrong);

}  // namespace gnomon

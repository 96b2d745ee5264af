// Draws one moment of a scene on the oracle and the device, and judges it.
#pragma once

#include <optional>
#include <string>

#include "conformance/run/result.h"
#include "conformance/run/runner.h"
#include "reference/scene/scene.h"

namespace gnomon {

struct Shot {
  Captures oracle{};
  Captures device{};                 // Empty if there is none, or it gave no picture.
  std::optional<Verdict> verdict{};  // None if nothing was judged.
  std::string detail{};
  std::string log{};
  Judgement judgement{};
};

// With `judge` false, the device only draws.
Shot Shoot(const Frame& frame, const std::optional<DeviceUnderTest>& device, bool judge);

// The oracle's image of object numbers.
Image<Rgba8> ObjectNumbers(const Scene& scene);

}  // namespace gnomon

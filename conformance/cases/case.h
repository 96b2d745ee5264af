#pragma once

#include <functional>
#include <string>

#include "reference/frame/captures.h"
#include "reference/frame/frame.h"

namespace gnomon {

struct Case {
  std::string name{};     // Dotted; each part holds only a-z, 0-9, '_' and '-'.
  std::string purpose{};  // One line.
  std::function<Frame()> build{};
  // If set, a sentence on the choice that a device made where its API leaves one.
  std::function<std::string(const Captures&)> remark{};
  bool tests_cracks = false;  // What would only be a warning fails it.
};

}  // namespace gnomon

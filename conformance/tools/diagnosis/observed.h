#pragma once

#include "conformance/cases/case.h"
#include "reference/frame/captures.h"

namespace gnomon {

// A case that the device ran.
struct Observed {
  const Case* source = nullptr;
  bool failed = false;
  Captures captures{};  // Of a failure. Without them no fault can be fitted to it.
};

}  // namespace gnomon

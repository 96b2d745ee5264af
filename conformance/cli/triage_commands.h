#pragma once

#include <string>

#include "conformance/cli/commands.h"

namespace gnomon {

// One case on one device.
struct SubjectOptions {
  std::string name{};  // A stored case, a scene file or a frame file.
  DeviceChoice device{};
  std::string inject{};  // A fault's name.
};

struct ExplainOptions {
  SubjectOptions subject{};
  std::string pixel{};  // X,Y
};
ExitStatus ExplainCommand(const ExplainOptions& options);

struct ReduceOptions {
  SubjectOptions subject{};
  std::string out = "gnomon-reduced";
  double seconds = 600;
  bool no_diagnosis = false;
};
ExitStatus ReduceCommand(const ReduceOptions& options);

}  // namespace gnomon

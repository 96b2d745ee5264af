#include <fmt/core.h>

#include <iostream>

#include "conformance/cli/commands.h"
#include "conformance/run/runner.h"
#include "drivers/protocol/frame_file.h"
#include "reference/base/input_error.h"

namespace gnomon {

ExitStatus FrameCommand(const std::string& name) {
  const Selection selection = Select(StoredCases(), {name});
  const std::vector<Case>& cases = selection.files.empty() ? selection.stored : selection.files;
  if (cases.size() != 1) {
    throw InputError(fmt::format("\"{}\" matches {} cases; name one", name, cases.size()));
  }
  std::cout << FrameText(BuildFrame(cases.front()));
  return ExitStatus::kSuccess;
}

}  // namespace gnomon

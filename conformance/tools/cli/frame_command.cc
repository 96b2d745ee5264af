#include <iostream>
#include <memory>

#include "conformance/tools/cli/commands.h"
#include "conformance/tools/cli/subject.h"
#include "drivers/protocol/frame_file.h"

namespace gnomon {
namespace {

ExitStatus PrintFrame(const std::string& name) {
  std::cout << FrameText(LoadSubject(name).frame);
  return ExitStatus::kSuccess;
}

}  // namespace

Subcommand FrameCommand() {
  const auto name = std::make_shared<std::string>();
  return {.name = "frame",
          .summary = "Print a case's frame as JSON, to replay or edit",
          .options = {SubjectOption(*name)},
          .examples = {"gnomon frame depth.clamp.near > frame.json"},
          .action = [name] { return PrintFrame(*name); }};
}

}  // namespace gnomon

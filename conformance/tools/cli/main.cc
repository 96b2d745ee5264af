#include <algorithm>
#include <exception>
#include <iostream>
#include <string>
#include <vector>

#include "conformance/os/interruption.h"
#include "conformance/os/system.h"
#include "conformance/run/assimp_process.h"
#include "conformance/run/data_folder.h"
#include "conformance/run/device/driver_client.h"
#include "conformance/tools/cli/command_line.h"
#include "conformance/tools/cli/commands.h"
#include "conformance/tools/report/text.h"
#include "reference/raster/environment.h"

namespace gnomon {
namespace {

using Words = std::vector<std::string>;

Subcommand Gnomon(const std::string& program) {
  return {.name = "gnomon",
          .summary = "gnomon: does this device draw stencil shadows correctly?",
          .facts = {{"--version", "Print the version", "gnomon " GNOMON_VERSION},
                    {"--print-data-dir",
                     "Print the folder of gnomon's own scenes, goldens, baselines and docs",
                     DataPath(".").string()}},
          .examples =
              {"gnomon run                                # Judge the best device here",
               "gnomon run 'stencil.*' --driver osmesa    # Judge one device on some cases",
               "gnomon render room.json                   # Draw a scene with the oracle",
               "gnomon explain depth.clamp.near           # Find the first command that goes wrong",
               "gnomon reduce depth.clamp.near            # Shrink a failure to a bug report",
               "gnomon --driver gl --deqp-case='depth.*'  # Answer as a dEQP binary"},
          .notes = R"(`gnomon help COMMAND` shows a command's options.

Exit status: 0 nothing failed; 1 something did; 2 bad usage, bad input or an error of the suite;
125 nothing could be judged; 130 or 143 interrupted.)",
          .commands = {DevicesCommand(), ListCommand(), FrameCommand(), RunCommand(program),
                       RecordCommand(program), ReportCommand(program), ExplainCommand(),
                       ReduceCommand(), FuzzCommand(program), FaultsCommand(), SelfcheckCommand(),
                       RenderCommand(), ViewCommand(), GoldensCommand(program),
                       JudgeCommand(program), MeshCommand()}};
}

ExitStatus Dispatch(const std::string& program, const Words& words) {
  if (!AsksForDeqp(words)) return ReadCommandLine(Gnomon(program), words)();
  const DeqpArguments arguments = ParseDeqpArguments(words);
  return ReadCommandLine(DeqpCommand(program, arguments), arguments.others)();
}

ExitStatus Fail(const std::string& cause, ExitStatus status = ExitStatus::kBadInput) {
  std::cerr << "gnomon: " << PrintableLine(cause) << '\n';
  return status;
}

// A reader that leaves, as `head` does, has had what it wanted.
ExitStatus FailToWrite(std::error_code error) {
  if (error == std::errc::broken_pipe) return ExitStatus::kBadInput;
  return Fail("standard output: cannot write: " + error.message());
}

ExitStatus Main(const std::string& program, const Words& words) {
  PrepareStreams();
  IsolateAssimp(words);
  if (const std::error_code error = StandardOutputError()) return FailToWrite(error);
  try {
    ApplyRasterEnvironment();
    const ExitStatus status = Dispatch(program, words);
    const std::error_code error = StandardOutputError();
    return error ? FailToWrite(error) : status;
  } catch (const Interrupted& interruption) {
    // The signal takes the status's place on exit.
    const std::error_code error = StandardOutputError();
    return error ? FailToWrite(error) : Fail(interruption.what());
  } catch (const DeviceUnavailable& error) {
    return Fail(std::string("no device: ") + error.what(), ExitStatus::kNothingJudged);
  } catch (const std::exception& error) {
    return Fail(error.what());
  }
}

}  // namespace
}  // namespace gnomon

int main(int argc, char** argv) {
  const gnomon::Words words(argv + 1, argv + argc);
  const int status = static_cast<int>(gnomon::Main(argv[0], words));
  // deqp-runner takes any status but 0 and 1 for a crash of the last case.
  return gnomon::AsksForDeqp(words) ? std::min(status, 1) : status;
}

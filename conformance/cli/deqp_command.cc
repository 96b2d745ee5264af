#include "conformance/cli/deqp_command.h"

#include <iostream>

#include "conformance/deqp/case_list.h"
#include "conformance/deqp/session.h"
#include "conformance/device/interruption.h"
#include "conformance/faults/fault.h"
#include "reference/base/files.h"
#include "reference/base/input_error.h"

namespace gnomon {

ExitStatus DeqpCommand(const DeqpArguments& arguments, const RunOptions& options) {
  const std::vector<Case> catalogue = StoredCases();
  const std::vector<std::string> names = ChosenNames(catalogue, arguments);
  if (arguments.patterns && names.empty()) {
    throw InputError(
        "--deqp-case: no case matches; --deqp-runmode=stdout-caselist gives the names");
  }
  const Fault fault = options.inject.empty() ? Fault{} : FaultNamed(options.inject);
  std::cout << "dEQP Core gnomon-" GNOMON_VERSION " starting..\n";
  if (arguments.mode != DeqpMode::kExecute) {
    if (arguments.mode == DeqpMode::kPrintCases) std::cout << CaseListText(names);
    if (arguments.mode == DeqpMode::kWriteCases)
      WriteFile(arguments.export_file, CaseListText(names));
    return ExitStatus::kSuccess;
  }

  RequireGoldensFolder(options.goldens);
  const GoldenFolder goldens(options.goldens);
  DeferInterruptions();
  const OpenedDevice opened = Open(options.device);
  const DeqpSession session{.catalogue = catalogue,
                            .log_file = arguments.log_file,
                            .about = {.device = opened.client->info(),
                                      .program = options.program,
                                      .repeat_options = RepeatOptions(options, opened)}};
  const DeviceUnderTest device{
      .profile = session.about.device.profile,
      .replay = [&](const Frame& frame) { return opened.client->Run(frame); },
      .fault = fault.rewrite};
  return RunDeqpSession(session, names, goldens, device, std::cout) ? ExitStatus::kSuccess
                                                                    : ExitStatus::kFailure;
}

}  // namespace gnomon

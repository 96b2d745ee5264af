#include "conformance/cli/deqp_command.h"

#include <fmt/core.h>

#include <iostream>

#include "conformance/deqp/case_list.h"
#include "conformance/deqp/session.h"
#include "conformance/device/interruption.h"
#include "conformance/faults/fault.h"
#include "conformance/report/text.h"
#include "reference/base/files.h"
#include "reference/base/input_error.h"

namespace gnomon {

ExitStatus DeqpCommand(const DeqpArguments& arguments, const RunOptions& options) {
  const std::vector<Case> catalogue = StoredCases();
  const auto [names, unknown] = ChosenNames(catalogue, arguments);
  if (arguments.patterns && names.empty()) {
    throw InputError(
        "--deqp-case: no case matches; --deqp-runmode=stdout-caselist gives the names");
  }
  // No error: deqp-runner lists such a case as missing, and goes on.
  if (!unknown.empty()) {
    std::cerr << fmt::format(
        "gnomon: warning: {}: no case matches \"{:.200}\"{}\n",
        PrintableLine(arguments.case_list_file.value_or("--deqp-case")),
        PrintableLine(unknown.front()),
        unknown.size() > 1 ? fmt::format(" and {} more", unknown.size() - 1) : "");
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

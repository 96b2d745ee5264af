#include <iostream>
#include <memory>

#include "conformance/run/output/output.h"
#include "conformance/tools/cli/commands.h"
#include "conformance/tools/cli/options.h"
#include "conformance/tools/deqp/case_list.h"
#include "conformance/tools/deqp/session.h"
#include "conformance/tools/report/text.h"

namespace gnomon {
namespace {

std::vector<std::string> NamesToRun(const std::vector<Case>& catalogue,
                                    const DeqpArguments& arguments) {
  const auto [names, unknown] = ChosenNames(catalogue, arguments);
  if (arguments.patterns && (names.empty() || !unknown.empty())) {
    throw InputError(fmt::format(
        R"(--deqp-case: no case matches "{}"; --deqp-runmode=stdout-caselist gives the names)",
        unknown.empty() ? *arguments.patterns : unknown.front()));
  }
  // No error: deqp-runner lists such a case as missing, and goes on.
  if (!unknown.empty()) {
    std::cerr << fmt::format(
        "gnomon: warning: {}: no case matches \"{:.200}\"{}\n",
        PrintableLine(*arguments.case_list_file), PrintableLine(unknown.front()),
        unknown.size() > 1 ? fmt::format(" and {} more", unknown.size() - 1) : "");
  }
  return names;
}

ExitStatus Answer(const DeqpArguments& arguments, const RunSettings& settings) {
  const std::vector<Case> catalogue = StoredCases();
  const std::vector<std::string> names = NamesToRun(catalogue, arguments);
  std::cout << "dEQP Core gnomon-" GNOMON_VERSION " starting..\n";
  if (arguments.mode != DeqpMode::kExecute) {
    if (arguments.mode == DeqpMode::kPrintCases) std::cout << CaseListText(names);
    if (arguments.mode == DeqpMode::kWriteCases) {
      RequireNotInput(arguments.export_file, arguments.case_list_file.value_or(""));
      WriteOutputFile(arguments.export_file, CaseListText(names));
    }
    return ExitStatus::kSuccess;
  }

  RequireGoldensFolder(settings);
  const GoldenFolder goldens(settings.goldens);
  RequireNotInput(arguments.log_file, arguments.case_list_file.value_or(""));
  const OpenedDevice opened = Open(settings.device);
  DeqpSession session{.catalogue = catalogue,
                      .log_file = arguments.log_file,
                      .about = {.device = opened.client->info(),
                                .program = settings.program,
                                .repeat_options = RepeatOptions(settings, opened)}};
  session.about.environment = DeviceVariables();
  const DeviceUnderTest device = UnderTest(opened, settings.fault);
  const bool passed = RunDeqpSession(session, names, goldens, device, std::cout);
  // The runner looks here for LeakSanitizer's report, which comes as a process ends.
  std::cerr << Printable(opened.client->Stop());
  return passed ? ExitStatus::kSuccess : ExitStatus::kFailure;
}

}  // namespace

Subcommand DeqpCommand(const std::string& program, const DeqpArguments& arguments) {
  const auto settings = std::make_shared<RunSettings>();
  settings->program = program;
  // The runner kills us after 60 s, and then no verdict and no log would be written.
  settings->device.timeout_seconds = 50;
  return {.name = "gnomon",
          .summary = "gnomon as a dEQP binary, which takes these options besides --deqp- flags",
          .options = Joined({DeviceOptions(settings->device),
                             {GoldensOption(*settings), InjectOption(settings->fault)}}),
          .examples = {"gnomon --driver gl --deqp-case='depth.*' --deqp-log-filename=depth.qpa"},
          .action = [arguments, settings] { return Answer(arguments, *settings); }};
}

}  // namespace gnomon

#include "conformance/cli/judge_command.h"

#include <fmt/format.h>

#include <chrono>
#include <iostream>
#include <utility>

#include "conformance/cli/progress.h"
#include "conformance/cli/run_command.h"
#include "conformance/masks/demands.h"
#include "conformance/masks/mask_judge.h"
#include "conformance/masks/masked_scene.h"
#include "conformance/report/report_files.h"
#include "conformance/report/terminal.h"
#include "conformance/report/text.h"
#include "reference/base/input_error.h"

namespace gnomon {
namespace {

std::string CommandFor(const MaskedScene& each, const JudgeOptions& options) {
  return ShellCommand({options.program, "judge", each.name, "--masks", each.masks, "--polarity",
                       options.polarity, "--rows", options.rows, "--subpixel-bits",
                       std::to_string(options.subpixel_bits), "--out", "gnomon-repeat"});
}

CaseResult JudgeScene(const MaskedScene& each, const MaskConvention& convention,
                      OutputFolder& folder) {
  auto [scene, masks] = Load(each);
  MaskVerdict verdict;
  try {
    verdict = JudgeMasks(scene, std::move(masks), convention);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", each.name, error.what()));
  }
  if (!verdict.evidence.findings.empty()) WritePictures(each.name, verdict.evidence, folder);
  verdict.result.name = each.name;
  verdict.result.purpose = scene.description;
  return std::move(verdict.result);
}

}  // namespace

ExitStatus JudgeCommand(const JudgeOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  const MaskConvention convention{ParsePolarity(options.polarity), options.rows == "bottom-up",
                                  options.subpixel_bits};
  const std::vector<MaskedScene> scenes = PairWithMasks(options.scenes, options.masks);
  Selection selection;
  for (const MaskedScene& each : scenes) {
    Load(each);  // Bad input is refused before any work starts.
    selection.files.push_back({.name = each.name});
  }
  // It shares `run`'s ledger, so that either may replace the other's report.
  OutputFolder folder(options.out, "run", ReportClaims(selection));

  RunReport report{
      .driver = "masks",
      .device = {.renderer = options.engine,
                 .driver_version = fmt::format("{}, {}, {} sub-pixel bits", options.polarity,
                                               options.rows, options.subpixel_bits),
                 .library = options.masks,
                 .profile = EngineProfile(options.subpixel_bits)},
      .program = options.program};
  {
    Progress progress(scenes.size());
    for (const MaskedScene& each : scenes) {
      CaseResult result = JudgeScene(each, convention, folder);
      result.index = report.cases.size();
      result.command = CommandFor(each, options);
      for (const std::string& hint : result.diagnosis) {
        report.diagnosis.push_back(fmt::format("{}: {}", each.name, hint));
      }
      progress.Advance(CaseText(result));
      report.cases.push_back(std::move(result));
    }
  }
  report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

  WriteReport(report, folder);
  folder.Commit();
  std::cout << ClosingText(report)
            << "Report:  " << (std::filesystem::canonical(options.out) / kPageFile).string()
            << '\n';
  return StatusOf(report.Outcome());
}

}  // namespace gnomon

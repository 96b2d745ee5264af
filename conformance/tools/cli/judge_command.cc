#include <fmt/format.h>

#include <chrono>
#include <iostream>
#include <memory>
#include <utility>

#include "conformance/os/interruption.h"
#include "conformance/tools/cli/commands.h"
#include "conformance/tools/cli/options.h"
#include "conformance/tools/masks/demands.h"
#include "conformance/tools/masks/mask_judge.h"
#include "conformance/tools/report/progress.h"
#include "conformance/tools/report/report_files.h"
#include "conformance/tools/report/terminal.h"
#include "conformance/tools/report/text.h"
#include "reference/base/files.h"
#include "reference/base/input_error.h"

namespace gnomon {
namespace {

struct JudgeArguments {
  std::string program{};
  std::vector<std::string> scenes{};
  std::string masks{};
  std::string polarity = "lit=0";
  std::string rows = "top-down";
  int subpixel_bits = 4;
  std::string sample_positions{};
  std::string engine = "an engine";
  std::string out = "gnomon-out";
  BaselineChoice baseline{};
  Verbosity verbosity = Verbosity::kBrief;
};

constexpr const char* kWhoseFault =
    "The engine's fault, or the device's? `gnomon run` draws the scene with gnomon's own volumes. "
    "If that passes on the device that drew the masks (see --driver), look in the engine.";

// The words after the program.
std::vector<std::string> JudgeWords(std::vector<std::string> scenes, const std::string& masks,
                                    const MaskConvention& convention) {
  std::vector<std::string> words = std::move(scenes);
  words.insert(words.begin(), "judge");
  words.insert(words.end(), {"--masks", masks, "--polarity", PolarityText(convention.polarity),
                             "--rows", convention.bottom_up ? "bottom-up" : "top-down",
                             "--subpixel-bits", std::to_string(convention.subpixel_bits)});
  if (!convention.sample_positions.empty()) {
    words.insert(words.end(), {"--sample-positions", PositionsText(convention.sample_positions)});
  }
  return words;
}

MaskVerdict JudgeScene(const MaskedScene& each, const MaskConvention& convention,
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
  return verdict;
}

ExitStatus JudgeEngine(const JudgeArguments& arguments) {
  const auto start = std::chrono::steady_clock::now();
  MaskConvention convention{ParsePolarity(arguments.polarity), arguments.rows == "bottom-up",
                            arguments.subpixel_bits};
  if (!arguments.sample_positions.empty()) {
    convention.sample_positions = ParsePositions(arguments.sample_positions);
  }
  const std::vector<MaskedScene> scenes = PairWithMasks(arguments.scenes, arguments.masks);
  std::vector<Case> cases;
  for (const MaskedScene& each : scenes) {
    // Bad input is refused before any work starts.
    const Scene scene = Load(each).scene;
    InFile(each.name, [&] { return PositionsFor(scene, convention); });
    cases.push_back({.name = each.name});
  }
  DeferInterruptions();
  // Its files are listed as `run`'s, so that either may replace the other's report.
  OutputFolder folder(arguments.out, "run", ReportClaims(cases));
  const std::optional<Baseline> baseline = ReadBaseline(arguments.baseline, folder);

  RunReport report{
      .driver = "masks",
      .device = {.renderer = arguments.engine,
                 .driver_version = fmt::format("{}, {}, {} sub-pixel bits", arguments.polarity,
                                               arguments.rows, arguments.subpixel_bits),
                 .library = arguments.masks,
                 .profile = EngineProfile(arguments.subpixel_bits)},
      .program = arguments.program,
      .repeat_options = {"--out", "gnomon-repeat"}};
  if (baseline) report.losses = baseline->notes().Losses(report.device.profile);
  RunText text(arguments.verbosity);
  std::string next;
  bool doubts_engine = false;
  {
    Progress progress(scenes.size(), "scenes", arguments.verbosity != Verbosity::kQuiet);
    for (const MaskedScene& each : scenes) {
      auto [result, evidence, passing] = JudgeScene(each, convention, folder);
      ThrowIfInterrupted();
      if (baseline) baseline->Hold(result);
      result.index = report.cases.size();
      result.command =
          CommandOnDevice(report, JudgeWords({each.name}, each.masks.string(), convention));
      if (!result.diagnosis.empty()) {
        report.diagnosis.push_back(fmt::format("{}: {}", each.name, result.diagnosis.front()));
      }
      if (next.empty() && result.verdict == Verdict::kFail && result.FailsRun()) {
        doubts_engine = !passing;
        next = CommandOnDevice(report, passing
                                           ? JudgeWords(arguments.scenes, arguments.masks, *passing)
                                           : std::vector<std::string>{"run", each.name});
      }
      progress.Print(std::cout, text.OfCase(result));
      progress.Advance();
      report.cases.push_back(std::move(result));
    }
  }
  report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

  const std::string update = UpdateBaseline(arguments.baseline, text, report);
  if (report.Outcome() != Verdict::kFail) {
    next.clear();
  } else if (next.empty()) {
    next = UpdatingCommand(arguments.baseline, report,
                           JudgeWords(arguments.scenes, arguments.masks, convention));
  } else if (doubts_engine) {
    report.diagnosis.insert(report.diagnosis.begin(), kWhoseFault);
  }
  WriteReport(report, folder);
  folder.Commit();
  std::cout << text.OfRun(report) << update << text.LastLines(arguments.out, next);
  return StatusOf(report.Outcome());
}

}  // namespace

Subcommand JudgeCommand(const std::string& program) {
  const auto given = std::make_shared<JudgeArguments>();
  given->program = program;
  const Options own{
      ListOption("scenes", given->scenes, "SCENE", "SCENE.json, or a folder of them").Required(),
      TextOption("--masks", given->masks, "DIR",
                 "Holds SCENE/mask-N.png for each light N, or mask-N-sample-S.png")
          .Required(),
      TextOption("--polarity", given->polarity, "lit=V|shadow=V",
                 "What the value V means; every other means the opposite"),
      ChoiceOption("--rows", given->rows, {"top-down", "bottom-up"}, "Their order in the files"),
      NumberOption("--subpixel-bits", given->subpixel_bits, "N", 4, 32,
                   "Of the device that drew them"),
      TextOption("--sample-positions", given->sample_positions, "X,Y,...",
                 "In pixels, y as the rows run; by default the standard ones"),
      TextOption("--engine", given->engine, "NAME", "What the reports call it"),
      TextOption("--out", given->out, "DIR", "For results.json, junit.xml and index.html")};
  return {.name = "judge",
          .summary = "Judge the shadow masks that an engine drew",
          .options =
              Joined({own, BaselineOptions(given->baseline), VerbosityOptions(given->verbosity)}),
          .examples = {"gnomon judge scenes --masks masks --rows bottom-up --subpixel-bits 8",
                       "gnomon judge room.json --masks dump --polarity shadow=0",
                       "gnomon judge scenes --masks masks --baseline known.txt --update-baseline"},
          .action = [given] { return JudgeEngine(*given); }};
}

}  // namespace gnomon

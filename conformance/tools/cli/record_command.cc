#include <fmt/format.h>

#include <chrono>
#include <iostream>
#include <limits>
#include <memory>
#include <utility>

#include "conformance/os/interruption.h"
#include "conformance/tools/cli/commands.h"
#include "conformance/tools/cli/options.h"
#include "conformance/tools/record/own_device.h"
#include "conformance/tools/record/program_run.h"
#include "conformance/tools/record/recorded_frames.h"
#include "conformance/tools/report/report_files.h"
#include "conformance/tools/report/terminal.h"
#include "conformance/tools/report/text.h"
#include "drivers/protocol/frame_file.h"
#include "reference/base/input_error.h"
#include "reference/frame/validate.h"

namespace gnomon {
namespace {

struct RecordArguments {
  std::string program{};
  RecordingWish wish{};
  std::string out = "gnomon-record";
};

#ifdef GNOMON_HAS_RECORDER

constexpr const char* kProgramLog = "program.log";

constexpr const char* kWhoseCalls =
    "The program's own device drew this. If `gnomon run` fails the frame file on that device too, "
    "`gnomon reduce` can shrink it. If not, the bug needs calls that only the program makes.";

std::string ContentsOf(const preload::RecordedFrame& recorded) {
  const auto draws = std::ranges::count_if(recorded.steps, [](const preload::RecordedStep& step) {
    return std::holds_alternative<preload::RecordedDraw>(step);
  });
  const Target& target = recorded.target;
  return fmt::format("{} x {}, {}{}; draws: {}, triangles: {}, captures of stencil: {}",
                     target.width, target.height, NameOf(*target.depth_format),
                     target.samples > 1 ? fmt::format(", {} samples", target.samples) : "", draws,
                     recorded.corners.size() / 3, recorded.readouts.size());
}

// Sentences on how the file differs from the program's frame.
std::vector<std::string> Differences(const preload::RecordedFrame& recorded, double unknown_share) {
  std::vector<std::string> sentences = recorded.assumptions;
  for (const auto& [what, count] : recorded.omissions) {
    sentences.push_back(fmt::format("Left out: {} ({}).", what, count));
  }
  if (unknown_share > 0) {
    sentences.push_back(
        fmt::format("So {:.3g} % of the stencil's pixels are free on the program's own device.",
                    100 * unknown_share));
  }
  return sentences;
}

// Each frame lists its own files, so that recording another into the folder removes none.
std::string SaveFrame(const preload::RecordedFrame& recorded, const std::string& out,
                      const std::string& stem) {
  const Frame frame = FrameToReplay(recorded);
  Validate(frame);
  const std::string file = stem + ".json";
  OutputFolder folder(out, "record-" + stem, {file});
  folder.Write(file, FrameText(frame));
  folder.Commit();
  return std::filesystem::path(out) / file;
}

ExitStatus Record(const RecordArguments& arguments) {
  const auto start = std::chrono::steady_clock::now();
  DeferInterruptions();
  // A folder that cannot be written must not cost the user a game.
  {
    const StagingFolder trial(arguments.out, "record");
  }
  if (IsTerminal(stderr)) std::cerr << "Waiting for the frame; Ctrl-C gives up.\n";
  const auto [recorded, log] = RecordProgram(arguments.wish);

  const std::string stem = fmt::format("frame-{}", recorded.number);
  const std::string file = SaveFrame(recorded, arguments.out, stem);
  std::cout << fmt::format("Wrote {}: {}\n", PrintableLine(file), ContentsOf(recorded))
            << std::flush;

  auto [result, evidence, unknown_share] = JudgeOwnDevice(recorded);
  std::vector<std::string> again{
      arguments.program, "record",        "--frame", std::to_string(recorded.number),
      "--out",           "gnomon-repeat", "--"};
  again.insert(again.end(), arguments.wish.command.begin(), arguments.wish.command.end());
  result.name = file;
  result.command = ShellCommand(again);
  result.purpose = fmt::format("Frame {} of {}, as its own device drew it.", recorded.number,
                               arguments.wish.command.front());
  RunText text(Verbosity::kBrief);
  const std::string of_case = text.OfCase(result);
  for (const std::string& sentence : Differences(recorded, unknown_share)) {
    std::cout << "  " << sentence << '\n';
    result.purpose += " " + sentence;
  }

  RunReport report{.driver = "record",
                   .device = OwnDeviceOf(recorded),
                   .program = arguments.program,
                   .cases = {result}};
  report.device.library = "that of " + arguments.wish.command.front();
  if (result.verdict == Verdict::kFail) report.diagnosis = {kWhoseCalls};
  report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

  const std::string out = std::filesystem::path(arguments.out) / stem;
  std::vector<std::string> claims = ReportClaims({{.name = file}});
  claims.emplace_back(kProgramLog);
  OutputFolder folder(out, "run", claims);
  folder.Write(kProgramLog, log);
  if (!evidence.findings.empty()) WritePictures(file, evidence, folder);
  WriteReport(report, folder);
  folder.Commit();

  std::cout << of_case << text.OfRun(report)
            << text.LastLines(out, ShellCommand({arguments.program, "run", file}));
  return StatusOf(report.Outcome());
}

#else

ExitStatus Record(const RecordArguments& /*arguments*/) {
  throw InputError("this build cannot record; that needs Linux, and libgl-dev when building");
}

#endif

}  // namespace

Subcommand RecordCommand(const std::string& program) {
  const auto given = std::make_shared<RecordArguments>();
  given->program = program;
  RecordingWish& wish = given->wish;
  return {
      .name = "record",
      .summary = "Save a frame of an OpenGL program, and judge the program's own device",
      .options = {ListOption("program", wish.command, "PROGRAM",
                             "After --, with its arguments; or else FILE.trace of apitrace")
                      .Required(),
                  NumberOption(
                      "--frame", wish.frame, "N", 0, std::numeric_limits<int>::max(),
                      "From 0; by default the first that counts in stencil and tests the count"),
                  TextOption("--out", given->out, "DIR",
                             "For frame-N.json, and a report in frame-N/"),
                  SecondsOption("--timeout", wish.seconds, "How long to wait for the frame"),
                  FlagOption("--keep-running", wish.keep_running,
                             "Wait for the program to end, in place of ending it")},
      .examples = {"gnomon record -- ./game --level 3",
                   "gnomon record --frame 200 --out bug game.trace"},
      .action = [given] { return Record(*given); }};
}

}  // namespace gnomon

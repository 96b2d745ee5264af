#include "conformance/tools/triage/bug_report.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "conformance/os/system.h"
#include "conformance/run/device/identity.h"
#include "conformance/run/goldens/png.h"
#include "conformance/tools/report/pictures.h"
#include "conformance/tools/report/text.h"
#include "conformance/tools/triage/explanation.h"
#include "conformance/tools/triage/frame_edits.h"
#include "conformance/tools/triage/repro_values.h"
#include "conformance/tools/triage/rule_text.h"
#include "drivers/protocol/frame_file.h"
#include "reference/base/enum_format.h"

namespace gnomon {
namespace {

constexpr const char* kMarkdownFile = "report.md";
constexpr const char* kDeviceFile = "device.txt";
constexpr const char* kExplanationFile = "explanation.txt";
constexpr const char* kDiagnosisFile = "diagnosis.txt";
constexpr const char* kLogFile = "driver.log";
constexpr int kPictureSide = 256;

std::string PictureFile(View view) { return fmt::format("{}.png", view); }

std::string Line(std::string_view label, std::string_view text) {
  return fmt::format("{:13}{}\n", fmt::format("{}:", label), PrintableLine(text));
}

// Only a fence at least as long as the first ends a block (CommonMark, "Fenced code blocks").
std::string CodeBlock(std::string_view language, const std::string& lines) {
  std::size_t longest = 2;
  std::size_t run = 0;
  for (const char c : lines) {
    run = c == '`' ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  return fmt::format("{0}{1}\n{2}{0}\n", std::string(longest + 1, '`'), language, lines);
}

std::string Headline(const Outcome& outcome) {
  if (outcome.verdict == Verdict::kCrash) return "The driver crashes";
  if (outcome.verdict == Verdict::kTimeout) return "The driver hangs";
  if (outcome.DriverFailed()) return "The driver reports an error";
  return fmt::format("Wrong {} values{}", outcome.findings.front().plane,
                     outcome.verdict == Verdict::kWarn ? " on slivers or cracks" : "");
}

std::string CallsBlock(const ReproProgram& program) {
  constexpr int kMostLines = 40;
  if (program.excerpt.empty()) return "";
  std::string shown;
  int count = 0;
  std::istringstream lines(Printable(program.excerpt));
  for (std::string line; std::getline(lines, line);) {
    if (++count <= kMostLines) shown += line + '\n';
  }
  if (count > kMostLines) shown += fmt::format("/* {} has the rest. */\n", kProgramFile);
  return CodeBlock("c", shown) + '\n';
}

std::string ProgramCommand(const BugReport& report) {
  Environment variables = report.environment;
  variables.insert(report.program.environment.begin(), report.program.environment.end());
  return fmt::format("cc {} -lEGL && {}", kProgramFile,
                     Printable(ShellCommand(UnderEnvironment(variables, {"./a.out"}))));
}

std::string DeviceText(const BugReport& report) {
  const DeviceInfo& device = report.device;
  const DeviceProfile& profile = device.profile;
  const std::string circumstances = Circumstances(device);
  std::string samples;
  for (const std::vector<SamplePosition>& pattern : profile.sample_positions) {
    std::string places;
    for (const auto [x, y] : pattern) places += fmt::format("{},{} ", x, y);
    samples += Line(fmt::format("{} samples", pattern.size()), places + "in sixteenths");
  }
  return Line("Driver", report.driver) + Line("Renderer", device.renderer) +
         Line("Version", device.driver_version) + Line("Library", device.library) +
         Line("Runs as", circumstances.empty() ? "hardware" : circumstances) +
         Line("API", profile.api ? NameOf(*profile.api) : "any") +
         Line("Sub-pixel", fmt::format("{} bits", profile.subpixel_bits)) +
         Line("Depth", NameOf(profile.depth_format)) + samples +
         Line("Has", fmt::format("{}", fmt::join(profile.capabilities, " "))) +
         Line("gnomon", GNOMON_VERSION);
}

// A bug tracker shows a picture at its own size, and blurs it when it is zoomed.
Image<Rgba8> Enlarged(const Image<Rgba8>& picture) {
  const int zoom = std::max(1, kPictureSide / std::max(picture.width, picture.height));
  auto large = Image<Rgba8>::Filled(picture.width * zoom, picture.height * zoom);
  for (int y = 0; y < large.height; ++y) {
    for (int x = 0; x < large.width; ++x) large.at(x, y) = picture.at(x / zoom, y / zoom);
  }
  return large;
}

}  // namespace

std::string SizeText(const Frame& frame) {
  const auto count = [](std::size_t number, std::string_view noun) {
    return fmt::format("{} {}{}", number, noun, number == 1 ? "" : "s");
  };
  const FrameSize size = SizeOf(frame);
  const Rect largest = LargestBounds(frame);
  std::string text =
      fmt::format("{}, {}, {}, {}x{}", count(size.draws, "draw"), count(size.triangles, "triangle"),
                  count(size.commands, "command"), largest.width, largest.height);
  if (frame.target.samples > 1) text += ", " + count(frame.target.samples, "sample");
  if (!frame.surfaces.empty()) text += ", " + count(frame.surfaces.size(), "surface");
  return text;
}

std::string Markdown(const BugReport& report) {
  const Reduction& reduction = report.reduction;
  std::string facts = Line("Device", Identity(report.device));
  if (!report.injected.empty()) facts += Line("Injected", report.injected);
  facts += Line("From", fmt::format("{} ({})", report.case_name, report.original_size));
  if (!reduction.outcome.DriverFailed()) {
    // A reduced frame often has no clear, and its values would seem to come from nowhere.
    facts += Line("Starts with", fmt::format("stencil {}, depth {} and color {} in each pixel",
                                             *kInitialContents.stencil, *kInitialContents.depth,
                                             fmt::join(*kInitialContents.color, ",")));
  }
  const std::optional<Culprit>& culprit = report.explanation.culprit;
  facts += ConditionsText(reduction.frame, report.device.profile.depth_format,
                          culprit ? std::optional(culprit->command) : std::nullopt);
  if (culprit) facts += CulpritText(reduction.frame, *culprit);
  facts += RulesText(reduction.frame, report.explanation, report.device);
  if (!report.known_cause.empty()) facts += Line("Known cause", report.known_cause);
  if (!report.diagnosis.empty()) facts += Line("Diagnosis", report.diagnosis.front());
  if (reduction.cut_short) facts += Line("Note", "time ran out, so the frame may shrink further");
  if (!report.repeats) facts += Line("Note", "it did not fail alike in a new driver process");
  if (!report.program.note.empty()) facts += Line("C program", report.program.note);
  if (!report.trace.note.empty()) facts += Line("Capture", report.trace.note);

  std::string commands;
  for (const auto& words : report.commands) {
    commands += Printable(ShellCommand(UnderEnvironment(report.environment, words))) + '\n';
  }
  if (!kOnWindows && !report.program.source.empty()) commands += ProgramCommand(report) + '\n';
  return fmt::format("**{}** on the attached `{}` ({}), from gnomon {}.\n\n{}\n{}{}",
                     Headline(reduction.outcome), kReducedFrameFile, SizeText(reduction.frame),
                     GNOMON_VERSION, CodeBlock("text", facts), CallsBlock(report.program),
                     CodeBlock(kOnWindows ? "bat" : "sh", commands));
}

std::vector<std::string> BugReportClaims() {
  std::vector<std::string> claims{kReducedFrameFile, kMarkdownFile, kDeviceFile, kExplanationFile,
                                  kDiagnosisFile,    kLogFile,      kProgramFile};
  for (const std::string& file : TraceFiles()) claims.push_back(file);
  for (const View view : ValuesOf<View>()) claims.push_back(PictureFile(view));
  return claims;
}

void WriteBugReport(const BugReport& report, OutputFolder& folder) {
  const Frame& frame = report.reduction.frame;
  const Outcome& outcome = report.reduction.outcome;
  std::vector<ExpectedPlane> expected;
  if (!outcome.findings.empty()) expected = AllExpectations(frame, report.device.profile, outcome);
  folder.Write(kReducedFrameFile, FrameText(frame, expected));
  if (!report.program.source.empty()) folder.Write(kProgramFile, report.program.source);
  if (!report.trace.file.empty()) folder.Write(report.trace.file, report.trace.bytes);
  folder.Write(kMarkdownFile, Markdown(report));
  folder.Write(kDeviceFile, DeviceText(report));
  folder.Write(kExplanationFile, ExplanationText(frame, report.explanation));
  if (!report.diagnosis.empty()) {
    folder.Write(kDiagnosisFile, Printable(fmt::format("{}\n", fmt::join(report.diagnosis, "\n"))));
  }
  if (!outcome.log.empty()) folder.Write(kLogFile, Printable(outcome.log));
  if (outcome.findings.empty()) return;
  const Finding& finding = outcome.findings.front();
  const auto pictures =
      PicturesOf(finding, outcome.expected[finding.capture], outcome.actual[finding.capture]);
  for (const View view : ValuesOf<View>()) {
    folder.Write(PictureFile(view), EncodePng(Enlarged(pictures[static_cast<std::size_t>(view)])));
  }
}

}  // namespace gnomon

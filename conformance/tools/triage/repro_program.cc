#include "conformance/tools/triage/repro_program.h"

#include <fmt/format.h>

#include <system_error>

#include "conformance/os/child_process.h"
#include "conformance/os/interruption.h"
#include "conformance/os/system.h"
#include "conformance/tools/triage/repro_values.h"
#include "reference/base/scratch_folder.h"

namespace gnomon {
namespace {

constexpr std::size_t kMostChecks = 12;

// Mesa's variables, for a renderer that it does not take by itself.
Environment VariablesThatChoose(const DeviceInfo& device) {
  Environment variables;
  if (device.renderer.starts_with("zink")) variables["MESA_LOADER_DRIVER_OVERRIDE"] = "zink";
  for (const char* name : {"llvmpipe", "softpipe", "zink"}) {
    if (!device.renderer.starts_with(name)) continue;
    variables["GALLIUM_DRIVER"] = name;
    if (device.software) variables["LIBGL_ALWAYS_SOFTWARE"] = "1";
  }
  return variables;
}

struct ProgramEnd {
  std::string output{};
  std::string ending{};  // Such as "exited with status 1".
  bool succeeded = false;
};

// Throws std::system_error if there is no such program.
ProgramEnd RunProgram(const std::vector<std::string>& command, const Environment& variables,
                      std::chrono::milliseconds timeout) {
  constexpr std::size_t kMostOutput = 1 << 16;
  ChildProcess process(command, variables);
  ProgramEnd end{.ending = "did not end in time"};
  const auto floods = [&] {
    ThrowIfInterrupted();
    return end.output.size() > kMostOutput;
  };
  if (process.Exchange({}, end.output, floods, std::chrono::steady_clock::now() + timeout) ==
      ChildProcess::Outcome::kEnded) {
    end.ending = process.Ending();
    end.succeeded = process.Succeeded();
  }
  return end;
}

struct ProgramTrial {
  std::string note{};
  bool passed = false;  // It ran on the same device, and did not show the bug.
};

ProgramTrial TryProgram(const ReproProgram& program, const OpenedDevice& opened, Verdict verdict) {
  // The text of a foreign driver, perhaps on another machine, is not ours to run.
  if (opened.options.front() != "--driver") return {"it has not been run: the driver is a command"};
  if (verdict == Verdict::kTimeout) return {"it has not been run, as it should hang"};
  if (kOnWindows) return {"it has not been run, as it needs EGL"};
  const ScratchFolder folder;
  const std::string binary = (folder.path() / "repro").string();
  try {
    const std::string source = folder.Write(kProgramFile, program.source).string();
    if (!RunProgram({"cc", source, "-o", binary, "-lEGL"}, {}, std::chrono::minutes(1)).succeeded) {
      return {
          "it has not been run, as it does not build here; it needs EGL's and OpenGL's headers"};
    }
    const ProgramEnd end = RunProgram({binary}, program.environment, opened.timeout);
    const std::string first_line = end.output.substr(0, end.output.find('\n'));
    const bool same = first_line.starts_with(opened.client->info().renderer + ", ");
    return {fmt::format("built and run here, it {}{}", end.ending,
                        same || first_line.empty() ? "" : " after printing: " + first_line),
            same && end.succeeded};
  } catch (const std::system_error&) {
    return {"it has not been run, as no C compiler or no program of it starts here"};
  }
}

// A name must not end the comment that it stands in, by a trigraph or otherwise.
std::string InComment(std::string text) {
  std::ranges::replace_if(
      text, [](char c) { return c < ' ' || c > '~' || c == '*' || c == '\\' || c == '?'; }, '_');
  return text;
}

std::string HeadOfProgram(const DeviceInfo& device, bool injected, RecordMode mode) {
  std::string variables;
  for (const auto& [name, value] : VariablesThatChoose(device)) {
    variables += fmt::format("{}={} ", name, value);
  }
  return fmt::format(
      "/* The calls that gnomon {} made on\n"
      " * {}, {}.\n{}"
      " *\n"
      " *   cc {} -lEGL && {}./a.out\n"
      " *\n"
      " * Exits with 0 on a sound device, and 125 if the device lacks something. The bug {}.\n"
      " * Pixels are in window coordinates, from the bottom left; gnomon's report counts from the "
      "top.\n"
      " */\n",
      GNOMON_VERSION, InComment(device.renderer), InComment(device.driver_version),
      injected ? " * An injected fault has altered them, so the program fails on any device.\n"
               : "",
      kProgramFile, variables, mode == RecordMode::kDry ? "stops it" : "gives 1");
}

std::vector<RecordMode> ModesFor(const Outcome& outcome) {
  if (outcome.verdict == Verdict::kCrash || outcome.verdict == Verdict::kTimeout) {
    return {RecordMode::kDry};
  }
  return {RecordMode::kLean, RecordMode::kWhole};  // A bug may need a call that seems idle.
}

}  // namespace

ReproProgram RecordProgram(const Reduction& reduction, const OpenedDevice& opened,
                           const DeviceUnderTest& device) {
  if (device.profile.api != Api::kOpenGl) return {};
  const Frame& frame = reduction.frame;
  const Outcome& outcome = reduction.outcome;
  const DeviceInfo& info = opened.client->info();
  RecordRequest request{device.fault ? device.fault(frame) : frame};
  if (!outcome.findings.empty()) {
    request.expected = OwnExpectation(frame, device.profile, outcome, kMostChecks);
  }

  ReproProgram best{.note = "none, as the failure did not repeat while the calls were recorded"};
  for (const RecordMode mode : ModesFor(outcome)) {
    request.mode = mode;
    const DriverReply reply = opened.client->Record(request);
    if (reply.failure && best.source.empty()) {
      best.note = "none, as the calls could not be recorded: " + reply.failure->message;
    }
    if (reply.failure || (!reply.recording.failed && mode != RecordMode::kDry)) continue;
    ReproProgram program{
        .source = HeadOfProgram(info, device.fault != nullptr, mode) + reply.recording.program,
        .excerpt = reply.recording.excerpt,
        .environment = VariablesThatChoose(info)};
    const ProgramTrial trial = TryProgram(program, opened, outcome.verdict);
    program.note = fmt::format("{}{}{}; {}", kProgramFile,
                               frame.target.window ? ", with a pbuffer in place of the window" : "",
                               device.fault ? ", with the fault in its calls" : "", trial.note);
    if (!trial.passed) return program;
    program.note += ", so it does not show the bug";
    if (best.source.empty()) best = std::move(program);
  }
  return best;
}

}  // namespace gnomon

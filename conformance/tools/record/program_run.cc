#include "conformance/tools/record/program_run.h"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <functional>
#include <map>

#include "conformance/os/child_process.h"
#include "conformance/os/interruption.h"
#include "conformance/os/system.h"
#include "reference/base/input_error.h"
#include "reference/base/scratch_folder.h"

namespace gnomon {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t kMaxOutputBytes = 1 << 16;
constexpr std::chrono::seconds kTimeToEnd{3};
constexpr std::chrono::milliseconds kTurn{20};

std::vector<std::string> CommandOf(const RecordingWish& wish) {
  const std::filesystem::path first = wish.command.front();
  if (first.extension() != ".trace") return wish.command;
  if (wish.command.size() > 1) throw InputError(first.string() + ": a trace takes no arguments");
  if (!is_regular_file(first)) throw InputError(first.string() + ": there is no such file");
  // In its benchmark mode, the replayer makes no calls of its own.
  return {"apitrace", "replay", "--benchmark", absolute(first)};
}

// It takes LD_PRELOAD out of this process's environment, so that the program gets the new value.
std::map<std::string, std::string> PreloadVariables(const RecordingWish& wish,
                                                    const std::filesystem::path& folder) {
  const std::filesystem::path library = ProgramFolder() / preload::kLibraryName;
  if (!exists(library)) {
    throw InputError(library.string() + " is missing; `./dev build` makes it");
  }
  // LD_PRELOAD has no way to quote a space or a colon, which the library's own path may hold.
  std::string preloads = folder / preload::kLibraryName;
  if (preloads.find_first_of(" :") != std::string::npos) {
    throw InputError("LD_PRELOAD cannot name a file in TMPDIR, which holds a space or a colon");
  }
  create_symlink(library, preloads);
  // Ours comes first, so that it sees a call before a layer that alters it.
  if (const char* users = std::getenv("LD_PRELOAD")) preloads += fmt::format(":{}", users);
  for (const char* name : {"LD_PRELOAD", preload::kFolderVariable, preload::kFrameVariable}) {
    unsetenv(name);
  }
  std::map<std::string, std::string> variables{{"LD_PRELOAD", preloads},
                                               {preload::kFolderVariable, absolute(folder)}};
  if (wish.frame) variables[preload::kFrameVariable] = std::to_string(*wish.frame);
  return variables;
}

// Runs the program on this process's standard input, and keeps the end of its output.
class Attendant {
 public:
  explicit Attendant(ChildProcess& program) : program_(program) {}

  // Until the condition holds, the program ends, or the deadline passes.
  ChildProcess::Outcome Wait(const std::function<bool()>& condition, Clock::time_point deadline) {
    auto outcome = ChildProcess::Outcome::kTimedOut;
    while (outcome == ChildProcess::Outcome::kTimedOut && Clock::now() < deadline) {
      PassInputOn();
      outcome = program_.Exchange({}, output_, condition, Clock::now() + kTurn);
      output_.erase(0, output_.size() - std::min(output_.size(), kMaxOutputBytes));
    }
    return outcome;
  }

  const std::string& output() const { return output_; }

 private:
  void PassInputOn() {
    pollfd source{STDIN_FILENO, POLLIN, 0};
    if (input_.empty() && input_is_open_ && poll(&source, 1, 0) > 0) {
      input_.resize(kMaxOutputBytes);
      input_.resize(std::max<ssize_t>(read(STDIN_FILENO, input_.data(), input_.size()), 0));
      input_is_open_ = !input_.empty();
      if (!input_is_open_) program_.CloseInput();
    }
    input_.erase(0, program_.Offer(input_));
  }

  ChildProcess& program_;
  bool input_is_open_ = true;
  std::string input_;
  std::string output_;
};

std::string LastLineOf(std::string_view text) {
  constexpr std::size_t kLongest = 200;
  text = text.substr(0, text.find_last_not_of(" \r\n") + 1);
  return std::string(text.substr(text.rfind('\n') + 1, kLongest));
}

}  // namespace

ProgramRun RecordProgram(const RecordingWish& wish) {
  const ScratchFolder scratch;
  permissions(scratch.path(), std::filesystem::perms::owner_all);
  const auto has = [&](const char* file) { return exists(scratch.path() / file); };
  const auto read = [&](const char* file) { return ReadFile(scratch.path() / file); };
  ChildProcess program(CommandOf(wish), PreloadVariables(wish, scratch.path()));

  Attendant attendant(program);
  const auto deadline = wish.seconds
                            ? Clock::now() + std::chrono::round<Clock::duration>(
                                                 std::chrono::duration<double>(*wish.seconds))
                            : Clock::time_point::max();
  const auto outcome = attendant.Wait(
      [&] { return has(preload::kFrameFile) || has(preload::kRefusalFile) || WasInterrupted(); },
      deadline);
  if (wish.keep_running && has(preload::kFrameFile))
    attendant.Wait(WasInterrupted, Clock::time_point::max());
  const std::string errors = program.TakeLog();
  program.Terminate();
  attendant.Wait([] { return false; }, Clock::now() + kTimeToEnd);

  if (has(preload::kFrameFile)) {
    return {preload::Archive::Read(read(preload::kFrameFile)),
            attendant.output() + errors + program.TakeLog()};
  }
  const std::string& name = wish.command.front();
  if (has(preload::kRefusalFile)) {
    throw InputError(fmt::format("{}: {}", name, read(preload::kRefusalFile)));
  }
  const std::string progress = has(preload::kProgressFile) ? read(preload::kProgressFile)
                                                           : "it drew no frame through GLX or EGL";
  if (outcome != ChildProcess::Outcome::kEnded) {
    const char* why = WasInterrupted() ? "interrupted" : "out of time";
    throw InputError(fmt::format("{} was ended ({}); {}", name, why, progress));
  }
  const std::string last =
      program.Succeeded() ? "" : LastLineOf(errors.empty() ? attendant.output() : errors);
  throw InputError(fmt::format("{} {}; {}{}", name, program.Ending(), progress,
                               last.empty() ? "" : "; its last line: " + last));
}

}  // namespace gnomon

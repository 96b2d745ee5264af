#pragma once

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "conformance/run/goldens/test_support.h"
#include "conformance/tools/report/text.h"
#include "drivers/protocol/frame_file.h"
#include "reference/base/scratch_folder.h"

namespace gnomon {

// A box over a floor, seen from straight above. The first light throws its shadow to the right.
inline constexpr const char* kBoxScene = R"({
  "version": 1, "size": [64, 48],
  "camera": {"position": [0, 10, 0], "look_at": [0, 0, 0], "up": [0, 0, -1]},
  "lights": [{"type": "directional", "direction": [1, -1, 0]}, {"type": "point", "position": [0, 9, 0]}],
  "objects": [{"shape": "sheet", "scale": 20, "casts_shadow": false},
              {"shape": "box", "translate": [0, 3, 0]}]})";

// In float32, the floor's depth is less certain than the box's shadow is long.
inline constexpr const char* kHugeFloorScene = R"({
  "size": [96, 96], "camera": {"position": [1, 2, 7], "look_at": [0, 0.5, 0], "near": 0.01},
  "lights": [{"type": "point", "position": [3, 7, 2]}],
  "objects": [{"shape": "sheet", "detail": 1, "scale": 20000, "casts_shadow": false},
              {"shape": "box", "scale": 1.5, "translate": [0, 2, 0]}]})";

// Runs the real program in a scratch folder.
class ProgramTest : public testing::Test {
 protected:
  using Words = std::vector<std::string>;

  // Returns the exit status, and leaves what was printed in `out` and `err`.
  int Shell(const std::string& command) {
    const ScratchFolder streams;
    const std::string line = ShellCommand({"cd", scratch.path()}) + " && " + command + " >" +
                             ShellCommand({streams.path() / "out"}) + " 2>" +
                             ShellCommand({streams.path() / "err"});
    const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor)
    out = ReadFile(streams.path() / "out");
    err = ReadFile(streams.path() / "err");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  int Gnomon(Words arguments) {
    arguments.insert(arguments.begin(), program);
    return Shell(ShellCommand(arguments));
  }

  // Runs the command that the last line of `out` offers.
  int TakeNextStep() {
    const std::string lead = "\nNext:    ";
    const std::size_t start = out.rfind(lead);
    if (start == std::string::npos) return -1;
    return Shell("{ " + out.substr(start + lead.size()) + "}");
  }

  // Exit status 2, one line, and no file made or changed.
  void ExpectRefusal(const Words& arguments, const std::string& message) {
    SCOPED_TRACE(ShellCommand(arguments));
    const auto before = FilesIn(scratch.path());
    EXPECT_EQ(Gnomon(arguments), 2);
    EXPECT_EQ(out, "");
    EXPECT_THAT(err, testing::MatchesRegex("gnomon: [^\n]+\n"));
    EXPECT_THAT(err, testing::HasSubstr(message));
    EXPECT_EQ(FilesIn(scratch.path()), before);
  }

  // Writes ORDER.json, a frame that gives scripted_driver that order.
  std::string FrameFile(const std::string& order) const {
    Frame frame = ClearedFrame(1);
    frame.commands.insert(frame.commands.end() - 1, Marker{order});
    return scratch.Write(order + ".json", FrameText(frame)).filename();
  }

  // From here on, runs a copy of the program that has only the reference driver beside it.
  void RemoveRealDrivers() {
    for (const char* name : {"gnomon", "gnomon-driver-reference"}) {
      copy_file(std::filesystem::path(GNOMON_BINARY_DIR) / name, scratch.path() / name);
    }
    std::filesystem::create_directory_symlink(GNOMON_BINARY_DIR "/data", scratch.path() / "data");
    program = "./gnomon";
  }

  std::string FirstStoredCase() {
    Gnomon({"list"});
    return out.substr(0, out.find('\n'));
  }

  std::string Contents(const std::string& name) const { return ReadFile(scratch.path() / name); }

  const std::string scripted = ShellCommand({GNOMON_BINARY_DIR "/tests/scripted_driver"});
  std::string program = GNOMON_BINARY_DIR "/gnomon";
  ScratchFolder scratch;
  std::string out;
  std::string err;
};

}  // namespace gnomon

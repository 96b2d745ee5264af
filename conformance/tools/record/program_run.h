// Runs a program with libgnomon-record.so in it, until that has a frame.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "drivers/preload/recorded_frame.h"

namespace gnomon {

struct RecordingWish {
  std::vector<std::string> command{};  // A lone FILE.trace stands for apitrace's replay of it.
  std::optional<int> frame{};
  std::optional<double> seconds{};  // How long to wait for it.
  bool keep_running = false;        // Otherwise the program is ended once the frame is there.
};

struct ProgramRun {
  preload::RecordedFrame frame{};
  std::string log{};  // What the program printed.
};

// Call DeferInterruptions first. Throws InputError, with one line, if there is no frame.
ProgramRun RecordProgram(const RecordingWish& wish);

}  // namespace gnomon

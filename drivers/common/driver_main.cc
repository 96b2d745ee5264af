#include "drivers/common/driver_main.h"

#include <fmt/format.h>

#include <optional>
#include <span>

#include "drivers/common/replay_alone.h"
#include "drivers/common/serve.h"
#include "drivers/common/standard_streams.h"
#include "drivers/protocol/frame_file.h"
#include "reference/base/input_error.h"

namespace gnomon {
namespace {

constexpr std::string_view kUsage = R"(Usage: {} [--device NAME] [--replay FRAME.json]

Replays frames for gnomon, which starts it and talks to it on standard input and output.

  --device NAME        the device to open, by default the best one
  --replay FRAME.json  run one frame alone, as under a debugger, and summarise its captures

A frame from `gnomon reduce` holds the values to expect, and --replay checks them. Exit status:
0 nothing is wrong; 1 a value is wrong, or the API reports an error; 2 bad usage or input; 125 the
device cannot run the frame or read those values.
)";

struct Arguments {
  bool help = false;
  std::string device{};
  std::optional<std::string> replay{};
};

Arguments Parse(std::span<char*> words) {
  Arguments arguments;
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string_view word = words[i];
    const auto value = [&] {
      if (++i == words.size()) throw InputError(fmt::format("{} needs a value", word));
      return words[i];
    };
    if (word == "--help" || word == "-h") {
      arguments.help = true;
    } else if (word == "--device") {
      arguments.device = value();
    } else if (word == "--replay") {
      arguments.replay = value();
    } else {
      throw InputError(fmt::format("unknown argument {}; see --help", word));
    }
  }
  return arguments;
}

// A device that does not open has shown no bug.
std::unique_ptr<Device> OpenForReplay(OpenDevice open, const std::string& name) try {
  return open(name);
} catch (const InputError&) {
  throw;
} catch (const std::runtime_error& error) {
  throw Unsupported(error.what());
}

}  // namespace

int DriverMain(int argc, char** argv, OpenDevice open) noexcept {
  const auto fail = [&](const std::exception& error, int status) {
    std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return status;
  };
  try {
    const Arguments arguments = Parse({argv, argv + argc});
    if (arguments.help) {
      fmt::print(kUsage, argv[0]);
    } else if (arguments.replay) {
      const FrameFile file = ReadWholeFrameFile(*arguments.replay);
      if (!ReplayAlone(file, *OpenForReplay(open, arguments.device))) return 1;
    } else {
      Serve([&] { return open(arguments.device); }, stdin, ClaimStandardOutput());
    }
    return 0;
  } catch (const InputError& error) {
    return fail(error, 2);
  } catch (const Unsupported& error) {
    return fail(error, 125);
  } catch (const std::exception& error) {
    return fail(error, 1);
  }
}

}  // namespace gnomon

#include "drivers/common/driver_main.h"

#include <fmt/format.h>

#include <array>
#include <optional>
#include <span>

#include "drivers/common/run_frame.h"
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

// FNV-1a, to tell at a glance whether two runs gave the same plane.
template <class Pixel>
std::uint32_t Checksum(const Image<Pixel>& image) {
  std::uint32_t hash = 2166136261;
  for (const std::byte byte : std::as_bytes(std::span(image.pixels))) {
    hash = (hash ^ std::to_integer<std::uint32_t>(byte)) * 16777619;
  }
  return hash;
}

std::string Histogram(const Image<std::uint8_t>& stencil) {
  std::array<int, 256> counts{};
  for (const std::uint8_t value : stencil.pixels) ++counts[value];
  std::string text;
  for (std::size_t value = 0; value < counts.size(); ++value) {
    if (counts[value] > 0) text += fmt::format(", {} pixels of {}", counts[value], value);
  }
  return text;
}

void ReplayAlone(const Frame& frame, Device& device) {
  const DeviceInfo info = device.Describe();
  fmt::print("{}, {}, {}\n", info.renderer, info.driver_version, info.library);
  std::fflush(stdout);
  for (const auto& [name, color, depth, stencil] : RunFrame(device, frame)) {
    if (!color.empty()) fmt::print("{} color: checksum {:08x}\n", name, Checksum(color));
    if (!depth.empty()) fmt::print("{} depth: checksum {:08x}\n", name, Checksum(depth));
    if (!stencil.empty()) {
      fmt::print("{} stencil: checksum {:08x}{}\n", name, Checksum(stencil), Histogram(stencil));
    }
  }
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
      const Frame frame = ReadFrameFile(*arguments.replay);
      ReplayAlone(frame, *open(arguments.device));
    } else {
      Serve([&] { return open(arguments.device); }, stdin, ClaimStandardOutput());
    }
    return 0;
  } catch (const InputError& error) {
    return fail(error, 2);
  } catch (const std::exception& error) {
    return fail(error, 1);
  }
}

}  // namespace gnomon

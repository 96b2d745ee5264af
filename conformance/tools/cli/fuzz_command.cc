#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "conformance/cases/fuzz/fuzz_case.h"
#include "conformance/tools/cli/commands.h"
#include "conformance/tools/cli/options.h"
#include "conformance/tools/report/report_files.h"
#include "conformance/tools/report/text.h"
#include "conformance/tools/runner/device_run.h"
#include "drivers/protocol/frame_file.h"
#include "reference/base/input_error.h"

namespace gnomon {
namespace {

constexpr std::uint32_t kDefaultCount = 1000;
constexpr std::uint32_t kFuzzFrames = 1'000'000'000;  // They are numbered from 0.

struct FuzzArguments {
  RunSettings run{};
  std::uint32_t seed = 1;
  std::uint32_t first = 0;
  std::optional<std::uint32_t> count{};
  std::optional<double> seconds{};
  std::vector<std::uint32_t> frames{};
  bool surfaces = false;
  bool histories = false;
};

std::vector<std::string> WordsOf(const FuzzArguments& arguments) {
  std::vector<std::string> words{"fuzz", "--seed", fmt::to_string(arguments.seed)};
  if (arguments.surfaces) words.emplace_back("--surfaces");
  if (arguments.histories) words.emplace_back("--histories");
  if (!arguments.frames.empty())
    words.insert(words.end(), {"--frames", fmt::to_string(fmt::join(arguments.frames, ","))});
  if (arguments.first != 0) words.insert(words.end(), {"--first", fmt::to_string(arguments.first)});
  if (arguments.count) words.insert(words.end(), {"--count", fmt::to_string(*arguments.count)});
  if (arguments.seconds)
    words.insert(words.end(), {"--seconds", fmt::to_string(*arguments.seconds)});
  return words;
}

// The same seed and kind of frames, with none chosen.
FuzzArguments KindOf(const FuzzArguments& arguments) {
  return {.seed = arguments.seed, .surfaces = arguments.surfaces, .histories = arguments.histories};
}

Option FramesOption(FuzzArguments& arguments) {
  const auto read = [&arguments](const std::string& text) {
    std::uint32_t number = 0;
    const Option one = NumberOption("", number, "", 0U, kFuzzFrames - 1, "");
    for (std::size_t start = 0, end = 0; end < text.size() || start == 0; start = end + 1) {
      end = std::min(text.find(',', start), text.size());
      one.read(text.substr(start, end - start));
      if (std::ranges::count(arguments.frames, number) > 0)
        throw InputError(fmt::format("{} is given twice", number));
      arguments.frames.push_back(number);
    }
    arguments.run.jobs = 1;
  };
  return {.name = "--frames",
          .type = "N,N",
          .description = "Only these frames, in this order on one device",
          .read = read,
          .excludes = {"--first", "--count", "--seconds", "--jobs", "--shard", "--shuffle"}};
}

ExitStatus Fuzz(const FuzzArguments& arguments) {
  CaseSupply supply{.count = arguments.count,
                    .seconds = arguments.seconds,
                    .identity = ShellCommand(WordsOf(arguments)),
                    .command = WordsOf(arguments),
                    .claims = ReportClaims({}),
                    .alike_in_a_row = kFramesPerPalette};
  supply.claims.emplace_back("images/");
  if (!arguments.frames.empty()) supply.count = arguments.frames.size();
  if (!supply.count && !supply.seconds) supply.count = kDefaultCount;
  if (supply.count.value_or(1) > kFuzzFrames - arguments.first) {
    throw InputError(fmt::format("--first and --count: the last frame is {}", kFuzzFrames - 1));
  }
  const auto number = [&](std::size_t index) {
    if (!arguments.frames.empty()) return arguments.frames.at(index);
    return static_cast<std::uint32_t>((arguments.first + index) % kFuzzFrames);
  };
  supply.make = [&](std::size_t index) {
    if (arguments.histories) return HistoryFuzzCase(arguments.seed, number(index));
    return (arguments.surfaces ? SurfaceFuzzCase : FuzzCase)(arguments.seed, number(index));
  };
  supply.command_of_case = [&](std::size_t index) {
    FuzzArguments alone = KindOf(arguments);
    alone.first = number(index);
    alone.count = 1;
    return WordsOf(alone);
  };
  supply.command_of_cases = [&](const std::vector<std::size_t>& indices) {
    FuzzArguments some = KindOf(arguments);
    for (const std::size_t index : indices) some.frames.push_back(number(index));
    return WordsOf(some);
  };
  supply.attachments = [](const Case& failure) {
    return std::map<std::string, std::string>{{kAttachedFrameFile, FrameText(failure.build())}};
  };
  return StatusOf(RunOnDevice(arguments.run, supply));
}

}  // namespace

Subcommand FuzzCommand(const std::string& program) {
  const auto given = std::make_shared<FuzzArguments>();
  given->run.program = program;
  return {.name = "fuzz",
          .summary = "Judge a device on random frames",
          .options = Joined(
              {{NumberOption("--seed", given->seed, "N", 0U, UINT32_MAX,
                             "Gives the same frames on every device"),
                NumberOption("--first", given->first, "N", 0U, kFuzzFrames - 1,
                             "The number of the first frame"),
                NumberOption("--count", given->count, "N", 1U, kFuzzFrames,
                             "How many frames; 1000 unless --seconds is given"),
                FlagOption("--surfaces", given->surfaces,
                           "Frames with samples, passes, transfers and fetches"),
                FlagOption("--histories", given->histories,
                           "Frames for early depth tests, fast clears and skipped loads")
                    .Excludes("--surfaces"),
                SecondsOption("--seconds", given->seconds, "Start no frame after this time")},
               RunOptions(given->run),
               {FramesOption(*given)}}),
          .examples = {"gnomon fuzz --driver vulkan --seed 7 --count 2000",
                       "gnomon fuzz --driver gl --surfaces --seconds 60 --fail-fast",
                       "gnomon fuzz --driver gles --histories --count 500",
                       "gnomon fuzz --driver vulkan --seed 7 --first 1234 --count 1",
                       "gnomon fuzz --driver vulkan --seed 7 --frames 1201,1234"},
          .action = [given] { return Fuzz(*given); }};
}

}  // namespace gnomon

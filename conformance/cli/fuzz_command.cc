#include "conformance/cli/fuzz_command.h"

#include <fmt/format.h>

#include <string>
#include <vector>

#include "conformance/fuzz/fuzz_case.h"
#include "drivers/protocol/frame_file.h"
#include "reference/base/input_error.h"

namespace gnomon {
namespace {

constexpr std::uint32_t kDefaultCount = 1000;

std::vector<std::string> WordsOf(const FuzzOptions& options) {
  std::vector<std::string> words{"fuzz", "--seed", fmt::to_string(options.seed)};
  if (options.first != 0) words.insert(words.end(), {"--first", fmt::to_string(options.first)});
  if (options.count) words.insert(words.end(), {"--count", fmt::to_string(*options.count)});
  if (options.seconds) words.insert(words.end(), {"--seconds", fmt::to_string(*options.seconds)});
  return words;
}

}  // namespace

ExitStatus FuzzCommand(const FuzzOptions& options) {
  CaseSupply supply{
      .count = options.count, .seconds = options.seconds, .command = WordsOf(options)};
  if (!supply.count && !supply.seconds) supply.count = kDefaultCount;
  if (supply.count.value_or(1) > kFuzzFrames - options.first) {
    throw InputError(fmt::format("--first and --count: the last frame is {}", kFuzzFrames - 1));
  }
  const auto number = [&](std::size_t index) {
    return static_cast<std::uint32_t>((options.first + index) % kFuzzFrames);
  };
  supply.make = [&](std::size_t index) { return FuzzCase(options.seed, number(index)); };
  supply.command_of_case = [&](std::size_t index) {
    FuzzOptions alone = options;
    alone.first = number(index);
    alone.count = 1;
    alone.seconds.reset();
    return WordsOf(alone);
  };
  supply.attachments = [](const Case& failure) {
    return std::map<std::string, std::string>{{"frame.json", FrameText(failure.build())}};
  };
  return RunSupply(options.run, supply);
}

}  // namespace gnomon

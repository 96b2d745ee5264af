#include "conformance/tools/cli/run_options.h"

#include <filesystem>

#include "conformance/run/schedule.h"

namespace gnomon {

Options RunOptions(RunSettings& settings) {
  const Option shard{
      .name = "--shard",
      .type = "I/N",
      .description = "Run the Ith of N parts; I counts from 1",
      .read = [&settings](const std::string& text) { settings.shard = ParseShard(text); },
      .excludes = {"--update-baseline"}};
  return Joined(
      {DeviceOptions(settings.device),
       {TextOption("--out", settings.out, "DIR", "For results.json, junit.xml and index.html")},
       BaselineOptions(settings.baseline),
       {InjectOption(settings.fault).Excludes("--update-baseline"),
        NumberOption("--jobs", settings.jobs, "N", 1, 1024,
                     "Driver processes; by default several for a software device"),
        FlagOption("--no-diagnosis", settings.no_diagnosis,
                   "Do not look for the cause of failures"),
        shard,
        FlagOption("--fail-fast", settings.fail_fast, "Stop at the first case that fails the run")
            .Excludes("--update-baseline"),
        NumberOption("--repeat", settings.repeat, "N", 1, 100'000,
                     "Replay each case N times; a flaky one fails"),
        NumberOption<std::uint64_t>("--shuffle", settings.shuffle, "SEED", 0, UINT64_MAX,
                                    "Run the cases in the order that this number gives")}});
}

Option GoldensOption(RunSettings& settings) {
  return TextOption("--goldens", settings.goldens, "DIR", "The oracle's stored results");
}

void RequireGoldensFolder(const RunSettings& settings) {
  if (std::error_code absent; std::filesystem::is_directory(settings.goldens, absent)) return;
  throw InputError(settings.goldens +
                   ": there is no such folder of goldens; `gnomon goldens update` makes one");
}

std::vector<std::string> RepeatOptions(const RunSettings& settings, const OpenedDevice& device) {
  std::vector<std::string> words = device.options;
  const auto add = [&](const std::string& option, const std::string& value) {
    words.insert(words.end(), {option, value});
  };
  if (settings.goldens != StoredGoldensFolder()) add("--goldens", settings.goldens);
  if (settings.fault.rewrite) add("--inject", settings.fault.name);
  if (settings.repeat > 1) add("--repeat", std::to_string(settings.repeat));
  if (settings.shuffle) {
    add("--shuffle", std::to_string(*settings.shuffle));
    const auto [number, count] = settings.shard;
    if (count > 1) add("--shard", fmt::format("{}/{}", number, count));
    if (settings.jobs) add("--jobs", std::to_string(*settings.jobs));
  }
  // In a folder of its own, or it would replace the report that the command was copied from.
  add("--out", "gnomon-repeat");
  return words;
}

}  // namespace gnomon

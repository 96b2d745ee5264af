#include "conformance/tools/cli/options.h"

#include <fmt/format.h>

#include <filesystem>
#include <sstream>

#include "conformance/run/device/known_drivers.h"
#include "conformance/run/schedule.h"
#include "reference/base/input_error.h"

namespace gnomon {

Options DeviceOptions(DeviceChoice& choice, const std::string& by_default) {
  return {TextOption("--driver", choice.driver, "NAME",
                     "A name from `gnomon devices`; by default " + by_default)
              .Offering(KnownDeviceNames),
          TextOption("--driver-command", choice.command, "COMMAND",
                     "A shell command that starts a driver of your own")
              .Excludes("--driver"),
          TextOption("--dll-dir", choice.dll_folder, "DIR",
                     "Test the Direct3D or OpenGL DLLs in this folder, such as DXVK's")
              .Needs("--driver"),
          TextOption("--expect-device", choice.expected, "REGEX",
                     "Exit with 125 unless the renderer, version or library matches"),
          SecondsOption("--timeout", choice.timeout_seconds, "To start, and for each frame")};
}

Option InjectOption(Fault& fault) {
  return {.name = "--inject",
          .type = "FAULT",
          .description = "Put a fault from `gnomon faults` in front of the device",
          .read = [&fault](const std::string& name) { fault = FaultNamed(name); }};
}

DeviceUnderTest UnderTest(const OpenedDevice& device, const Fault& fault) {
  DriverClient* client = device.client.get();
  return {.profile = client->info().profile,
          .replay = [client](const Frame& frame) { return client->Run(frame); },
          .fault = fault.rewrite};
}

std::vector<std::string> StoredCaseNames() {
  std::vector<std::string> names;
  for (const Case& each : StoredCases()) names.push_back(each.name);
  return names;
}

Options VerbosityOptions(Verbosity& verbosity) {
  const auto flag = [&](std::string name, Verbosity level, std::string description) {
    return Option{.name = std::move(name),
                  .description = std::move(description),
                  .values = Option::Values::kNone,
                  .read = [&verbosity, level](const std::string& /*text*/) { verbosity = level; }};
  };
  return {
      flag("--quiet", Verbosity::kQuiet, "Print only the summary and the next command").Short("-q"),
      flag("--verbose", Verbosity::kVerbose, "Print every failure and every cause")
          .Short("-v")
          .Excludes("--quiet")};
}

Options BaselineOptions(BaselineChoice& choice) {
  return {TextOption("--baseline", choice.file, "FILE", "Fail only on changes from these verdicts"),
          FlagOption("--update-baseline", choice.update, "Record this run's verdicts")
              .Needs("--baseline")};
}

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
                     "Driver processes; by default several for a software device")
            .Short("-j"),
        FlagOption("--no-diagnosis", settings.no_diagnosis,
                   "Do not look for the cause of failures"),
        SecondsOption("--diagnosis-seconds", settings.diagnosis_seconds,
                      "The longest that this may take"),
        shard,
        FlagOption("--fail-fast", settings.fail_fast, "Stop at the first case that fails the run")
            .Excludes("--update-baseline"),
        NumberOption("--repeat", settings.repeat, "N", 1, 100'000,
                     "Replay each case N times; a flaky one fails"),
        NumberOption<std::uint64_t>("--shuffle", settings.shuffle, "SEED", 0, UINT64_MAX,
                                    "Run the cases in the order that this number gives")},
       VerbosityOptions(settings.verbosity)});
}

Option GoldensOption(RunSettings& settings) {
  return TextOption("--goldens", settings.goldens, "DIR", "The oracle's stored results");
}

void RequireGoldensFolder(const RunSettings& settings) {
  if (std::error_code absent; std::filesystem::is_directory(settings.goldens, absent)) return;
  throw InputError(settings.goldens +
                   ": there is no such folder of goldens; `gnomon goldens update` makes one");
}

Pixel ParsePixel(std::string_view option, std::string_view text) {
  std::istringstream stream{std::string(text)};
  Pixel pixel;
  char comma = 0;
  if (!(stream >> pixel.x >> comma >> pixel.y) || comma != ',' || !stream.eof()) {
    throw InputError(fmt::format("{}: must be X,Y, in whole pixels from the top left", option));
  }
  return pixel;
}

void RequireInside(std::string_view option, const Pixel& pixel, const Target& target) {
  if (pixel.x >= 0 && pixel.x < target.width && pixel.y >= 0 && pixel.y < target.height) return;
  throw InputError(fmt::format("{}: {},{} is outside the image, which is {} by {}", option, pixel.x,
                               pixel.y, target.width, target.height));
}

}  // namespace gnomon

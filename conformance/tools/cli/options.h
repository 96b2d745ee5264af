// The options that several commands share.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "conformance/run/runner.h"
#include "conformance/tools/cli/grammar.h"
#include "conformance/tools/runner/device_run.h"
#include "reference/frame/frame.h"

namespace gnomon {

Options DeviceOptions(DeviceChoice& choice, const std::string& by_default = "the best device here");

// Without the option, the fault has no rewrite.
Option InjectOption(Fault& fault);

// Valid while the device keeps its client.
DeviceUnderTest UnderTest(const OpenedDevice& device, const Fault& fault);

// For completion.
std::vector<std::string> StoredCaseNames();

Options VerbosityOptions(Verbosity& verbosity);

Options BaselineOptions(BaselineChoice& choice);

// All but --goldens, since random frames have none.
Options RunOptions(RunSettings& settings);
Option GoldensOption(RunSettings& settings);

// Throws InputError if there is no such folder.
void RequireGoldensFolder(const RunSettings& settings);

struct Pixel {
  int x = 0;
  int y = 0;
};

Pixel ParsePixel(std::string_view option, std::string_view text);

void RequireInside(std::string_view option, const Pixel& pixel, const Target& target);

}  // namespace gnomon

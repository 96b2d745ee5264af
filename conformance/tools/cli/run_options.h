// What `run`, `fuzz` and the dEQP interface share of their options.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "conformance/run/shard.h"
#include "conformance/tools/cli/baseline_options.h"
#include "conformance/tools/cli/data_folder.h"
#include "conformance/tools/cli/device_options.h"

namespace gnomon {

struct RunSettings {
  std::string program{};  // gnomon, as the user called it.
  DeviceChoice device{};
  std::string out = "gnomon-out";
  std::string goldens = StoredGoldensFolder();
  BaselineChoice baseline{};
  Fault fault{};
  std::optional<int> jobs{};
  bool no_diagnosis = false;
  Shard shard{};
  bool fail_fast = false;
  int repeat = 1;
  std::optional<std::uint64_t> shuffle{};
};

// All but --goldens, since random frames have none.
Options RunOptions(RunSettings& settings);
Option GoldensOption(RunSettings& settings);

// Throws InputError if there is no such folder.
void RequireGoldensFolder(const RunSettings& settings);

// What follows `gnomon run CASE` to repeat it.
std::vector<std::string> RepeatOptions(const RunSettings& settings, const OpenedDevice& device);

}  // namespace gnomon

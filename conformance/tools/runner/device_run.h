// The work of `run` and `fuzz`: from a supply of cases and a device to a report. The functions
// throw InputError.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "conformance/cases/faults/fault.h"
#include "conformance/run/data_folder.h"
#include "conformance/run/device/open_device.h"
#include "conformance/run/output/output.h"
#include "conformance/tools/report/run_report.h"
#include "conformance/tools/report/terminal.h"
#include "conformance/tools/runner/baseline_file.h"

namespace gnomon {

struct RunSettings {
  std::string program{};  // gnomon, as the user called it.
  DeviceChoice device{};
  std::string out = "gnomon-out";
  std::string goldens = StoredGoldensFolder().string();
  BaselineChoice baseline{};
  Fault fault{};
  std::optional<int> jobs{};
  bool no_diagnosis = false;
  double diagnosis_seconds = 120;
  Shard shard{};
  bool fail_fast = false;
  int repeat = 1;
  std::optional<std::uint64_t> shuffle{};
  Verbosity verbosity = Verbosity::kBrief;
};

inline constexpr const char* kAttachedFrameFile = "frame.json";

// The run ends at `count` or after `seconds`, whichever comes first; at least one is set.
struct CaseSupply {
  // The case with this index, from 0. It should leave the work to Case::build. Names are distinct.
  std::function<Case(std::size_t index)> make{};
  std::optional<std::size_t> count{};
  std::optional<double> seconds{};
  bool has_goldens = false;  // Some of the cases do.
  std::string identity{};    // Differs between runs whose shards do not belong together.
  // The words between the program and `run`'s options that ask for all of these cases, such as
  // {"fuzz", "--seed", "1", "--count", "9"}, and those that ask for one alone.
  std::vector<std::string> command{};
  std::function<std::vector<std::string>(std::size_t index)> command_of_case{};
  std::vector<std::string> claims{};  // On the output folder.
  std::vector<std::string> inputs{};  // Files that the report must not replace.
  // If set, the names and bytes of files to keep in the PictureFolder of a case that fails or
  // warns. One is kAttachedFrameFile.
  std::function<std::map<std::string, std::string>(const Case&)> attachments{};
  std::size_t alike_in_a_row = 1;  // So many cases share their shaders, and so a driver process.
  // If set, the words that ask for these cases in this order, on one driver process. Processes are
  // then renewed from time to time, and each failure is checked for leaked state.
  std::function<std::vector<std::string>(const std::vector<std::size_t>&)> command_of_cases{};
};

// Returns RunReport::Outcome.
Verdict RunOnDevice(const RunSettings& settings, const CaseSupply& supply);

// What follows `gnomon run CASE` to repeat it.
std::vector<std::string> RepeatOptions(const RunSettings& settings, const OpenedDevice& device);

// The fault's name and description; empty without one.
std::string InjectedText(const Fault& fault);

}  // namespace gnomon

#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "conformance/cli/commands.h"
#include "conformance/run/result.h"
#include "conformance/run/selection.h"

namespace gnomon {

struct RunOptions {
  std::string program{};  // gnomon, as the user called it.
  std::vector<std::string> cases{};
  DeviceChoice device{};
  std::string out = "gnomon-out";
  std::string goldens = StoredGoldensFolder();
  std::string baseline{};
  bool update_baseline = false;
  std::string inject{};  // A fault's name.
  std::optional<int> jobs{};
  bool no_diagnosis = false;
  std::string shard{};  // I/N
  bool fail_fast = false;
  int repeat = 1;
  std::optional<std::uint64_t> shuffle{};
};
ExitStatus RunCommand(const RunOptions& options);

// What follows `gnomon run CASE` to repeat it.
std::vector<std::string> RepeatOptions(const RunOptions& options, const OpenedDevice& device);

// Throws InputError if there is no such folder.
void RequireGoldensFolder(const std::string& folder);

ExitStatus StatusOf(Verdict outcome);

// Cases that are made on demand, and have no goldens. The run ends at `count` or after `seconds`,
// whichever comes first; at least one is set.
struct CaseSupply {
  // The case with this index, from 0. It should leave the work to Case::build. Names are distinct.
  std::function<Case(std::size_t index)> make{};
  std::optional<std::size_t> count{};
  std::optional<double> seconds{};
  // The words between the program and `run`'s options that ask for all of these cases, such as
  // {"fuzz", "--seed", "1", "--count", "9"}, and those that ask for one alone.
  std::vector<std::string> command{};
  std::function<std::vector<std::string>(std::size_t index)> command_of_case{};
  // If set, the names and bytes of files to keep in the PictureFolder of a case that fails or
  // warns.
  std::function<std::map<std::string, std::string>(const Case&)> attachments{};
};

// As RunCommand, on the supply in place of `options.cases`.
ExitStatus RunSupply(const RunOptions& options, const CaseSupply& supply);

}  // namespace gnomon

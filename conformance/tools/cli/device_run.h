// The work of `run` and `fuzz`: from a supply of cases and a device to a report.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "conformance/tools/cli/run_options.h"

namespace gnomon {

// The run ends at `count` or after `seconds`, whichever comes first; at least one is set.
struct CaseSupply {
  // The case with this index, from 0. It should leave the work to Case::build. Names are distinct.
  std::function<Case(std::size_t index)> make{};
  std::optional<std::size_t> count{};
  std::optional<double> seconds{};
  std::size_t stored = 0;  // So many of the first cases have goldens.
  std::string identity{};  // Differs between runs whose shards do not belong together.
  // The words between the program and `run`'s options that ask for all of these cases, such as
  // {"fuzz", "--seed", "1", "--count", "9"}, and those that ask for one alone.
  std::vector<std::string> command{};
  std::function<std::vector<std::string>(std::size_t index)> command_of_case{};
  std::vector<std::string> claims{};  // On the output folder.
  std::vector<std::string> inputs{};  // Files that the report must not replace.
  // If set, the names and bytes of files to keep in the PictureFolder of a case that fails or
  // warns.
  std::function<std::map<std::string, std::string>(const Case&)> attachments{};
};

ExitStatus RunOnDevice(const RunSettings& settings, const CaseSupply& supply);

}  // namespace gnomon

#include "conformance/tools/runner/baseline_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <utility>

#include "conformance/os/system.h"
#include "conformance/run/device/identity.h"
#include "conformance/tools/report/text.h"
#include "reference/base/files.h"
#include "reference/base/folders.h"
#include "reference/base/input_error.h"
#include "reference/base/paths.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;

Baseline ReadForUpdate(const BaselineChoice& choice) {
  if (!IsPresent(choice.file)) return {choice.file, ""};
  if (fs::is_other(choice.file)) {
    throw InputError(choice.file + ": cannot write: not a regular file");
  }
  return {choice.file, ReadTextFile(choice.file, kBaselineLimit)};
}

}  // namespace

std::optional<Baseline> ReadBaseline(const BaselineChoice& choice, const OutputFolder& report) {
  if (choice.file.empty()) return std::nullopt;
  if (!choice.update) return Baseline(choice.file, ReadTextFile(choice.file, kBaselineLimit));
  report.RequireKept(choice.file);
  RequireWritableFolder(Resolved(choice.file).parent_path());
  if (!IsPresent(choice.file)) return std::nullopt;
  return ReadForUpdate(choice);
}

// The file is read again, as its owner or another run may have changed it during this one.
std::string UpdateBaseline(const BaselineChoice& choice, const RunText& shown, RunReport& report) {
  if (!choice.update) return "";
  std::cout << shown.OfAccepted(report);
  const auto changed = std::ranges::count_if(report.cases, [](const CaseResult& each) {
    return each.expectation && !each.expectation->met;
  });
  const std::string how = IsPresent(choice.file) ? fmt::format("{} changed", changed) : "new";
  const std::string text = ReadForUpdate(choice).Updated(report.cases, report.device.profile);
  WriteOutputFile(choice.file, text);
  const Baseline updated(choice.file, text);
  for (CaseResult& result : report.cases) updated.Hold(result);
  report.losses.clear();
  return fmt::format("Updated: {} ({})\n", PrintableLine(choice.file), how);
}

std::string UpdatingCommand(const BaselineChoice& choice, const RunReport& report,
                            std::vector<std::string> words) {
  if (choice.file.empty()) return "";
  words.insert(words.begin(), report.program);
  words.insert(words.end(), {"--baseline", choice.file, "--update-baseline"});
  return ShellCommand(UnderEnvironment(report.environment, std::move(words)));
}

}  // namespace gnomon

#include "conformance/tools/cli/baseline_options.h"

#include <iostream>

#include "conformance/tools/cli/data_folder.h"
#include "conformance/tools/report/text.h"
#include "reference/base/files.h"
#include "reference/base/folders.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;

// A link stays a link.
fs::path Destination(const BaselineChoice& choice) {
  return fs::weakly_canonical(fs::absolute(choice.file));
}

Baseline ReadForUpdate(const BaselineChoice& choice) {
  if (!IsPresent(choice.file)) return {choice.file, ""};
  if (fs::is_other(choice.file)) {
    throw InputError(choice.file + ": cannot write: not a regular file");
  }
  return {choice.file, ReadTextFile(choice.file, kBaselineLimit)};
}

}  // namespace

Options BaselineOptions(BaselineChoice& choice) {
  return {TextOption("--baseline", choice.file, "FILE", "Fail only on changes from these verdicts"),
          FlagOption("--update-baseline", choice.update, "Record this run's verdicts")
              .Needs("--baseline")};
}

std::optional<Baseline> ReadBaseline(const BaselineChoice& choice, const OutputFolder& report) {
  if (choice.file.empty()) return std::nullopt;
  if (!choice.update) return Baseline(choice.file, ReadTextFile(choice.file, kBaselineLimit));
  report.RequireKept(choice.file);
  RequireWritableFolder(Destination(choice).parent_path());
  return ReadForUpdate(choice);
}

// The file is read again, as its owner or another run may have changed it during this one.
void UpdateBaseline(const BaselineChoice& choice, RunReport& report) {
  if (!choice.update) return;
  const Baseline before = ReadForUpdate(choice);
  std::vector<std::string> also_seen;
  // It stood for every stored case, and an update with a few of them must not make the others new.
  if (IsPresent(choice.file) && !before.notes().ListsCases() && fs::file_size(choice.file) > 0) {
    for (const Case& each : StoredCases()) also_seen.push_back(each.name);
  }
  const std::string text = before.Updated(report.cases, report.device.profile, also_seen);
  WriteFile(Destination(choice), text);
  const Baseline updated(choice.file, text);
  for (CaseResult& result : report.cases) updated.Hold(result);
  report.losses.clear();
  std::cout << "Updated: " << PrintableLine(choice.file) << '\n';
}

}  // namespace gnomon

#include "conformance/tools/report/ledger.h"

#include <fmt/format.h>

#include <algorithm>

#include "conformance/run/goldens/hash.h"
#include "reference/base/files.h"
#include "reference/base/folders.h"
#include "reference/base/text_lines.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHeader = "# The files that gnomon wrote here, and may replace.";

}  // namespace

Ledger ReadLedger(const fs::path& path) {
  if (!IsPresent(path)) return {};
  const std::string text = ReadFile(path);
  if (!text.starts_with(kHeader)) throw InTheWay(path);
  Ledger ledger;
  for (const std::string_view line : SplitLines(text)) {
    const std::size_t space = line.find(' ');
    const fs::path name = line.substr(space + 1);
    // A folder may come from anywhere, and its ledger must not reach outside it.
    const bool inside = name.is_relative() && std::ranges::count(name, fs::path("..")) == 0;
    if (inside && !line.starts_with('#')) ledger.emplace(name.string(), line.substr(0, space));
  }
  return ledger;
}

std::string LedgerText(const Ledger& ledger) {
  std::string text = fmt::format("{}\n", kHeader);
  for (const auto& [name, hash] : ledger) text += fmt::format("{} {}\n", hash, name);
  return text;
}

bool IsAsWritten(const Ledger& ledger, const fs::path& folder, const fs::path& name) {
  const auto listed = ledger.lower_bound({name.string(), ""});
  if (listed == ledger.end() || listed->first != name.string()) return false;
  for (fs::path up = name.parent_path(); !up.empty(); up = up.parent_path()) {
    if (!fs::is_directory(fs::symlink_status(folder / up))) return false;
  }
  const fs::path path = folder / name;
  return fs::is_regular_file(fs::symlink_status(path)) &&
         ledger.contains({name.string(), HashBytes(ReadFile(path))});
}

InputError InTheWay(const fs::path& path) {
  return InputError{path.string() +
                    ": is in the way, and is not as gnomon wrote it; move it, or write elsewhere"};
}

}  // namespace gnomon

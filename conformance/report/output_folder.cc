#include "conformance/report/output_folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "conformance/goldens/hash.h"
#include "reference/base/files.h"
#include "reference/base/folders.h"
#include "reference/base/input_error.h"
#include "reference/base/text_lines.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kLedgerHeader = "# The files that gnomon wrote here, and may replace.";

InputError InTheWay(const fs::path& path) {
  return InputError{
      path.string() +
      ": is in the way, and is not as gnomon wrote it; move it, or give another --out"};
}

bool IsRealFolder(const fs::path& path) { return fs::is_directory(fs::symlink_status(path)); }

}  // namespace

OutputFolder::OutputFolder(fs::path folder, std::string_view command,
                           const std::vector<std::string>& claims)
    : folder_(std::move(folder)),
      ledger_path_(folder_ / fmt::format(".gnomon-{}", command)),
      staging_(folder_ / fmt::format(".gnomon-{}-unfinished", command)),
      made_folder_(!IsPresent(folder_)) {
  CreateFolder(folder_);
  RequireWritableFolder(folder_);
  lock_.Reset(open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  // Some network file systems cannot lock a folder, which is no reason to refuse them.
  if (flock(lock_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError(folder_.string() + ": another gnomon is writing here; give another --out");
  }
  ReadLedger();
  for (const std::string& claim : claims) RequireFree(claim);
  fs::remove_all(staging_);  // A run that was killed leaves one.
  CreateFolder(staging_);
}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  fs::remove_all(staging_, ignored);
  if (made_folder_) RemoveIfEmpty(folder_);
}

void OutputFolder::RequireKept(const fs::path& input) const {
  if (!IsOurs(fs::relative(input, folder_))) return;
  throw InputError(input.string() + ": this run's report would replace it; give another --out");
}

void OutputFolder::Write(const std::string& name, std::string_view bytes) {
  const std::scoped_lock lock(mutex_);
  const std::string path = subfolder_ + name;
  CreateFolder((staging_ / path).parent_path());
  WriteFile(staging_ / path, bytes);
  written_[path] = HashBytes(bytes);
  staged_.insert(path);
}

void OutputFolder::Within(const std::string& subfolder, const std::function<void()>& write) {
  subfolder_ = subfolder;
  write();
  subfolder_.clear();
}

void OutputFolder::Commit() {
  for (const std::string& name : staged_) RequireFree(name);

  // With both runs in the ledger, the next one can clear up wherever this one is cut short.
  Ledger both = earlier_;
  both.insert(written_.begin(), written_.end());
  WriteLedger(both);
  for (const auto& [name, hash] : earlier_) {
    if (written_.contains(name) || !IsOurs(name)) continue;
    RemoveFile(folder_ / name);
    for (fs::path up = fs::path(name).parent_path(); !up.empty(); up = up.parent_path()) {
      RemoveIfEmpty(folder_ / up);
    }
  }
  for (const std::string& name : staged_) {
    CreateFolder((folder_ / name).parent_path());
    fs::rename(staging_ / name, folder_ / name);
  }
  staged_.clear();
  earlier_ = Ledger(written_.begin(), written_.end());
  WriteLedger(earlier_);
}

void OutputFolder::ReadLedger() {
  if (!IsPresent(ledger_path_)) return;
  const std::string text = ReadFile(ledger_path_);
  if (!text.starts_with(kLedgerHeader)) throw InTheWay(ledger_path_);
  for (const std::string_view line : SplitLines(text)) {
    const std::size_t space = line.find(' ');
    const fs::path name = line.substr(space + 1);
    // A folder may come from anywhere, and its ledger must not reach outside it.
    const bool inside = name.is_relative() && std::ranges::count(name, fs::path("..")) == 0;
    if (inside && !line.starts_with('#')) earlier_.emplace(name.string(), line.substr(0, space));
  }
}

void OutputFolder::WriteLedger(const Ledger& ledger) const {
  std::string text = fmt::format("{}\n", kLedgerHeader);
  for (const auto& [name, hash] : ledger) text += fmt::format("{} {}\n", hash, name);
  WriteFile(ledger_path_, text);
}

bool OutputFolder::IsOurs(const fs::path& name) const {
  const auto listed = earlier_.lower_bound({name.string(), ""});
  if (listed == earlier_.end() || listed->first != name.string()) return false;
  for (fs::path up = name.parent_path(); !up.empty(); up = up.parent_path()) {
    if (!IsRealFolder(folder_ / up)) return false;
  }
  const fs::path path = folder_ / name;
  return fs::is_regular_file(fs::symlink_status(path)) &&
         earlier_.contains({name.string(), HashBytes(ReadFile(path))});
}

void OutputFolder::RequireFree(const fs::path& name) const {
  for (fs::path up = name.parent_path(); !up.empty(); up = up.parent_path()) {
    if (IsPresent(folder_ / up) && !IsRealFolder(folder_ / up)) throw InTheWay(folder_ / up);
  }
  const fs::path path = folder_ / name;
  if (!IsPresent(path)) return;
  if (name.has_filename()) {
    if (!IsOurs(name)) throw InTheWay(path);
    return;
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
    const fs::path inner = name / entry.path().filename();
    RequireFree(IsRealFolder(entry.path()) ? inner / "" : inner);
  }
}

}  // namespace gnomon

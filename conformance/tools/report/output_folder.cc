#include "conformance/tools/report/output_folder.h"

#include <algorithm>

#include "conformance/run/goldens/hash.h"
#include "reference/base/folders.h"
#include "reference/base/input_error.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;

bool IsRealFolder(const fs::path& path) { return fs::is_directory(fs::symlink_status(path)); }

}  // namespace

OutputFolder::OutputFolder(fs::path folder, const std::string& command,
                           std::vector<std::string> claims)
    : folder_(std::move(folder)),
      lock_(folder_),
      ledger_name_(".gnomon-" + command),
      staging_(folder_, command),
      claims_(std::move(claims)) {
  RequireWritableFolder(folder_);
  earlier_ = ReadLedger(folder_ / ledger_name_);
  for (const std::string& claim : claims_) RequireFree(claim);
  staging_.Write(ledger_name_, LedgerText(earlier_));  // A full disk shows now, not after the work.
}

void OutputFolder::RequireKept(const fs::path& input) const {
  const fs::path name = fs::relative(fs::absolute(input), folder_);
  if (!IsAsWritten(earlier_, folder_, name) && std::ranges::count(claims_, name.string()) == 0)
    return;
  throw InputError(input.string() + ": this run's report would replace it; give another --out");
}

void OutputFolder::Write(const std::string& name, std::string_view bytes) {
  const std::scoped_lock lock(mutex_);
  const std::string path = subfolder_ + name;
  staging_.Write(path, bytes);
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
  staging_.Write(ledger_name_, LedgerText(both));
  staging_.MoveIn(ledger_name_);
  // Whatever needs room on the disk comes before the first change that shows.
  const Ledger current(written_.begin(), written_.end());
  staging_.Write(ledger_name_, LedgerText(current));
  for (const std::string& name : staged_) CreateFolder((folder_ / name).parent_path());

  for (const std::string& name : staged_) staging_.MoveIn(name);
  staged_.clear();
  for (const auto& [name, hash] : earlier_) {
    if (written_.contains(name) || !IsAsWritten(earlier_, folder_, name)) continue;
    RemoveFile(folder_ / name);
    for (fs::path up = fs::path(name).parent_path(); !up.empty(); up = up.parent_path()) {
      RemoveIfEmpty(folder_ / up);
    }
  }
  earlier_ = current;
  staging_.MoveIn(ledger_name_);
  if (current.empty()) RemoveFile(folder_ / ledger_name_);
}

void OutputFolder::RequireFree(const fs::path& name) const {
  for (fs::path up = name.parent_path(); !up.empty(); up = up.parent_path()) {
    if (IsPresent(folder_ / up) && !IsRealFolder(folder_ / up)) throw InTheWay(folder_ / up);
  }
  const fs::path path = folder_ / name;
  if (!IsPresent(path)) return;
  if (name.has_filename()) {
    if (!IsAsWritten(earlier_, folder_, name)) throw InTheWay(path);
    return;
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
    const fs::path inner = name / entry.path().filename();
    RequireFree(IsRealFolder(entry.path()) ? inner / "" : inner);
  }
}

}  // namespace gnomon

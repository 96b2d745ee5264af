#include "conformance/run/output/output.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <system_error>
#include <utility>

#include "reference/base/files.h"
#include "reference/base/folders.h"
#include "reference/base/paths.h"
#include "reference/base/text_lines.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;

// After the header, each line is a command and a name.
constexpr const char* kList = ".gnomon-files";
constexpr std::string_view kListHeader = "# The files that gnomon wrote here, and may replace.";

// Version 0.1.0 kept a list for each of these, .gnomon-COMMAND, with a hash in the command's place.
constexpr std::array<std::string_view, 5> kOldLists{"deqp", "goldens", "reduce", "render", "run"};

fs::path OldList(std::string_view command) { return fmt::format(".gnomon-{}", command); }

InputError InTheWay(const fs::path& path) {
  return InputError{
      path.string() +
      ": is in the way, and this command did not write it; move it, or write elsewhere"};
}

void ReadList(const fs::path& path, std::string_view old_command, WrittenFiles& files) {
  if (!IsPresent(path)) return;
  const std::string text = ReadFile(path);
  if (!text.starts_with(kListHeader)) throw InTheWay(path);
  for (const std::string_view line : SplitLines(text)) {
    const std::size_t space = line.find(' ');
    const fs::path name = line.substr(space + 1);
    // A folder may come from anywhere, and its list must not reach outside it.
    const bool inside = !name.has_root_path() && std::ranges::count(name, fs::path("..")) == 0;
    if (!inside || line.starts_with('#')) continue;
    files[WithSlashes(name)] = old_command.empty() ? line.substr(0, space) : old_command;
  }
}

std::string ListText(const WrittenFiles& files) {
  std::string text = fmt::format("{}\n", kListHeader);
  for (const auto& [name, command] : files) text += fmt::format("{} {}\n", command, name);
  return text;
}

bool IsRealFolder(const fs::path& path) { return fs::is_directory(fs::symlink_status(path)); }

}  // namespace

void WriteOutputFile(const fs::path& path, std::string_view bytes) {
  constexpr int kMaxLinks = 40;
  fs::path target = path;
  std::error_code absent;
  for (int links = 0; fs::is_symlink(target, absent); ++links) {
    target = target.parent_path() / fs::read_symlink(target);
    // Such a link, as /dev/stdout is, names an open stream and not the file behind it.
    if (links == kMaxLinks || target.string().starts_with("/proc/")) {
      throw InputError(path.string() + ": cannot write: not a regular file");
    }
  }
  WriteFile(target, bytes);
}

void RequireNotInput(const fs::path& output, const fs::path& input) {
  if (std::error_code absent; !fs::equivalent(output, input, absent)) return;
  throw InputError(output.string() + ": is the input; give the output another name");
}

WrittenFiles ReadWrittenFiles(const fs::path& folder) {
  WrittenFiles files;
  for (const std::string_view each : kOldLists) ReadList(folder / OldList(each), each, files);
  ReadList(folder / kList, "", files);
  return files;
}

StagingFolder::StagingFolder(fs::path folder, const std::string& command)
    : folder_(std::move(folder)), staging_(folder_ / (".gnomon-" + command + "-unfinished")) {
  for (auto up = folder_; !up.empty() && !IsPresent(up); up = up.parent_path()) made_.push_back(up);
  CreateFolder(folder_);
  lock_ = Lock(folder_);
  RequireWritableFolder(folder_);
  std::error_code ignored;
  fs::remove_all(staging_, ignored);
}

StagingFolder::~StagingFolder() {
  std::error_code ignored;
  fs::remove_all(staging_, ignored);
  for (const fs::path& each : made_) RemoveIfEmpty(each);
}

void StagingFolder::Write(const fs::path& name, std::string_view bytes) const {
  try {
    CreateFolder((staging_ / name).parent_path());
    WriteFile(staging_ / name, bytes);
  } catch (const InputError& error) {  // Named as the user knows the file, with the same cause.
    const std::string_view message = error.what();
    throw InputError(fmt::format("{}: cannot write{}", (folder_ / name).string(),
                                 message.substr(message.rfind(": "))));
  }
}

void StagingFolder::MoveIn(const fs::path& name) const {
  const fs::path path = folder_ / name;
  CreateFolder(path.parent_path());
  std::error_code error;
  fs::rename(staging_ / name, path, error);
  if (error) throw InputError(path.string() + ": cannot write: " + error.message());
}

OutputFolder::OutputFolder(fs::path folder, std::string command, std::vector<std::string> claims)
    : folder_(std::move(folder)),
      command_(std::move(command)),
      staging_(folder_, command_),
      claims_(std::move(claims)),
      listed_(ReadWrittenFiles(folder_)) {
  for (const std::string& claim : claims_) RequireFree(claim);
  staging_.Write(kList, ListText(listed_));  // A full disk shows now, not after the work.
}

void OutputFolder::RequireKept(const fs::path& input) const {
  const fs::path name = Resolved(input).lexically_relative(Resolved(folder_));
  if (!IsOurs(name) && std::ranges::count(claims_, WithSlashes(name)) == 0) return;
  throw InputError(input.string() + ": this run's report would replace it; give another --out");
}

void OutputFolder::Write(const std::string& name, std::string_view bytes) {
  const std::scoped_lock lock(mutex_);
  staging_.Write(subfolder_ + name, bytes);
  written_[subfolder_ + name] = true;
}

void OutputFolder::Within(const std::string& subfolder, const std::function<void()>& write) {
  subfolder_ = subfolder;
  write();
  subfolder_.clear();
}

// Stale files go before the list changes and new ones come after, so wherever this is cut short,
// all of gnomon's files are listed.
void OutputFolder::Commit() {
  WrittenFiles list = listed_;
  std::erase_if(list, [&](const auto& each) { return each.second == command_; });
  for (const auto& [name, waiting] : written_) {
    RequireFree(name);
    list[name] = command_;
  }
  // Whatever needs room on the disk comes before the first change that shows.
  staging_.Write(kList, ListText(list));
  for (const auto& [name, waiting] : written_) CreateFolder((folder_ / name).parent_path());

  for (const auto& [name, command] : listed_) {
    if (written_.contains(name) || !IsOurs(name)) continue;
    RemoveFile(folder_ / name);
    for (fs::path up = fs::path(name).parent_path(); !up.empty(); up = up.parent_path()) {
      RemoveIfEmpty(folder_ / up);
    }
  }
  staging_.MoveIn(kList);
  listed_ = std::move(list);
  for (auto& [name, waiting] : written_) {
    if (std::exchange(waiting, false)) staging_.MoveIn(name);
  }
  for (const std::string_view each : kOldLists) RemoveFile(folder_ / OldList(each));
  if (listed_.empty()) RemoveFile(folder_ / kList);
}

// Listed for this command, and reached through no link.
bool OutputFolder::IsOurs(const fs::path& name) const {
  const auto entry = listed_.find(WithSlashes(name));
  if (entry == listed_.end() || entry->second != command_) return false;
  for (fs::path up = name.parent_path(); !up.empty(); up = up.parent_path()) {
    if (!IsRealFolder(folder_ / up)) return false;
  }
  return fs::is_regular_file(fs::symlink_status(folder_ / name));
}

void OutputFolder::RequireFree(const fs::path& name) const {
  for (fs::path up = name.parent_path(); !up.empty(); up = up.parent_path()) {
    if (IsPresent(folder_ / up) && !IsRealFolder(folder_ / up)) throw InTheWay(folder_ / up);
  }
  const fs::path path = folder_ / name;
  if (!IsPresent(path) || IsOurs(name)) return;
  if (name.has_filename()) throw InTheWay(path);
  for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
    const fs::path inner = name / entry.path().filename();
    RequireFree(IsRealFolder(entry.path()) ? inner / "" : inner);
  }
}

}  // namespace gnomon

#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "conformance/device/child_process.h"

namespace gnomon {

// A command's files in a folder that may also hold the user's. A ledger there, .gnomon-COMMAND,
// lists the name and hash of each file that the command wrote: only those are ever replaced or
// removed. New files wait in a hidden folder and take the old ones' place together.
//
// Names are paths from the folder. All functions throw InputError.
class OutputFolder {
 public:
  // Makes and locks the folder. `claims` are the files that may be written, and the subfolders,
  // which end in a slash. It throws now if one holds something that is not in the ledger.
  OutputFolder(std::filesystem::path folder, std::string_view command,
               const std::vector<std::string>& claims);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  // Throws if Commit would remove or replace this file, which the command reads.
  void RequireKept(const std::filesystem::path& input) const;

  // Several threads may call this at once.
  void Write(const std::string& name, std::string_view bytes);

  // What `write` writes goes into the subfolder, which ends in a slash.
  void Within(const std::string& subfolder, const std::function<void()>& write);

  // Until this is called, the folder shows what it held before. Files may be added or written anew
  // afterwards, for another call.
  void Commit();

 private:
  using Ledger = std::set<std::pair<std::string, std::string>>;  // Names and hashes.

  void ReadLedger();
  void WriteLedger(const Ledger& ledger) const;
  bool IsOurs(const std::filesystem::path& name) const;
  void RequireFree(const std::filesystem::path& name) const;

  std::filesystem::path folder_;
  std::filesystem::path ledger_path_;
  std::filesystem::path staging_;
  bool made_folder_ = false;
  Descriptor lock_;
  Ledger earlier_;
  std::mutex mutex_;
  std::string subfolder_;
  std::map<std::string, std::string> written_;  // Names and hashes.
  std::set<std::string> staged_;
};

}  // namespace gnomon

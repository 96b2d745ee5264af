#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "conformance/run/goldens/staging_folder.h"
#include "conformance/tools/report/ledger.h"
#include "conformance/tools/report/locked_folder.h"

namespace gnomon {

// A command's files in a folder that may also hold the user's. Only those in the command's
// ledger are replaced or removed. New files wait in a hidden folder and take the old ones' place
// together.
//
// Names are paths from the folder. All functions throw InputError.
class OutputFolder {
 public:
  // Makes and locks the folder. `claims` are the files that may be written, and the subfolders,
  // which end in a slash. It throws now if one holds something that is not in the ledger, or if
  // nothing can be written.
  OutputFolder(std::filesystem::path folder, const std::string& command,
               std::vector<std::string> claims);

  // Throws if Commit would remove or replace this file, which the command reads or updates.
  void RequireKept(const std::filesystem::path& input) const;

  // Several threads may call this at once.
  void Write(const std::string& name, std::string_view bytes);

  // What `write` writes goes into the subfolder, which ends in a slash.
  void Within(const std::string& subfolder, const std::function<void()>& write);

  // Until this is called, the folder shows what it held before. Files may be added or written anew
  // afterwards, for another call.
  void Commit();

 private:
  void RequireFree(const std::filesystem::path& name) const;

  std::filesystem::path folder_;
  LockedFolder lock_;
  std::string ledger_name_;
  StagingFolder staging_;
  std::vector<std::string> claims_;
  Ledger earlier_;
  std::mutex mutex_;
  std::string subfolder_;
  std::map<std::string, std::string> written_;  // Names and hashes.
  std::set<std::string> staged_;
};

}  // namespace gnomon

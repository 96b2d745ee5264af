// How commands write files and folders. Names are paths from the folder. Everything here throws
// InputError.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "conformance/os/system.h"

namespace gnomon {

// Overwrites a file that the user named, in one step. A link stays a link.
void WriteOutputFile(const std::filesystem::path& path, std::string_view bytes);

// Throws if the two are one file.
void RequireNotInput(const std::filesystem::path& output, const std::filesystem::path& input);

// The files that gnomon wrote in the folder, as .gnomon-files lists them, each with its command.
using WrittenFiles = std::map<std::string, std::string>;
WrittenFiles ReadWrittenFiles(const std::filesystem::path& folder);

// New files for a folder wait in .gnomon-COMMAND-unfinished/ there, so that a full disk is met
// before any old file is replaced. No other gnomon writes in the folder while this object lives.
class StagingFolder {
 public:
  // Makes the folder if need be, and removes what a command that was killed has left.
  StagingFolder(std::filesystem::path folder, const std::string& command);
  // Folders that it made are removed again if they are empty.
  ~StagingFolder();

  void Write(const std::filesystem::path& name, std::string_view bytes) const;
  void MoveIn(const std::filesystem::path& name) const;

 private:
  std::filesystem::path folder_;
  std::filesystem::path staging_;
  std::vector<std::filesystem::path> made_;  // The innermost first.
  FileLock lock_;
};

// A command's files in a folder that may also hold the user's. Only those that are listed for the
// command are replaced or removed.
class OutputFolder {
 public:
  // `claims` are the files that may be written, and the subfolders, which end in a slash. It throws
  // now if one holds something that is not listed, or if nothing can be written.
  OutputFolder(std::filesystem::path folder, std::string command, std::vector<std::string> claims);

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
  bool IsOurs(const std::filesystem::path& name) const;
  void RequireFree(const std::filesystem::path& name) const;

  std::filesystem::path folder_;
  std::string command_;
  StagingFolder staging_;
  std::vector<std::string> claims_;
  WrittenFiles listed_;
  std::mutex mutex_;
  std::string subfolder_;
  std::map<std::string, bool> written_;  // And whether each still waits in the staging folder.
};

}  // namespace gnomon

#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>

namespace gnomon {

// The file of --benchmark_out. Google Benchmark would empty it at the start and ignore a full disk,
// so it writes to a file without a name, which is saved when the run is over.
class BenchmarkOutput {
 public:
  // Throws InputError if the path cannot be written, or holds anything but an earlier run.
  explicit BenchmarkOutput(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }

  // What Google Benchmark is to open.
  std::string StagingPath() const;

  // Leaves the file alone if nothing ran. Throws InputError.
  void Save() const;

 private:
  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> staged_{std::tmpfile(), std::fclose};
};

}  // namespace gnomon

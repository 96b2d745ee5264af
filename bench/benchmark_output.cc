#include "bench/benchmark_output.h"

#include <cerrno>
#include <system_error>

#include "reference/base/files.h"
#include "reference/base/folders.h"
#include "reference/base/input_error.h"

namespace gnomon {
namespace {

// Each of Google Benchmark's formats lists the run's context.
bool IsEarlierRun(const std::string& text) {
  return text.find(R"("LP_NUM_THREADS": ")") != std::string::npos ||
         text.find("\nLP_NUM_THREADS: ") != std::string::npos;
}

}  // namespace

BenchmarkOutput::BenchmarkOutput(const std::filesystem::path& path)
    : path_(weakly_canonical(absolute(path))) {
  if (!staged_) throw std::system_error(errno, std::generic_category(), "no temporary file");
  RequireWritableFolder(path_.parent_path());
  if (!IsPresent(path_)) return;
  const std::string text = ReadFile(path_);
  if (text.empty() || IsEarlierRun(text)) return;
  throw InputError(path.string() + ": gnomon-bench did not write this, and will not replace it");
}

std::string BenchmarkOutput::StagingPath() const {
  return "/proc/self/fd/" + std::to_string(fileno(staged_.get()));
}

void BenchmarkOutput::Save() const {
  const std::string text = ReadFile(StagingPath());
  if (!text.empty()) WriteFile(path_, text);
}

}  // namespace gnomon

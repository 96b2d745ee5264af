#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "conformance/run/result.h"
#include "reference/base/files.h"

namespace gnomon {

inline constexpr FileLimit kBaselineLimit{"a baseline", 64};

// The verdicts expected of a device, in deqp-runner's format: lines of name,Status[,seconds].
class Baseline {
 public:
  // Throws InputError with the path, the line and the cause.
  Baseline(const std::filesystem::path& path, std::string text);

  Expectation Compare(const std::string& name, Verdict verdict) const;

  // Sets the result's expectation, unless it is an error. Only a listed flake may be flaky.
  void Hold(CaseResult& result) const;

  // If a failure or a warning is listed with this verdict, the comment above its group of entries,
  // or the status if there is none. Otherwise empty.
  std::string CauseOf(const std::string& name, Verdict verdict) const;

  // The file's text with these results recorded. Comments, the entries of other cases and of those
  // with an error of the suite, and entries that still hold stay as they were written.
  std::string Updated(std::span<const CaseResult> results) const;

 private:
  struct Entry {
    std::size_t line = 0;  // From 0.
    std::string status{};
    std::size_t comment = 0;  // In `comments_`.
  };

  std::string text_;
  std::vector<std::string> comments_{""};
  std::map<std::string, Entry> entries_;
};

}  // namespace gnomon

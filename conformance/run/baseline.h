#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "conformance/run/baseline_notes.h"
#include "conformance/run/result.h"
#include "drivers/protocol/device_info.h"
#include "reference/base/files.h"
#include "reference/frame/capabilities.h"

namespace gnomon {

inline constexpr FileLimit kBaselineLimit{"a baseline", 64};

// The verdicts expected of a device, in deqp-runner's format: lines of name,Status[,seconds].
class Baseline {
 public:
  // Throws InputError with the path, the line and the cause.
  Baseline(const std::filesystem::path& path, std::string text);

  // Sets the result's expectation, unless it is an error. Only a listed flake may be flaky.
  void Hold(CaseResult& result) const;

  // If the failure or the warning is listed, sets its known cause: the comment above its group of
  // entries, or the status if there is none. If it fails otherwise, sets the known difference.
  void Recognize(CaseResult& result) const;

  const BaselineNotes& notes() const { return notes_; }

  // The file's text with these results recorded. Comments, the entries of other cases and of those
  // with an error of the suite, and entries that still hold stay as they were written.
  std::string Updated(std::span<const CaseResult> results, const DeviceProfile& profile) const;

 private:
  struct Entry {
    std::size_t line = 0;  // From 0.
    std::string status{};
    std::size_t comment = 0;  // In `comments_`.
  };

  // Throws InputError with the cause.
  void ReadEntry(std::string_view text, std::size_t line);

  // Both signatures, if the result has another than the one that is noted; otherwise empty.
  std::string DifferenceOf(const CaseResult& result) const;

  std::string text_;
  std::vector<std::string> comments_{""};
  std::map<std::string, Entry> entries_;
  BaselineNotes notes_;
};

// The first baseline of the folder, by name, with a line "# device: REGEX" that matches the device.
std::optional<Baseline> KnownFailures(const std::filesystem::path& folder,
                                      const DeviceInfo& device);

}  // namespace gnomon

#include "conformance/tools/report/bug.h"

#include <fmt/format.h>

#include <algorithm>

#include "conformance/tools/report/pictures.h"

namespace gnomon {

std::string ClaimText(const Bug& bug) {
  if (!bug.fault.empty()) return fmt::format("{} ({})", bug.effect, bug.fault);
  return fmt::format("Trigger: {}{}{}", bug.trigger,
                     bug.effect.empty() ? "" : ". Effect: ", bug.effect);
}

std::string EvidenceText(const Bug& bug) {
  std::string failed =
      fmt::format("{} of {} new frames failed", bug.new_frames_failed, bug.new_frames);
  if (bug.near_misses == 0) return failed;
  return fmt::format("{}, and {} of {} near misses passed", failed, bug.near_misses_passed,
                     bug.near_misses);
}

std::string BugText(const Bug& bug) {
  return fmt::format("{}. {} failure{}; {}", ClaimText(bug), bug.cases.size(),
                     bug.cases.size() == 1 ? "" : "s", EvidenceText(bug));
}

void SortByFailures(std::vector<Bug>& bugs) {
  std::ranges::stable_sort(bugs, std::greater{}, [](const Bug& bug) { return bug.cases.size(); });
}

std::string SmallestFramePath(const Bug& bug) {
  return PictureFolder(bug.cases.front()) + kSmallestFrameFile;
}

}  // namespace gnomon

#pragma once

#include <string>
#include <vector>

namespace gnomon {

// The smallest frame of a bug, in the PictureFolder of its first case.
inline constexpr const char* kSmallestFrameFile = "smallest.json";

// One bug of a device, as experiments on it have shown it.
struct Bug {
  std::string trigger{};   // Such as "a clear with stencil_mask!=255".
  std::string provided{};  // Defaults that it needs as well, if they are many.
  std::string effect{};    // Such as "in it, stencil acts as 0"; empty if none was found.
  std::string fault{};     // The listed fault whose description is the effect, if any.
  std::string symptom{};   // What is wrong in the smallest frame.
  std::string size{};      // Of the smallest frame.
  int new_frames = 0;      // Made to test the claim, by which all should fail.
  int new_frames_failed = 0;
  int near_misses = 0;  // New frames without one condition.
  int near_misses_passed = 0;
  std::vector<std::string> other_ways{};  // Claims so like this one that they count as one bug.
  std::vector<std::string> cases{};
  std::string command{};  // Makes a bug report of the smallest frame.
};

// The trigger and the effect, as a sentence.
std::string ClaimText(const Bug& bug);

// Such as "12 of 12 new frames failed, and 9 of 9 near misses passed".
std::string EvidenceText(const Bug& bug);

// Both, with the number of failures.
std::string BugText(const Bug& bug);

// The one with the most comes first.
void SortByFailures(std::vector<Bug>& bugs);

// From the report's folder.
std::string SmallestFramePath(const Bug& bug);

}  // namespace gnomon

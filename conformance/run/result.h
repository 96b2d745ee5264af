#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reference/base/enum_names.h"
#include "reference/frame/captures.h"

namespace gnomon {

enum class Verdict : std::uint8_t {
  kPass,
  kWarn,
  kFail,
  kUnsupported,
  kCrash,
  kTimeout,
  kError,  // Of the suite. It says nothing of the device.
};
constexpr auto NamesOf(Verdict /*tag*/) {
  return Names("pass", "warn", "fail", "unsupported", "crash", "timeout", "error");
}

constexpr bool IsDeviceFailure(Verdict verdict) {
  return verdict == Verdict::kFail || verdict == Verdict::kCrash || verdict == Verdict::kTimeout;
}

// A Finding of the judge without its image, so that a whole run's results stay small.
struct Mismatch {
  std::string capture{};
  Plane plane = Plane::kStencil;
  int wrong_pixels = 0;  // Marginal ones included.
  int marginal_pixels = 0;
  int x = 0;
  int y = 0;
  std::string actual{};
  std::string permitted{};
  int width = 0;  // Of the plane.
  int height = 0;
  // Of a stencil plane that fails: ":255" if most wrong pixels hold that value, or else the bits in
  // which any differs from the oracle, as in "^0f".
  std::string pattern{};
  std::optional<DepthFormat> depth_format{};  // Of a depth plane.

  bool Fails() const { return wrong_pixels > marginal_pixels; }
};

// One line with the capture, the plane, the count of wrong pixels and the first of them.
std::string Describe(const Mismatch& mismatch);

// The captures of one multisampled image are named NAME-s0, NAME-s1 and so on.
struct SampleName {
  std::string image{};
  std::optional<int> sample{};  // None for any other name, which is then the image's.
};
SampleName SplitCaptureName(const std::string& name);

// How a verdict compares with a baseline.
struct Expectation {
  std::string status{};  // As the baseline spells it; "Pass" for a case that it does not list.
  bool met = true;
  std::string difference{};  // If the verdict is the expected one and its signature is not, both.
};

// What made a case unsupported.
enum class Obstacle : std::uint8_t {
  kProfile,  // The device lacks something that the frame needs.
  kDriver,   // It declined a frame that its profile supports.
  kJudge,    // The judge must permit so much that a pass would prove nothing.
};
constexpr auto NamesOf(Obstacle /*tag*/) { return Names("profile", "driver", "judge"); }

struct CaseResult {
  std::string name{};
  std::string purpose{};
  Verdict verdict = Verdict::kPass;
  std::string detail{};       // One line; empty for a pass.
  std::string remark{};       // See Case::remark.
  std::string known_cause{};  // From our own baseline of the device, if that lists this failure.
  std::string known_difference{};  // As Expectation::difference, for our own baseline.
  std::vector<std::string> diagnosis{};
  std::vector<Mismatch> mismatches{};
  std::optional<double> free_pixel_share{};  // None if no pixel was judged.
  double seconds = 0;                        // That the driver took.
  std::string log{};                         // What the driver printed.
  std::optional<Expectation> expectation{};  // None without a baseline.
  std::size_t index = 0;         // In the whole selection, before it is sharded or shuffled.
  std::string flaky{};           // If repeats gave different verdicts, such as "2 pass, 1 fail".
  std::string command{};         // If set, what RepeatCommand gives.
  std::string reduce_command{};  // Of a failure on a device.
  Planes planes{};               // That any of the frame's captures asks for.
  std::optional<Obstacle> obstacle{};
  bool stored = false;        // It is one of the suite's own cases.
  std::uint64_t process = 0;  // As DriverReply::process; 0 if no driver was asked.

  // Whether the device's captures, or its failure to give any, got a verdict.
  bool WasJudged() const { return verdict != Verdict::kUnsupported && verdict != Verdict::kError; }
  bool FailsRun() const {
    if (verdict == Verdict::kError) return true;
    return expectation ? !expectation->met : IsDeviceFailure(verdict);
  }
  bool IsKnownFailure() const { return IsDeviceFailure(verdict) && !FailsRun(); }
};

}  // namespace gnomon

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "conformance/run/device/identity.h"
#include "conformance/run/result.h"
#include "conformance/run/schedule.h"
#include "conformance/tools/report/bug.h"
#include "drivers/protocol/device_info.h"

namespace gnomon {

enum class Ending : std::uint8_t { kComplete, kFailFast, kInterrupted, kHanging };
constexpr auto NamesOf(Ending /*tag*/) {
  return Names("complete", "fail-fast", "interrupted", "hanging");
}

// Which cases a run was to judge, and whether it did.
struct Scope {
  std::string selection{};  // A hash that the shards of one run share; empty if unknown.
  Shard shard{};
  std::optional<std::size_t> planned{};  // Of this shard; none if a deadline ends it.
  Ending ending = Ending::kComplete;
  int repeat = 1;
  std::optional<std::uint64_t> shuffle{};
};

// What every form of the report is made from.
struct RunReport {
  std::string driver{};  // Such as "osmesa:softpipe".
  DeviceInfo device{};
  bool known_device = false;                  // One of our own baselines is of this device.
  std::string program{};                      // gnomon, as the user called it.
  std::vector<std::string> repeat_options{};  // What `gnomon run CASE` needs to repeat a case.
  std::vector<std::string> reduce_options{};  // What `gnomon reduce CASE` needs.
  std::vector<CaseResult> cases{};
  std::string injected{};   // The name and description of a fault put in front of the device.
  std::vector<Bug> bugs{};  // The one with the most failures first.
  std::vector<std::string> diagnosis{};  // What there is to say besides.
  double seconds = 0;
  Scope scope{};
  Environment environment{};          // The variables that chose or altered the device.
  std::vector<std::string> losses{};  // See BaselineNotes::Losses.

  int Count(Verdict verdict) const;

  // Of the whole run: error, also if it was interrupted; fail; unsupported if there is a
  // LackOfEvidence; or else pass.
  Verdict Outcome() const;
};

// Such as "61 cases: 58 pass, 2 fail, 1 unsupported", and then the number of changes from a
// baseline. It says so if the run is a shard, or partial.
std::string Summary(const RunReport& report);

// Why the run would prove nothing even if no case failed, as a sentence; empty for most runs.
std::string LackOfEvidence(const RunReport& report);

// Such as "needs depth_bounds (18); applies to vulkan only (3)"; empty if no case is unsupported.
std::string CommonestObstacles(const RunReport& report);

// A sentence for each way in which the device's profile weakens the verdicts.
std::vector<std::string> Caveats(const RunReport& report);

// Such as "partial: interrupted after 12 of 61 cases"; empty for a complete run.
std::string PartialRemark(const RunReport& report);

// Empty unless the case is flaky. It is such a case's diagnosis.
std::string FlakyRemark(const CaseResult& result);

// The driver's name, the renderer and its version.
std::string DeviceLine(const RunReport& report);

// Such as "as in the baseline" or "the baseline expects Fail"; empty if there is nothing to say.
std::string BaselineRemark(const CaseResult& result);

// Empty unless the case is listed, and fails in another way.
std::string DifferenceRemark(const CaseResult& result);

std::string RepeatCommand(const RunReport& report, const CaseResult& result);

// `subject` is a case or a frame file.
std::string ReduceCommandOf(const RunReport& report, const std::string& subject);

// The program with these arguments, on the run's device and with its options.
std::string CommandOnDevice(const RunReport& report, std::vector<std::string> arguments);

// A line for each wrong plane of each image, or else the detail if there is one.
std::vector<std::string> ExplainingLines(const CaseResult& result);

}  // namespace gnomon

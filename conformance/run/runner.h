// Takes cases from their frames to their verdicts. The device replays some while other
// threads build the next frames, check them against their goldens, and judge the last ones.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "conformance/judge/judge.h"
#include "conformance/run/device/driver_client.h"
#include "conformance/run/goldens/golden_folder.h"
#include "conformance/run/result.h"
#include "conformance/run/selection.h"
#include "reference/frame/capabilities.h"

namespace gnomon {

// One driver process at a time, as DriverClient::Post.
using Lane = std::function<PendingReply(const Frame&)>;

struct DeviceUnderTest {
  DeviceProfile profile{};
  std::function<DriverReply(const Frame&)> replay{};
  // An injected fault: the device gets the rewritten frame, and is judged on the original.
  std::function<Frame(const Frame&)> fault{};
  bool concurrent = false;  // Otherwise `replay` is called for one case at a time, in order.
  // If given, these take the cases in turn in place of `replay`, each its own in order. What a
  // driver process has seen before a case is then the same in every run.
  std::vector<Lane> lanes{};
  std::size_t cases_in_a_turn = 1;
  std::function<void()> renew{};  // If set, it gives the next frames a fresh device.
  int repeat = 1;                 // The replays of each case. The gravest verdict counts.
};

// All that is known of a case whose captures are not permitted.
struct Evidence {
  Frame frame{};
  Captures actual{};
  Captures expected{};  // The oracle's, in the device's depth format.
  std::vector<Finding> findings{};
  std::vector<PermittedPlanes> permitted{};  // For each capture that has a finding, at least.
};

struct RunObserver {
  // Called for several cases at once. The runner keeps no evidence: what is not moved from is
  // freed.
  std::function<void(const CaseResult&, Evidence&&)> on_evidence{};
  // Called for one case at a time, in order.
  std::function<void(CaseResult)> on_result{};
  // If set, it is asked after each result. Once it says yes, no other case gets a result.
  std::function<bool()> has_enough{};
  // Evidence comes only just before its result. That is slower, but none comes without one.
  bool evidence_in_order = false;
};

struct PlannedCase {
  Case source{};
  std::size_t index = 0;  // For CaseResult::index.
};

// The next case, or none at the end. It may be called during a call of an observer.
using CaseFeed = std::function<std::optional<PlannedCase>()>;

// Throws what an observer throws, and InputError if one of the user's files gives no frame. After
// an interruption (os/interruption.h) it returns soon, and unfinished cases have no result.
void RunCases(const CaseFeed& feed, const GoldenFolder& goldens, const DeviceUnderTest& device,
              const RunObserver& observer);
void RunCases(const std::vector<Case>& cases, const GoldenFolder& goldens,
              const DeviceUnderTest& device, const RunObserver& observer);

// The case's frame, validated. Throws InputError.
Frame BuildFrame(const Case& each);

}  // namespace gnomon

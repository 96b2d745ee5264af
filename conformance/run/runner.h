// Takes cases from their frames to their verdicts. The device replays some while other
// threads build the next frames, check them against their goldens, and judge the last ones.
#pragma once

#include <functional>
#include <vector>

#include "conformance/device/driver_client.h"
#include "conformance/goldens/golden_folder.h"
#include "conformance/judge/judge.h"
#include "conformance/run/result.h"
#include "conformance/run/selection.h"
#include "reference/frame/capabilities.h"

namespace gnomon {

struct DeviceUnderTest {
  DeviceProfile profile{};
  std::function<DriverReply(const Frame&)> replay{};
  // An injected fault: the device gets the rewritten frame, and is judged on the original.
  std::function<Frame(const Frame&)> fault{};
  bool concurrent = false;  // Otherwise `replay` is called for one case at a time, in order.
};

// All that is known of a case whose captures are not permitted.
struct Evidence {
  Frame frame{};
  Captures actual{};
  Captures expected{};  // The oracle's, in the device's depth format.
  std::vector<Finding> findings{};
};

struct RunObserver {
  // Called for several cases at once. The runner keeps no evidence: what is not moved from is
  // freed.
  std::function<void(const CaseResult&, Evidence&&)> on_evidence{};
  // Called for one case at a time, in order.
  std::function<void(CaseResult)> on_result{};
};

// Throws what an observer throws, and InputError if one of the user's files gives no frame.
void RunCases(const Selection& selection, const GoldenFolder& goldens,
              const DeviceUnderTest& device, const RunObserver& observer);

// The case's frame, validated. Throws InputError.
Frame BuildFrame(const Case& each);

}  // namespace gnomon

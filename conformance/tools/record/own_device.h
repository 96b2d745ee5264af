// Judges what a recorded program's own device left in depth and stencil. A bug may lie in calls
// that no replay makes.
#pragma once

#include "conformance/run/result.h"
#include "conformance/run/runner.h"
#include "drivers/preload/recorded_frame.h"
#include "drivers/protocol/device_info.h"

namespace gnomon {

DeviceInfo OwnDeviceOf(const preload::RecordedFrame& recorded);

struct OwnVerdict {
  CaseResult result{};       // Without a name.
  Evidence evidence{};       // It has no findings if all is right.
  double unknown_share = 0;  // Of the stencil pixels, those that calls which are left out reached.
};

OwnVerdict JudgeOwnDevice(const preload::RecordedFrame& recorded);

}  // namespace gnomon

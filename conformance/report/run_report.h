#pragma once

#include <string>
#include <vector>

#include "conformance/run/result.h"
#include "drivers/protocol/device_info.h"

namespace gnomon {

// What every form of the report is made from.
struct RunReport {
  std::string driver{};  // Such as "osmesa:softpipe".
  DeviceInfo device{};
  bool known_device = false;                  // One of our own baselines is of this device.
  std::string program{};                      // gnomon, as the user called it.
  std::vector<std::string> repeat_options{};  // What `gnomon run CASE` needs to repeat a case.
  std::vector<CaseResult> cases{};
  std::string injected{};  // The name and description of a fault put in front of the device.
  std::vector<std::string> diagnosis{};
  double seconds = 0;

  int Count(Verdict verdict) const;

  // Of the whole run: error, fail, unsupported if nothing could be judged, or else pass.
  Verdict Outcome() const;
};

// Such as "61 cases: 58 pass, 2 fail, 1 unsupported", and then the number of changes from a
// baseline.
std::string Summary(const RunReport& report);

// The driver's name, the renderer and its version.
std::string DeviceLine(const RunReport& report);

// Such as "as in the baseline" or "the baseline expects Fail"; empty if there is nothing to say.
std::string BaselineRemark(const CaseResult& result);

std::string RepeatCommand(const RunReport& report, const CaseResult& result);

// A line for each mismatch, or else the detail if there is one.
std::vector<std::string> Explanation(const CaseResult& result);

}  // namespace gnomon

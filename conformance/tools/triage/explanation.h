#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "conformance/tools/triage/history.h"
#include "conformance/tools/triage/outcome.h"

namespace gnomon {

// Finds where a device first goes wrong. A capture can flush away the very state that is at fault,
// so none is put between commands: each probe is a prefix of the frame, with one capture at its
// end.
struct PixelPlace {
  int x = 0;
  int y = 0;
};

struct Culprit {
  std::size_t command = 0;
  std::optional<std::size_t> triangle{};  // Of a draw: the first after which the pixel is wrong.
  std::string symptom{};                  // One line.
  bool wrong_at_start = false;  // A lone capture shows it, so `command` is the frame's capture.
  // 1 if every earlier command was probed. Else a wrong value that lasts for fewer may be missed.
  std::size_t stride = 1;
};

struct Explanation {
  std::optional<Culprit> culprit{};   // None if the frame, or the pixel asked about, is right.
  std::optional<PixelPlace> pixel{};  // The one asked about, or else the first wrong one.
  std::vector<PixelEvent> history{};  // Up to the culprit's end.
  DepthFormat format = DepthFormat::kD24S8;
};

// `outcome` is that of the whole frame, and `pixel` is inside the target.
Explanation Explain(const Frame& frame, const Outcome& outcome, const DeviceUnderTest& device,
                    std::optional<PixelPlace> pixel = {});

// Whole lines, safe for a terminal: the command, the state that it ran under, and what went wrong.
std::string CulpritText(const Frame& frame, const Culprit& culprit);

// The target and the commands of a reduced frame: all that its failure may depend on.
std::string ConditionsText(const Frame& frame, DepthFormat format,
                           std::optional<std::size_t> culprit);

// The culprit, and the pixel's history as a table.
std::string ExplanationText(const Frame& frame, const Explanation& explanation);

}  // namespace gnomon

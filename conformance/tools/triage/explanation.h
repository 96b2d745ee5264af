// Finds where a device first goes wrong. A capture can flush away the very state that is at fault,
// so none is put between commands: each probe is a prefix of the frame, with captures at its end.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "conformance/tools/triage/history.h"
#include "conformance/tools/triage/outcome.h"

namespace gnomon {

struct Culprit {
  std::size_t command = 0;
  std::optional<std::size_t> triangle{};  // Of a draw: the first after which the pixel is wrong.
  std::string symptom{};                  // One line.
  bool wrong_at_start = false;  // A lone capture shows it, so `command` is the frame's capture.
  // 1 if every earlier command was probed. Else a wrong value that lasts for fewer may be missed.
  std::size_t stride = 1;
  std::optional<Plane> plane{};  // Of the symptom. None if the driver failed.
};

struct Explanation {
  std::optional<Culprit> culprit{};   // None if the frame, or the pixel asked about, is right.
  Capture capture{};                  // It reads the image that holds the pixel.
  std::optional<PixelPlace> pixel{};  // The one asked about, or else the first wrong one.
  std::vector<PixelEvent> history{};  // Up to the culprit's end.
  DepthFormat own_format = DepthFormat::kD24S8;  // The device's.
  bool of_one_capture = false;                   // Only `capture` was asked about.
};

// Where to look. With neither part, that is everywhere.
struct Focus {
  std::optional<PixelPlace> pixel{};
  std::string capture{};
};

// The numbers of the captures that have the name and hold the pixel.
std::vector<std::size_t> CapturesAsked(const Frame& frame, const Focus& focus);

// `outcome` is that of the whole frame, and the focus fits some capture.
Explanation Explain(const Frame& frame, const Outcome& outcome, const DeviceUnderTest& device,
                    const Focus& focus = {});

// Whole lines, safe for a terminal: the command, the state that it ran under, and what went wrong.
std::string CulpritText(const Frame& frame, const Culprit& culprit);

// The surfaces and the commands of a reduced frame: all that its failure may depend on.
std::string ConditionsText(const Frame& frame, DepthFormat own_format,
                           std::optional<std::size_t> culprit);

// The culprit, any surfaces beside a plain target, and the pixel's history as a table.
std::string ExplanationText(const Frame& frame, const Explanation& explanation);

}  // namespace gnomon

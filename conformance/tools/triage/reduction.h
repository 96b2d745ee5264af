// Shrinks a frame for as long as a device fails on it in the same way; Zeller and Hildebrandt 2002,
// "Simplifying and Isolating Failure-Inducing Input".
#pragma once

#include <compare>
#include <cstddef>
#include <functional>

#include "conformance/tools/triage/outcome.h"

namespace gnomon {

// In order of importance.
struct FrameSize {
  std::size_t draws = 0;
  std::size_t triangles = 0;
  std::size_t commands = 0;
  std::size_t capabilities = 0;
  std::size_t pixels = 0;    // Each sample of each layer of each surface counts.
  std::size_t settings = 0;  // Fields of each state that differ from the default.
  std::size_t elements = 0;  // Of buffers and textures.

  friend auto operator<=>(const FrameSize&, const FrameSize&) = default;
};

FrameSize SizeOf(const Frame& frame);

struct Reduction {
  Frame frame{};
  Outcome outcome{};
  std::size_t replays = 0;
  bool cut_short = false;
};

// `outcome` is the frame's own, and shows a problem. `go_on` is asked before each replay, with the
// best so far. The result is the same each time on a device that is deterministic. With
// kAnyPlane the capture keeps its planes, so state that only carried the fault to one of them goes.
// Throws Interrupted.
Reduction Reduce(Frame frame, Outcome outcome, const DeviceUnderTest& device,
                 const std::function<bool(const Reduction&)>& go_on = {},
                 Likeness likeness = Likeness::kSamePlane);

}  // namespace gnomon

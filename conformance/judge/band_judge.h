#pragma once

#include <functional>
#include <map>
#include <span>

#include "conformance/judge/band.h"
#include "conformance/judge/margins.h"

namespace gnomon {

// Both give the same values.
enum class JudgePath : std::uint8_t {
  kRuns,    // Decides the depth test for many pixels at once, where it can.
  kPixels,  // The definition: each fragment on its own.
};

// A stretch of commands on one binding, in which no pixel depends on another. The first may hold a
// transfer, which has been done.
struct Segment {
  Playback start;  // Before the first command.
  std::span<const Command> commands{};
  std::size_t first_draw = 0;  // How many of each the frame has before it.
  std::size_t first_capture = 0;
  std::map<Slice, const Cells*> fetched{};
};

// One band of one sheet.
struct BandJob {
  Sheet sheet{};
  SampleOffset offset{};
  Rect area{};
  SheetCells loaded{};  // Other planes start with kInitialContents.
  SheetCells stored{};
  JudgePath path = JudgePath::kRuns;
  bool with_flaws = false;            // Triangles have their cracks and slivers (margins.h).
  const PixelMask* wanted = nullptr;  // With flaws, other pixels may get meaningless values.
};

// Calls read(index, band) at each capture of the target that names the sheet's sample.
void JudgeBand(const PreparedFrame& prepared, const Segment& segment, const BandJob& job,
               const std::function<void(std::size_t, const Band&)>& read);

}  // namespace gnomon

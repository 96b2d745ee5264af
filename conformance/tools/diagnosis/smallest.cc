#include "conformance/tools/diagnosis/smallest.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "conformance/cases/faults/rewriter.h"
#include "conformance/tools/diagnosis/knobs.h"
#include "conformance/tools/triage/frame_edits.h"

namespace gnomon {
namespace {

Frame NotTiny(const Frame& frame) {
  const Rect bounds = LargestBounds(frame);
  return Resized(frame, std::max(bounds.width, kSmallestSide),
                 std::max(bounds.height, kSmallestSide));
}

// The fault may show with less state in a plane that the case does not look at.
Frame WithAllPlanes(const Frame& narrow) {
  Frame frame = narrow;
  ForEach<Capture>(frame, [&](Capture& capture) {
    if (capture.direct || capture.way != Readback::kUsual) return;
    capture.planes =
        capture.from ? SurfaceOf(frame, capture.from->surface).planes() : frame.target.planes();
  });
  return frame;
}

template <void (*kEdit)(Step&)>
Frame WithEachDraw(const Frame& frame) {
  Script script = ScriptOf(frame);
  for (Step& step : script.steps) {
    if (!step.corners.empty()) kEdit(step);
  }
  return FrameOf(script);
}

// Where a triangle covers one pixel, most changes hide the fault.
void FillTarget(Step& step) {
  CoverWholeView(step);
  step.state->viewport.reset();
}

// These three let the corners do what the state did.
void BakeDepthRange(Step& step) {
  DepthState& depth = step.state->depth;
  if (depth.range_min == 0 && depth.range_max == 1) return;
  std::vector<Float4> corners = step.corners;
  for (Float4& at : corners)
    at[2] =
        std::lerp(depth.range_min * at[3], depth.range_max * at[3], at[3] == 0 ? 0 : at[2] / at[3]);
  depth.range_min = 0;
  depth.range_max = 1;
  DrawCorners(step, std::move(corners));
}

void BakeClamp(Step& step) {
  if (!std::exchange(step.state->depth.clamp, false)) return;
  std::vector<Float4> corners = step.corners;
  for (Float4& at : corners) at[2] = std::clamp(at[2], 0.0F, std::abs(at[3]));
  DrawCorners(step, std::move(corners));
}

void BakeWinding(Step& step) {
  if (std::exchange(step.state->front_face, Winding::kCounterClockwise) ==
      Winding::kCounterClockwise)
    return;
  std::vector<Float4> corners = step.corners;
  TurnOver(corners);
  DrawCorners(step, std::move(corners));
}

}  // namespace

Reduction SmallestOf(Frame frame, Outcome outcome, const Laboratory& laboratory, double seconds) {
  const auto end = Laboratory::Clock::now() + std::chrono::duration<double>(seconds);
  const auto reduce = [&](Frame from, Outcome its) {
    return Reduce(
        std::move(from), std::move(its), laboratory.device(),
        [&](const Reduction&) { return Laboratory::Clock::now() < end; }, Likeness::kAnyPlane);
  };
  Reduction best = reduce(std::move(frame), std::move(outcome));
  if (best.outcome.DriverFailed()) return best;
  for (const auto plainer :
       {NotTiny, WithAllPlanes, WithEachDraw<FillTarget>, WithEachDraw<BakeClamp>,
        WithEachDraw<BakeDepthRange>, WithEachDraw<BakeWinding>}) {
    Frame plain = plainer(best.frame);
    if (plain == best.frame || !IsValid(plain)) continue;
    Outcome its = Try(plain, laboratory.device());
    if (FailsAlike(best.outcome, its, Likeness::kAnyPlane))
      best = reduce(std::move(plain), std::move(its));
  }
  return best;
}

}  // namespace gnomon

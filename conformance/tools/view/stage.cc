#include "conformance/tools/view/stage.h"

#include <utility>

#include "conformance/run/assessment.h"
#include "conformance/run/repeats.h"
#include "reference/raster/rasterizer.h"
#include "reference/render/selection.h"

namespace gnomon {

Shot Shoot(const Frame& frame, const std::optional<DeviceUnderTest>& device, bool judge) {
  if (!device) return {.oracle = Rasterize(frame)};
  Shot shot{.oracle = Rasterize(frame, {.depth_format = device->profile.depth_format})};
  const std::optional<Frame> faulty =
      device->fault ? std::optional(device->fault(frame)) : std::nullopt;
  const Frame& sent = faulty ? *faulty : frame;
  for (const Frame* each : {&frame, &sent}) {
    if (const auto reason = WhyUnsupported(*each, device->profile)) {
      shot.verdict = Verdict::kUnsupported;
      shot.detail = *reason;
      return shot;
    }
  }
  DriverReply reply = device->replay(sent);
  shot.log = std::move(reply.log);
  if (reply.failure) {
    shot.verdict = VerdictOf(reply.failure->kind);
    shot.detail = reply.failure->message;
    return shot;
  }
  shot.device = std::move(reply.captures);
  if (!judge) return shot;
  Assessment found = Assess(frame, device->profile, shot.device);
  shot.verdict = found.verdict;
  shot.detail = std::move(found.detail);
  shot.judgement = {std::move(found.findings), found.free_pixel_share};
  return shot;
}

Image<Rgba8> ObjectNumbers(const Scene& scene) {
  return Rasterize(SelectionFrame(scene)).back().color;
}

}  // namespace gnomon

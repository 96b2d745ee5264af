#include "conformance/view/stage.h"

#include <algorithm>
#include <utility>

#include "conformance/run/repeats.h"
#include "reference/raster/rasterizer.h"
#include "reference/render/selection.h"

namespace gnomon {
namespace {

void JudgeShot(const Frame& frame, const DeviceProfile& profile, Shot& shot) {
  shot.judgement = Judge(frame, profile, shot.device);
  const std::vector<Finding>& findings = shot.judgement.findings;
  shot.verdict = Verdict::kPass;
  if (findings.empty()) return;

  const Finding& worst = *std::ranges::max_element(
      findings, {}, [](const Finding& each) { return each.wrong_pixels > each.marginal_pixels; });
  shot.verdict = shot.judgement.Fails() ? Verdict::kFail : Verdict::kWarn;
  shot.detail = Describe({shot.device[worst.capture].name, worst.plane, worst.wrong_pixels,
                          worst.marginal_pixels, worst.x, worst.y, worst.actual, worst.permitted});
  if (shot.judgement.Fails() && Judge(frame, profile, shot.oracle).Fails()) {
    shot.verdict = Verdict::kError;
    shot.detail = "the judge does not permit the oracle's own captures";
  }
}

}  // namespace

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
  if (judge) JudgeShot(frame, device->profile, shot);
  return shot;
}

Image<Rgba8> ObjectNumbers(const Scene& scene) {
  return Rasterize(SelectionFrame(scene)).back().color;
}

}  // namespace gnomon

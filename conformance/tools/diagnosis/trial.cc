#include "conformance/tools/diagnosis/trial.h"

#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>

#include "conformance/os/interruption.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

// The pixels of each plane that differ by more than any rounding. It saves time, and judges
// nothing.
std::size_t GrossDifferences(const Frame& frame, const DeviceProfile& profile,
                             const Captures& drawn, const Captures& actual) {
  const std::vector<const Capture*> asked = CapturesIn(frame);
  std::size_t count = 0;
  const auto add = [&](const auto& ours, const auto& theirs, const auto& differ) {
    for (std::size_t i = 0; i < theirs.pixels.size(); ++i)
      count += differ(ours.pixels[i], theirs.pixels[i]);
  };
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const DepthFormat format = DepthFormatOf(frame, *asked[i], profile);
    add(drawn[i].stencil, actual[i].stencil, std::not_equal_to{});
    add(drawn[i].depth, actual[i].depth, [&](StoredDepth a, StoredDepth b) {
      return a != b && std::abs(DepthValue(a, format) - DepthValue(b, format)) > 0x1p-8;
    });
    add(drawn[i].color, actual[i].color, [](const Rgba8& a, const Rgba8& b) {
      return !std::ranges::equal(a, b, [](int x, int y) { return std::abs(x - y) <= 8; });
    });
  }
  return count;
}

// Isolated, or a thread that waits inside could take up a task that waits for the same flag.
void Once(std::once_flag& flag, const std::function<void()>& make) {
  std::call_once(flag, [&] { tbb::this_task_arena::isolate(make); });
}

}  // namespace

Trial::Trial(const Surveyed& surveyed, const DeviceProfile& profile)
    : surveyed_(surveyed), profile_(profile), frame_(surveyed.observed->source->build()) {}

std::optional<Frame> Trial::Under(const Fault& fault, const std::optional<Mutant>& mutant) const {
  ThrowIfInterrupted();
  if (mutant && !surveyed_.exposure.Exposes(*mutant)) return std::nullopt;
  Frame faulty = fault.rewrite(frame_);
  return faulty == frame_ ? std::nullopt : std::optional(std::move(faulty));
}

bool Trial::IsExplainedBy(const Frame& faulty) const {
  const auto distance = [&](const Captures& drawn) {
    return GrossDifferences(frame_, profile_, drawn, captures());
  };
  const Captures predicted = Draw(faulty);
  if (predicted == Expected() || 2 * distance(predicted) > distance(Expected())) return false;
  // A frame that is wrong enough permits anything, so the fault must also forbid the right result.
  return !Forbids(faulty, captures()) && Forbids(faulty, Expected());
}

bool Trial::OnlyLosesDraws(const Mutant& mutant, const Frame& faulty) const {
  return Draw(faulty) == Draw(WithoutAlteredDraws(frame_, mutant));
}

Bearing Trial::BearingOn(const Frame& faulty) const {
  if (!surveyed_.observed->failed) {
    const Captures predicted = Draw(faulty);
    const bool contradicts =
        predicted != Expected() && Forbids(frame_, predicted) && Forbids(faulty, Expected());
    return contradicts ? Bearing::kContradicts : Bearing::kNone;
  }
  const Judgement judgement = Judge(faulty, profile_, captures());
  if (!judgement.Fails()) return Bearing::kReproduces;
  const auto was_right = [&](const Finding& finding) { return WasRightSomewhere(finding); };
  return std::ranges::any_of(judgement.findings, was_right) ? Bearing::kContradicts
                                                            : Bearing::kNone;
}

bool Trial::Catches(const Frame& faulty) const {
  const Captures predicted = Draw(faulty);
  if (predicted == Expected()) return false;
  Once(examined_, [this] { examiner_.emplace(frame_, profile_); });
  return examiner_->Fails(predicted);
}

const Captures& Trial::Expected() const {
  Once(drawn_, [this] { expected_ = Draw(frame_); });
  return expected_;
}

Captures Trial::Draw(const Frame& frame) const {
  ThrowIfInterrupted();
  return Rasterize(frame, OptionsLike(profile_));
}

bool Trial::Forbids(const Frame& frame, const Captures& drawn) const {
  ThrowIfInterrupted();
  return Judge(frame, profile_, drawn).Fails();
}

bool Trial::WasRightSomewhere(const Finding& finding) const {
  Once(judged_, [this] { permitted_ = Permit(frame_, profile_); });
  for (int y = 0; y < finding.marks.height; ++y) {
    for (int x = 0; x < finding.marks.width; ++x) {
      if (finding.marks.at(x, y) == PixelMark::kWrong &&
          permitted_[finding.capture].Permits(captures()[finding.capture], x, y)) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace gnomon

#include "conformance/run/assessment.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "conformance/judge/judge.h"
#include "conformance/judge/permitted.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

std::string PatternOf(const Finding& finding, const Captures& actual, const Captures& expected) {
  if (finding.plane != Plane::kStencil || !finding.Fails()) return "";
  std::array<int, 256> counts{};
  int bits = 0;
  for (std::size_t i = 0; i < finding.marks.pixels.size(); ++i) {
    if (finding.marks.pixels[i] != PixelMark::kWrong) continue;
    const std::uint8_t value = actual[finding.capture].stencil.pixels[i];
    if (2 * ++counts[value] > finding.wrong_pixels) return fmt::format(":{}", value);
    bits |= value ^ expected[finding.capture].stencil.pixels[i];
  }
  return fmt::format("^{:02x}", bits);
}

}  // namespace

std::vector<Mismatch> MismatchesOf(std::span<const Finding> findings, const Captures& captures) {
  std::vector<Mismatch> mismatches;
  mismatches.reserve(findings.size());
  for (const Finding& each : findings) {
    mismatches.push_back({captures[each.capture].name, each.plane, each.wrong_pixels,
                          each.marginal_pixels, each.x, each.y, each.actual, each.permitted,
                          each.marks.width, each.marks.height});
  }
  return mismatches;
}

Assessment Assess(const Frame& frame, const DeviceProfile& profile, const Captures& captures,
                  bool tests_cracks) {
  std::vector<PermittedPlanes> permitted = Permit(frame, profile);
  const auto gravest_first = [&](const Captures& drawn) {
    std::vector<Finding> findings = Judge(frame, profile, permitted, drawn).findings;
    std::ranges::stable_partition(findings, &Finding::Fails);
    return findings;
  };
  const auto fail = [&](const std::vector<Finding>& findings) {
    return !findings.empty() && (tests_cracks || findings.front().Fails());
  };
  Assessment result{.free_pixel_share = FreePixelShare(permitted),
                    .findings = gravest_first(captures)};
  const auto oracle = [&]() -> const Captures& {
    if (result.expected.empty()) {
      result.expected = Rasterize(frame, OptionsLike(profile));
    }
    return result.expected;
  };
  const auto unjudged = WhyUnjudged(frame, profile, permitted, result.findings, oracle);
  result.judgeable = !unjudged;
  if (!result.findings.empty()) {
    result.mismatches = MismatchesOf(result.findings, captures);
    const std::vector<const Capture*> asked = CapturesIn(frame);
    for (std::size_t i = 0; i < result.findings.size(); ++i) {
      if (result.findings[i].plane == Plane::kDepth) {
        result.mismatches[i].depth_format =
            DepthFormatOf(frame, *asked[result.findings[i].capture], profile);
      }
      result.mismatches[i].pattern = PatternOf(result.findings[i], captures, oracle());
    }
    result.verdict = fail(result.findings) ? Verdict::kFail : Verdict::kWarn;
    result.detail = Describe(result.mismatches.front());
    // A judge that would fail the oracle too proves nothing about the device.
    const std::vector<Finding> of_oracle = gravest_first(oracle());
    result.oracle_warns = !of_oracle.empty();
    if (fail(result.findings) && fail(of_oracle)) {
      result.verdict = Verdict::kError;
      result.detail = "the judge does not permit the oracle's own captures: " +
                      Describe(MismatchesOf(of_oracle, oracle()).front());
    }
    result.permitted = std::move(permitted);
  }
  if (unjudged && !fail(result.findings)) {
    result.verdict = Verdict::kUnsupported;
    result.detail = *unjudged;
  }
  return result;
}

}  // namespace gnomon

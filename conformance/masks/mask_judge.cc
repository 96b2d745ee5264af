#include "conformance/masks/mask_judge.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "conformance/judge/margins.h"
#include "conformance/masks/demands.h"
#include "conformance/masks/other_volumes.h"
#include "conformance/masks/survey_frame.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

constexpr int kFewestSubpixelBits = 4;

using LightDemands = std::vector<Image<Demand>>;

bool Breaks(Demand demand, bool shadow) {
  return demand == (shadow ? Demand::kLit : Demand::kShadow);
}

bool AllMeet(const std::vector<Mask>& masks, const LightDemands& demands, Polarity polarity) {
  return std::ranges::equal(masks, demands, [&](const Mask& mask, const Image<Demand>& light) {
    return std::ranges::equal(mask.pixels, light.pixels, [&](std::uint8_t value, Demand demand) {
      return !Breaks(demand, polarity.IsShadow(value));
    });
  });
}

// A polarity's value is that of any pixel with its meaning, so there are only two to try. They are
// tried only where both meanings are demanded, since a blank mask would pass otherwise.
std::optional<Polarity> PassingPolarity(const std::vector<Mask>& masks,
                                        const LightDemands& demands) {
  const auto sample = [&](Demand demand) -> std::optional<std::uint8_t> {
    for (std::size_t light = 0; light < masks.size(); ++light) {
      const std::vector<Demand>& pixels = demands[light].pixels;
      const auto found = std::ranges::find(pixels, demand);
      if (found != pixels.end()) return masks[light].pixels[found - pixels.begin()];
    }
    return std::nullopt;
  };
  const auto lit = sample(Demand::kLit);
  const auto shadow = sample(Demand::kShadow);
  if (!lit || !shadow) return std::nullopt;
  for (const Polarity polarity : {Polarity{true, *lit}, Polarity{false, *shadow}}) {
    if (AllMeet(masks, demands, polarity)) return polarity;
  }
  return std::nullopt;
}

// The options under which the upright masks would pass, if there are any.
std::optional<std::string> PassingOptions(const Scene& scene, std::vector<Mask> masks,
                                          const LightDemands& demands,
                                          const MaskConvention& stated) {
  if (const auto polarity = PassingPolarity(masks, demands)) {
    return "--polarity " + PolarityText(*polarity);
  }
  const std::vector<Mask> upright = masks;
  for (Mask& mask : masks) mask = UpsideDown(std::move(mask));
  std::string rows = stated.bottom_up ? "--rows top-down" : "--rows bottom-up";
  if (AllMeet(masks, demands, stated.polarity)) return rows;
  if (const auto polarity = PassingPolarity(masks, demands)) {
    return fmt::format("{} --polarity {}", rows, PolarityText(*polarity));
  }
  if (stated.subpixel_bits > kFewestSubpixelBits &&
      AllMeet(upright, DemandsOf(scene, kFewestSubpixelBits).lights, stated.polarity)) {
    return fmt::format("--subpixel-bits {}", kFewestSubpixelBits);
  }
  return std::nullopt;
}

// None if every pixel is right.
std::optional<Finding> FindingOf(const Mask& mask, const Image<Demand>& demands,
                                 Polarity polarity) {
  Finding finding{.marks = Image<PixelMark>::Filled(mask.width, mask.height)};
  std::ranges::transform(mask.pixels, demands.pixels, finding.marks.pixels.begin(),
                         [&](std::uint8_t value, Demand demand) {
                           if (Breaks(demand, polarity.IsShadow(value))) return PixelMark::kWrong;
                           return demand == Demand::kFree ? PixelMark::kFree : PixelMark::kRight;
                         });
  if (std::ranges::max(finding.marks.pixels) != PixelMark::kWrong) return std::nullopt;
  return finding;
}

void DescribeFirst(const Mask& mask, Polarity polarity, Finding& finding) {
  const std::vector<PixelMark>& marks = finding.marks.pixels;
  finding.marginal_pixels = static_cast<int>(std::ranges::count(marks, PixelMark::kMarginal));
  finding.wrong_pixels =
      finding.marginal_pixels + static_cast<int>(std::ranges::count(marks, PixelMark::kWrong));
  const auto first = static_cast<int>(std::ranges::max_element(marks) - marks.begin());
  finding.x = first % mask.width;
  finding.y = first / mask.width;
  const std::uint8_t value = mask.pixels[first];
  const bool shadow = polarity.IsShadow(value);
  finding.actual = fmt::format("{} (value {})", shadow ? "shadow" : "lit", value);
  finding.permitted = shadow ? "lit" : "shadow";
}

// In the places of the survey's own captures, so that a finding's index holds for all.
void AddCaptures(const std::vector<Mask>& masks, Polarity polarity, Evidence& evidence) {
  evidence.expected = Rasterize(evidence.frame);
  evidence.actual = evidence.expected;
  for (std::size_t light = 0; light < masks.size(); ++light) {
    CapturedPlanes& expected = evidence.expected[CaptureOf(light, Question::kShadowed)];
    CapturedPlanes& actual = evidence.actual[CaptureOf(light, Question::kShadowed)];
    expected.name = actual.name = fmt::format("mask-{}", light);
    for (std::uint8_t& count : expected.stencil.pixels) count = count != 0 ? 1 : 0;
    std::ranges::transform(masks[light].pixels, actual.stencil.pixels.begin(),
                           [&](std::uint8_t value) { return polarity.IsShadow(value); });
  }
}

double FreeShare(const LightDemands& demands) {
  const double free = std::accumulate(
      demands.begin(), demands.end(), 0.0, [](double sum, const Image<Demand>& light) {
        return sum + static_cast<double>(std::ranges::count(light.pixels, Demand::kFree));
      });
  return free / static_cast<double>(demands.size() * demands[0].pixels.size());
}

MaskVerdict Unsupported(const char* reason) {
  return {.result = {.verdict = Verdict::kUnsupported, .detail = reason}};
}

}  // namespace

bool NeedsMasks(const Scene& scene) { return !scene.lights.empty() && UsesVolumes(scene.shadow); }

MaskVerdict JudgeMasks(const Scene& scene, std::vector<Mask> masks,
                       const MaskConvention& convention) {
  if (!NeedsMasks(scene)) return Unsupported("has no light that casts shadow volumes");
  Demands demands = DemandsOf(scene, convention.subpixel_bits);
  const double free_share = FreeShare(demands.lights);
  if (free_share == 1)
    return Unsupported("leaves every pixel free: no visible surface clearly faces a light");

  const DeviceProfile profile = EngineProfile(convention.subpixel_bits);
  MaskVerdict verdict{.result = {.free_pixel_share = free_share}};
  auto& [result, evidence] = verdict;
  for (std::size_t light = 0; light < masks.size(); ++light) {
    if (convention.bottom_up) masks[light] = UpsideDown(std::move(masks[light]));
    auto finding = FindingOf(masks[light], demands.lights[light], convention.polarity);
    if (!finding) continue;
    MarkMargins(OtherVolumesFrame(scene, light), profile, {&*finding, 1});
    finding->capture = CaptureOf(light, Question::kShadowed);
    evidence.findings.push_back(*std::move(finding));
  }
  if (evidence.findings.empty()) return verdict;

  evidence.frame = std::move(demands.survey);
  MarkMargins(evidence.frame, profile, evidence.findings);
  AddCaptures(masks, convention.polarity, evidence);
  for (Finding& each : evidence.findings) {
    DescribeFirst(masks[(each.capture - 1) / kQuestions], convention.polarity, each);
    result.mismatches.push_back({evidence.actual[each.capture].name, each.plane, each.wrong_pixels,
                                 each.marginal_pixels, each.x, each.y, each.actual, each.permitted,
                                 scene.width, scene.height});
  }
  const auto fails = [](const Mismatch& each) { return each.wrong_pixels > each.marginal_pixels; };
  std::ranges::stable_partition(result.mismatches, fails);
  result.verdict = fails(result.mismatches.front()) ? Verdict::kFail : Verdict::kWarn;
  result.detail = Describe(result.mismatches.front());
  if (const auto options = PassingOptions(scene, std::move(masks), demands.lights, convention)) {
    result.diagnosis.push_back(fmt::format("The masks would pass with {}.", *options));
  }
  return verdict;
}

}  // namespace gnomon

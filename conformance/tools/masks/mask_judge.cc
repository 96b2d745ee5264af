#include "conformance/tools/masks/mask_judge.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <optional>
#include <span>
#include <utility>

#include "conformance/judge/permitted.h"
#include "conformance/run/assessment.h"
#include "conformance/tools/masks/culprits.h"
#include "conformance/tools/masks/demands.h"
#include "conformance/tools/masks/volumes.h"
#include "reference/base/input_error.h"
#include "reference/frame/frame.h"
#include "reference/raster/rasterizer.h"
#include "reference/render/surface_routing.h"

namespace gnomon {
namespace {

// It is only for finding the hairlines of an engine's volumes, and ends with one capture.
Frame OtherVolumesFrame(const Scene& scene, std::size_t light) {
  Frame frame{.target = {.width = scene.width, .height = scene.height}};
  // Under a directional light a side is one triangle, and there is no far cap.
  if (HomogeneousPosition(scene.lights[light]).w != 0) {
    for (const PlacedObject& each : PlaceObjects(scene)) {
      AddOtherVolume(scene, each, light, StencilOp::kInvert, frame);
    }
  }
  frame.commands.emplace_back(Capture{"end", {.stencil = true}});
  return frame;
}

constexpr int kFewestSubpixelBits = 4;

using MaskDemands = std::vector<Image<Demand>>;

std::vector<SamplePosition> WithYReversed(std::vector<SamplePosition> positions) {
  for (auto& [x, y] : positions) y = 16 - y;
  return positions;
}

DeviceProfile StatedProfile(const Scene& scene, const MaskConvention& convention) {
  DeviceProfile profile = EngineProfile(convention.subpixel_bits);
  const std::vector<SamplePosition> positions = PositionsFor(scene, convention);
  if (positions.empty()) return profile;
  profile.sample_positions = {convention.bottom_up ? WithYReversed(positions) : positions};
  return profile;
}

bool Breaks(Demand demand, bool shadow) {
  return demand == (shadow ? Demand::kLit : Demand::kShadow);
}

bool AllMeet(const std::vector<Mask>& masks, const MaskDemands& demands, Polarity polarity) {
  return std::ranges::equal(masks, demands, [&](const Mask& mask, const Image<Demand>& each) {
    return std::ranges::equal(mask.pixels, each.pixels, [&](std::uint8_t value, Demand demand) {
      return !Breaks(demand, polarity.IsShadow(value));
    });
  });
}

// A polarity's value is that of any pixel with its meaning, so there are only two to try. They are
// tried only where both meanings are demanded, since a blank mask would pass otherwise.
std::optional<Polarity> PassingPolarity(const std::vector<Mask>& masks,
                                        const MaskDemands& demands) {
  const auto sample = [&](Demand demand) -> std::optional<std::uint8_t> {
    for (std::size_t mask = 0; mask < masks.size(); ++mask) {
      const std::vector<Demand>& pixels = demands[mask].pixels;
      const auto found = std::ranges::find(pixels, demand);
      if (found != pixels.end()) return masks[mask].pixels[found - pixels.begin()];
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

// Another description of the masks, under which they would pass.
struct Reading {
  std::string change{};  // Such as "--rows bottom-up".
  MaskConvention convention{};
};

// Coarser vertices and coarser depth both move a shadow's edge, so either may explain it.
std::optional<Reading> PassingPrecision(Scene scene, const std::vector<Mask>& masks,
                                        const MaskConvention& stated) {
  const auto pass_with = [&](int subpixel_bits) {
    DeviceProfile profile = StatedProfile(scene, stated);
    profile.subpixel_bits = subpixel_bits;
    return AllMeet(masks, DemandsOf(scene, profile).masks, stated.polarity);
  };
  std::vector<std::string> ways;
  MaskConvention passing = stated;
  if (stated.subpixel_bits > kFewestSubpixelBits && pass_with(kFewestSubpixelBits)) {
    ways.push_back(fmt::format("--subpixel-bits {}", kFewestSubpixelBits));
    passing.subpixel_bits = kFewestSubpixelBits;
  }
  if (!scene.target.depth_format) {
    scene.target.depth_format = DepthFormat::kD16S8;
    if (pass_with(stated.subpixel_bits))
      ways.emplace_back(R"("depth_format": "d16s8" in the scene)");
  }
  if (ways.empty()) return std::nullopt;
  return Reading{fmt::to_string(fmt::join(ways, ", or with ")), passing};
}

// The options under which the upright masks would pass, if there are any.
std::optional<Reading> PassingOptions(const Scene& scene, std::vector<Mask> masks,
                                      const MaskDemands& demands, const MaskConvention& stated) {
  MaskConvention other = stated;
  if (const auto polarity = PassingPolarity(masks, demands)) {
    other.polarity = *polarity;
    return Reading{"--polarity " + PolarityText(*polarity), other};
  }
  // Turning the rows over turns the samples over too.
  const bool has_samples = scene.target.samples > 1;
  other.sample_positions = WithYReversed(PositionsFor(scene, stated));
  const MaskDemands mirrored =
      has_samples ? DemandsOf(scene, StatedProfile(scene, other)).masks : demands;
  if (has_samples && AllMeet(masks, mirrored, stated.polarity)) {
    return Reading{"--sample-positions " + PositionsText(other.sample_positions), other};
  }
  const std::vector<Mask> upright = masks;
  for (Mask& mask : masks) mask = UpsideDown(std::move(mask));
  other = stated;
  other.bottom_up = !stated.bottom_up;
  const std::string rows = stated.bottom_up ? "--rows top-down" : "--rows bottom-up";
  if (AllMeet(masks, mirrored, stated.polarity)) return Reading{rows, other};
  if (const auto polarity = PassingPolarity(masks, mirrored)) {
    other.polarity = *polarity;
    return Reading{fmt::format("{} --polarity {}", rows, PolarityText(*polarity)), other};
  }
  return PassingPrecision(scene, upright, stated);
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
  finding.CountMarks();
  const std::uint8_t value = mask.at(finding.x, finding.y);
  const bool shadow = polarity.IsShadow(value);
  finding.actual = fmt::format("{} (value {})", shadow ? "shadow" : "lit", value);
  finding.permitted = shadow ? "lit" : "shadow";
}

WrongShadow WrongShadowOf(const Finding& finding, const Image<Demand>& demands) {
  WrongShadow wrong;
  for (std::size_t i = 0; i < demands.pixels.size(); ++i) {
    if (finding.marks.pixels[i] != PixelMark::kWrong) continue;
    (demands.pixels[i] == Demand::kShadow ? wrong.missing : wrong.surplus).push_back(i);
  }
  return wrong;
}

std::string MaskName(const SurveyOrder& order, std::size_t mask) {
  return NameOfSample(fmt::format("mask-{}", order.LightOf(mask)), order.SampleOf(mask),
                      static_cast<int>(order.samples));
}

// In the places of the survey's own captures, so that a finding's index holds for all.
void AddCaptures(const SurveyOrder& order, const std::vector<Mask>& masks, Polarity polarity,
                 Evidence& evidence) {
  evidence.actual = evidence.expected;
  for (std::size_t mask = 0; mask < masks.size(); ++mask) {
    CapturedPlanes& expected = evidence.expected[order.CaptureOf(mask, Question::kShadowed)];
    CapturedPlanes& actual = evidence.actual[order.CaptureOf(mask, Question::kShadowed)];
    expected.name = actual.name = MaskName(order, mask);
    for (std::uint8_t& count : expected.stencil.pixels) count = count != 0 ? 1 : 0;
    std::ranges::transform(masks[mask].pixels, actual.stencil.pixels.begin(),
                           [&](std::uint8_t value) { return polarity.IsShadow(value); });
  }
}

// In the values of AddCaptures: 1 is shadow.
PermittedPlanes PermittedBy(const Image<Demand>& demands) {
  PermittedPlanes planes{.stencil = Image<std::uint8_t>::Filled(demands.width, demands.height)};
  planes.free.resize(demands.height);
  for (int y = 0; y < demands.height; ++y) {
    for (int x = 0; x < demands.width; ++x) {
      StencilSet values;
      if (!Breaks(demands.at(x, y), false)) values.Insert(0);
      if (!Breaks(demands.at(x, y), true)) values.Insert(1);
      planes.Set(x, y, {}, {}, values);
    }
  }
  return planes;
}

double FreeShare(const MaskDemands& demands) {
  const double free = std::accumulate(
      demands.begin(), demands.end(), 0.0, [](double sum, const Image<Demand>& each) {
        return sum + static_cast<double>(std::ranges::count(each.pixels, Demand::kFree));
      });
  return free / static_cast<double>(demands.size() * demands[0].pixels.size());
}

// Cracks and slivers flip single pixels and hairlines. Under a fine mesh each pixel of a patch may
// have that excuse, but not all of them at once.
void RefuseSolidPatches(Image<PixelMark>& marks) {
  const auto row_is_wrong = [&](int x, int y) {
    return std::ranges::min(std::span(&marks.at(x - 1, y), 3)) >= PixelMark::kMarginal;
  };
  for (int y = 1; y + 1 < marks.height; ++y) {
    for (int x = 1; x + 1 < marks.width; ++x) {
      if (!row_is_wrong(x, y - 1) || !row_is_wrong(x, y) || !row_is_wrong(x, y + 1)) continue;
      for (int row = y - 1; row <= y + 1; ++row) {
        std::ranges::fill(std::span(&marks.at(x - 1, row), 3), PixelMark::kWrong);
      }
    }
  }
}

// A mask has one bit, so any crack or sliver that can change an answer about its light can flip it.
void MarkMarginal(const Scene& scene, const Frame& survey, const DeviceProfile& profile,
                  std::vector<Finding>& findings) {
  const SurveyOrder order(scene);
  const auto excuse = [](PixelMark& mark) {
    if (mark == PixelMark::kWrong) mark = PixelMark::kMarginal;
  };
  for (Finding& finding : findings) {
    const std::size_t mask = order.MaskOf(finding.capture);
    const Frame volumes = OtherVolumesFrame(scene, order.LightOf(mask));
    const PixelMask margin =
        OnAnyMargin({volumes, profile}, WrongPixels(std::span(&finding, 1)),
                    OffsetOf(profile, scene.target.samples, order.SampleOf(mask)));
    for (std::size_t i = 0; i < margin.pixels.size(); ++i) {
      if (margin.pixels[i] != 0) excuse(finding.marks.pixels[i]);
    }
  }
  PermitFlaws(
      survey, profile, WrongPixels(findings),
      [&](std::size_t capture, int x, int y, const Possibility& flawed) {
        if (order.IsDepth(capture) || flawed.stencil.size() == 1) return;
        const std::size_t shadowed = order.CaptureOf(order.MaskOf(capture), Question::kShadowed);
        for (Finding& each : std::ranges::equal_range(findings, shadowed, {}, &Finding::capture)) {
          excuse(each.marks.at(x, y));
        }
      });
  for (Finding& each : findings) RefuseSolidPatches(each.marks);
}

// Of the pixels that a mask would be held to if there were no doubt.
std::vector<ShadowCensus> CensusesOf(const SurveyOrder& order, const Demands& demands,
                                     std::span<const Finding> findings) {
  std::vector<ShadowCensus> censuses;
  for (std::size_t mask = 0; mask < demands.masks.size(); ++mask) {
    const Image<Demand>& exact = demands.of_oracle[mask];
    ShadowCensus census{.capture = order.CaptureOf(mask, Question::kShadowed),
                        .name = MaskName(order, mask),
                        .undecided = PixelMask::Filled(exact.width, exact.height)};
    const auto finding = std::ranges::find(findings, census.capture, &Finding::capture);
    for (std::size_t i = 0; i < exact.pixels.size(); ++i) {
      if (exact.pixels[i] == Demand::kFree) continue;
      const bool undecided =
          demands.masks[mask].pixels[i] == Demand::kFree ||
          (finding != findings.end() && finding->marks.pixels[i] == PixelMark::kMarginal);
      census.undecided.pixels[i] = undecided ? 1 : 0;
      ++census.pixels;
      if (exact.pixels[i] != Demand::kShadow) continue;
      ++census.shadow;
      census.undecided_shadow += census.undecided.pixels[i];
    }
    censuses.push_back(std::move(census));
  }
  return censuses;
}

MaskVerdict Unsupported(std::string reason, Obstacle obstacle) {
  return {.result = {
              .verdict = Verdict::kUnsupported, .detail = std::move(reason), .obstacle = obstacle}};
}

}  // namespace

bool NeedsMasks(const Scene& scene) { return !scene.lights.empty() && UsesVolumes(scene.shadow); }

std::vector<SamplePosition> PositionsFor(const Scene& scene, const MaskConvention& convention) {
  const int samples = scene.target.samples;
  if (samples == 1) return {};
  const std::vector<SamplePosition>& stated = convention.sample_positions;
  for (const auto& pattern : stated.empty() ? StandardSamplePatterns() : SamplePatterns{stated}) {
    if (std::ssize(pattern) == samples) return pattern;
  }
  throw InputError(
      fmt::format("samples: it has {}, and --sample-positions gives {}", samples, stated.size()));
}

MaskVerdict JudgeMasks(const Scene& scene, std::vector<Mask> masks,
                       const MaskConvention& convention) {
  if (!NeedsMasks(scene)) {
    return Unsupported("has no light that casts shadow volumes", Obstacle::kProfile);
  }
  const SurveyOrder order(scene);
  const DeviceProfile profile = StatedProfile(scene, convention);
  Demands demands = DemandsOf(scene, profile);
  MaskVerdict verdict{.result = {.free_pixel_share = FreeShare(demands.masks)}};
  auto& [result, evidence, passing] = verdict;
  std::vector<Finding>& findings = evidence.findings;
  for (std::size_t mask = 0; mask < masks.size(); ++mask) {
    if (convention.bottom_up) masks[mask] = UpsideDown(std::move(masks[mask]));
    auto finding = FindingOf(masks[mask], demands.masks[mask], convention.polarity);
    if (!finding) continue;
    finding->capture = order.CaptureOf(mask, Question::kShadowed);
    findings.push_back(*std::move(finding));
  }
  if (!findings.empty()) MarkMarginal(scene, demands.survey, profile, findings);
  for (Finding& each : findings) {
    DescribeFirst(masks[order.MaskOf(each.capture)], convention.polarity, each);
  }
  std::ranges::stable_partition(findings, &Finding::Fails);
  if (findings.empty() || !findings.front().Fails()) {
    if (auto reason = WhyUnjudged(demands.survey, profile, CensusesOf(order, demands, findings))) {
      return Unsupported(*std::move(reason), Obstacle::kJudge);
    }
  }
  if (result.free_pixel_share == 1) {
    return Unsupported("leaves every pixel free: no visible surface clearly faces a light",
                       Obstacle::kJudge);
  }
  if (findings.empty()) return verdict;

  evidence.frame = std::move(demands.survey);
  evidence.expected = Rasterize(evidence.frame, OptionsLike(profile));
  AddCaptures(order, masks, convention.polarity, evidence);
  evidence.permitted.resize(evidence.actual.size());
  for (const Finding& each : findings)
    evidence.permitted[each.capture] = PermittedBy(demands.masks[order.MaskOf(each.capture)]);
  result.mismatches = MismatchesOf(findings, evidence.actual);
  result.verdict = findings.front().Fails() ? Verdict::kFail : Verdict::kWarn;
  result.detail = Describe(result.mismatches.front());
  if (const auto reading = PassingOptions(scene, std::move(masks), demands.masks, convention)) {
    result.diagnosis.push_back(fmt::format("The masks would pass with {}.", reading->change));
    passing = reading->convention;
  } else if (result.verdict == Verdict::kFail) {
    const std::size_t mask = order.MaskOf(findings.front().capture);
    result.diagnosis =
        BlameCasters(scene, profile, mask, WrongShadowOf(findings.front(), demands.masks[mask]));
  }
  return verdict;
}

}  // namespace gnomon

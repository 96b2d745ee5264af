#include "conformance/tools/masks/mask_judge.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <optional>
#include <utility>

#include "conformance/judge/permitted.h"
#include "conformance/run/assessment.h"
#include "conformance/tools/masks/demands.h"
#include "reference/frame/frame.h"
#include "reference/raster/rasterizer.h"
#include "reference/render/passes/receiver.h"
#include "reference/shadow/caster.h"
#include "reference/shadow/silhouette.h"

namespace gnomon {
namespace {

// `light` is a point in the caster's space.
std::vector<Float4> OtherTriangles(const ShadowCaster& caster, const Vec4& light) {
  const auto at = [&](std::uint32_t i) { return BufferPosition(caster.positions[i]); };
  const auto beyond = [&](std::uint32_t i) {
    const Vec3& p = caster.positions[i];
    return Float4{p.x - light.x, p.y - light.y, p.z - light.z, 0};
  };
  std::vector<Float4> corners;
  for (const auto& [from, to] : FindSilhouette(caster, light).edges) {
    corners.insert(corners.end(),
                   {at(to), at(from), beyond(to), at(from), beyond(from), beyond(to)});
  }
  for (const auto& [a, b, c] : caster.triangles) {
    corners.insert(corners.end(), {beyond(a), beyond(b), beyond(c)});
  }
  return corners;
}

// The triangles that an engine's volumes may have and gnomon's do not: each side split along its
// other diagonal, and a far cap for every face. The frame is only for finding their hairlines, and
// ends with one capture. The scene is one that SurveyFrame has taken.
Frame OtherVolumesFrame(const Scene& scene, std::size_t light) {
  Frame frame{.target = {.width = scene.width, .height = scene.height}};
  const Vec4d position = HomogeneousPosition(scene.lights[light]);
  for (const auto& [object, world] : PlaceObjects(scene)) {
    // Under a directional light a side is one triangle, and there is no far cap.
    if (position.w == 0 || !object->casts_shadow || object->mesh->triangles.empty()) continue;
    const Vec3 local = Narrow(TransformPoint(AffineInverse(world), position.xyz()));
    const std::vector<Float4> corners =
        OtherTriangles(ShadowCaster(*object->mesh), {local.x, local.y, local.z, 1});
    AddDraw({.stencil = {.test = true, .front = {.on_pass = StencilOp::kInvert}},
             .vertex_buffer = AddPositionBuffer(corners, frame.buffers),
             .matrix = ObjectToClip(scene, world)},
            0, corners.size(), frame.commands);
  }
  frame.commands.emplace_back(Capture{"end", {.stencil = true}});
  return frame;
}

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
  finding.CountMarks();
  const std::uint8_t value = mask.at(finding.x, finding.y);
  const bool shadow = polarity.IsShadow(value);
  finding.actual = fmt::format("{} (value {})", shadow ? "shadow" : "lit", value);
  finding.permitted = shadow ? "lit" : "shadow";
}

std::string MaskName(std::size_t light) { return fmt::format("mask-{}", light); }

// In the places of the survey's own captures, so that a finding's index holds for all.
void AddCaptures(const std::vector<Mask>& masks, Polarity polarity, Evidence& evidence) {
  evidence.expected = Rasterize(evidence.frame);
  evidence.actual = evidence.expected;
  for (std::size_t light = 0; light < masks.size(); ++light) {
    CapturedPlanes& expected = evidence.expected[CaptureOf(light, Question::kShadowed)];
    CapturedPlanes& actual = evidence.actual[CaptureOf(light, Question::kShadowed)];
    expected.name = actual.name = MaskName(light);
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

std::size_t LightOf(const Finding& finding) { return (finding.capture - 1) / kQuestions; }

// A mask has one bit, so any crack or sliver that can change an answer about its light can flip it.
void MarkMarginal(const Scene& scene, const Frame& survey, const DeviceProfile& profile,
                  std::vector<Finding>& findings) {
  const auto excuse = [](PixelMark& mark) {
    if (mark == PixelMark::kWrong) mark = PixelMark::kMarginal;
  };
  for (Finding& finding : findings) {
    const Frame volumes = OtherVolumesFrame(scene, LightOf(finding));
    const PixelMask margin = OnAnyMargin({volumes, profile}, WrongPixels(std::span(&finding, 1)));
    for (std::size_t i = 0; i < margin.pixels.size(); ++i) {
      if (margin.pixels[i] != 0) excuse(finding.marks.pixels[i]);
    }
  }
  PermitFlaws(survey, profile, WrongPixels(findings),
              [&](std::size_t capture, int x, int y, const Possibility& flawed) {
                if (capture == 0 || flawed.stencil.size() == 1) return;
                const std::size_t light = (capture - 1) / kQuestions;
                for (Finding& each : std::ranges::equal_range(findings, light, {}, LightOf)) {
                  excuse(each.marks.at(x, y));
                }
              });
}

// Of the pixels that a mask would be held to if there were no doubt.
std::vector<ShadowCensus> CensusesOf(const Demands& demands, std::span<const Finding> findings) {
  std::vector<ShadowCensus> censuses;
  for (std::size_t light = 0; light < demands.lights.size(); ++light) {
    const Image<Demand>& exact = demands.of_oracle[light];
    const auto finding = std::ranges::find(findings, light, LightOf);
    ShadowCensus census{.capture = CaptureOf(light, Question::kShadowed),
                        .name = MaskName(light),
                        .undecided = PixelMask::Filled(exact.width, exact.height)};
    for (std::size_t i = 0; i < exact.pixels.size(); ++i) {
      if (exact.pixels[i] == Demand::kFree) continue;
      const bool undecided =
          demands.lights[light].pixels[i] == Demand::kFree ||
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

MaskVerdict JudgeMasks(const Scene& scene, std::vector<Mask> masks,
                       const MaskConvention& convention) {
  if (!NeedsMasks(scene)) {
    return Unsupported("has no light that casts shadow volumes", Obstacle::kProfile);
  }
  Demands demands = DemandsOf(scene, convention.subpixel_bits);
  const DeviceProfile profile = EngineProfile(convention.subpixel_bits);
  MaskVerdict verdict{.result = {.free_pixel_share = FreeShare(demands.lights)}};
  auto& [result, evidence] = verdict;
  std::vector<Finding>& findings = evidence.findings;
  for (std::size_t light = 0; light < masks.size(); ++light) {
    if (convention.bottom_up) masks[light] = UpsideDown(std::move(masks[light]));
    auto finding = FindingOf(masks[light], demands.lights[light], convention.polarity);
    if (!finding) continue;
    finding->capture = CaptureOf(light, Question::kShadowed);
    findings.push_back(*std::move(finding));
  }
  if (!findings.empty()) MarkMarginal(scene, demands.survey, profile, findings);
  for (Finding& each : findings) DescribeFirst(masks[LightOf(each)], convention.polarity, each);
  std::ranges::stable_partition(findings, &Finding::Fails);
  if (findings.empty() || !findings.front().Fails()) {
    if (auto reason = WhyUnjudged(demands.survey, profile, CensusesOf(demands, findings))) {
      return Unsupported(*std::move(reason), Obstacle::kJudge);
    }
  }
  if (result.free_pixel_share == 1) {
    return Unsupported("leaves every pixel free: no visible surface clearly faces a light",
                       Obstacle::kJudge);
  }
  if (findings.empty()) return verdict;

  evidence.frame = std::move(demands.survey);
  AddCaptures(masks, convention.polarity, evidence);
  result.mismatches = MismatchesOf(findings, evidence.actual);
  result.verdict = findings.front().Fails() ? Verdict::kFail : Verdict::kWarn;
  result.detail = Describe(result.mismatches.front());
  if (const auto options = PassingOptions(scene, std::move(masks), demands.lights, convention)) {
    result.diagnosis.push_back(fmt::format("The masks would pass with {}.", *options));
  }
  return verdict;
}

}  // namespace gnomon

#include "conformance/tools/record/own_device.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include "conformance/judge/judge.h"
#include "conformance/run/assessment.h"
#include "conformance/tools/record/recorded_frames.h"
#include "reference/frame/validate.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

using preload::Readout;

bool IsUnknown(const Readout& readout, Plane plane, int x, int y) {
  const std::uint8_t bit =
      plane == Plane::kDepth ? preload::kDepthUnknown : preload::kStencilUnknown;
  return (readout.unknown.at(x, y) & bit) != 0;
}

void ForEachUnknown(const Readout& readout, Plane plane, const auto& visit) {
  if (plane == Plane::kDepth && readout.contents.depth.empty()) return;
  for (int y = 0; y < readout.unknown.height; ++y) {
    for (int x = 0; x < readout.unknown.width; ++x) {
      if (IsUnknown(readout, plane, x, y)) visit(x, y);
    }
  }
}

// The device's values, and at unknown pixels the oracle's, which are always permitted.
CapturedPlanes KnownPartOf(const Readout& readout, const CapturedPlanes& of_oracle) {
  CapturedPlanes known{
      .name = of_oracle.name, .depth = readout.contents.depth, .stencil = readout.contents.stencil};
  ForEachUnknown(readout, Plane::kDepth,
                 [&](int x, int y) { known.depth.at(x, y) = of_oracle.depth.at(x, y); });
  ForEachUnknown(readout, Plane::kStencil,
                 [&](int x, int y) { known.stencil.at(x, y) = of_oracle.stencil.at(x, y); });
  return known;
}

// Likewise where another frame, which the device may as well have drawn, permits its value.
void Excuse(const PermittedPlanes& otherwise, const CapturedPlanes& of_oracle,
            CapturedPlanes& known) {
  for (int y = 0; y < known.stencil.height; ++y) {
    for (int x = 0; x < known.stencil.width; ++x) {
      if (!known.depth.empty() && otherwise.Permits(known, Plane::kDepth, x, y)) {
        known.depth.at(x, y) = of_oracle.depth.at(x, y);
      }
      if (otherwise.Permits(known, Plane::kStencil, x, y)) {
        known.stencil.at(x, y) = of_oracle.stencil.at(x, y);
      }
    }
  }
}

// The report shows all that the device drew, and unknown pixels as free.
void ShowUnknownPixels(const std::vector<Readout>& readouts, Evidence& evidence) {
  for (Finding& finding : evidence.findings) {
    const Readout& readout = readouts[finding.capture];
    CapturedPlanes& actual = evidence.actual[finding.capture];
    PermittedPlanes& permitted = evidence.permitted[finding.capture];
    actual.depth = readout.contents.depth;
    actual.stencil = readout.contents.stencil;
    ForEachUnknown(readout, finding.plane, [&](int x, int y) {
      finding.marks.at(x, y) = PixelMark::kFree;
      if (finding.plane == Plane::kDepth) {
        permitted.depth.at(x, y) = {0, FarthestDepth(*evidence.frame.target.depth_format)};
      } else {
        permitted.free[y][x] = StencilSet::All();
      }
    });
  }
}

std::uint8_t CommonestIn(const Image<std::uint8_t>& stencil) {
  std::array<std::size_t, 256> counts{};
  for (const std::uint8_t value : stencil.pixels) ++counts[value];
  return static_cast<std::uint8_t>(std::ranges::max_element(counts) - counts.begin());
}

// Of stencil pixels in all captures. One is marked if the device or the oracle gives it another
// value than most have, as a shadow does.
struct UnknownCensus {
  std::size_t pixels = 0;
  std::size_t unknown = 0;
  std::size_t marked = 0;
  std::size_t unknown_marked = 0;

  void Add(const Readout& readout, const Image<std::uint8_t>& of_oracle) {
    const std::uint8_t commonest = CommonestIn(of_oracle);
    for (std::size_t i = 0; i < of_oracle.pixels.size(); ++i) {
      const bool is_unknown = (readout.unknown.pixels[i] & preload::kStencilUnknown) != 0;
      const bool is_marked = readout.contents.stencil.pixels[i] != commonest ||
                             (!is_unknown && of_oracle.pixels[i] != commonest);
      ++pixels;
      unknown += is_unknown ? 1 : 0;
      marked += is_marked ? 1 : 0;
      unknown_marked += is_unknown && is_marked ? 1 : 0;
    }
  }

  // Empty if a pass is worth something.
  std::string WhyUnjudged() const {
    const auto say = [](std::size_t part, std::size_t whole, const char* of) {
      return fmt::format(
          "cannot be judged: {} % of the {} depends on what the frame file leaves out",
          100 * part / whole, of);
    };
    if (2 * unknown > pixels) return say(unknown, pixels, "picture");
    if (2 * unknown_marked > marked) return say(unknown_marked, marked, "shadow");
    return marked > 0 ? "" : "cannot be judged: no shadow is in view; try another --frame";
  }
};

std::string WhyUnread(const preload::RecordedFrame& recorded) {
  if (std::ranges::any_of(recorded.readouts,
                          [](const Readout& each) { return each.contents.stencil.empty(); })) {
    return "the program's stencil cannot be read back; if its window was being resized, try "
           "another --frame";
  }
  if (recorded.target.samples > 1 && recorded.sample_positions.empty()) {
    return "the positions of the program's samples are not known";
  }
  return "";
}

}  // namespace

DeviceInfo OwnDeviceOf(const preload::RecordedFrame& recorded) {
  // Nothing is known of the device but what the frame shows.
  DeviceProfile profile{
      .api = Api::kOpenGl,
      .subpixel_bits = std::max(LoosestProfile().subpixel_bits, recorded.subpixel_bits),
      .capabilities = {Capability::kD24S8, CapabilityOf(*recorded.target.depth_format),
                       Capability::kDepthReadback, Capability::kStencilReadback}};
  if (!recorded.sample_positions.empty()) {
    profile.capabilities.insert(CapabilityOfSamples(recorded.target.samples));
    profile.sample_positions = {recorded.sample_positions};
  }
  return {.renderer = recorded.renderer, .driver_version = recorded.version, .profile = profile};
}

OwnVerdict JudgeOwnDevice(const preload::RecordedFrame& recorded) {
  if (const std::string why = WhyUnread(recorded); !why.empty()) {
    return {{.verdict = Verdict::kUnsupported, .detail = why, .obstacle = Obstacle::kJudge}};
  }
  const DeviceProfile profile = OwnDeviceOf(recorded).profile;
  Frame frame = FrameAsRead(recorded);
  Validate(frame);
  const Captures of_oracle = Rasterize(frame, OptionsLike(profile));
  Captures captures;
  UnknownCensus census;
  for (std::size_t i = 0; i < recorded.readouts.size(); ++i) {
    captures.push_back(KnownPartOf(recorded.readouts[i], of_oracle[i]));
    census.Add(recorded.readouts[i], of_oracle[i].stencil);
  }
  if (const auto turned = WithOtherDiagonals(recorded)) {
    for (std::size_t i = 0;
         const PermittedPlanes& otherwise : Permit(FrameAsRead(*turned), profile)) {
      Excuse(otherwise, of_oracle[i], captures[i]);
      ++i;
    }
  }
  Assessment assessment = Assess(frame, profile, captures);
  const std::string unjudged = census.WhyUnjudged();
  if (!unjudged.empty() && assessment.verdict != Verdict::kFail &&
      assessment.verdict != Verdict::kError) {
    assessment.verdict = Verdict::kUnsupported;
    assessment.detail = unjudged;
  }
  OwnVerdict verdict{
      .result = {.verdict = assessment.verdict,
                 .detail = assessment.detail,
                 .mismatches = std::move(assessment.mismatches),
                 .free_pixel_share = assessment.free_pixel_share},
      .evidence = {std::move(frame), std::move(captures), std::move(assessment.expected),
                   std::move(assessment.findings), std::move(assessment.permitted)},
      .unknown_share = static_cast<double>(census.unknown) / static_cast<double>(census.pixels)};
  if (assessment.verdict == Verdict::kUnsupported) verdict.result.obstacle = Obstacle::kJudge;
  ShowUnknownPixels(recorded.readouts, verdict.evidence);
  return verdict;
}

}  // namespace gnomon

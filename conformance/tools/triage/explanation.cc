#include "conformance/tools/triage/explanation.h"

#include <algorithm>
#include <span>
#include <utility>

#include "conformance/judge/finding_text.h"
#include "reference/base/enum_format.h"

namespace gnomon {
namespace {

// Each probe replays and judges the frame so far, so their number is bounded.
constexpr std::size_t kProbedPixels = std::size_t{1} << 25;
constexpr std::size_t kFewestProbes = 32;
constexpr std::size_t kMostProbes = 1024;
constexpr std::size_t kMostTriangleProbes = 64;

struct Sighting {
  std::string symptom{};
  std::optional<PixelPlace> pixel{};
};

// The place of the capture with this number, or of the last one.
std::size_t PlaceOfCapture(const Frame& frame, std::size_t number) {
  std::size_t place = 0;
  for (std::size_t i = 0; i < frame.commands.size(); ++i) {
    if (!std::holds_alternative<Capture>(frame.commands[i])) continue;
    place = i;
    if (number-- == 0) break;
  }
  return place;
}

class Prober {
 public:
  Prober(const Frame& frame, const Outcome& whole, const DeviceUnderTest& device, Capture model)
      : frame_(frame), whole_(whole), device_(device), capture_(std::move(model)) {
    // A wrong depth or count comes before the wrong colour that it causes. Where the driver fails,
    // reading more could be what fails.
    if (!whole.DriverFailed()) {
      capture_.planes = {.color = true, .depth = true, .stencil = HasStencil(device.profile)};
    }
    const auto has_name = [&](const Command& command) {
      const auto* capture = std::get_if<Capture>(&command);
      return capture != nullptr && capture->name == capture_.name;
    };
    int number = 0;
    do {
      capture_.name = fmt::format("probe{}", number++);
    } while (std::ranges::any_of(frame.commands, has_name));
  }

  // Runs so many commands. If `triangles` is given, the last is a draw, which is cut short.
  std::optional<Sighting> Probe(std::size_t commands, std::optional<PixelPlace> pixel,
                                std::optional<std::size_t> triangles = {}) const {
    Frame prefix = frame_;
    prefix.commands.resize(commands);
    if (triangles) {
      std::get<Draw>(prefix.commands.back()).count = static_cast<std::uint32_t>(3 * *triangles);
    }
    prefix.commands.emplace_back(capture_);
    const Outcome outcome = Try(prefix, device_);
    if (whole_.DriverFailed()) return Look(outcome, 0, pixel);
    if (outcome.findings.empty() || outcome.verdict == Verdict::kError) return std::nullopt;
    return Look(outcome, outcome.actual.size() - 1, pixel);
  }

  // What is wrong in one capture. Marginal pixels count only where nothing graver is looked for.
  std::optional<Sighting> Look(const Outcome& outcome, std::size_t capture,
                               std::optional<PixelPlace> pixel) const {
    if (whole_.DriverFailed()) {
      if (!FailsAlike(whole_, outcome)) return std::nullopt;
      return Sighting{outcome.detail, pixel};
    }
    const PixelMark least =
        whole_.verdict == Verdict::kFail && !pixel ? PixelMark::kWrong : PixelMark::kMarginal;
    for (const Finding& finding : outcome.findings) {
      const PixelPlace at = pixel.value_or(PixelPlace{finding.x, finding.y});
      const PixelMark mark = finding.marks.at(at.x, at.y);
      if (finding.capture != capture || mark < least) continue;
      const auto value = [&](const Captures& captures) {
        return ValueText(captures[capture], finding.plane, at.x, at.y,
                         DepthFormatOf(frame_.target, device_.profile));
      };
      const bool first = at.x == finding.x && at.y == finding.y;
      return Sighting{
          fmt::format("{} at {},{} is {}; {} {} ({}{} wrong pixel{})", finding.plane, at.x, at.y,
                      value(outcome.actual), first ? "permitted:" : "the oracle has",
                      first ? finding.permitted : value(outcome.expected),
                      mark == PixelMark::kMarginal ? "marginal; " : "", finding.wrong_pixels,
                      finding.wrong_pixels == 1 ? "" : "s"),
          at};
    }
    return std::nullopt;
  }

 private:
  const Frame& frame_;
  const Outcome& whole_;
  const DeviceUnderTest& device_;
  Capture capture_;
};

// Those before `end` that can matter. State alone changes no pixel, but it can crash a driver.
std::vector<std::size_t> Suspects(const Frame& frame, std::size_t end, bool driver_failed) {
  std::vector<std::size_t> suspects;
  for (std::size_t i = 0; i < end; ++i) {
    if (driver_failed || !std::holds_alternative<SetState>(frame.commands[i])) {
      suspects.push_back(i);
    }
  }
  return suspects;
}

// From the front and not by halves, as a later clear or an opposite error can hide a wrong value.
// Leaves `culprit` and `seen` alone if every probe is right.
void Scan(const Prober& prober, std::span<const std::size_t> suspects, std::size_t probes,
          std::optional<PixelPlace> pixel, Culprit& culprit, Sighting& seen) {
  while (!suspects.empty()) {
    const std::size_t stride = (suspects.size() + probes - 1) / probes;
    culprit.stride = std::max(culprit.stride, stride);
    for (; suspects.size() >= stride; suspects = suspects.subspan(stride)) {
      const std::size_t command = suspects[stride - 1];
      if (const auto sighting = prober.Probe(command + 1, pixel)) {
        culprit.command = command;
        seen = *sighting;
        suspects = suspects.first(stride - 1);
        break;
      }
    }
  }
}

std::optional<std::size_t> FirstWrongTriangle(const Prober& prober, const Explanation& found) {
  const std::size_t command = found.culprit->command;
  std::size_t probes = 0;
  for (const PixelEvent& event : found.history) {
    if (event.command != command || !event.fragment) continue;
    if (++probes > kMostTriangleProbes) break;
    const std::size_t triangle = event.fragment->triangle;
    if (!prober.Probe(command + 1, found.pixel, triangle + 1)) continue;
    // The device may have drawn an earlier triangle where the oracle does not.
    if (triangle > 0 && prober.Probe(command + 1, found.pixel, triangle)) break;
    return triangle;
  }
  return std::nullopt;
}

}  // namespace

Explanation Explain(const Frame& frame, const Outcome& outcome, const DeviceUnderTest& device,
                    std::optional<PixelPlace> pixel) {
  Explanation found{.pixel = pixel, .format = DepthFormatOf(frame.target, device.profile)};
  std::optional<Prober> prober;
  std::optional<Sighting> seen;
  std::size_t end = 0;
  // The first of the frame's own captures that shows it bounds the search.
  for (std::size_t capture = 0; !seen && capture < std::max<std::size_t>(outcome.actual.size(), 1);
       ++capture) {
    end = PlaceOfCapture(frame, outcome.DriverFailed() ? frame.commands.size() : capture);
    prober.emplace(frame, outcome, device, std::get<Capture>(frame.commands[end]));
    seen = prober->Look(outcome, capture, pixel);
  }

  if (seen) {
    Culprit culprit{.command = end};
    if (const auto at_start = prober->Probe(0, pixel)) {
      culprit.wrong_at_start = true;
      seen = at_start;
    } else {
      const std::size_t pixels = static_cast<std::size_t>(frame.target.width) * frame.target.height;
      const bool failed = outcome.DriverFailed();
      Scan(*prober, Suspects(frame, failed ? frame.commands.size() : end, failed),
           std::clamp(kProbedPixels / pixels, kFewestProbes, kMostProbes), pixel, culprit, *seen);
    }
    culprit.symptom = seen->symptom;
    found.culprit = culprit;
    found.pixel = seen->pixel;
  }
  if (!found.pixel) return found;

  found.history = HistoryOf(frame, found.format, found.pixel->x, found.pixel->y);
  if (!found.culprit) return found;
  std::erase_if(found.history, [&](const PixelEvent& event) {
    return found.culprit->wrong_at_start || event.command > found.culprit->command;
  });
  if (!outcome.DriverFailed()) found.culprit->triangle = FirstWrongTriangle(*prober, found);
  return found;
}

}  // namespace gnomon

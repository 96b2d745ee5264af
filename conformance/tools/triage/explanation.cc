#include "conformance/tools/triage/explanation.h"

#include <algorithm>
#include <ranges>
#include <span>
#include <utility>

#include "conformance/cases/faults/rewriter.h"
#include "conformance/judge/finding_text.h"
#include "conformance/tools/triage/command_text.h"
#include "reference/base/enum_format.h"

namespace gnomon {
namespace {

// Each probe replays and judges the frame so far, so their number is bounded.
constexpr std::size_t kProbedPixels = std::size_t{1} << 25;
constexpr std::size_t kFewestProbes = 32;
constexpr std::size_t kMostProbes = 1024;
constexpr std::size_t kMostTriangleProbes = 64;
constexpr std::size_t kMostWatches = 20;

// An image, and the pixel to look at in it. With none, any wrong pixel counts.
struct Watch {
  Capture capture{};
  std::optional<PixelPlace> pixel{};
};

struct Sighting {
  std::string symptom{};
  Watch watch{};  // It has a pixel, unless the driver failed.
  std::optional<Plane> plane{};
};

// So many commands. A pass that this cuts short keeps what it holds and resolves nothing, or the
// blame for a wrong end would fall on its beginning.
Frame PrefixOf(const Frame& frame, std::size_t count) {
  Frame prefix = frame;
  prefix.commands.resize(count);
  BeginPass* open = nullptr;
  for (Command& command : prefix.commands) {
    if (auto* pass = std::get_if<BeginPass>(&command)) open = pass;
    if (std::holds_alternative<EndPass>(command)) open = nullptr;
  }
  if (open == nullptr) return prefix;
  for (std::optional<Attachment>* each : AttachmentsOf(*open)) {
    if (!*each || open->implicit_samples > 1) continue;
    *each = Attachment{(*each)->view, (*each)->load, StoreOp::kStore, (*each)->read_only};
  }
  prefix.commands.emplace_back(EndPass{});
  return prefix;
}

// What is wrong in one capture of a frame that was tried. Marginal pixels count only where nothing
// graver is looked for.
std::optional<Sighting> Look(const Frame& frame, const Outcome& outcome, std::size_t capture,
                             std::optional<PixelPlace> pixel, const DeviceProfile& profile,
                             Verdict sought) {
  const Capture& asked = *CapturesIn(frame)[capture];
  const PixelMark least =
      sought == Verdict::kFail && !pixel ? PixelMark::kWrong : PixelMark::kMarginal;
  for (const Finding& finding : outcome.findings) {
    if (finding.capture != capture) continue;
    const PixelPlace at = pixel.value_or(PixelPlace{finding.x, finding.y});
    const PixelMark mark = finding.marks.at(at.x, at.y);
    if (mark < least) continue;
    const auto value = [&](const Captures& captures) {
      return ValueText(captures[capture], finding.plane, at.x, at.y,
                       DepthFormatOf(frame, asked, profile));
    };
    const bool first = at.x == finding.x && at.y == finding.y;
    return Sighting{fmt::format("{} at {} is {}; {} {} ({}{} wrong pixel{})", finding.plane,
                                PixelText(frame, asked, at), value(outcome.actual),
                                first ? "permitted:" : "the oracle has",
                                first ? finding.permitted : value(outcome.expected),
                                mark == PixelMark::kMarginal ? "marginal; " : "",
                                finding.wrong_pixels, finding.wrong_pixels == 1 ? "" : "s"),
                    {asked, at},
                    finding.plane};
  }
  return std::nullopt;
}

class Prober {
 public:
  Prober(const Frame& frame, const Outcome& whole, const DeviceUnderTest& device, Watch watch)
      : frame_(frame), whole_(whole), device_(device) {
    // A wrong depth or count comes before the wrong colour that it causes. Where the driver fails,
    // reading more could be what fails.
    Capture& capture = watch.capture;
    if (!whole.DriverFailed()) {
      capture.planes =
          capture.from ? SurfaceOf(frame, capture.from->surface).planes() : frame.target.planes();
    }
    Add(std::move(watch));
  }

  // A value may go wrong on another surface than the one in which it shows. Those that the device
  // cannot read are left out.
  void WatchSourcesIn(const std::vector<PixelEvent>& history) {
    const bool by_pixel = watches_.front().pixel.has_value();
    std::vector<Watch> tried{watches_.front()};
    const auto watch = [&](const Slice& slice, PixelPlace pixel) {
      const std::optional<Capture> capture = CaptureOf(frame_, slice);
      const Watch next{capture.value_or(Capture{}), by_pixel ? std::optional(pixel) : std::nullopt};
      const auto is_same = [&](const Watch& other) {
        return other.capture.from == capture->from && other.capture.sample == capture->sample &&
               other.pixel == next.pixel;
      };
      if (!capture || tried.size() >= kMostWatches || std::ranges::any_of(tried, is_same)) return;
      tried.push_back(next);
      Add(next);
      if (Try(FrameOf(0), device_).actual.empty()) watches_.pop_back();
    };
    for (const PixelEvent& event : std::views::reverse(history)) {
      for (const std::optional<Slice>& slice : event.sheet.slices) {
        if (slice) watch(*slice, event.pixel);
      }
      for (const SourceTexel& source : event.sources) watch(source.slice, source.pixel);
    }
  }

  // So many commands, and then the captures.
  Frame FrameOf(std::size_t commands) const {
    Frame prefix = PrefixOf(frame_, commands);
    for (const Watch& watch : watches_) prefix.commands.emplace_back(watch.capture);
    return prefix;
  }

  std::size_t Pixels() const {
    std::size_t pixels = 0;
    for (const Watch& watch : watches_) {
      const Rect bounds = BoundsOf(frame_, watch.capture);
      pixels += static_cast<std::size_t>(bounds.width) * bounds.height;
    }
    return pixels;
  }

  // Runs so many commands. If `triangles` is given, the last is a draw, which is cut short.
  std::optional<Sighting> Probe(std::size_t commands,
                                std::optional<std::size_t> triangles = {}) const {
    Frame prefix = FrameOf(commands);
    if (triangles) {
      std::get<Draw>(prefix.commands[commands - 1]).count =
          static_cast<std::uint32_t>(3 * *triangles);
    }
    const Outcome outcome = Try(prefix, device_);
    if (whole_.DriverFailed()) {
      if (!FailsAlike(whole_, outcome)) return std::nullopt;
      return Sighting{outcome.detail, watches_.front()};
    }
    if (outcome.findings.empty() || outcome.verdict == Verdict::kError) return std::nullopt;
    for (std::size_t i = 0; i < watches_.size(); ++i) {
      if (auto seen = Look(prefix, outcome, outcome.actual.size() - watches_.size() + i,
                           watches_[i].pixel, device_.profile, whole_.verdict)) {
        return seen;
      }
    }
    return std::nullopt;
  }

 private:
  void Add(Watch watch) {
    Capture& capture = watch.capture;
    capture.planes.stencil &= HasStencil(device_.profile);
    const std::vector<const Capture*> own = CapturesIn(frame_);
    do {
      capture.name = fmt::format("probe{}", names_++);
    } while (std::ranges::find(own, capture.name, &Capture::name) != own.end());
    watches_.push_back(std::move(watch));
  }

  const Frame& frame_;
  const Outcome& whole_;
  const DeviceUnderTest& device_;
  std::vector<Watch> watches_;
  int names_ = 0;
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
void Scan(const Prober& prober, std::span<const std::size_t> suspects, Culprit& culprit,
          Sighting& seen) {
  if (const auto at_start = prober.Probe(0)) {
    culprit.wrong_at_start = true;
    seen = *at_start;
    return;
  }
  const std::size_t probes =
      std::clamp(kProbedPixels / prober.Pixels(), kFewestProbes, kMostProbes);
  while (!suspects.empty()) {
    const std::size_t stride = (suspects.size() + probes - 1) / probes;
    culprit.stride = std::max(culprit.stride, stride);
    for (; suspects.size() >= stride; suspects = suspects.subspan(stride)) {
      const std::size_t command = suspects[stride - 1];
      if (const auto sighting = prober.Probe(command + 1)) {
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
    if (!prober.Probe(command + 1, triangle + 1)) continue;
    // The device may have drawn an earlier triangle where the oracle does not.
    if (triangle > 0 && prober.Probe(command + 1, triangle)) break;
    return triangle;
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::size_t> CapturesAsked(const Frame& frame, const Focus& focus) {
  std::vector<std::size_t> numbers;
  for (std::size_t number = 0; const Capture* capture : CapturesIn(frame)) {
    const auto [x, y] = focus.pixel.value_or(PixelPlace{});
    const bool named = focus.capture.empty() || focus.capture == capture->name;
    if (named && !Intersect(BoundsOf(frame, *capture), {x, y, 1, 1}).empty())
      numbers.push_back(number);
    ++number;
  }
  return numbers;
}

Explanation Explain(const Frame& frame, const Outcome& outcome, const DeviceUnderTest& device,
                    const Focus& focus) {
  const bool failed = outcome.DriverFailed();
  // The first of the frame's own captures that shows it bounds the search.
  std::size_t capture = 0;
  std::optional<Sighting> seen;
  for (const std::size_t number : CapturesAsked(frame, focus)) {
    capture = number;
    seen = Look(frame, outcome, capture, focus.pixel, device.profile, outcome.verdict);
    if (seen) break;
  }
  const std::size_t end = PlaceOfCapture(frame, capture);
  Explanation found{.capture = std::get<Capture>(frame.commands[end]),
                    .pixel = focus.pixel,
                    .own_format = device.profile.depth_format,
                    .of_one_capture = !focus.capture.empty()};
  if (failed) seen = {outcome.detail, {found.capture, focus.pixel}};
  if (!seen) {
    if (found.pixel) found.history = HistoryOf(frame, device.profile, capture, *found.pixel);
    return found;
  }

  Prober prober(frame, outcome, device, {found.capture, focus.pixel});
  const bool has_sources = !frame.surfaces.empty() || frame.target.samples > 1;
  if (!failed && has_sources)
    prober.WatchSourcesIn(HistoryOf(frame, device.profile, capture, *seen->watch.pixel));
  Culprit& culprit = found.culprit.emplace(Culprit{.command = end});
  Scan(prober, Suspects(frame, failed ? frame.commands.size() : end, failed), culprit, *seen);
  culprit.symptom = seen->symptom;
  culprit.plane = seen->plane;
  found.capture = seen->watch.capture;
  found.pixel = seen->watch.pixel;
  if (!found.pixel || culprit.wrong_at_start) return found;

  const Prober narrow(frame, outcome, device, seen->watch);
  const Frame prefix = narrow.FrameOf(culprit.command + 1);
  found.history = HistoryOf(prefix, device.profile, CapturesIn(prefix).size() - 1, *found.pixel);
  std::erase_if(found.history,
                [&](const PixelEvent& event) { return event.command > culprit.command; });
  if (!failed) culprit.triangle = FirstWrongTriangle(narrow, found);
  return found;
}

}  // namespace gnomon

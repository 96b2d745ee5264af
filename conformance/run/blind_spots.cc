#include "conformance/run/assessment.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "conformance/judge/cause_of_doubt.h"
#include "conformance/run/discards.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

// A light whose shadow barely enters the picture does not spoil the evidence of the other lights.
constexpr std::size_t kSmallestShadowAlone = 16;

bool IsMost(std::size_t part, std::size_t whole) { return 2 * part > whole; }

std::size_t Size(const PixelMask& mask) {
  return std::accumulate(mask.pixels.begin(), mask.pixels.end(), std::uint32_t{0});
}

Captures StencilOfClearsAlone(const Frame& frame, const DeviceProfile& profile) {
  Frame cleared{.target = frame.target, .api = frame.api, .surfaces = frame.surfaces};
  for (const Command& command : frame.commands) {
    if (std::holds_alternative<Draw>(command) || std::holds_alternative<UpdateBuffer>(command) ||
        std::holds_alternative<UpdateTexture>(command)) {
      continue;
    }
    auto* capture = std::get_if<Capture>(&cleared.commands.emplace_back(command));
    if (capture != nullptr) capture->planes = {.stencil = capture->planes.stencil};
  }
  return Rasterize(cleared, OptionsLike(profile));
}

PixelMask UndecidedIn(const PermittedPlanes& permitted, const Image<std::uint8_t>& lit) {
  auto undecided = PixelMask::Filled(lit.width, lit.height);
  for (int y = 0; y < lit.height; ++y) {
    for (const auto& [x, values] : permitted.free[y]) {
      undecided.at(x, y) = values.Contains(lit.at(x, y)) ? 1 : 0;
    }
  }
  return undecided;
}

// Whether a pixel's depth is all but unbounded.
class FreeDepth {
 public:
  explicit FreeDepth(DepthFormat format)
      : format_(format), farthest_(FarthestDepth(format)), middle_(ToStored({0.5, 0.5}, format)) {}

  // Only a range that holds the middle can be wider than a half, and few do.
  bool operator()(const DepthRange& depth) const {
    return depth.hi > farthest_ ||
           (depth.lo <= middle_.hi && depth.hi >= middle_.lo &&
            DepthValue(depth.hi, format_) - DepthValue(depth.lo, format_) > 0.5);
  }

 private:
  DepthFormat format_;
  StoredDepth farthest_;
  DepthRange middle_;
};

PixelMask FreeDepthIn(const PermittedPlanes& permitted, const Frame& frame, const Capture& capture,
                      const DeviceProfile& profile) {
  auto free = PixelMask::Filled(permitted.depth.width, permitted.depth.height);
  std::ranges::transform(permitted.depth.pixels, free.pixels.begin(),
                         FreeDepth(DepthFormatOf(frame, capture, profile)));
  return free;
}

std::optional<std::size_t> CaptureOfFreeDepth(const Frame& frame, const DeviceProfile& profile,
                                              const std::vector<PermittedPlanes>& permitted) {
  const std::vector<const Capture*> captures = CapturesIn(frame);
  for (std::size_t i = 0; i < permitted.size(); ++i) {
    const FreeDepth is_free(DepthFormatOf(frame, *captures[i], profile));
    const std::span depths(permitted[i].depth.pixels);
    // If most are free, then so is one of the first half.
    if (std::ranges::any_of(depths.first((depths.size() + 1) / 2), is_free) &&
        IsMost(std::ranges::count_if(depths, is_free), depths.size())) {
      return i;
    }
  }
  return std::nullopt;
}

// The first capture in which most of a plane may hold anything at all, in a frame that discards.
const Capture* CaptureOfDiscarded(const Frame& frame, const DeviceProfile& profile,
                                  const std::vector<PermittedPlanes>& permitted) {
  if (!frame.target.window && !RequiredCapabilities(frame).contains(Capability::kDiscard))
    return nullptr;
  for (std::size_t i = 0; const Capture* capture : CapturesIn(frame)) {
    const PermittedPlanes& planes = permitted[i++];
    const StoredDepth farthest = FarthestDepth(DepthFormatOf(frame, *capture, profile));
    const auto colors = std::ranges::count(planes.color.pixels, kAnyColor);
    const auto depths = std::ranges::count_if(planes.depth.pixels, [&](const DepthRange& depth) {
      return depth.lo == 0 && depth.hi >= farthest;
    });
    std::ptrdiff_t counts = 0;
    for (const auto& row : planes.free)
      counts +=
          std::ranges::count_if(row, [](const auto& pixel) { return pixel.second.size() == 256; });
    const Rect bounds = planes.bounds();
    if (2 * std::max({colors, depths, counts}) > std::ptrdiff_t{bounds.width} * bounds.height)
      return capture;
  }
  return nullptr;
}

std::string_view WhyUndecided(const Frame& frame, const DeviceProfile& profile, std::size_t capture,
                              const PixelMask& pixels) {
  if (RestsOnDiscards(frame, profile)) return "the frame uses contents that it has discarded";
  return CauseOfDoubt(frame, profile, capture, pixels);
}

void CountShadow(const Image<std::uint8_t>& stencil, const Image<std::uint8_t>& lit,
                 ShadowCensus& census) {
  std::uint32_t shadow = 0;
  std::uint32_t undecided = 0;
  for (std::size_t i = 0; i < stencil.pixels.size(); ++i) {
    const std::uint8_t dark = stencil.pixels[i] != lit.pixels[i] ? 1 : 0;
    shadow += dark;
    undecided += dark & census.undecided.pixels[i];
  }
  census.shadow = shadow;
  census.undecided_shadow = undecided;
}

}  // namespace

std::optional<std::string> WhyUnjudged(const Frame& frame, const DeviceProfile& profile,
                                       std::span<const ShadowCensus> censuses) {
  const auto reason = [&](const ShadowCensus& census, std::size_t part, std::size_t whole,
                          const char* of) {
    return fmt::format("cannot be judged: {} % of the {} in \"{}\" may be lit or dark, since {}",
                       100 * part / whole, of, census.name,
                       WhyUndecided(frame, profile, census.capture, census.undecided));
  };
  std::size_t shadow = 0;
  std::size_t undecided = 0;
  for (const ShadowCensus& each : censuses) {
    shadow += each.shadow;
    undecided += each.undecided_shadow;
  }
  for (const ShadowCensus& each : censuses) {
    if (IsMost(each.undecided_shadow, each.shadow) &&
        (each.shadow >= kSmallestShadowAlone || IsMost(undecided, shadow))) {
      return reason(each, each.undecided_shadow, each.shadow, "shadow");
    }
    if (const std::size_t all = Size(each.undecided); IsMost(all, each.pixels)) {
      return reason(each, all, each.pixels, "picture");
    }
  }
  return std::nullopt;
}

std::optional<std::string> WhyUnjudged(const Frame& frame, const DeviceProfile& profile,
                                       const std::vector<PermittedPlanes>& permitted,
                                       std::span<const Finding> findings,
                                       const std::function<const Captures&()>& oracle) {
  const Capture* capture = CaptureOfDiscarded(frame, profile, permitted);
  if (capture != nullptr && RestsOnDiscards(frame, profile)) {
    return fmt::format(
        "cannot be judged: most of \"{}\" may hold anything, as it does after a discard; write it "
        "first",
        capture->name);
  }
  const auto has_free_pixel = [](const PermittedPlanes& planes) {
    return std::ranges::any_of(planes.free, [](const auto& row) { return !row.empty(); });
  };
  const std::optional<std::size_t> free_depth = CaptureOfFreeDepth(frame, profile, permitted);
  if (findings.empty() && !free_depth && std::ranges::none_of(permitted, has_free_pixel))
    return std::nullopt;

  const Captures lit = StencilOfClearsAlone(frame, profile);
  std::vector<ShadowCensus> censuses;
  for (std::size_t i = 0; i < permitted.size(); ++i) {
    if (permitted[i].stencil.empty()) continue;
    censuses.push_back({.capture = i,
                        .name = lit[i].name,
                        .pixels = lit[i].stencil.pixels.size(),
                        .undecided = UndecidedIn(permitted[i], lit[i].stencil)});
  }
  for (const Finding& finding : findings) {
    if (finding.plane != Plane::kStencil) continue;
    auto& undecided =
        std::ranges::lower_bound(censuses, finding.capture, {}, &ShadowCensus::capture)
            ->undecided.pixels;
    for (std::size_t i = 0; i < undecided.size(); ++i) {
      if (finding.marks.pixels[i] == PixelMark::kMarginal) undecided[i] = 1;
    }
  }
  // The oracle can add only undecided pixels to the shadow that is sure, and they are usually few.
  bool needs_oracle = false;
  for (ShadowCensus& each : censuses) {
    CountShadow(permitted[each.capture].stencil, lit[each.capture].stencil, each);
    needs_oracle |= Size(each.undecided) > each.shadow - each.undecided_shadow;
  }
  if (needs_oracle) {
    for (ShadowCensus& each : censuses) {
      CountShadow(oracle()[each.capture].stencil, lit[each.capture].stencil, each);
    }
    if (auto reason = WhyUnjudged(frame, profile, censuses)) return reason;
  }
  const auto has_shadow = [](const ShadowCensus& each) { return each.shadow > 0; };
  if (!free_depth || std::ranges::any_of(censuses, has_shadow)) return std::nullopt;
  return fmt::format(
      "cannot be judged: there is no shadow, and most of \"{}\" may have any depth, since {}",
      lit[*free_depth].name,
      WhyUndecided(
          frame, profile, *free_depth,
          FreeDepthIn(permitted[*free_depth], frame, *CapturesIn(frame)[*free_depth], profile)));
}

}  // namespace gnomon

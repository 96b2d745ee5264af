#include "conformance/tools/triage/repro_values.h"

#include <algorithm>
#include <map>
#include <utility>

#include "conformance/judge/judge.h"

namespace gnomon {
namespace {

using ValueRanges = std::vector<ValueRange>;

ValueRanges RunsOf(const StencilSet& values) {
  ValueRanges runs;
  values.ForEach([&](float value) {
    if (runs.empty() || runs.back()[1] + 1 != value) runs.push_back({value, value});
    runs.back()[1] = value;
  });
  return runs;
}

// What any of several profiles permits in one plane.
class Allowance {
 public:
  Allowance(const Frame& frame, const Outcome& outcome)
      : frame_(frame), finding_(outcome.findings.front()) {}

  // Unless a crack is the very bug, a device that has one is let off, as in a run.
  void Add(const DeviceProfile& profile) {
    const PermittedPlanes permitted = finding_.Fails()
                                          ? Examiner(frame_, profile).permitted()[finding_.capture]
                                          : Permit(frame_, profile)[finding_.capture];
    const DepthFormat format = DepthFormatOf(frame_, capture(), profile);
    const bool first = cells_.empty();
    if (first) cells_ = Image<Cell>::Filled(finding_.marks.width, finding_.marks.height);
    for (int y = 0; y < cells_.height; ++y) {
      for (int x = 0; x < cells_.width; ++x) {
        const Cell one = CellAt(permitted, format, x, y);
        Cell& all = cells_.at(x, y);
        all.color = first ? one.color : Hull(all.color, one.color);
        all.depth = first ? one.depth : Hull(all.depth, one.depth);
        all.stencil |= one.stencil;
      }
    }
  }

  ExpectedPlane ToExpectation(std::size_t most_regions) const {
    std::vector<ExpectedRegion> regions = Rectangles();
    std::erase_if(regions, [&](const ExpectedRegion& each) { return IsFree(each.ranges); });
    std::ranges::stable_partition(regions, [&](const auto& each) { return IsWrong(each.rect); });
    regions.resize(std::min(regions.size(), most_regions));
    return {capture().name, finding_.plane, std::move(regions)};
  }

 private:
  // Only the finding's plane is filled in.
  struct Cell {
    ColorRange color{};
    Range<float> depth{};
    StencilSet stencil{};
    friend bool operator==(const Cell&, const Cell&) = default;
  };

  const Capture& capture() const { return *CapturesIn(frame_)[finding_.capture]; }

  Cell CellAt(const PermittedPlanes& permitted, DepthFormat format, int x, int y) const {
    if (finding_.plane == Plane::kColor) return {.color = permitted.color.at(x, y)};
    if (finding_.plane == Plane::kStencil) return {.stencil = permitted.StencilAt(x, y)};
    const auto value = [&](StoredDepth depth) {
      return static_cast<float>(DepthValue(std::min(depth, FarthestDepth(format)), format));
    };
    return {.depth = {value(permitted.depth.at(x, y).lo), value(permitted.depth.at(x, y).hi)}};
  }

  ValueRanges RangesOf(const Cell& cell) const {
    if (finding_.plane == Plane::kStencil) return RunsOf(cell.stencil);
    if (finding_.plane == Plane::kDepth) return {{cell.depth.lo, cell.depth.hi}};
    ValueRanges channels;
    for (const auto [lo, hi] : cell.color) {
      channels.push_back({static_cast<float>(lo), static_cast<float>(hi)});
    }
    return channels;
  }

  // Runs of equal cells, each joined to an equal run just above it.
  std::vector<ExpectedRegion> Rectangles() const {
    std::vector<ExpectedRegion> regions;
    std::map<std::pair<int, int>, std::size_t> latest;  // By the two ends of its rows.
    for (int y = 0; y < cells_.height; ++y) {
      for (int x = 0, end = 0; x < cells_.width; x = end) {
        while (end < cells_.width && cells_.at(end, y) == cells_.at(x, y)) ++end;
        const auto [above, is_new] = latest.try_emplace({x, end});
        if (!is_new && regions[above->second].rect.bottom() == y &&
            cells_.at(x, y - 1) == cells_.at(x, y)) {
          ++regions[above->second].rect.height;
        } else {
          above->second = regions.size();
          regions.push_back({{x, y, end - x, 1}, RangesOf(cells_.at(x, y))});
        }
      }
    }
    return regions;
  }

  bool IsFree(const ValueRanges& ranges) const {
    const ValueRange all{0, finding_.plane == Plane::kDepth ? 1.0F : 255.0F};
    return std::ranges::all_of(ranges, [&](const ValueRange& each) { return each == all; });
  }

  bool IsWrong(const Rect& rect) const {
    const PixelMark worst = finding_.marks.at(finding_.x, finding_.y);
    for (int y = rect.y; y < rect.bottom(); ++y) {
      for (int x = rect.x; x < rect.right(); ++x) {
        if (finding_.marks.at(x, y) == worst) return true;
      }
    }
    return false;
  }

  const Frame& frame_;
  const Finding& finding_;
  Image<Cell> cells_;
};

// Of the counts that the frame uses.
SamplePatterns PatternsUsed(const Frame& frame, SamplePatterns patterns) {
  const std::set<Capability> needs = RequiredCapabilities(frame);
  std::erase_if(patterns, [&](const std::vector<SamplePosition>& pattern) {
    return !needs.contains(CapabilityOfSamples(static_cast<int>(pattern.size())));
  });
  return patterns;
}

// OpenGL counts rows from the bottom, so that is how its devices have the standard patterns.
SamplePatterns UpsideDown(SamplePatterns patterns) {
  for (std::vector<SamplePosition>& pattern : patterns) {
    for (SamplePosition& at : pattern) at[1] = 16 - at[1];
  }
  return patterns;
}

bool TakesOwnFormat(const Frame& frame) {
  return !frame.target.depth_format || std::ranges::any_of(frame.surfaces, [](const Surface& each) {
    return each.kind == SurfaceKind::kDepthStencil && !each.depth_format;
  });
}

ExpectedPlane ForAnyDevice(const Frame& frame, const Outcome& outcome,
                           const SamplePatterns& patterns, std::size_t most_regions) {
  std::vector<std::optional<Api>> apis{std::nullopt};
  for (const Api api : ValuesOf<Api>()) {
    if (!frame.api || frame.api == api) apis.emplace_back(api);
  }
  Allowance allowance(frame, outcome);
  DeviceProfile profile = LoosestProfile();
  profile.sample_positions = patterns;
  for (const std::optional<Api> api : apis) {
    profile.api = api;
    for (const DepthFormat format : kUsualFormats) {
      profile.depth_format = format;
      allowance.Add(profile);
    }
  }
  ExpectedPlane expected = allowance.ToExpectation(most_regions);
  expected.sample_positions = patterns;
  return expected;
}

}  // namespace

ExpectedPlane OwnExpectation(const Frame& frame, const DeviceProfile& profile,
                             const Outcome& outcome, std::size_t most_regions) {
  const auto under = [&](const DeviceProfile& assumed) {
    Allowance allowance(frame, outcome);
    allowance.Add(assumed);
    ExpectedPlane expected = allowance.ToExpectation(most_regions);
    expected.api = assumed.api;
    if (TakesOwnFormat(frame)) expected.depth_format = assumed.depth_format;
    expected.sample_positions = PatternsUsed(frame, assumed.sample_positions);
    expected.subpixel_bits = assumed.subpixel_bits;
    expected.subtexel_bits = assumed.subtexel_bits;
    return expected;
  };
  DeviceProfile coarse = profile;
  coarse.subpixel_bits = ExpectedPlane{}.subpixel_bits;
  coarse.subtexel_bits = ExpectedPlane{}.subtexel_bits;
  ExpectedPlane expected = under(coarse);
  if (WrongPixelsIn(CompareRegions(expected, frame, profile, outcome.actual)) > 0) return expected;
  coarse.subpixel_bits = std::min(profile.subpixel_bits, kMostSubpixelBitsJudged);
  coarse.subtexel_bits = profile.subtexel_bits;
  return under(coarse);
}

std::vector<ExpectedPlane> AllExpectations(const Frame& frame, const DeviceProfile& profile,
                                           const Outcome& outcome) {
  constexpr std::size_t kMostRegions = 256;
  std::vector<ExpectedPlane> all{OwnExpectation(frame, profile, outcome, kMostRegions)};
  std::set<SamplePatterns> seen;
  for (const SamplePatterns& each :
       {profile.sample_positions, StandardSamplePatterns(), UpsideDown(StandardSamplePatterns())}) {
    const SamplePatterns patterns = PatternsUsed(frame, each);
    if (!seen.insert(patterns).second) continue;
    ExpectedPlane general = ForAnyDevice(frame, outcome, patterns, kMostRegions);
    if (seen.size() == 1 && general.regions == all.front().regions) all.clear();
    all.push_back(std::move(general));
  }
  std::erase_if(all, [](const ExpectedPlane& each) { return each.regions.empty(); });
  return all;
}

}  // namespace gnomon

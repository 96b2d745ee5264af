#include "drivers/protocol/expectation.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

#include "reference/base/input_error.h"
#include "reference/json/document.h"

namespace gnomon {
namespace {

std::vector<float> ValuesAt(const CapturedPlanes& captured, Plane plane, DepthFormat format, int x,
                            int y) {
  if (plane == Plane::kStencil) return {static_cast<float>(captured.stencil.at(x, y))};
  if (plane == Plane::kColor) {
    const Rgba8& color = captured.color.at(x, y);
    return {color.begin(), color.end()};
  }
  return {static_cast<float>(DepthValue(captured.depth.at(x, y), format))};
}

bool InRanges(const std::vector<float>& values, const std::vector<ValueRange>& ranges) {
  const auto within = [](float value, const ValueRange& range) {
    return range[0] <= value && value <= range[1];
  };
  if (values.size() > 1) return std::ranges::equal(values, ranges, within);
  return std::ranges::any_of(ranges, [&](const auto& range) { return within(values[0], range); });
}

const char* FlawOf(const ExpectedRegion& region, Plane plane, const Rect& bounds) {
  const auto [x, y, width, height] = region.rect;
  if (region.rect.empty() || x < 0 || y < 0 || std::int64_t{x} + width > bounds.width ||
      std::int64_t{y} + height > bounds.height) {
    return "its rectangle must hold a pixel, and lie inside the capture";
  }
  if (plane == Plane::kColor && region.ranges.size() != 4) return "a colour needs four ranges";
  if (region.ranges.empty()) return "it needs a range";
  const float top = plane == Plane::kDepth ? 1 : 255;
  const auto is_sound = [&](const ValueRange& range) {
    return 0 <= range[0] && range[0] <= range[1] && range[1] <= top;
  };
  if (std::ranges::all_of(region.ranges, is_sound)) return nullptr;
  return plane == Plane::kDepth ? "a range must rise, from 0 to 1 at most"
                                : "a range must rise, from 0 to 255 at most";
}

}  // namespace

bool ExpectedPlane::HoldsFor(const DeviceProfile& profile) const {
  const auto has = [&](const std::vector<SamplePosition>& pattern) {
    return std::ranges::count(profile.sample_positions, pattern) > 0;
  };
  return (!api || api == profile.api) && (!depth_format || depth_format == profile.depth_format) &&
         std::ranges::all_of(sample_positions, has) && profile.subpixel_bits >= subpixel_bits &&
         profile.subtexel_bits >= subtexel_bits;
}

void Validate(const ExpectedPlane& expected, const Frame& frame) {
  const std::vector<const Capture*> captures = CapturesIn(frame);
  const std::size_t number = CaptureNumberOf(expected, frame);
  if (number == captures.size() || !captures[number]->planes.Has(expected.plane)) {
    throw InputError(fmt::format("the frame has no capture {} that reads {}",
                                 Excerpt(expected.capture), NameOf(expected.plane)));
  }
  if (expected.regions.empty()) throw InputError("it needs a region");
  for (std::size_t i = 0; i < expected.regions.size(); ++i) {
    if (const char* flaw =
            FlawOf(expected.regions[i], expected.plane, BoundsOf(frame, *captures[number]))) {
      throw InputError(fmt::format("regions[{}]: {}", i, flaw));
    }
  }
}

std::size_t CaptureNumberOf(const ExpectedPlane& expected, const Frame& frame) {
  const std::vector<const Capture*> captures = CapturesIn(frame);
  return std::ranges::find(captures, expected.capture, &Capture::name) - captures.begin();
}

std::vector<RegionResult> CompareRegions(const ExpectedPlane& expected, const Frame& frame,
                                         const DeviceProfile& profile, const Captures& captures) {
  const std::size_t number = CaptureNumberOf(expected, frame);
  const DepthFormat format = DepthFormatOf(frame, *CapturesIn(frame)[number], profile);
  const auto values_at = [&](int x, int y) {
    return ValuesAt(captures[number], expected.plane, format, x, y);
  };
  std::vector<RegionResult> results;
  for (const auto& [rect, ranges] : expected.regions) {
    RegionResult& result = results.emplace_back(RegionResult{.x = rect.x, .y = rect.y});
    for (int y = rect.y; y < rect.bottom(); ++y) {
      for (int x = rect.x; x < rect.right(); ++x) {
        if (!InRanges(values_at(x, y), ranges) && result.wrong_pixels++ == 0) result = {1, x, y};
      }
    }
    result.actual = values_at(result.x, result.y);
  }
  return results;
}

int WrongPixelsIn(std::span<const RegionResult> results) {
  int wrong = 0;
  for (const RegionResult& result : results) wrong += result.wrong_pixels;
  return wrong;
}

}  // namespace gnomon

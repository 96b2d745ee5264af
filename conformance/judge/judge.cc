#include "conformance/judge/judge.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "conformance/judge/margins.h"
#include "conformance/judge/permitted.h"

namespace gnomon {
namespace {

bool Has(const CapturedPlanes& captured, Plane plane) {
  if (plane == Plane::kColor) return !captured.color.empty();
  return plane == Plane::kDepth ? !captured.depth.empty() : !captured.stencil.empty();
}

// Empty if every pixel is permitted.
Image<PixelMark> MarksOf(const PermittedPlanes& permitted, const CapturedPlanes& captured,
                         Plane plane, const Target& target) {
  Image<PixelMark> marks;
  for (int y = 0; y < target.height; ++y) {
    for (int x = 0; x < target.width; ++x) {
      if (permitted.Permits(captured, plane, x, y)) continue;
      if (marks.empty()) marks = Image<PixelMark>::Filled(target.width, target.height);
      marks.at(x, y) = PixelMark::kWrong;
    }
  }
  for (int y = 0; y < marks.height && plane == Plane::kStencil; ++y) {
    for (const auto& [x, values] : permitted.free[y]) {
      marks.at(x, y) = std::max(marks.at(x, y), PixelMark::kFree);
    }
  }
  return marks;
}

template <class Value>
std::string Describe(const Range<Value>& range) {
  if (range.lo == range.hi) return fmt::format("{}", range.lo);
  return fmt::format("{} to {}", range.lo, range.hi);
}

std::string Describe(const StencilSet& values) {
  std::vector<Range<int>> runs;
  values.ForEach([&](int value) {
    if (runs.empty() || runs.back().hi + 1 != value) runs.push_back({value, value});
    runs.back().hi = value;
  });
  std::vector<std::string> parts;
  parts.reserve(runs.size());
  for (const Range<int>& run : runs) parts.push_back(Describe(run));
  return fmt::format("{}", fmt::join(parts, " or "));
}

void DescribeFirst(const PermittedPlanes& permitted, const CapturedPlanes& captured,
                   DepthFormat format, Finding& finding) {
  const std::vector<PixelMark>& marks = finding.marks.pixels;
  finding.marginal_pixels = static_cast<int>(std::ranges::count(marks, PixelMark::kMarginal));
  finding.wrong_pixels =
      finding.marginal_pixels + static_cast<int>(std::ranges::count(marks, PixelMark::kWrong));
  const auto first = static_cast<int>(std::ranges::max_element(marks) - marks.begin());
  const int x = finding.x = first % finding.marks.width;
  const int y = finding.y = first / finding.marks.width;

  if (finding.plane == Plane::kStencil) {
    finding.actual = fmt::format("{}", captured.stencil.at(x, y));
    finding.permitted = Describe(permitted.StencilAt(x, y));
  } else if (finding.plane == Plane::kDepth) {
    const auto value = [&](StoredDepth depth) {
      return static_cast<float>(DepthValue(depth, format));
    };
    const DepthRange& range = permitted.depth.at(x, y);
    finding.actual = fmt::format("{}", value(captured.depth.at(x, y)));
    finding.permitted = Describe(Range<float>{value(range.lo), value(range.hi)});
  } else {
    const ColorRange& ranges = permitted.color.at(x, y);
    finding.actual = fmt::format("({})", fmt::join(captured.color.at(x, y), ", "));
    finding.permitted = fmt::format("({}, {}, {}, {})", Describe(ranges[0]), Describe(ranges[1]),
                                    Describe(ranges[2]), Describe(ranges[3]));
  }
}

}  // namespace

Judgement Judge(const Frame& frame, const DeviceProfile& profile, const Captures& captures) {
  const std::vector<PermittedPlanes> permitted = Permit(frame, profile);
  Judgement judgement{.free_pixel_share = FreePixelShare(permitted)};
  for (std::size_t index = 0; index < captures.size(); ++index) {
    for (const Plane plane : {Plane::kStencil, Plane::kDepth, Plane::kColor}) {
      if (!Has(captures[index], plane)) continue;
      Image<PixelMark> marks = MarksOf(permitted[index], captures[index], plane, frame.target);
      if (marks.empty()) continue;
      judgement.findings.push_back({.capture = index, .plane = plane, .marks = std::move(marks)});
    }
  }
  if (judgement.findings.empty()) return judgement;

  MarkMargins(frame, profile, judgement.findings);
  for (Finding& finding : judgement.findings) {
    DescribeFirst(permitted[finding.capture], captures[finding.capture],
                  DepthFormatOf(frame.target, profile), finding);
  }
  return judgement;
}

}  // namespace gnomon

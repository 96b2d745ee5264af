#include "conformance/judge/judge.h"

#include <algorithm>

#include "conformance/judge/finding_text.h"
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

void DescribeFirst(const PermittedPlanes& permitted, const CapturedPlanes& captured,
                   DepthFormat format, Finding& finding) {
  const std::vector<PixelMark>& marks = finding.marks.pixels;
  finding.marginal_pixels = static_cast<int>(std::ranges::count(marks, PixelMark::kMarginal));
  finding.wrong_pixels =
      finding.marginal_pixels + static_cast<int>(std::ranges::count(marks, PixelMark::kWrong));
  const auto first = static_cast<int>(std::ranges::max_element(marks) - marks.begin());
  const int x = finding.x = first % finding.marks.width;
  const int y = finding.y = first / finding.marks.width;

  finding.actual = ValueText(captured, finding.plane, x, y, format);
  finding.permitted = PermittedText(permitted, finding.plane, x, y, format);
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

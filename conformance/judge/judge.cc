#include "conformance/judge/judge.h"

#include <algorithm>
#include <cassert>

#include "conformance/judge/finding_text.h"
#include "conformance/judge/permitted.h"

namespace gnomon {

// The loops have no early exit, so that the compiler takes many pixels at once.
bool PermittedPlanes::SurelyPermitsRow(const CapturedPlanes& captured, Plane plane, int y) const {
  const auto holds = [](const auto* ranges, const auto* values, int count) {
    auto outside = decltype(ranges->lo){};
    for (int i = 0; i < count; ++i)
      outside |=
          static_cast<int>(values[i] < ranges[i].lo) | static_cast<int>(values[i] > ranges[i].hi);
    return outside == 0;
  };
  if (plane == Plane::kDepth) return holds(&depth.at(0, y), &captured.depth.at(0, y), depth.width);
  if (plane == Plane::kStencil) {
    return std::equal(&stencil.at(0, y), &stencil.at(0, y) + stencil.width,
                      &captured.stencil.at(0, y));
  }
  static_assert(sizeof(ColorRange) == 4 * sizeof(LevelRange) && sizeof(Rgba8) == 4);
  return holds(reinterpret_cast<const LevelRange*>(&color.at(0, y)),
               reinterpret_cast<const std::uint8_t*>(&captured.color.at(0, y)), 4 * color.width);
}

namespace {

bool Has(const CapturedPlanes& captured, Plane plane) {
  if (plane == Plane::kColor) return !captured.color.empty();
  return plane == Plane::kDepth ? !captured.depth.empty() : !captured.stencil.empty();
}

// Calls visit(x, y) at the pixels that are not permitted, for as long as it returns true.
template <class Visit>
bool ForEachWrongPixel(const PermittedPlanes& permitted, const CapturedPlanes& captured,
                       Plane plane, const Visit& visit) {
  const Rect bounds = permitted.bounds();
  for (int y = 0; y < bounds.height; ++y) {
    if (permitted.SurelyPermitsRow(captured, plane, y)) continue;
    for (int x = 0; x < bounds.width; ++x) {
      if (!permitted.Permits(captured, plane, x, y) && !visit(x, y)) return false;
    }
  }
  return true;
}

}  // namespace

DeviceProfile LoosestProfile() {
  DeviceProfile profile = OracleProfile();
  profile.api = Api::kOpenGl;
  profile.subpixel_bits = 4;
  return profile;
}

Examiner::Examiner(const Frame& frame, const DeviceProfile& profile)
    : permitted_(Permit(frame, profile)) {
  const auto all = PixelMask::Filled(frame.target.width, frame.target.height, 1);
  PermitFlaws(frame, profile, all,
              [&](std::size_t capture, int x, int y, const Possibility& flawed) {
                PermittedPlanes& planes = permitted_[capture];
                if (!planes.color.empty())
                  planes.color.at(x, y) = Hull(planes.color.at(x, y), flawed.color);
                if (!planes.depth.empty())
                  planes.depth.at(x, y) = Hull(planes.depth.at(x, y), flawed.depth);
                if (!planes.stencil.empty() && flawed.stencil != planes.StencilAt(x, y))
                  planes.free[y][x] = planes.StencilAt(x, y) |= flawed.stencil;
              });
}

bool Examiner::Fails(const Captures& captures) const {
  const auto stop = [](int /*x*/, int /*y*/) { return false; };
  for (std::size_t index = 0; index < captures.size(); ++index) {
    for (const Plane plane : ValuesOf<Plane>()) {
      if (Has(captures[index], plane) &&
          !ForEachWrongPixel(permitted_[index], captures[index], plane, stop))
        return true;
    }
  }
  return false;
}

namespace {

// Empty if every pixel is permitted.
Image<PixelMark> MarksOf(const PermittedPlanes& permitted, const CapturedPlanes& captured,
                         Plane plane) {
  const Rect target = permitted.bounds();
  Image<PixelMark> marks;
  ForEachWrongPixel(permitted, captured, plane, [&](int x, int y) {
    if (marks.empty()) marks = Image<PixelMark>::Filled(target.width, target.height);
    marks.at(x, y) = PixelMark::kWrong;
    return true;
  });
  for (int y = 0; y < marks.height && plane == Plane::kStencil; ++y) {
    for (const auto& [x, values] : permitted.free[y]) {
      marks.at(x, y) = std::max(marks.at(x, y), PixelMark::kFree);
    }
  }
  return marks;
}

bool Explains(const Possibility& flawed, const CapturedPlanes& captured, Plane plane, int x,
              int y) {
  if (plane == Plane::kColor) return Contains(flawed.color, captured.color.at(x, y));
  if (plane == Plane::kDepth) return flawed.depth.Contains(captured.depth.at(x, y));
  return flawed.stencil.Contains(captured.stencil.at(x, y));
}

// The findings are in the order of their captures.
void MarkMarginal(const Frame& frame, const DeviceProfile& profile, const Captures& captures,
                  std::vector<Finding>& findings) {
  PermitFlaws(
      frame, profile, WrongPixels(findings),
      [&](std::size_t capture, int x, int y, const Possibility& flawed) {
        for (Finding& each : std::ranges::equal_range(findings, capture, {}, &Finding::capture)) {
          PixelMark& mark = each.marks.at(x, y);
          if (mark == PixelMark::kWrong && Explains(flawed, captures[capture], each.plane, x, y)) {
            mark = PixelMark::kMarginal;
          }
        }
      });
}

}  // namespace

Judgement Judge(const Frame& frame, const DeviceProfile& profile, const Captures& captures) {
  return Judge(frame, profile, Permit(frame, profile), captures);
}

Judgement Judge(const Frame& frame, const DeviceProfile& profile,
                const std::vector<PermittedPlanes>& permitted, const Captures& captures) {
  assert(captures.size() <= permitted.size());
  Judgement judgement{.free_pixel_share = FreePixelShare(permitted)};
  for (std::size_t index = 0; index < captures.size(); ++index) {
    for (const Plane plane : {Plane::kStencil, Plane::kDepth, Plane::kColor}) {
      if (!Has(captures[index], plane)) continue;
      Image<PixelMark> marks = MarksOf(permitted[index], captures[index], plane);
      if (marks.empty()) continue;
      judgement.findings.push_back({.capture = index, .plane = plane, .marks = std::move(marks)});
    }
  }
  if (judgement.findings.empty()) return judgement;

  MarkMarginal(frame, profile, captures, judgement.findings);
  const std::vector<const Capture*> asked = CapturesIn(frame);
  for (Finding& each : judgement.findings) {
    const DepthFormat format = DepthFormatOf(frame, *asked[each.capture], profile);
    each.CountMarks();
    each.actual = ValueText(captures[each.capture], each.plane, each.x, each.y, format);
    each.permitted = PermittedText(permitted[each.capture], each.plane, each.x, each.y, format);
  }
  return judgement;
}

}  // namespace gnomon

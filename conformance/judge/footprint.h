// What one triangle may do at each pixel on any permitted device: cover it or not, with which
// facing and depth. Coverage and planes come from the unclipped, unsnapped homogeneous vertices
// (Olano and Greer 1997, "Triangle Scan Conversion using 2D Homogeneous Coordinates").
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "conformance/judge/freedoms.h"
#include "conformance/judge/geometry.h"
#include "conformance/judge/ranges.h"
#include "conformance/judge/rules.h"
#include "conformance/judge/triangle_stages.h"

namespace gnomon {

struct Touch {
  bool covers = false;          // With no error at all, and top-left ties.
  std::uint8_t near_edges = 0;  // Bit i: the edge opposite corner i may pass on either side.
};

// The flags are spread out, or g++ packs them into a register by way of the stack, which stalls.
struct DepthEstimate {
  DepthRange depth{};
  alignas(4) bool may_be_clipped = false;  // By the near or the far plane.
  alignas(4) bool may_lose_bias = false;   // By clamping, or by rounding in a steep plane.
};

// How a device that is otherwise sound may go wrong at one pixel of a triangle.
enum class Flaw : std::uint8_t {
  kCrack,   // It covers the pixel once too seldom or too often.
  kSliver,  // The same, with either facing and with planes that may be far off.
};

struct MarginalPixel {
  int x = 0;
  int y = 0;
  Flaw flaw = Flaw::kCrack;
};

// Neighbouring pixels of one row.
struct PixelRun {
  int y = 0;
  Range<int> columns{};

  bool empty() const { return columns.lo > columns.hi; }
};

class Footprint {
 public:
  // The outline is cut at `guard_band` times the viewport's size. The triangle and the view are
  // moved back by the offset, so that the sample stands at the pixel's centre.
  Footprint(const Geometry& geometry, TriangleId id, const DrawRules& rules,
            const SampleOffset& offset = {}, double guard_band = 1);

  Rect BoxIn(const Rect& area) const { return Intersect(box_, area); }

  // Writes, for each row of the box that has any, the pixels that the triangle may touch, and
  // returns how many runs that makes. The box is from BoxIn.
  std::size_t Search(const Rect& box, std::span<PixelRun> runs) const;

  // Returns the part of a searched run that the triangle surely covers, and calls
  // visit(x, y, Touch) for each other pixel that it covers or may cover.
  template <class Visit>
  PixelRun Trim(PixelRun run, const Visit& visit) const {
    const auto visit_unless_inside = [&](int x) {
      if (WellInside(x + 0.5, run.y + 0.5)) return false;
      VisitIfTouched(x, run.y, visit);
      return true;
    };
    // An edge's value is monotonic along a row, rounding included, so what lies between two
    // pixels that are well inside is so too.
    auto& [lo, hi] = run.columns;
    while (lo <= hi && visit_unless_inside(lo)) ++lo;
    while (lo < hi && visit_unless_inside(hi)) --hi;
    return run;
  }

  // Calls visit(x, y, Touch) for each pixel of a searched run that the triangle covers or may
  // cover.
  template <class Visit>
  void ForEachTouch(const PixelRun& run, const Visit& visit) const {
    for (int x = run.columns.lo; x <= run.columns.hi; ++x) VisitIfTouched(x, run.y, visit);
  }

  // The same for each pixel of the area.
  template <class Visit>
  void ForEachTouch(const Rect& area, const Visit& visit) const {
    ForEachSearched(area, [&](const PixelRun& run) { ForEachTouch(run, visit); });
  }

  // Calls visit(run) for all that Search finds in the area.
  template <class Visit>
  void ForEachSearched(const Rect& area, const Visit& visit) const {
    constexpr int kRows = 8;
    const Rect box = BoxIn(area);
    std::array<PixelRun, kRows> runs;
    for (int y = box.y; y < box.bottom(); y += kRows) {
      const Rect rows = Intersect(box, {box.x, y, box.width, kRows});
      for (const PixelRun& run : std::span(runs).first(Search(rows, runs))) visit(run);
    }
  }

  // None if the near or the far plane surely cuts the pixel off.
  std::optional<DepthEstimate> DepthAt(int x, int y) const;
  // Holds DepthAt of each of the pixels. None only if they are all cut off.
  std::optional<DepthEstimate> DepthOver(std::span<const PixelRun> runs) const;
  // DepthAt's range alone, for a pixel that is not cut off.
  DepthRange UnclippedDepthAt(int x, int y) const;
  DepthRange AnyDepth() const { return ToStored({0, 1}, freedoms_->storage); }

  // Adds the pixels of the area that lie within float32's error of an edge, or of a line along
  // which a clipper may split the triangle, or on a sliver. A pixel may be added several times.
  void AddMargin(const Rect& area, std::vector<MarginalPixel>& margin) const;

  // The plane that, divided by InverseW, interpolates the corners' values in perspective.
  Linear PlaneOf(const std::array<double, 3>& values) const {
    return PlaneThrough(values, edges_, planes_.inverse_area);
  }
  const Linear& InverseW() const { return planes_.inverse_w; }
  // Where a pixel is shaded, in the planes' own coordinates.
  struct Shaded {
    double x = 0;
    double y = 0;
    double reach = 0;  // How far from there the point may lie. Infinite for no plane.
  };
  Shaded ShadedAt(int x, int y) const;
  // What setting up a plane and evaluating it may add, relative to the corners' values. It is
  // Conditioning::depth_error for values up to 1, with the evaluation counted four times: for this
  // plane, that of 1 / w, and the products and the division between them.
  double PlaneError() const { return 4 * kRoundoff * (4 + conditioning_.thinness); }

  // About how many times the pixel's w the terms of the corners' transforms are. error_z is 4u of
  // the terms of z and of w, so 8u of their mean.
  double CornerSizeOverDistance(int x, int y) const {
    return corners_.error_z / (8 * kRoundoff) * std::abs(planes_.inverse_w.At(x + 0.5, y + 0.5));
  }

  bool empty() const { return box_.empty(); }
  bool through_eye() const { return through_eye_; }
  bool clipped() const { return clipped_; }
  int sign() const { return planes_.sign; }  // 1 if clockwise in the image, else -1.
  bool facing_unsure() const { return facing_unsure_; }
  // Bit i: the near or the far plane may cut the edge opposite corner i.
  std::uint8_t cut_edges() const;
  bool at_planes() const { return corners_.at_planes != 0; }

 private:
  // What the errors at a pixel grow with.
  struct Sensitivity {
    double inverse_w = 0;
    std::array<double, 3> edges{};  // The size of each one's value, if a corner is behind the eye.
  };

  // Where the search of row y ends on one side: column + per_row y, for a pixel's index.
  struct Fence {
    double column = 0;
    double per_row = 0;

    double At(double y) const { return column + per_row * y; }
  };

  Rect BoxAround(const Interval& xs, const Interval& ys, double reach) const;
  Rect BoxNearEye(std::span<const Homogeneous> outline, double least_w) const;
  static Fence FenceAt(const Linear& line, double value);  // Where the line has this value.
  void SetUpSearch();
  bool IsSteep() const;
  template <class Size>
  Sensitivity SensitivityBy(const Size& size) const;  // size(plane) bounds its absolute value.
  Sensitivity SensitivityAt(double x, double y) const;
  double ReachOf(const Sensitivity& sensitivity) const;
  double DepthErrorOf(const Sensitivity& sensitivity) const;
  std::optional<DepthEstimate> Estimate(const Interval& z, double error) const;
  DepthEstimate InWindow(const Interval& z, double error) const;
  Interval BiasStep(const Interval& window) const;
  Interval Bias(const Interval& window, double depth_error) const;
  Interval CornerClamping(const Interval& bias) const;

  bool BordersThinPiece(std::size_t i, std::size_t j) const;

  void AddPixelsNear(const EdgeModel& edge, double reach, Flaw flaw, const Rect& box,
                     std::vector<MarginalPixel>& margin) const;
  static bool EndsLeaveNear(const EdgeModel& edge, double x, double y, double reach);

  template <class Visit>
  void VisitIfTouched(int x, int y, const Visit& visit) const {
    const Touch touch = TouchAt(x + 0.5, y + 0.5);
    if (touch.covers || touch.near_edges != 0) visit(x, y, touch);
  }

  bool WellInside(double x, double y) const {
    const auto inside = [&](const EdgeModel& edge) {
      return edge.line.At(x, y) > std::max(edge.band, 0.0);
    };
    return !through_eye_ && inside(edges_[0]) && inside(edges_[1]) && inside(edges_[2]);
  }

  Touch TouchAt(double x, double y) const {
    if (through_eye_) return {.near_edges = 7};
    Touch touch{.covers = true};
    for (int i = 0; i < 3; ++i) {
      const EdgeModel& edge = edges_[i];
      const double value = edge.line.At(x, y);
      if (value > edge.band && value > 0) continue;
      const bool top_left = edge.line.per_x > 0 || (edge.line.per_x == 0 && edge.line.per_y > 0);
      if (value < 0 || (value == 0 && !top_left)) touch.covers = false;
      if (std::abs(value) <= edge.band && EndsLeaveNear(edge, x, y, edge.reach)) {
        touch.near_edges |= 1 << i;
      }
    }
    return touch;
  }

  const DrawRules* rules_;
  const Freedoms* freedoms_;

  SampleOffset offset_;
  TriangleCorners corners_;
  Movement movement_{};
  std::array<EdgeModel, 3> edges_{};
  ScreenOutline outline_;
  Conditioning conditioning_{};
  TrianglePlanes planes_{};

  Rect box_{};
  std::array<Fence, 3> left_{};
  std::array<Fence, 3> right_{};
  bool clipped_ = false;
  bool cut_at_sides_ = false;
  bool steep_ = false;  // Rounding in its plane may swallow a bias.
  bool facing_unsure_ = false;
  bool through_eye_ = false;
};

}  // namespace gnomon

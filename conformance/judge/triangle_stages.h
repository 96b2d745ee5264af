// The stages that bound how a device may set one triangle up. Each reads only the earlier ones:
//
//   CornersOf ─► Outline ─► PutOnScreen ─► ConditioningOf
//        └─────► ModelEdge ─► PlanesOf
//
// Below, u is kRoundoff. A float32 operation adds at most u times its result, so n of them in a row
// add n u times the size of their terms (Higham 2002, "Accuracy and Stability of Numerical
// Algorithms", section 3.1).
#pragma once

#include <array>
#include <boost/container/static_vector.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

#include "conformance/judge/geometry.h"

namespace gnomon {

// The part of a triangle or an edge that is in view, for the judge's error bounds. It shares no
// code with the oracle's clipper, so that a fault there cannot excuse itself.

// The view volume, with each plane moved outwards by the error of what is clipped to it.
struct ViewVolume {
  Interval xs{};  // In pixels.
  Interval ys{};
  bool near_and_far = true;
  double error_xy = 0;
  double error_z = 0;
};

// Six planes leave at most nine corners of a convex polygon; the rest is room for rounding.
inline constexpr std::size_t kMostOutlineCorners = 12;

class Outline {
 public:
  // Two corners are an edge, and three a triangle.
  Outline(std::span<const Homogeneous> corners, const ViewVolume& view);

  std::span<const Homogeneous> corners() const { return {corners_.data(), corners_.size()}; }
  bool clipped() const { return clipped_; }

 private:
  void Cut(const ViewVolume& view, int plane);

  boost::container::static_vector<Homogeneous, kMostOutlineCorners> corners_;
  bool clipped_ = false;
};

inline constexpr Interval kAnyDepth{-0x1p200, 0x1p200};

// A function of a position in pixels.
struct Linear {
  double per_x = 0;
  double per_y = 0;
  double constant = 0;

  double At(double x, double y) const { return per_x * x + (per_y * y + constant); }
  // The most it changes by within a square of half side 1.
  double Slope() const { return std::abs(per_x) + std::abs(per_y); }
};

// The line through two points. Swapping them negates every bit of it, so that the two triangles on
// an edge agree about each pixel.
inline Linear LineThrough(const Homogeneous& a, const Homogeneous& b) {
  return {a.y * b.w - a.w * b.y, a.w * b.x - a.x * b.w, a.x * b.y - a.y * b.x};
}

double LeastW(std::span<const Homogeneous> corners);

// An error of x or y, after the division by w.
double ErrorInPixels(double error, double w);

// What the triangle's three vertices come to.
struct TriangleCorners {
  std::array<Homogeneous, 3> at{};
  double error_xy = 0;  // The largest of any vertex, as are the next.
  double error_z = 0;
  Interval depths{kInfinity, -kInfinity};  // Before the depth range.
  double depth_error = 0;                  // error_z after the division by w.
  std::uint8_t at_planes = 0;              // Bit i: the near or the far plane may cut corner i off.
  bool on_grid = true;
  bool behind_eye = false;
};

TriangleCorners CornersOf(const Geometry& geometry, TriangleId id, const SampleOffset& offset);

// How far the corners may move, in pixels along each axis.
struct Movement {
  double snap = 0;
  double hairline = 0;  // By float32's error alone.
  double reach = 0;     // In all.

  // The most that twice an area may change by. `extent` is the sum of its box's sides. Twice the
  // area is the cross product of two sides. Each of their four components moves by at most 2 reach,
  // and their sizes add up to at most 2 extent, which gives the first term. The second is the two
  // products of the moves themselves.
  double AreaDoubt(double extent) const { return 4 * reach * extent + 8 * reach * reach; }
};

struct EdgeModel {
  Linear line;  // Positive on the triangle's side, once PlanesOf has turned it.
  Homogeneous from;
  Homogeneous to;
  double reach = 0;  // How far it may move, in pixels.
  double band = -1;  // The largest |line| at which it may be near; negative for never.
  double hairline = -1;
};

// Reads only the edge's own ends, so that both of its triangles get the same model.
void ModelEdge(const JudgedVertex& from, const JudgedVertex& to, const ViewVolume& view,
               bool clipped, const Freedoms& freedoms, EdgeModel& edge);

// The part in view, after the division by w.
struct ScreenOutline {
  struct Point {
    double x = 0;
    double y = 0;
    double z = 0;
  };

  boost::container::static_vector<Point, kMostOutlineCorners> points;
  Interval xs{kInfinity, -kInfinity};
  Interval ys{kInfinity, -kInfinity};
  double twice_area = 0;
};

inline double TwiceArea(const ScreenOutline::Point& a, const ScreenOutline::Point& b,
                        const ScreenOutline::Point& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

// Every corner is before the eye. It fills an empty one in place, as a copy would cost as much.
void PutOnScreen(const Outline& outline, ScreenOutline& screen);

// How much set-up magnifies errors. A clipper may cut any piece from the outline, and a thin
// piece's plane is ill conditioned, so each is the worst over all triples of its points.
struct Conditioning {
  // A gradient is a difference of products like dz dy, over twice the area. Carried across the
  // piece's width dx, its rounding grows to dz times this: dx dy over twice the area.
  double thinness = 0;
  // What set-up, interpolation and storage may add to depth. Evaluating a plane takes two products
  // and two sums, or 4u of the depth. A gradient takes four operations too, or 4u dz thinness.
  double depth_error = 0;
  // What an error in the corners' depths does to the gradient. That is the sum of each depth times
  // the opposite edge, over twice the area, and the edges add up to twice the box's sides.
  double slope_leverage = 0;
};

Conditioning ConditioningOf(const ScreenOutline& outline, const Movement& movement);

struct TrianglePlanes {
  int sign = 1;             // 1 if clockwise in the image, else -1.
  double inverse_area = 0;  // 0 if the triangle has no plane.
  Linear depth{};
  Linear inverse_w{};
  // The most that snapping may move the corners' weights by, together. A weight is
  // w edge / determinant, so it moves by that function's slope times the snap.
  double drift = 0;
};

// It also turns the edges' lines to face inwards.
TrianglePlanes PlanesOf(const TriangleCorners& corners, const Movement& movement,
                        std::array<EdgeModel, 3>& edges);

// The plane that, divided by that of 1 / w, interpolates the corners' values in perspective.
Linear PlaneThrough(const std::array<double, 3>& values, const std::array<EdgeModel, 3>& edges,
                    double inverse_area);

}  // namespace gnomon

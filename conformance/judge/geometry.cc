#include "conformance/judge/geometry.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "conformance/judge/interner.h"
#include "reference/frame/api_rules.h"
#include "reference/frame/playback.h"

namespace gnomon {
namespace {

bool IsDenormal(float value) { return std::fpclassify(value) == FP_SUBNORMAL; }

// One row of the matrix times the position.
struct DotProduct {
  std::array<double, 4> terms{};  // Exact: each is a product of two floats.
  double value = 0;
  double magnitude = 0;
  double flushed = 0;  // What a device may lose by taking denormal numbers for zero.

  DotProduct(const Float4x4& matrix, std::size_t row, const Float4& position) {
    for (std::size_t i = 0; i < 4; ++i) {
      terms[i] = double{matrix[4 * row + i]} * position[i];
      value += terms[i];
      magnitude += std::abs(terms[i]);
      if (IsDenormal(matrix[4 * row + i]) || IsDenormal(position[i])) flushed += std::abs(terms[i]);
    }
    // So may each product and each sum. Beside larger terms that is less than their rounding.
    if (magnitude > 0 && magnitude * kRoundoff < 8 * kLeastNormal) flushed += 8 * kLeastNormal;
  }

  // Four roundings bound a dot product of four terms.
  double Error() const { return 4 * kRoundoff * magnitude + flushed; }

  // True if every term and partial sum fits a float, so that no order of adding rounds.
  bool Exact() const {
    if (magnitude == 0) return true;
    if (flushed > 0) return false;
    const double per_last_place = std::ldexp(1.0, 23 - std::ilogb(magnitude));
    return std::ranges::all_of(terms, [&](double term) {
      return term * per_last_place == std::trunc(term * per_last_place);
    });
  }
};

bool IsPowerOfTwo(double value) {
  return value > 0 && (std::bit_cast<std::uint64_t>(value) << 12) == 0;
}

JudgedVertex Project(const State& state, const Target& target, const Float4& position,
                     double grid) {
  const Float4x4& matrix = state.matrix;
  const Rect viewport = ViewportOf(state, target);
  const DotProduct x(matrix, 0, position);
  const DotProduct y(matrix, 1, position);
  const DotProduct z(matrix, 2, position);
  const DotProduct w(matrix, 3, position);
  const double half_width = 0.5 * viewport.width;
  const double half_height = 0.5 * viewport.height;
  const double center_x = viewport.x + half_width;
  const double center_y = viewport.y + half_height;
  // An API whose rows run upwards measures the viewport's centre from the other side.
  const double reach_y = std::max(center_y, target.height - center_y);

  // A sum may overflow, or the reciprocal of w be flushed. Such a vertex may land anywhere, as one
  // at the eye does.
  if (std::max({x.magnitude, y.magnitude, z.magnitude, w.magnitude}) > 1 / kLeastNormal) {
    return {.error_xy = 1, .error_z = 1, .at_planes = true, .extreme = true};
  }
  const double error_xy = std::max(x.Error() * half_width + w.Error() * center_x,
                                   y.Error() * half_height + w.Error() * reach_y);
  const double error_z = z.Error() + w.Error();
  JudgedVertex vertex{.at = {x.value * half_width + w.value * center_x,
                             w.value * center_y - y.value * half_height, z.value, w.value},
                      .error_xy = static_cast<float>(std::min(error_xy, 0x1p120)),
                      .error_z = static_cast<float>(std::min(error_z, 0x1p120)),
                      .extreme = x.flushed + y.flushed + w.flushed > 0};

  const bool exact_w = IsPowerOfTwo(w.value) && w.Exact();
  const double margin = exact_w && z.Exact() ? 0 : error_z;
  vertex.at_planes = z.value < margin || z.value > w.value - margin;

  const auto on_grid = [&](const DotProduct& clip, int size, double window) {
    const double steps = window / w.value / grid;
    return IsPowerOfTwo(size) && std::abs(clip.value) <= w.value && steps == std::trunc(steps) &&
           clip.Exact();
  };
  vertex.on_grid = exact_w && on_grid(x, viewport.width, vertex.at.x) &&
                   on_grid(y, viewport.height, vertex.at.y);
  return vertex;
}

class GeometryBuilder {
 public:
  explicit GeometryBuilder(const Freedoms& freedoms) : freedoms_(freedoms) {}

  void Add(const Playback& playback, const Draw& draw) {
    const State& state = playback.state();
    const Target& target = playback.bound();
    const Rect viewport = ViewportOf(state, target);
    struct Transform {
      Float4x4 matrix;
      Rect viewport;
      int height;  // An API whose rows run upwards places the viewport by it.
      int samples;
      int window;
    };
    const std::uint32_t transform = transforms_.IdOf(std::bit_cast<Interner<23>::Key>(Transform{
        state.matrix, viewport, target.height, target.samples, static_cast<int>(target.window)}));

    const VertexFetch fetch(playback, draw);
    std::vector<DrawnTriangle>& drawn = geometry_.draws.emplace_back();
    drawn.reserve(draw.count / 3);
    for (std::size_t first = 0; first < draw.count; first += 3) {
      std::array<VertexId, 3> corners{};
      for (std::size_t i = 0; i < 3; ++i) {
        const Float4 position = fetch.Position(fetch.VertexAt(first + i));
        const auto bits = std::bit_cast<std::array<std::uint32_t, 4>>(position);
        corners[i] = vertices_.IdOf({transform, bits[0], bits[1], bits[2], bits[3]});
        if (corners[i] < geometry_.vertices.size()) continue;
        geometry_.vertices.push_back(Project(state, target, position, freedoms_.grid));
      }
      const TriangleId id = triangles_.IdOf(corners);
      if (id == geometry_.triangles.size()) geometry_.triangles.push_back(corners);
      drawn.push_back(WithRows(id, target.samples > 1 ? 0.5 : 0));
    }
  }

  Geometry Take() { return std::move(geometry_); }

 private:
  DrawnTriangle WithRows(TriangleId id, double sample_reach) const {
    const auto& corners = geometry_.triangles[id];
    // A repeated vertex leaves no area on any device.
    if (corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0]) {
      return {id, 0, 0};
    }
    Interval rows{std::numeric_limits<double>::max(), std::numeric_limits<double>::lowest()};
    double least_w = std::numeric_limits<double>::max();
    double error = 0;
    for (const VertexId corner : corners) {
      const JudgedVertex& vertex = geometry_.vertices[corner];
      if (vertex.at.w <= 0) return {id, 0, kMaxImageSize};
      rows = Hull(rows, {vertex.at.y / vertex.at.w, vertex.at.y / vertex.at.w});
      least_w = std::min(least_w, vertex.at.w);
      error = std::max<double>(error, vertex.error_xy);
    }
    if (least_w <= error) return {id, 0, kMaxImageSize};
    const double reach = sample_reach + freedoms_.snap + error / least_w;
    const auto row = [](double y) {
      return static_cast<std::int16_t>(std::clamp<double>(y, 0, kMaxImageSize));
    };
    return {id, row(std::ceil(rows.lo - reach - 0.5)), row(rows.hi + reach + 0.5)};
  }

  Freedoms freedoms_;
  Interner<23> transforms_;
  Interner<5> vertices_;
  Interner<3> triangles_;
  Geometry geometry_;
};

}  // namespace

Geometry GeometryOf(const Frame& frame, const Freedoms& freedoms) {
  GeometryBuilder builder(freedoms);
  Playback playback(frame);
  for (const Command& command : frame.commands) {
    playback.Apply(command);
    if (const auto* draw = std::get_if<Draw>(&command)) builder.Add(playback, *draw);
  }
  return builder.Take();
}

}  // namespace gnomon

#include "conformance/judge/geometry.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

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
    const Target& target = playback.bound();
    const std::uint32_t transform = TransformOf(playback.state(), target);
    const std::uint32_t list = ListOf(transform, playback.state(), draw);
    geometry_.list_of_draw.push_back(list);
    if (list < geometry_.lists.size()) return;

    const VertexFetch fetch(playback, draw);
    const auto key_of = [&](const Float4& position) {
      const auto bits = std::bit_cast<std::array<std::uint32_t, 4>>(position);
      return Interner<5>::Key{transform, bits[0], bits[1], bits[2], bits[3]};
    };
    const auto id_of = [&](std::size_t vertex) {
      Recent& recent = recent_[vertex % recent_.size()];
      if (recent.list == list && recent.vertex == vertex) return recent.id;
      const Float4 position = fetch.Position(vertex);
      recent = {vertex, list, vertices_.IdOf(key_of(position))};
      if (recent.id == geometry_.vertices.size())
        geometry_.vertices.push_back(Project(playback.state(), target, position, freedoms_.grid));
      return recent.id;
    };
    std::vector<DrawnTriangle> drawn(draw.count / 3);
    // In batches, so that the interners' misses of the cache overlap.
    std::array<std::array<VertexId, 3>, 32> batch{};
    for (std::size_t first = 0; first < drawn.size(); first += batch.size()) {
      const std::size_t count = std::min(batch.size(), drawn.size() - first);
      for (std::size_t corner = 0; vertices_.IsLarge() && corner < 3 * count; ++corner)
        vertices_.Expect(key_of(fetch.Position(fetch.VertexAt(3 * first + corner))));
      for (std::size_t k = 0; k < count; ++k) {
        for (std::size_t i = 0; i < 3; ++i)
          batch[k][i] = id_of(fetch.VertexAt(3 * (first + k) + i));
        triangles_.Expect(batch[k]);
      }
      for (std::size_t k = 0; k < count; ++k)
        drawn[first + k] = {triangles_.IdOf(batch[k]), RowsOf(batch[k], target)};
    }
    geometry_.lists.emplace_back(std::move(drawn));
  }

  void NoteBufferUpdate() { ++buffer_updates_; }

  Geometry Take() {
    geometry_.triangles = triangles_.TakeKeys();
    return std::move(geometry_);
  }

 private:
  // A vertex of a buffer that a list has met.
  struct Recent {
    std::size_t vertex = 0;
    std::uint32_t list = ~0U;
    VertexId id = 0;
  };

  std::uint32_t TransformOf(const State& state, const Target& target) {
    struct Transform {
      Float4x4 matrix;
      Rect viewport;
      int height;  // An API whose rows run upwards places the viewport by it.
      int samples;
      int window;
    };
    return transforms_.IdOf(std::bit_cast<Interner<23>::Key>(
        Transform{state.matrix, ViewportOf(state, target), target.height, target.samples,
                  static_cast<int>(target.window)}));
  }

  // The key holds all that VertexFetch reads to find a corner's position.
  std::uint32_t ListOf(std::uint32_t transform, const State& state, const Draw& draw) {
    struct Source {
      std::array<std::uint32_t, 6> draw;
      std::array<int, 6> fetch;
      Float4 light;
    };
    const bool extrudes = state.shader == Shader::kExtrude;
    const VertexLayout& layout = state.layout;
    return lists_.IdOf(std::bit_cast<Interner<16>::Key>(Source{
        {transform, buffer_updates_, draw.first, draw.count, draw.base_vertex, draw.vertex_offset},
        {state.vertex_buffer, state.index_buffer ? static_cast<int>(*state.index_buffer) : -1,
         layout.stride, layout.position, layout.position_size, static_cast<int>(extrudes)},
        extrudes ? state.light : Float4{}}));
  }

  RowSpan RowsOf(const std::array<VertexId, 3>& corners, const Target& target) const {
    // A repeated vertex leaves no area on any device.
    if (corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0]) return {};
    Interval xs{kInfinity, -kInfinity};
    Interval ys = xs;
    double least_w = kInfinity;
    double error = 0;
    for (const VertexId corner : corners) {
      const JudgedVertex& vertex = geometry_.vertices[corner];
      if (vertex.at.w <= 0) return {0, kMaxImageSize};
      xs = Hull(xs, {vertex.at.x / vertex.at.w, vertex.at.x / vertex.at.w});
      ys = Hull(ys, {vertex.at.y / vertex.at.w, vertex.at.y / vertex.at.w});
      least_w = std::min(least_w, vertex.at.w);
      error = std::max<double>(error, vertex.error_xy);
    }
    if (least_w <= error) return {0, kMaxImageSize};
    const double reach = (target.samples > 1 ? 0.5 : 0) + freedoms_.snap + error / least_w;
    // The first pixel whose centre is within reach, and the one after the last.
    const auto pixels = [](const Interval& extent, double margin) {
      const auto held = [](double at) { return std::clamp<double>(at, 0, kMaxImageSize); };
      return RowSpan{static_cast<std::int16_t>(CeilToInt(held(extent.lo - margin - 0.5))),
                     static_cast<std::int16_t>(held(extent.hi + margin + 0.5))};
    };
    const RowSpan rows = pixels(ys, reach);
    const RowSpan columns = pixels(xs, reach + kSearchRoom);
    return rows.top < rows.bottom && columns.top < columns.bottom ? rows : RowSpan{};
  }

  Freedoms freedoms_;
  std::uint32_t buffer_updates_ = 0;
  Interner<23> transforms_;
  Interner<16> lists_;
  Interner<5> vertices_;
  Interner<3> triangles_;
  std::vector<Recent> recent_{1024};
  Geometry geometry_;
};

}  // namespace

DrawnTriangles::DrawnTriangles(std::vector<DrawnTriangle> triangles)
    : triangles_(std::move(triangles)), groups_((triangles_.size() + kGroupSize - 1) / kGroupSize) {
  for (std::size_t index = 0; index < triangles_.size(); ++index) {
    const RowSpan& rows = triangles_[index].rows;
    RowSpan& group = groups_[index / kGroupSize];
    group = {std::min(group.top, rows.top), std::max(group.bottom, rows.bottom)};
  }
}

Geometry GeometryOf(const Frame& frame, const Freedoms& freedoms) {
  GeometryBuilder builder(freedoms);
  Playback playback(frame);
  for (const Command& command : frame.commands) {
    playback.Apply(command);
    if (std::holds_alternative<UpdateBuffer>(command)) builder.NoteBufferUpdate();
    if (const auto* draw = std::get_if<Draw>(&command)) builder.Add(playback, *draw);
  }
  return builder.Take();
}

}  // namespace gnomon

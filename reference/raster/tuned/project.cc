#include "reference/raster/tuned/block_setup.h"

#include <algorithm>
#include <optional>
#include <span>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/raster/tuned/project.cc"
#include <hwy/foreach_target.h>  // Includes this file again for each target.

#include <hwy/highway.h>

#include "reference/raster/tuned/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gnomon::HWY_NAMESPACE {
namespace {

using Block = ProjectedBlock;

constexpr std::size_t kCorners = 3 * Block::kTriangles;

// A bit for each plane of the view that a corner lies beyond, and one for any need to clip.
constexpr int kSides = 15;
constexpr int kNearAndFar = 48;
constexpr int kMustClip = 64;

HWY_INLINE DoubleVec BitIfLess(DoubleVec a, DoubleVec b, int bit) {
  return hn::IfThenElseZero(hn::Lt(a, b), AllDoubles(bit));
}

// Compares where Clip looks at the sign of a sum or a difference, which is the same thing.
HWY_INLINE HalfIntVec Outcodes(DoubleVec x, DoubleVec y, DoubleVec z, DoubleVec w, bool clamp) {
  const DoubleVec zero = hn::Zero(Doubles());
  DoubleVec code = hn::Add(hn::Add(BitIfLess(x, hn::Neg(w), 1), BitIfLess(w, x, 2)),
                           hn::Add(BitIfLess(y, hn::Neg(w), 4), BitIfLess(w, y, 8)));
  if (!clamp) code = hn::Add(code, hn::Add(BitIfLess(z, zero, 16), BitIfLess(w, z, 32)));
  const auto beyond_guard = hn::Or(
      hn::Lt(hn::Mul(AllDoubles(kGuardBand), w), hn::Max(hn::Abs(x), hn::Abs(y))), hn::Le(w, zero));
  return hn::DemoteTo(HalfInts(),
                      hn::Add(code, hn::IfThenElseZero(beyond_guard, AllDoubles(kMustClip))));
}

// `ratio` runs from -1 to 1 across the viewport.
HWY_INLINE HalfIntVec Snapped(DoubleVec ratio, int origin, int size, int sample_offset) {
  const DoubleVec guarded = hn::Clamp(ratio, AllDoubles(-kGuardBand), AllDoubles(kGuardBand));
  const DoubleVec pixels =
      hn::Add(AllDoubles(origin), hn::Mul(hn::Add(AllDoubles(1), guarded), AllDoubles(0.5 * size)));
  const DoubleVec shifted = hn::Add(hn::Mul(pixels, AllDoubles(kSubpixels)), AllDoubles(kRounder));
  return hn::DemoteTo(HalfInts(), hn::Sub(shifted, AllDoubles(kRounder + sample_offset)));
}

// Takes a block of triangles from indices to snapped pieces, with one transform for each vertex.
class Projector {
 public:
  Projector(const Pipeline& pipeline, Block& block) : pipeline_(pipeline), block_(block) {}

  void Run(std::size_t first, std::size_t count) {
    Fetch(first, count);
    Transform();
    Assemble(count);
    block_.count = 0;
    if (piece_count_ == 0) return;
    ToWindow();
    KeepPiecesWithCenters();
  }

 private:
  // Those that are fetched, and those that clipping makes.
  static constexpr std::size_t kVertices = 3 * kCorners;
  template <class Value>
  using PerVertex = std::array<Value, kVertices + kMaxInts>;

  struct Corners {
    std::array<std::uint16_t, 3> vertices;
    std::uint8_t triangle;
    std::uint8_t scalar;
  };

  // A corner shares the vertex of the first corner in its slot of a table, if their indices agree.
  HWY_NOINLINE void Fetch(std::size_t first, std::size_t count) {
    const VertexFetch fetch = pipeline_.fetch;
    const std::size_t corners = 3 * count;
    std::array<std::size_t, kCorners> indices;
    for (std::size_t i = 0; i < corners; ++i) indices[i] = fetch.VertexAt(3 * first + i);
    std::array<std::uint16_t, 1024> owners;
    for (std::size_t i = corners; i-- > 0;) {
      owners[indices[i] % owners.size()] = static_cast<std::uint16_t>(i);
    }
    std::array<std::uint16_t, kCorners> owner_of;
    std::array<std::uint16_t, kCorners> vertex_of_owner;
    std::array<std::size_t, kCorners> distinct;
    std::size_t size = 0;
    // Without branches, which could not be predicted.
    for (std::size_t i = 0; i < corners; ++i) {
      const std::size_t index = indices[i];
      const std::size_t first_in_slot = owners[index % owners.size()];
      const std::size_t back =
          (i - first_in_slot) * static_cast<std::size_t>(indices[first_in_slot] == index);
      owner_of[i] = static_cast<std::uint16_t>(i - back);
      vertex_of_owner[i] = static_cast<std::uint16_t>(size);
      distinct[size] = index;
      size += static_cast<std::size_t>(back == 0);
    }
    for (std::size_t i = 0; i < corners; ++i) vertex_of_[i] = vertex_of_owner[owner_of[i]];
    CopyPositions(fetch, std::span(distinct).first(size), positions_.data());
    std::fill_n(&positions_[4 * size], 4 * kMaxDoubles, 0.0F);
    vertex_count_ = size;
  }

  static HWY_NOINLINE void CopyPositions(const VertexFetch& fetch,
                                         std::span<const std::size_t> vertices,
                                         float* HWY_RESTRICT to) {
    for (std::size_t i = 0; i < vertices.size(); ++i) {
      const Float4 position = fetch.Position(vertices[i]);
      for (std::size_t c = 0; c < 4; ++c) to[4 * i + c] = position[c];
    }
  }

  // As the plain path's, operation for operation.
  HWY_NOINLINE void Transform() {
    const Doubles doubles;
    std::array<double, 16> matrix{};
    std::ranges::copy(pipeline_.state.matrix, matrix.begin());
    const bool clamp = pipeline_.state.depth.clamp;
    const std::size_t count = vertex_count_;
    for (std::size_t i = 0; i < count; i += hn::Lanes(doubles)) {
      const hn::Rebind<float, Doubles> floats;
      auto in_x = hn::Zero(floats);
      auto in_y = in_x;
      auto in_z = in_x;
      auto in_w = in_x;
      hn::LoadInterleaved4(floats, &positions_[4 * i], in_x, in_y, in_z, in_w);
      const auto row = [&](std::size_t r) HWY_ATTR {
        const auto term = [&](std::size_t c, decltype(in_x) coordinate) HWY_ATTR {
          return hn::Mul(AllDoubles(matrix[4 * r + c]), hn::PromoteTo(doubles, coordinate));
        };
        const DoubleVec sum =
            hn::Add(hn::Add(term(0, in_x), term(1, in_y)), hn::Add(term(2, in_z), term(3, in_w)));
        hn::StoreU(sum, doubles, &clip_[r][i]);
        return sum;
      };
      hn::StoreU(Outcodes(row(0), row(1), row(2), row(3), clamp), HalfInts(), &outcodes_[i]);
    }
  }

  // Drops the triangles beyond one plane of the view, and clips those that need it.
  HWY_NOINLINE void Assemble(std::size_t count) {
    const bool scalar = pipeline_.options->snap || ShadesOneByOne(pipeline_);
    const bool clips = !scalar && !InterpolatesInVectors(pipeline_);
    std::optional<ClipPolygon> polygon;
    std::size_t size = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint16_t a = vertex_of_[3 * i];
      const std::uint16_t b = vertex_of_[3 * i + 1];
      const std::uint16_t c = vertex_of_[3 * i + 2];
      if ((outcodes_[a] & outcodes_[b] & outcodes_[c] & (kSides | kNearAndFar)) != 0) continue;
      const bool cut =
          ((outcodes_[a] | outcodes_[b] | outcodes_[c]) & (kNearAndFar | kMustClip)) != 0;
      pieces_[size] = {
          {a, b, c}, static_cast<std::uint8_t>(i), static_cast<std::uint8_t>(scalar || cut)};
      if (cut && clips) {
        size += ClipPiece(size, count - i, polygon ? *polygon : polygon.emplace());
      } else {
        ++size;
      }
    }
    piece_count_ = size;
  }

  // Replaces a triangle by its fan, if that leaves room for the triangles that remain. Returns how
  // many pieces stand in its place.
  HWY_INLINE std::size_t ClipPiece(std::size_t at, std::size_t remaining, ClipPolygon& polygon) {
    const Corners whole = pieces_[at];
    polygon.size = 3;
    for (std::size_t corner = 0; corner < 3; ++corner) {
      for (std::size_t c = 0; c < 4; ++c) {
        polygon.corners[corner].position[c] = clip_[c][whole.vertices[corner]];
      }
    }
    Clip(polygon, pipeline_.state.depth.clamp);
    if (polygon.size < 3) return 0;
    const std::size_t fan = polygon.size - 2;
    if (at + fan + remaining > Block::kPieces || vertex_count_ + polygon.size > kVertices) return 1;
    const auto vertex = [&](std::size_t corner) {
      return static_cast<std::uint16_t>(vertex_count_ + corner);
    };
    for (std::size_t corner = 0; corner < polygon.size; ++corner) {
      for (std::size_t c = 0; c < 4; ++c) {
        clip_[c][vertex(corner)] = polygon.corners[corner].position[c];
      }
    }
    for (std::size_t i = 0; i < fan; ++i) {
      pieces_[at + i] = {{vertex(0), vertex(i + 1), vertex(i + 2)}, whole.triangle, 0};
    }
    vertex_count_ += polygon.size;
    return fan;
  }

  // As the plain path's, operation for operation.
  HWY_NOINLINE void ToWindow() {
    const Doubles doubles;
    const HalfInts ints;
    const Rect viewport = pipeline_.viewport;
    const Rect drawable = pipeline_.drawable;
    const int offset_x = SubpixelsToSample(pipeline_, 0);
    const int offset_y = SubpixelsToSample(pipeline_, 1);
    const double near = pipeline_.state.depth.range_min;
    const double far = pipeline_.state.depth.range_max;
    const double scale = DepthScale(pipeline_.format);
    const std::size_t count = vertex_count_;
    for (auto& coordinate : clip_) std::fill_n(&coordinate[count], kMaxDoubles, 0.0);
    for (std::size_t i = 0; i < count; i += hn::Lanes(doubles)) {
      // A vertex without a positive w is clipped, and what is stored for it has no effect.
      const DoubleVec one = AllDoubles(1);
      const DoubleVec w = hn::LoadU(doubles, &clip_[3][i]);
      const DoubleVec inverse_w =
          hn::Div(one, hn::IfThenElse(hn::Gt(w, hn::Zero(doubles)), w, one));
      const auto ratio = [&](std::size_t c) HWY_ATTR {
        return hn::Mul(hn::LoadU(doubles, &clip_[c][i]), inverse_w);
      };
      const HalfIntVec x = Snapped(ratio(0), viewport.x, viewport.width, offset_x);
      const HalfIntVec y = Snapped(hn::Neg(ratio(1)), viewport.y, viewport.height, offset_y);
      const DoubleVec depth = hn::Add(AllDoubles(near), hn::Mul(ratio(2), AllDoubles(far - near)));
      hn::StoreU(x, ints, &x_[i]);
      hn::StoreU(y, ints, &y_[i]);
      hn::StoreU(hn::Mul(depth, AllDoubles(scale)), doubles, &depth_[i]);
      hn::StoreU(inverse_w, doubles, &inverse_w_[i]);
      const auto next_center = [&](HalfIntVec at, int least, int end) HWY_ATTR {
        return hn::Clamp(
            hn::ShiftRight<kSubpixelBits>(hn::Add(at, hn::Set(ints, kSubpixels / 2 - 1))),
            hn::Set(ints, least), hn::Set(ints, end));
      };
      hn::StoreU(hn::Or(next_center(x, drawable.x, drawable.right()),
                        hn::ShiftLeft<16>(next_center(y, drawable.y, drawable.bottom()))),
                 ints, &next_centers_[i]);
    }
  }

  // Bounds are empty if all corners have the same next column, or the same next row.
  HWY_NOINLINE void KeepPiecesWithCenters() {
    std::array<Corners, Block::kPieces> kept;
    std::size_t count = 0;
    for (const Corners& piece : std::span(pieces_).first(piece_count_)) {
      const auto [a, b, c] = piece.vertices;
      const int differs =
          (next_centers_[a] ^ next_centers_[b]) | (next_centers_[a] ^ next_centers_[c]);
      kept[count] = piece;
      count += piece.scalar |
               (static_cast<int>((differs & 0xffff) != 0) & static_cast<int>(differs > 0xffff));
    }
    Block& block = block_;
    block.count = count;
    for (std::size_t i = 0; i < hwy::RoundUpTo(count, kMaxDoubles); ++i) {
      const Corners piece = kept[std::min(i, count - 1)];
      for (std::size_t corner = 0; corner < 3; ++corner) {
        const std::size_t vertex = piece.vertices[corner];
        block.x[corner][i] = x_[vertex];
        block.y[corner][i] = y_[vertex];
        block.depth[corner][i] = depth_[vertex];
        block.inverse_w[corner][i] = inverse_w_[vertex];
      }
      block.triangles[i] = piece.triangle;
      block.scalar[i] = piece.scalar;
    }
  }

  const Pipeline& pipeline_;
  Block& block_;
  std::size_t vertex_count_ = 0;
  std::size_t piece_count_ = 0;
  std::array<std::uint16_t, kCorners> vertex_of_;
  std::array<float, 4 * (kCorners + kMaxDoubles)> positions_;  // x, y, z and w of each in turn.
  std::array<std::int32_t, kCorners> outcodes_;
  std::array<PerVertex<double>, 4> clip_;
  PerVertex<std::int32_t> x_;
  PerVertex<std::int32_t> y_;
  PerVertex<std::int32_t> next_centers_;  // The row above the column, both within the drawable.
  PerVertex<double> depth_;
  PerVertex<double> inverse_w_;
  std::array<Corners, Block::kPieces> pieces_;
};

void ProjectKernel(const Pipeline& pipeline, std::size_t first, std::size_t count, Block& block) {
  Projector(pipeline, block).Run(first, count);
}

}  // namespace
}  // namespace gnomon::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gnomon {

HWY_EXPORT(ProjectKernel);

void Project(const Pipeline& pipeline, std::size_t first, std::size_t count,
             ProjectedBlock& block) {
  HWY_DYNAMIC_DISPATCH(ProjectKernel)(pipeline, first, count, block);
}

}  // namespace gnomon
#endif

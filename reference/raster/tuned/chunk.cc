#include "reference/raster/tuned/chunk.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <optional>

#include "reference/raster/tuned/block_setup.h"

namespace gnomon {
namespace {

int FirstBand(const Piece& piece) { return piece.bounds.y / kBandRows; }
int EndBand(const Piece& piece) { return (piece.bounds.bottom() + kBandRows - 1) / kBandRows; }

SnappedCorners PointsOf(const std::array<WindowVertex, 3>& corners) {
  const auto& [a, b, c] = corners;
  return {{{a.x, a.y}, {b.x, b.y}, {c.x, c.y}}};
}

}  // namespace

void Chunk::SetUp(const Pipeline& pipeline, std::size_t first, bool counts) {
  ProjectedBlock projected;
  Project(pipeline, first, std::min(kTriangles, pipeline.triangle_count - first), projected);
  PieceBlock block;
  SmallSpans small;
  SetUpBlock(pipeline, projected, block, counts ? &small : nullptr);
  const bool interpolates = InterpolatesInVectors(pipeline);
  pieces_.clear();
  pieces_.reserve(block.kept_count);
  shaders_.clear();
  corners_.clear();
  mixed_.clear();
  if (interpolates) corners_.reserve(block.kept_count);
  outlined_.clear();
  outlines_.clear();
  if (counts) outlined_.reserve(block.kept_count);
  std::optional<ClipPolygon> polygon;
  for (const std::size_t i : std::span(block.kept).first(block.kept_count)) {
    const std::size_t index = first + projected.triangles[i];
    if (projected.scalar[i] != 0) {
      AddByPlainSetUp(pipeline, index, counts, polygon ? *polygon : polygon.emplace());
      continue;
    }
    pieces_.push_back(block.PieceAt(i));
    if (counts) {
      outlined_.emplace_back(
          pieces_.size() - 1,
          PointsOf({projected.Corner(i, 0), projected.Corner(i, 1), projected.Corner(i, 2)}));
    }
    if (!interpolates) continue;
    corners_.push_back(PieceCorners::Of(
        {projected.Corner(i, 0), projected.Corner(i, 1), projected.Corner(i, 2)}, index));
  }
  if (counts) {
    KeepForCounting(small);
  } else {
    SortIntoBands();
  }
}

void Chunk::KeepForCounting(const SmallSpans& small) {
  outlines_.reserve((outlined_.size() + OutlineGroup::kSize - 1) / OutlineGroup::kSize);
  for (std::size_t i = 0; i < outlined_.size(); i += OutlineGroup::kSize) {
    const std::size_t size = std::min(OutlineGroup::kSize, outlined_.size() - i);
    outlines_.push_back(GroupOf(std::span(outlined_).subspan(i, size), pieces_));
  }
  small_count_ = small.size;
  small_.resize(SmallSpans::kFields * small.size + SmallSpans::kPadding);
  for (std::size_t field = 0; field < SmallSpans::kFields; ++field) {
    std::copy_n(small.fields[field].begin(), small.size, &small_[field * small.size]);
  }
  int top = small.top;
  int bottom = small.bottom;
  for (const OutlineGroup& group : outlines_) {
    top = std::min(top, group.bounds.y);
    bottom = std::max(bottom, group.bounds.bottom());
  }
  first_band_ = top / kBandRows;
  end_band_ = (bottom + kBandRows - 1) / kBandRows;
}

void Chunk::AddByPlainSetUp(const Pipeline& pipeline, std::size_t index, bool counts,
                            ClipPolygon& scratch) {
  ForEachPiece(pipeline, index, scratch, [&](const SnappedTriangle& triangle, const auto& corners) {
    pieces_.push_back(PieceOf(triangle));
    if (counts) {
      outlined_.emplace_back(pieces_.size() - 1, PointsOf(corners));
    }
    if (ShadesOneByOne(pipeline)) {
      shaders_.emplace_back(pipeline, index, triangle, corners);
    } else if (InterpolatesInVectors(pipeline)) {
      corners_.push_back(PieceCorners::Of(corners, index, static_cast<int>(mixed_.size())));
      mixed_.push_back(PieceShader(pipeline, index, triangle, corners).attributes());
    }
  });
}

// A counting sort, which keeps the drawing order within each band.
void Chunk::SortIntoBands() {
  first_band_ = std::numeric_limits<int>::max();
  end_band_ = 0;
  if (pieces_.empty()) return;
  for (const Piece& piece : pieces_) {
    first_band_ = std::min(first_band_, FirstBand(piece));
    end_band_ = std::max(end_band_, EndBand(piece));
  }
  bin_starts_.assign(end_band_ - first_band_ + 1, 0);
  for (const Piece& piece : pieces_) {
    ++bin_starts_[FirstBand(piece) - first_band_];
    --bin_starts_[EndBand(piece) - first_band_];
  }
  // The first sum turns these differences into each bin's size, and the second into its end.
  std::partial_sum(bin_starts_.begin(), bin_starts_.end(), bin_starts_.begin());
  std::partial_sum(bin_starts_.begin(), bin_starts_.end(), bin_starts_.begin());
  bins_.resize(bin_starts_.back());
  for (std::size_t i = pieces_.size(); i-- > 0;) {
    const int end = EndBand(pieces_[i]) - first_band_;
    for (int bin = FirstBand(pieces_[i]) - first_band_; bin < end; ++bin) {
      bins_[--bin_starts_[bin]] = static_cast<std::uint16_t>(i);
    }
  }
}

BandWork Chunk::WorkIn(const Pipeline& pipeline, int band) const {
  const int start = bin_starts_[band - first_band_];
  const int end = bin_starts_[band - first_band_ + 1];
  return {&pipeline, pieces_, shaders_,
          corners_,  mixed_,  std::span(bins_).subspan(start, end - start),
          band};
}

}  // namespace gnomon

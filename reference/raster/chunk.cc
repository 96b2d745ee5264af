#include "reference/raster/chunk.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace gnomon {
namespace {

int FirstBand(const Piece& piece) { return piece.bounds.y / kBandRows; }
int EndBand(const Piece& piece) { return (piece.bounds.bottom() + kBandRows - 1) / kBandRows; }

}  // namespace

void Chunk::SetUp(const Pipeline& pipeline, std::size_t first) {
  ProjectedBlock block;
  Project(pipeline, first, std::min(kTriangles, pipeline.triangle_count - first), block);
  const bool shaded = NeedsPieceShaders(pipeline);
  pieces_.clear();
  pieces_.reserve(block.kept_count);
  shaders_.clear();
  if (shaded) shaders_.reserve(block.kept_count);
  ClipPolygon polygon;
  for (const std::size_t i : std::span(block.kept).first(block.kept_count)) {
    const auto add = [&](const Triangle& triangle, const std::array<WindowVertex, 3>& corners) {
      pieces_.emplace_back(triangle);
      if (shaded) shaders_.emplace_back(pipeline, first + i, triangle, corners);
    };
    if (block.clipped[i] != 0) {
      ForEachPiece(pipeline, first + i, polygon, add);
      continue;
    }
    const std::array corners{block.Corner(i, 0), block.Corner(i, 1), block.Corner(i, 2)};
    if (const auto triangle = SetUpTriangle(corners, pipeline)) add(*triangle, corners);
  }
  SortIntoBands();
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
    const int end = EndBand(piece) - first_band_;
    for (int bin = FirstBand(piece) - first_band_; bin < end; ++bin) ++bin_starts_[bin];
  }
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
  const std::uint32_t start = bin_starts_[band - first_band_];
  const std::uint32_t end = bin_starts_[band - first_band_ + 1];
  return {&pipeline, pieces_, shaders_, std::span(bins_).subspan(start, end - start), band};
}

}  // namespace gnomon

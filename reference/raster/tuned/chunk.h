#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "reference/raster/tuned/block_setup.h"
#include "reference/raster/tuned/outline.h"
#include "reference/raster/tuned/piece.h"

namespace gnomon {

// One task's share of a draw's triangles, set up and sorted into bands.
class Chunk {
 public:
  static constexpr std::size_t kTriangles = ProjectedBlock::kTriangles;

  // Takes the draw's triangles from `first`, in place of those it held. For a draw that only
  // `counts`, it keeps small spans and the other pieces' outlines, in place of bins.
  void SetUp(const Pipeline& pipeline, std::size_t first, bool counts);

  bool Reaches(int band) const { return band >= first_band_ && band < end_band_; }
  // For a band that it reaches, and a draw that does more than count.
  BandWork WorkIn(const Pipeline& pipeline, int band) const;

  // SmallSpans::kPadding more may be read.
  std::span<const std::int32_t> small(SmallSpans::Field field) const {
    return std::span(small_).subspan(field * small_count_, small_count_);
  }
  std::span<const Piece> pieces() const { return pieces_; }
  std::span<const OutlinedPiece> outlined() const { return outlined_; }
  std::span<const OutlineGroup> outlines() const { return outlines_; }

  // To be called after SetUp, with one table for all the chunks that are filled together.
  void Link(EdgeTable& table) { edges_ = table.Link(outlined_); }
  const EdgeRange& edges() const { return edges_; }

 private:
  void AddByPlainSetUp(const Pipeline& pipeline, std::size_t index, bool counts,
                       ClipPolygon& scratch);
  void KeepForCounting(const SmallSpans& small);
  void SortIntoBands();

  std::vector<Piece> pieces_;  // Clipping makes at most 26 of a triangle, so 16 bits number them.
  std::vector<PieceShader> shaders_;
  std::vector<PieceCorners> corners_;
  std::vector<CornerAttributes> mixed_;
  std::vector<std::int32_t> small_;  // Each field in turn.
  std::size_t small_count_ = 0;
  std::vector<OutlinedPiece> outlined_;
  std::vector<OutlineGroup> outlines_;
  EdgeRange edges_;
  int first_band_ = 0;
  int end_band_ = 0;
  std::vector<std::uint16_t> bins_;  // The pieces of each band in turn.
  std::vector<int> bin_starts_;      // From the first band's, with the last one's end.
};

}  // namespace gnomon

#include "reference/raster/tuned.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <vector>

#include "reference/frame/stencil_rules.h"
#include "reference/raster/fill_kernels.h"
#include "reference/raster/fragment_ops.h"
#include "reference/raster/setup.h"
#include "reference/raster/shade.h"

namespace gnomon {
namespace {

constexpr std::size_t kChunkTriangles = 1024;  // One task's share of the set-up.
constexpr std::size_t kBatchChunks = 16;       // Bounds the memory that pieces take.

struct ShadedPiece : Triangle {
  ShadedPiece(const Pipeline& pipeline, std::size_t index, const Triangle& triangle,
              const std::array<WindowVertex, 3>& corners)
      : Triangle(triangle), shader(pipeline, index, triangle, corners) {}

  PieceShader shader;
};

template <class Piece>
struct Chunk {
  std::vector<Piece> pieces;
  std::vector<std::vector<std::uint32_t>> bins;  // For each band, the pieces that reach it.
};

template <class Piece>
void SetUpChunk(const Pipeline& pipeline, std::size_t first, int bands, Chunk<Piece>& chunk) {
  const std::size_t end = std::min(first + kChunkTriangles, pipeline.triangle_count);
  chunk.pieces.clear();
  chunk.pieces.reserve(end - first);
  chunk.bins.resize(bands);
  for (auto& bin : chunk.bins) bin.clear();
  ClipPolygon polygon;
  for (std::size_t index = first; index < end; ++index) {
    ForEachPiece(pipeline, index, polygon,
                 [&](const Triangle& triangle, [[maybe_unused]] const auto& corners) {
                   const int last_band = (triangle.bounds.bottom() - 1) / kBandRows;
                   for (int band = triangle.bounds.y / kBandRows; band <= last_band; ++band) {
                     chunk.bins[band].push_back(static_cast<std::uint32_t>(chunk.pieces.size()));
                   }
                   if constexpr (std::is_same_v<Piece, Triangle>) {
                     chunk.pieces.push_back(triangle);
                   } else {
                     chunk.pieces.emplace_back(pipeline, index, triangle, corners);
                   }
                 });
  }
}

// Calls fill(pieces, bin, band) for the bins of each band in drawing order.
template <class Piece, class Fill>
void FillBands(const Pipeline& pipeline, const Fill& fill) {
  const int bands = (pipeline.drawable.bottom() + kBandRows - 1) / kBandRows;
  const std::size_t total = (pipeline.triangle_count + kChunkTriangles - 1) / kChunkTriangles;
  std::vector<Chunk<Piece>> chunks;
  for (std::size_t done = 0; done < total; done += kBatchChunks) {
    chunks.resize(std::min(kBatchChunks, total - done));
    tbb::parallel_for(std::size_t{0}, chunks.size(), [&](std::size_t i) {
      SetUpChunk(pipeline, (done + i) * kChunkTriangles, bands, chunks[i]);
    });
    tbb::parallel_for(0, bands, [&](int band) {
      for (const Chunk<Piece>& chunk : chunks) {
        if (!chunk.bins[band].empty()) fill(chunk.pieces, chunk.bins[band], band);
      }
    });
  }
}

void DrawShaded(const Pipeline& pipeline, Framebuffer& framebuffer) {
  FillBands<ShadedPiece>(pipeline, [&](const auto& pieces, const auto& bin, int band) {
    Spans spans;
    for (const std::uint32_t index : bin) {
      const ShadedPiece& piece = pieces[index];
      FindSpans(piece, band, spans);
      for (int row = 0; row < spans.rows; ++row) {
        for (int x = spans.begin[row]; x < spans.end[row]; ++x) {
          ProcessFragment(pipeline, piece, piece.shader, x, spans.top + row, framebuffer);
        }
      }
    }
  });
}

bool FaceOnlyCounts(const StencilFace& face) {
  return face.compare == Compare::kAlways && face.write_mask == 0xff &&
         KeepsOrWraps(face.on_depth_fail) && KeepsOrWraps(face.on_pass);
}

}  // namespace

bool OnlyCounts(const Pipeline& pipeline) {
  return !pipeline.NeedsShading() && !pipeline.depth_write && !pipeline.state.depth.bounds_test &&
         FaceOnlyCounts(pipeline.front) && FaceOnlyCounts(pipeline.back);
}

void DrawTuned(const Pipeline& pipeline, Framebuffer& framebuffer) {
  if (pipeline.NeedsShading()) {
    DrawShaded(pipeline, framebuffer);
    return;
  }
  const bool only_counts = OnlyCounts(pipeline);
  FillBands<Triangle>(pipeline, [&](const auto& pieces, const auto& bin, int band) {
    const BandWork work{&pipeline, pieces, bin, band};
    if (only_counts) {
      FillCounts(work, framebuffer.depth, framebuffer.stencil);
    } else {
      FillDepthStencil(work, framebuffer.depth, framebuffer.stencil);
    }
  });
}

void CountWide(const Pipeline& pipeline, const Framebuffer& framebuffer,
               Image<std::int32_t>& counts) {
  FillBands<Triangle>(pipeline, [&](const auto& pieces, const auto& bin, int band) {
    FillCounts({&pipeline, pieces, bin, band}, framebuffer.depth, counts);
  });
}

}  // namespace gnomon

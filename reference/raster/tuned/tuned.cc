#include "reference/raster/tuned/tuned.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cassert>
#include <span>
#include <utility>

#include "reference/frame/fields.h"
#include "reference/frame/stencil_rules.h"
#include "reference/raster/plain/plain.h"
#include "reference/raster/tuned/kernels.h"

namespace gnomon {
namespace {

// Bounds the memory that waiting pieces take, whatever the size of the frame.
constexpr std::size_t kMaxChunks = 128;

// What the vector set-up and the count kernel take into account. A draw that uses any other field
// is left to a slower path.
constexpr FieldSet kCountedFields = kVersion1Fields;

bool FaceCounts(const StencilFace& face, Counting counting) {
  const auto fits = [&](StencilOp op) {
    if (counting == Counting::kWrapping) return KeepsOrWraps(op);
    return op == StencilOp::kKeep ||
           op == (counting == Counting::kSaturatingUp ? StencilOp::kIncrementSaturate
                                                      : StencilOp::kDecrementSaturate);
  };
  return face.compare == Compare::kAlways && face.write_mask == 0xff && fits(face.on_depth_fail) &&
         fits(face.on_pass);
}

// None if the draw does more than count, or if the order of its fragments may matter.
std::optional<Counting> CountingOf(const Pipeline& pipeline) {
  if (pipeline.NeedsShading() || pipeline.depth_write || pipeline.state.depth.bounds_test ||
      !UsesOnly(kCountedFields, pipeline.state)) {
    return std::nullopt;
  }
  for (const Counting counting :
       {Counting::kWrapping, Counting::kSaturatingUp, Counting::kSaturatingDown}) {
    const auto fits = [&](bool front) {
      return IsCulled(pipeline.state.cull, front) || FaceCounts(pipeline.face(front), counting);
    };
    if (fits(false) && fits(true)) return counting;
  }
  return std::nullopt;
}

// Whole rows of stencil are set in one run, padding included, which processors do without reading.
void ClearRows(const Clear& values, ClearExtent extent, Framebuffer& framebuffer) {
  const Rect& rect = extent.rect;
  if (extent.stencil_mask == 0xff && rect.width == framebuffer.bounds.width && !rect.empty()) {
    std::fill_n(&framebuffer.stencil.at(0, rect.y), rect.height * framebuffer.stencil.width,
                values.stencil.value_or(0));
    extent.stencil_mask = 0;
  }
  ClearPlanes(values, extent, framebuffer);
}

}  // namespace

bool OnlyCounts(const Pipeline& pipeline) { return CountingOf(pipeline) == Counting::kWrapping; }

void TunedQueue::AddDraw(const Pipeline& pipeline, Image<std::int32_t>* wide_counts) {
  assert(wide_counts == nullptr || OnlyCounts(pipeline));
  if (!CanFill(pipeline.state)) {
    Finish();
    DrawPlain(pipeline, framebuffer_);
    if (pipeline.depth_write) ForgetDepths();
    return;
  }
  std::optional<CountTarget> counts;
  if (const auto counting = CountingOf(pipeline)) counts = {*counting, wide_counts};
  const auto kept = std::make_shared<const Pipeline>(pipeline);
  const std::size_t total = (pipeline.triangle_count + Chunk::kTriangles - 1) / Chunk::kTriangles;
  for (std::size_t done = 0; done < total;) {
    if (used_chunks_ == kMaxChunks) Finish();
    const std::size_t count = std::min(total - done, kMaxChunks - used_chunks_);
    chunks_.resize(std::max(chunks_.size(), used_chunks_ + count));
    steps_.emplace_back(DrawStep{kept, done, used_chunks_, count, counts});
    used_chunks_ += count;
    done += count;
  }
}

void TunedQueue::Finish() {
  if (steps_.empty()) return;
  std::vector<Step> steps = std::exchange(steps_, {});
  used_chunks_ = 0;
  const int bands = (framebuffer_.bounds.height + kBandRows - 1) / kBandRows;
  tiles_.resize(bands);
  tbb::parallel_for(std::size_t{0}, steps.size(), [&](std::size_t i) {
    if (auto* draw = std::get_if<DrawStep>(&steps[i])) SetUp(*draw);
  });
  tbb::parallel_for(0, bands, [&](int band) { FillBand(steps, band); }, tbb::simple_partitioner());
}

void TunedQueue::SetUp(DrawStep& draw) {
  const auto chunks = std::span(chunks_).subspan(draw.first_chunk, draw.chunk_count);
  tbb::parallel_for(std::size_t{0}, chunks.size(), [&](std::size_t i) {
    chunks[i].SetUp(*draw.pipeline, (draw.chunks_before + i) * Chunk::kTriangles,
                    draw.counts.has_value());
  });
  if (!draw.counts) return;
  std::size_t pieces = 0;
  for (const Chunk& chunk : chunks) pieces += chunk.outlined().size();
  draw.edges.Reset(pieces, draw.pipeline->drawable);
  for (Chunk& chunk : chunks) chunk.Link(draw.edges);
}

void TunedQueue::FillBand(const std::vector<Step>& steps, int band) {
  Framebuffer& framebuffer = framebuffer_;
  const Rect rows{0, band * kBandRows, framebuffer.bounds.width, kBandRows};
  BandCounts counts{framebuffer, tiles_[band], band};
  for (const Step& step : steps) {
    if (const auto* clear = std::get_if<Clearing>(&step)) {
      counts.Flush();
      ClearExtent extent = clear->extent;
      extent.rect = Intersect(extent.rect, rows);
      ClearRows(clear->values, extent, framebuffer);
      if (extent.depth) tiles_[band].Forget();
      continue;
    }
    const auto& draw = std::get<DrawStep>(step);
    const auto chunks = std::span(chunks_).subspan(draw.first_chunk, draw.chunk_count);
    if (draw.counts) {
      counts.Add({draw.pipeline.get(), chunks, &draw.edges, *draw.counts});
      continue;
    }
    for (const Chunk& chunk : chunks) {
      if (!chunk.Reaches(band)) continue;
      counts.Flush();
      if (draw.pipeline->depth_write) tiles_[band].Forget();
      Fill(chunk.WorkIn(*draw.pipeline, band), framebuffer);
    }
  }
  counts.Flush();
}

}  // namespace gnomon

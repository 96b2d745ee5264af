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

bool FaceOnlyCounts(const StencilFace& face) {
  return face.compare == Compare::kAlways && face.write_mask == 0xff &&
         KeepsOrWraps(face.on_depth_fail) && KeepsOrWraps(face.on_pass);
}

}  // namespace

bool OnlyCounts(const Pipeline& pipeline) {
  return UsesOnly(kCountedFields, pipeline.state) && !pipeline.NeedsShading() &&
         !pipeline.depth_write && !pipeline.state.depth.bounds_test &&
         FaceOnlyCounts(pipeline.front) && FaceOnlyCounts(pipeline.back);
}

void TunedQueue::AddDraw(const Pipeline& pipeline, Image<std::int32_t>* wide_counts) {
  assert(wide_counts == nullptr || OnlyCounts(pipeline));
  if (!CanFill(pipeline.state)) {
    Finish();
    DrawPlain(pipeline, framebuffer_);
    return;
  }
  const auto kept = std::make_shared<const Pipeline>(pipeline);
  const std::size_t total = (pipeline.triangle_count + Chunk::kTriangles - 1) / Chunk::kTriangles;
  for (std::size_t done = 0; done < total;) {
    if (used_chunks_ == kMaxChunks) Finish();
    const std::size_t count = std::min(total - done, kMaxChunks - used_chunks_);
    chunks_.resize(std::max(chunks_.size(), used_chunks_ + count));
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
      chunks_[used_chunks_ + i].SetUp(*kept, (done + i) * Chunk::kTriangles);
    });
    steps_.emplace_back(DrawStep{kept, used_chunks_, used_chunks_ + count, wide_counts});
    used_chunks_ += count;
    done += count;
  }
}

void TunedQueue::Finish() {
  if (steps_.empty()) return;
  const std::vector<Step> steps = std::exchange(steps_, {});
  used_chunks_ = 0;
  const int bands = (framebuffer_.bounds.height + kBandRows - 1) / kBandRows;
  tbb::parallel_for(0, bands, [&](int band) { FillBand(steps, band); }, tbb::simple_partitioner());
}

void TunedQueue::FillBand(const std::vector<Step>& steps, int band) {
  Framebuffer& framebuffer = framebuffer_;
  const Rect rows{0, band * kBandRows, framebuffer.bounds.width, kBandRows};
  DepthRanges ranges;
  for (const Step& step : steps) {
    if (const auto* clear = std::get_if<Clearing>(&step)) {
      ClearExtent extent = clear->extent;
      extent.rect = Intersect(extent.rect, rows);
      ClearPlanes(clear->values, extent, framebuffer);
      if (extent.depth) ranges.measured.reset();
      continue;
    }
    const auto& [pipeline, first_chunk, end_chunk, wide_counts] = std::get<DrawStep>(step);
    const bool only_counts = OnlyCounts(*pipeline);
    for (const Chunk& chunk : std::span(chunks_).first(end_chunk).subspan(first_chunk)) {
      if (!chunk.Reaches(band)) continue;
      const BandWork work = chunk.WorkIn(*pipeline, band);
      if (wide_counts != nullptr) {
        FillCounts(work, framebuffer.depth, ranges, *wide_counts);
      } else if (only_counts) {
        FillCounts(work, framebuffer.depth, ranges, framebuffer.stencil);
      } else {
        Fill(work, framebuffer);
      }
    }
    if (pipeline->depth_write) ranges.measured.reset();
  }
}

}  // namespace gnomon

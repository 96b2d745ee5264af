// The tuned path. Clears and draws wait in a queue. Their triangles are then set up in parallel and
// sorted into bands of rows, and one thread takes a band through them all, in order, while it is in
// cache.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "reference/raster/plain/framebuffer.h"
#include "reference/raster/plain/pipeline.h"
#include "reference/raster/tuned/chunk.h"
#include "reference/raster/tuned/counter.h"

namespace gnomon {

// Whether all that the draw does is to add 1 or -1 to the stencil, with wrapping.
bool OnlyCounts(const Pipeline& pipeline);

// Waiting draws have yet to read their vertices and their textures, so a queue must be
// finished before such a command.
inline bool ChangesWhatDrawsRead(const Command& command) {
  return std::holds_alternative<UpdateBuffer>(command) ||
         std::holds_alternative<UpdateTexture>(command);
}

// Gives the same bytes as ClearPlanes and DrawPlain, and runs in the caller's oneTBB arena.
class TunedQueue {
 public:
  explicit TunedQueue(const Framebuffer& framebuffer) : framebuffer_(framebuffer) {}

  Framebuffer& framebuffer() { return framebuffer_; }

  void AddClear(const Clearing& clearing) { steps_.emplace_back(clearing); }

  // A draw that only counts may be given `wide_counts`, laid out as the framebuffer's planes, to
  // count in instead.
  void AddDraw(const Pipeline& pipeline, Image<std::int32_t>* wide_counts = nullptr);

  // Does all that is waiting. If a table shader throws, the rest is dropped.
  void Finish();
  bool empty() const { return steps_.empty(); }

  // To be called when anything but this queue has changed the depths.
  void ForgetDepths() { tiles_.clear(); }

 private:
  struct DrawStep {
    std::shared_ptr<const Pipeline> pipeline;  // A long draw makes several steps.
    std::size_t chunks_before = 0;             // In those of its earlier steps.
    std::size_t first_chunk = 0;
    std::size_t chunk_count = 0;
    std::optional<CountTarget> counts;  // If it only counts.
    EdgeTable edges{};
  };
  using Step = std::variant<Clearing, DrawStep>;

  void SetUp(DrawStep& draw);
  void FillBand(const std::vector<Step>& steps, int band);

  Framebuffer framebuffer_;
  std::vector<Step> steps_;
  std::vector<Chunk> chunks_;  // Those from used_chunks_ on are kept only for their storage.
  std::size_t used_chunks_ = 0;
  std::vector<DepthTiles> tiles_;  // For each band.
};

}  // namespace gnomon

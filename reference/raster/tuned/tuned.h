// The tuned path. Triangles are set up in parallel as they arrive, and wait in bands of rows. One
// thread then takes a band through all the waiting clears and draws, in order, while it is in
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

// Waiting draws have yet to read their textures and their vertices' attributes, so a queue must be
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

  // A draw that only
  // counts may be given `wide_counts`, laid out as the framebuffer's planes, to count in instead.
  void AddDraw(const Pipeline& pipeline, Image<std::int32_t>* wide_counts = nullptr);

  // Does all that is waiting. If a table shader throws, the rest is dropped.
  void Finish();
  bool empty() const { return steps_.empty(); }

  // To be called when anything but this queue has changed the depths.
  void ForgetDepths() { tiles_.clear(); }

 private:
  struct DrawStep {
    std::shared_ptr<const Pipeline> pipeline;  // A long draw makes several steps.
    std::size_t first_chunk = 0;
    std::size_t end_chunk = 0;
    std::optional<CountTarget> counts;  // If it only counts.
    EdgeTable edges{};
  };
  using Step = std::variant<Clearing, DrawStep>;

  void LinkEdges(DrawStep& draw);
  void FillBand(const std::vector<Step>& steps, int band);

  Framebuffer framebuffer_;
  std::vector<Step> steps_;
  std::vector<Chunk> chunks_;  // Those from used_chunks_ on are kept only for their storage.
  std::size_t used_chunks_ = 0;
  std::vector<DepthTiles> tiles_;  // For each band.
};

}  // namespace gnomon

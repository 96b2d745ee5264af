#include "bench/workload.h"

#include <algorithm>

#include "reference/frame/playback.h"
#include "reference/raster/plain/setup.h"

namespace gnomon {
namespace {

std::int64_t PixelsInRow(const SnappedTriangle& triangle, int y) {
  const Rect& bounds = triangle.bounds;
  std::int64_t first = 0;
  std::int64_t last = bounds.width - 1;
  for (const EdgeFunction& edge : triangle.edges) {
    const std::int64_t excess = edge.At(bounds.x, y) - edge.LeastInside();
    if (excess < 0 && edge.per_x <= 0) return 0;
    if (excess < 0) first = std::max(first, (edge.per_x - 1 - excess) / edge.per_x);
    if (edge.per_x < 0) last = std::min(last, excess / -edge.per_x);
  }
  return std::max<std::int64_t>(0, last + 1 - first);
}

void AddDraw(const Pipeline& pipeline, Workload& workload) {
  workload.triangles += static_cast<std::int64_t>(pipeline.triangle_count);
  ClipPolygon scratch;
  for (std::size_t index = 0; index < pipeline.triangle_count; ++index) {
    ForEachPiece(pipeline, index, scratch,
                 [&](const SnappedTriangle& piece, const auto& /*corners*/) {
                   for (int y = piece.bounds.y; y < piece.bounds.bottom(); ++y) {
                     workload.fragments += PixelsInRow(piece, y);
                   }
                 });
  }
}

}  // namespace

std::map<std::string, Workload> WorkloadsOf(const Frame& frame) {
  const RasterOptions options;
  std::map<std::string, Workload> workloads;
  std::string span;
  Playback playback(frame);
  for (const Command& command : frame.commands) {
    playback.Apply(command);
    if (const auto* marker = std::get_if<Marker>(&command)) span = marker->name;
    if (const auto* draw = std::get_if<Draw>(&command)) {
      AddDraw(Pipeline(playback, *draw, options), workloads[span]);
    }
  }
  return workloads;
}

}  // namespace gnomon

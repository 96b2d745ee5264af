#include "reference/raster/plain/plain.h"

#include <algorithm>

#include "reference/raster/plain/fragment_ops.h"
#include "reference/raster/plain/setup.h"
#include "reference/raster/plain/shade.h"

namespace gnomon {
namespace {

bool Covers(const SnappedTriangle& triangle, int x, int y) {
  return std::ranges::all_of(triangle.edges, [&](const EdgeFunction& edge) {
    return edge.At(x, y) >= edge.LeastInside();
  });
}

}  // namespace

void DrawPlain(const Pipeline& pipeline, Framebuffer& framebuffer) {
  ClipPolygon polygon;
  for (std::size_t index = 0; index < pipeline.triangle_count; ++index) {
    ForEachPiece(pipeline, index, polygon,
                 [&](const SnappedTriangle& triangle, const auto& corners) {
                   const PieceShader shader(pipeline, index, triangle, corners);
                   for (int y = triangle.bounds.y; y < triangle.bounds.bottom(); ++y) {
                     for (int x = triangle.bounds.x; x < triangle.bounds.right(); ++x) {
                       if (Covers(triangle, x, y))
                         ProcessFragment(pipeline, triangle, shader, x, y, framebuffer);
                     }
                   }
                 });
  }
}

}  // namespace gnomon

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "reference/render/no_stencil/depth_sort.h"
#include "reference/render/passes/receiver.h"

namespace gnomon {

// The planes of the opaque objects' triangles.
class OpaquePlanes {
 public:
  OpaquePlanes(const Vec3d& eye, std::span<const Receiver> objects);

  // Whether the triangle from this corner lies in one of them, as far as floats can tell.
  bool Hold(const VisibleSurface& surface, std::size_t first_corner) const;

 private:
  Vec3d eye_;
  std::vector<Vec4d> planes_;  // A unit normal and the distance from the eye, sorted by that.
};

// The transparent triangles of one moment, in layers from back to front. A layer has at most one
// surface at each pixel, so it can stand in the depth buffer and be shadowed as opaque ones are.
class TransparentLayers {
 public:
  // All must outlive this. Without `use_stencil`, surfaces that cross are blended in one order on
  // both sides. Throws InputError past the limits of docs/scene.schema.json.
  TransparentLayers(const Scene& scene, std::span<const Receiver> objects, bool use_stencil,
                    Frame& frame);

  std::size_t size() const { return size_; }

  // Leaves the layer's depth where no opaque object hides it, and returns its triangles.
  std::vector<Receiver> Lay(std::size_t layer);

  void RestoreOpaqueDepth();

 private:
  struct Source {
    std::uint32_t object = 0;
    std::uint32_t first_corner = 0;
    bool lifted = false;  // Off the plane of an opaque surface.
  };

  Float4x4 MatrixOf(const Source& source) const;
  void DrawDepth(std::size_t object, State state, std::size_t corners);
  void LayOpaque(const StencilState& stencil);
  void MarkRegion(std::size_t region, std::uint32_t mark);
  void LayRegion(std::size_t region, std::span<const std::uint32_t> triangles);
  std::vector<Receiver> ReceiversOf(std::span<const std::uint32_t> triangles);

  const Scene& scene_;
  std::span<const Receiver> objects_;
  bool use_stencil_;
  Frame& frame_;
  std::vector<Source> sources_;
  std::vector<SortedRegion> regions_;
  std::size_t size_ = 0;
  std::vector<BufferId> positions_;  // A buffer for each object.
  std::vector<BufferId> masks_;      // A buffer for each region, if there are several.
};

}  // namespace gnomon

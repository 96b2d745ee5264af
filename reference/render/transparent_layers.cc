#include "reference/render/transparent_layers.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "reference/base/input_error.h"
#include "reference/shadow/frame_part.h"

namespace gnomon {
namespace {

constexpr std::size_t kMaxTransparentTriangles = 1 << 16;

Vec4d Transformed(const Float4x4& m, const Float4& p) {
  const auto row = [&](int r) {
    return Dot(Vec4d{m[r], m[r + 1], m[r + 2], m[r + 3]}, Vec4d{p[0], p[1], p[2], p[3]});
  };
  return {row(0), row(4), row(8), row(12)};
}

std::vector<float> TrianglesOver(std::span<const Rect> rects, const Target& target) {
  std::vector<float> floats;
  const auto add = [&](int x, int y) {
    floats.insert(floats.end(), {static_cast<float>(2.0 * x / target.width - 1),
                                 static_cast<float>(1 - 2.0 * y / target.height), 0.5F, 1});
  };
  for (const Rect& rect : rects) {
    for (const int corner : {0, 1, 2, 2, 1, 3}) {
      add(corner % 2 == 0 ? rect.x : rect.right(), corner < 2 ? rect.y : rect.bottom());
    }
  }
  return floats;
}

// Calls `take` with each run of triangles that belong to one object.
template <class Sources, class Take>
void ForEachObject(std::span<const std::uint32_t> triangles, const Sources& sources, Take take) {
  while (!triangles.empty()) {
    const std::uint32_t object = sources[triangles[0]].object;
    const auto end = std::ranges::find_if(
        triangles, [&](std::uint32_t triangle) { return sources[triangle].object != object; });
    std::vector<std::uint32_t> corners;
    for (const std::uint32_t triangle : std::span(triangles.begin(), end)) {
      for (std::uint32_t i = 0; i < 3; ++i) corners.push_back(sources[triangle].first_corner + i);
    }
    take(object, std::move(corners));
    triangles = {end, triangles.end()};
  }
}

}  // namespace

TransparentLayers::TransparentLayers(const Scene& scene, std::span<const Receiver> objects,
                                     bool use_stencil, Frame& frame)
    : scene_(scene), objects_(objects), frame_(frame) {
  std::vector<ScreenTriangle> triangles;
  for (std::uint32_t object = 0; object < objects.size(); ++object) {
    const Receiver& receiver = objects[object];
    if (IsOpaque(*receiver.object) || receiver.object->opacity == 0) continue;
    const VisibleSurface& surface = receiver.surface;
    if (triangles.size() + surface.corners.size() / 3 > kMaxTransparentTriangles) {
      throw InputError(fmt::format("objects: at most {} triangles may be transparent",
                                   kMaxTransparentTriangles));
    }
    for (std::uint32_t first = 0; first < surface.corners.size(); first += 3) {
      const auto corner = [&](std::uint32_t i) {
        return Transformed(receiver.object_to_clip,
                           PositionOf(surface.vertices[surface.corners[first + i]], receiver));
      };
      triangles.push_back(Project({corner(0), corner(1), corner(2)}, scene.width, scene.height,
                                  scene.camera.near_distance));
      triangles.back().object = object;
      sources_.push_back({object, first});
    }
  }
  if (triangles.empty()) return;
  if (scene.shadow.look == ShadowLook::kModulated && CastsShadows(scene.shadow)) {
    throw InputError(R"(objects: a transparent one needs "look": "additive", since a modulated )"
                     "shadow would also darken what lies behind it");
  }

  regions_ = SortByDepth(triangles, scene.width, scene.height, use_stencil);
  for (const SortedRegion& region : regions_) {
    size_ = std::max(size_, region.layers.size());
    if (regions_.size() == 1) break;
    masks_.push_back(AddVertexBuffer(TrianglesOver(region.pixels, frame.target), frame.buffers));
  }
  for (const Receiver& receiver : objects) {
    const bool drawn = !receiver.surface.corners.empty();
    positions_.push_back(drawn ? AddVertexBuffer(PositionsOf(receiver), frame.buffers) : 0);
  }
}

void TransparentLayers::DrawDepth(const Receiver& receiver, int positions, State state,
                                  std::size_t corners) {
  // An equal depth passes, so that a decal shows.
  state.depth = {.test = true, .compare = Compare::kLessEqual};
  state.color_mask = ColorMask::kNone;
  state.vertex_buffer = positions;
  state.matrix = receiver.object_to_clip;
  AddDraw(state, 0, corners, frame_.commands);
}

void TransparentLayers::RestoreOpaqueDepth() {
  frame_.commands.emplace_back(Marker{"layer"});
  frame_.commands.emplace_back(
      Clear{.depth = static_cast<float>(FarDepth(scene_.camera)), .stencil = 0});
  for (std::size_t i = 0; i < objects_.size(); ++i) {
    const Receiver& receiver = objects_[i];
    if (!IsOpaque(*receiver.object) || receiver.surface.corners.empty()) continue;
    DrawDepth(receiver, positions_[i], {.index_buffer = receiver.index_buffer},
              receiver.surface.corners.size());
  }
}

void TransparentLayers::LayRegion(std::span<const std::uint32_t> triangles,
                                  const StencilState& stencil) {
  ForEachObject(triangles, sources_, [&](std::uint32_t object, std::vector<std::uint32_t> corners) {
    for (std::uint32_t& corner : corners) corner = objects_[object].surface.corners[corner];
    DrawDepth(objects_[object], positions_[object],
              {.stencil = stencil, .index_buffer = AddIndexBuffer(corners, frame_.buffers)},
              corners.size());
  });
}

std::vector<Receiver> TransparentLayers::Lay(std::size_t layer) {
  // Over the last layer's depth, a surface that rounding puts behind it would vanish.
  RestoreOpaqueDepth();
  std::vector<std::uint32_t> all;
  std::uint32_t mark = 0;
  for (std::size_t i = 0; i < regions_.size(); ++i) {
    const SortedRegion& region = regions_[i];
    if (layer >= region.layers.size()) continue;
    StencilState stencil;
    if (!masks_.empty()) {
      if (++mark > 255) {
        frame_.commands.emplace_back(Clear{.stencil = 0});
        mark = 1;
      }
      AddDraw(
          {.stencil = {.test = true, .front = {.on_pass = StencilOp::kReplace, .reference = mark}},
           .color_mask = ColorMask::kNone,
           .vertex_buffer = masks_[i]},
          0, 6 * region.pixels.size(), frame_.commands);
      stencil = {.test = true, .front = {.compare = Compare::kEqual, .reference = mark}};
    }
    LayRegion(region.layers[layer], stencil);
    all.insert(all.end(), region.layers[layer].begin(), region.layers[layer].end());
  }
  std::ranges::sort(all);
  all.erase(std::ranges::unique(all).begin(), all.end());
  return ReceiversOf(all);
}

std::vector<Receiver> TransparentLayers::ReceiversOf(std::span<const std::uint32_t> triangles) {
  std::vector<Receiver> receivers;
  ForEachObject(triangles, sources_, [&](std::uint32_t object, std::vector<std::uint32_t> corners) {
    const Receiver& whole = objects_[object];
    Receiver part{whole.object, whole.world, whole.object_to_clip};
    std::map<std::uint32_t, std::uint32_t> numbers;
    for (std::uint32_t& corner : corners) {
      const std::uint32_t vertex = whole.surface.corners[corner];
      const auto [entry, added] = numbers.emplace(vertex, numbers.size());
      if (added) part.surface.vertices.push_back(whole.surface.vertices[vertex]);
      corner = entry->second;
    }
    part.index_buffer = AddIndexBuffer(corners, frame_.buffers);
    part.surface.corners = std::move(corners);
    receivers.push_back(std::move(part));
  });
  return receivers;
}

}  // namespace gnomon

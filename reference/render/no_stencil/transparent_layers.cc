#include "reference/render/no_stencil/transparent_layers.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "reference/base/input_error.h"
#include "reference/render/passes/surface_passes.h"
#include "reference/shadow/frame_part.h"

namespace gnomon {
namespace {

Vec4d PlaneOf(const VisibleSurface& surface, std::size_t first_corner, const Vec3d& eye) {
  const auto at = [&](std::size_t i) {
    return surface.vertices[surface.corners[first_corner + i]].position;
  };
  Vec3d normal = Normalize(Cross(at(1) - at(0), at(2) - at(0)));
  if (Dot(normal, at(0) - eye) < 0) normal = -normal;
  return {normal.x, normal.y, normal.z, Dot(normal, at(0) - eye)};
}

}  // namespace

OpaquePlanes::OpaquePlanes(const Vec3d& eye, std::span<const Receiver> objects) : eye_(eye) {
  for (const Receiver& receiver : objects) {
    if (!IsOpaque(*receiver.object)) continue;
    for (std::size_t first = 0; first < receiver.surface.corners.size(); first += 3) {
      const Vec4d plane = PlaneOf(receiver.surface, first, eye);
      if (planes_.empty() || planes_.back() != plane) planes_.push_back(plane);
    }
  }
  std::ranges::sort(planes_, {}, &Vec4d::w);
}

bool OpaquePlanes::Hold(const VisibleSurface& surface, std::size_t first_corner) const {
  constexpr double kClose = 0x1p-16;
  const Vec4d plane = PlaneOf(surface, first_corner, eye_);
  return std::any_of(
      std::ranges::lower_bound(planes_, plane.w * (1 - kClose), {}, &Vec4d::w),
      std::ranges::lower_bound(planes_, plane.w * (1 + kClose), {}, &Vec4d::w),
      [&](const Vec4d& other) { return Length(other.xyz() - plane.xyz()) < kClose; });
}

namespace {

constexpr std::size_t kMaxTransparentTriangles = 1 << 16;

// Bits of the stencil while a depth is laid.
constexpr std::uint8_t kInRegion = 1;
constexpr std::uint8_t kLaid = 2;

constexpr StencilState kMarkLaid{.test = true,
                                 .front = {.on_pass = StencilOp::kReplace,
                                           .reference = kInRegion | kLaid,
                                           .read_mask = kInRegion,
                                           .write_mask = kLaid}};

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

// Calls `take` with each run of triangles that share an object and a matrix.
template <class Sources, class Take>
void ForEachObject(std::span<const std::uint32_t> triangles, const Sources& sources, Take take) {
  while (!triangles.empty()) {
    const auto& first = sources[triangles[0]];
    const auto end = std::ranges::find_if(triangles, [&](std::uint32_t triangle) {
      return sources[triangle].object != first.object || sources[triangle].lifted != first.lifted;
    });
    std::vector<std::uint32_t> corners;
    for (const std::uint32_t triangle : std::span(triangles.begin(), end)) {
      for (std::uint32_t i = 0; i < 3; ++i) corners.push_back(sources[triangle].first_corner + i);
    }
    take(first, std::move(corners));
    triangles = {end, triangles.end()};
  }
}

}  // namespace

TransparentLayers::TransparentLayers(const Scene& scene, std::span<const Receiver> objects,
                                     bool use_stencil, Frame& frame)
    : scene_(scene), objects_(objects), use_stencil_(use_stencil), frame_(frame) {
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

  const OpaquePlanes planes(scene.camera.position, objects);
  for (Source& source : sources_) {
    source.lifted = planes.Hold(objects[source.object].surface, source.first_corner);
  }
  regions_ = SortByDepth(triangles, scene.width, scene.height, use_stencil);
  for (const SortedRegion& region : regions_) {
    size_ = std::max(size_, region.layers.size());
    if (regions_.size() == 1) break;
    masks_.push_back(AddVertexBuffer(TrianglesOver(region.pixels, frame.target), frame.buffers));
  }
  for (const Receiver& receiver : objects) {
    const bool drawn = !receiver.surface.corners.empty();
    positions_.push_back(drawn ? AddVertexBuffer(PositionsOf(receiver), frame.buffers)
                               : BufferId{});
  }
}

Float4x4 TransparentLayers::MatrixOf(const Source& source) const {
  const Receiver& receiver = objects_[source.object];
  return source.lifted ? Lifted(receiver, scene_) : receiver.object_to_clip;
}

void TransparentLayers::DrawDepth(std::size_t object, State state, std::size_t corners) {
  state.depth = {.test = true};
  state.color_mask = ColorMask::kNone;
  state.vertex_buffer = positions_[object];
  AddDraw(state, 0, corners, frame_.commands);
}

void TransparentLayers::LayOpaque(const StencilState& stencil) {
  frame_.commands.emplace_back(Marker{"layer"});
  frame_.commands.emplace_back(
      Clear{.depth = static_cast<float>(FarDepth(scene_.camera)), .stencil = 0});
  for (std::size_t i = 0; i < objects_.size(); ++i) {
    const Receiver& receiver = objects_[i];
    if (!IsOpaque(*receiver.object) || receiver.surface.corners.empty()) continue;
    DrawDepth(i,
              {.stencil = stencil,
               .index_buffer = receiver.index_buffer,
               .matrix = receiver.object_to_clip},
              receiver.surface.corners.size());
  }
}

void TransparentLayers::RestoreOpaqueDepth() {
  LayOpaque(kMarkLaid);
  if (use_stencil_) PushBackgroundBehindVolumes(frame_);
}

void TransparentLayers::MarkRegion(std::size_t region, std::uint32_t mark) {
  if (masks_.empty()) return;
  AddDraw({.stencil = {.test = true,
                       .front = {.on_pass = StencilOp::kReplace,
                                 .reference = mark,
                                 .write_mask = kInRegion}},
           .color_mask = ColorMask::kNone,
           .vertex_buffer = masks_[region]},
          0, 6 * regions_[region].pixels.size(), frame_.commands);
}

void TransparentLayers::LayRegion(std::size_t region, std::span<const std::uint32_t> triangles) {
  StencilState stencil = kMarkLaid;
  if (!masks_.empty()) stencil.front.compare = Compare::kEqual;
  MarkRegion(region, kInRegion);
  ForEachObject(triangles, sources_, [&](const Source& source, std::vector<std::uint32_t> corners) {
    const std::uint32_t object = source.object;
    for (std::uint32_t& corner : corners) corner = objects_[object].surface.corners[corner];
    DrawDepth(object,
              {.stencil = stencil,
               .index_buffer = AddIndexBuffer(corners, frame_.buffers),
               .matrix = MatrixOf(source)},
              corners.size());
  });
  MarkRegion(region, 0);
}

std::vector<Receiver> TransparentLayers::Lay(std::size_t layer) {
  // Over the last layer's depth, a surface that rounding puts behind it would vanish.
  LayOpaque({});
  std::vector<std::uint32_t> all;
  for (std::size_t i = 0; i < regions_.size(); ++i) {
    if (layer >= regions_[i].layers.size()) continue;
    const std::vector<std::uint32_t>& triangles = regions_[i].layers[layer];
    LayRegion(i, triangles);
    all.insert(all.end(), triangles.begin(), triangles.end());
  }
  if (use_stencil_) PushBackgroundBehindVolumes(frame_);
  std::ranges::sort(all);
  all.erase(std::ranges::unique(all).begin(), all.end());
  return ReceiversOf(all);
}

std::vector<Receiver> TransparentLayers::ReceiversOf(std::span<const std::uint32_t> triangles) {
  std::vector<Receiver> receivers;
  ForEachObject(triangles, sources_, [&](const Source& source, std::vector<std::uint32_t> corners) {
    const Receiver& whole = objects_[source.object];
    Receiver part{whole.object, whole.world, MatrixOf(source)};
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

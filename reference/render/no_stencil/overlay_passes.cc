#include "reference/render/no_stencil/overlay_passes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "reference/shadow/frame_part.h"

namespace gnomon {
namespace {

// Snapping to 1/16 pixel, the coarsest that a device may, parts two polygons of one plane by up to
// 1/8 pixel's worth of depth. The constant covers the rounding of floats.
constexpr double kLiftInPixels = 0.25;
constexpr double kLiftInDepth = 0x1p-17;

constexpr std::uint32_t kLastMark = 255;

// For points of the plane, given relative to its origin. They keep their place in the image and
// come nearer in depth, as under a slope-scaled bias, which not every device has.
State OverlayState(const Scene& scene, const PlaneAxes& plane, Blend blend) {
  const Camera& camera = scene.camera;
  const Matrix projection = ProjectionOf(scene);
  const Vec3d normal = TransformDirection(ViewMatrix(camera), plane.normal);
  const double tilt_per_pixel = 2 * std::abs(normal.x) / (projection.rows[0].x * scene.width) +
                                2 * std::abs(normal.y) / (projection.rows[1].y * scene.height);
  const double slope =
      camera.near_distance * tilt_per_pixel / std::abs(plane.Local(camera.position).z);
  Matrix lift;
  lift.rows[2].w = -std::min(1.0, kLiftInPixels * slope + kLiftInDepth);
  return {.depth = {.test = true, .compare = Compare::kLessEqual, .write = false},
          .color_mask = kAllButAlpha,
          .blend = blend,
          .matrix = Narrow(lift * projection * (ViewMatrix(camera) * Translation(plane.origin)))};
}

std::vector<Vec3d> FanOf(const ConvexPolygon& polygon) {
  std::vector<Vec3d> corners;
  for (std::size_t i = 2; i < polygon.size(); ++i) {
    corners.insert(corners.end(), {polygon[0], polygon[i - 1], polygon[i]});
  }
  return corners;
}

void DrawVertices(State state, std::vector<float> floats, Frame& frame) {
  const std::size_t corners = floats.size() / state.layout.stride;
  state.vertex_buffer = AddVertexBuffer(std::move(floats), frame.buffers);
  AddDraw(state, 0, corners, frame.commands);
}

void Paint(const Facet& facet, double density, const PassContext& context) {
  std::vector<float> floats;
  for (const ConvexPolygon& part : facet.parts) {
    for (const Vec3d& corner : FanOf(part)) {
      const Vec3 at = Narrow(corner - facet.plane.origin);
      floats.insert(floats.end(), {at.x, at.y, at.z, 1});
    }
  }
  State state = OverlayState(context.scene, facet.plane, Blend::kMultiply);
  state.color = WithAlpha((1 - density) * Vec3d{1, 1, 1}, 1);
  DrawVertices(state, std::move(floats), context.frame);
}

}  // namespace

void LightPolygonPass::Add(const PassContext& context, const SceneFacets& facets) {
  const Scene& scene = context.scene;
  Sources sources = UpdateSectors(context, facets);
  mark_ = kLastMark;
  int number = 0;
  for (const SceneLight& light : scene.lights) {
    const SphereLight sphere = SphereOf(light);
    for (const LightPolygon& polygon : cache_.PolygonsOf(number++, sphere)) {
      const bool eye_on_lit_side = polygon.plane.Local(scene.camera.position).z > 0;
      const auto in_view = [&](const SurfacePolygon& piece) {
        return IsInView(piece.corners, scene);
      };
      if (!eye_on_lit_side || std::ranges::none_of(polygon.pieces, in_view)) continue;
      MarkSources(polygon, sources[sphere.sector], context.frame);
      Draw(context, polygon, sphere);
    }
  }
}

// The lift alone would let the light through the last quarter pixel of whatever meets the plane.
void LightPolygonPass::MarkSources(const LightPolygon& polygon, std::span<const Source> sources,
                                   Frame& frame) {
  if (mark_ == kLastMark) frame.commands.emplace_back(Clear{.stencil = 0});
  mark_ = mark_ % kLastMark + 1;
  const Facet* marked = nullptr;
  for (const std::size_t source : polygon.sources) {
    const auto [receiver, facet] = sources[source];
    if (std::exchange(marked, facet) == facet) continue;
    std::vector<float> floats;
    for (const SurfaceVertex& corner : CornersOf(*facet, *receiver)) {
      std::ranges::copy(PositionOf(corner, *receiver), std::back_inserter(floats));
    }
    DrawVertices(
        {.depth = {.test = true, .compare = Compare::kEqual, .write = false},
         .stencil = {.test = true, .front = {.on_pass = StencilOp::kReplace, .reference = mark_}},
         .color_mask = ColorMask::kNone,
         .matrix = receiver->object_to_clip},
        std::move(floats), frame);
  }
}

// A polygon's surface is the first object that has its colour.
LightPolygonPass::Sources LightPolygonPass::UpdateSectors(const PassContext& context,
                                                          const SceneFacets& facets) {
  std::map<std::string, std::vector<SurfacePolygon>> sectors;
  for (const SceneLight& light : context.scene.lights) sectors.try_emplace(light.reach.sector);
  Sources sources;
  std::map<std::array<double, 3>, int> surfaces;
  for (int i = 0; i < std::ssize(context.objects); ++i) {
    const SceneObject& object = *context.objects[i].object;
    const auto [red, green, blue] = object.color;
    const int surface = surfaces.try_emplace({red, green, blue}, i).first->second;
    for (const Facet& facet : facets.Of(i)) {
      for (const ConvexPolygon& part : facet.parts) {
        sectors[object.lighting.sector].push_back({part, surface});
        sources[object.lighting.sector].push_back({&context.objects[i], &facet});
      }
    }
  }
  for (auto& [sector, polygons] : sectors) cache_.SetSector(sector, std::move(polygons));
  return sources;
}

void LightPolygonPass::Draw(const PassContext& context, const LightPolygon& polygon,
                            const SphereLight& light) {
  const LightDisc disc = DiscOf(polygon, light);
  std::vector<float> floats;
  for (const SurfacePolygon& piece : polygon.pieces) {
    const Vec3d& surface_color = context.objects[piece.surface].object->color;
    const Vec3 color = Narrow(Min(Tint(disc.color, surface_color), {1, 1, 1}));
    for (const Vec3d& corner : FanOf(piece.corners)) {
      const Vec3 at = Narrow(corner - polygon.plane.origin);
      const Vec2 uv = DiscUv(polygon, corner);
      floats.insert(floats.end(), {at.x, at.y, at.z, 1, color.x, color.y, color.z, 1, uv.x, uv.y});
    }
  }
  Frame& frame = context.frame;
  const auto [texture, is_new] =
      textures_.try_emplace(disc.falloff, static_cast<TextureId>(frame.textures.size()));
  if (is_new) frame.textures.push_back(DiscTexture(disc.falloff));
  State state = OverlayState(context.scene, polygon.plane, Blend::kAdd);
  // Erasing the mark keeps a face that is given twice from being lit twice.
  state.stencil = {
      .test = true,
      .front = {.compare = Compare::kEqual, .on_pass = StencilOp::kZero, .reference = mark_}};
  state.layout = {.stride = 10, .color = 4, .uv0 = 8};
  state.samplers[0] = {texture->second, Filter::kBilinear};
  state.shader = Shader::kTexture;
  DrawVertices(state, std::move(floats), frame);
}

void AddPaintedShadows(const PassContext& context) {
  for (const Receiver& receiver : context.objects) {
    const double density = receiver.object->lighting.paint;
    if (density == 0) continue;
    context.frame.commands.emplace_back(Marker{"paint"});
    for (const Facet& facet : FacetsWithinLimits(receiver)) {
      const bool edge_on = facet.plane.Local(context.scene.camera.position).z == 0;
      if (!edge_on) Paint(facet, density, context);
    }
  }
}

}  // namespace gnomon

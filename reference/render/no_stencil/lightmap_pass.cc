#include "reference/render/no_stencil/lightmap_pass.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "reference/base/input_error.h"
#include "reference/render/passes/surface_passes.h"
#include "reference/shadow/frame_part.h"

namespace gnomon {
namespace {

// The light that is the same all over a plane.
Rgba8 BaseLevel(const Scene& scene, const Vec3d& normal) {
  Vec3d sum = TotalAmbient(scene);
  for (const SceneLight& light : scene.lights) {
    if (light.type != LightType::kDirectional) continue;
    const double cosine = std::max(0.0, -Dot(normal, Normalize(light.direction)));
    sum = sum + cosine * light.reach.intensity * light.color;
  }
  return {LightLevel(sum.x), LightLevel(sum.y), LightLevel(sum.z), 255};
}

LightmapGrid GridOf(const Facet& facet, const PlaneAxes& side, const SceneObject& object,
                    const Scene& scene) {
  LightmapGrid grid = GridAround(facet.parts, side, scene.lighting.texel_size);
  grid.base = BaseLevel(scene, side.normal);
  grid.sector = object.lighting.sector;
  return grid;
}

bool IsSeen(const Facet& facet, const Scene& scene) {
  return std::ranges::any_of(facet.parts,
                             [&](const ConvexPolygon& part) { return IsInView(part, scene); });
}

void AppendVertex(const SurfaceVertex& vertex, const Receiver& receiver, const LightmapGrid& grid,
                  std::vector<float>& floats) {
  const SceneObject& object = *receiver.object;
  const auto [x, y, z, w] = PositionOf(vertex, receiver);
  const Vec3 color = Narrow(ColorOf(vertex, object));
  const Vec2 uv = LightmapUv(grid, vertex.position);
  floats.insert(floats.end(), {x, y, z, w, color.x, color.y, color.z, 1, uv.x, uv.y});
  if (const std::optional<TextureMap>& map = object.material.texture) {
    AppendUv(*map, object.mesh->uvs[vertex.source], floats);
  }
}

}  // namespace

void LightmapPass::Add(const PassContext& context, const SceneFacets& facets) try {
  const Scene& scene = context.scene;
  if (cache_.capacity() != scene.lighting.cache_bytes) {
    cache_ = LightmapCache(scene.lighting.cache_bytes);
  }
  UpdateLights(scene);
  int next = 0;
  for (std::size_t i = 0; i < context.objects.size(); ++i) {
    const Receiver& receiver = context.objects[i];
    for (const Facet& facet : facets.Of(i)) {
      const bool eye_in_front = facet.plane.Local(scene.camera.position).z >= 0;
      for (const bool front : {true, false}) {
        const int polygon = next++;
        polygons_ = std::max(polygons_, next);
        const LightmapGrid grid =
            GridOf(facet, front ? facet.plane : facet.plane.Reversed(), *receiver.object, scene);
        cache_.SetPolygon(polygon, grid);
        if (front == eye_in_front && IsSeen(facet, scene)) {
          DrawFacet(context, receiver, facet, polygon, grid);
        }
      }
    }
  }
  while (polygons_ > next) cache_.RemovePolygon(--polygons_);
} catch (const InputError& error) {
  throw InputError(std::string("lighting: ") + error.what() + R"(; raise "texel_size")");
}

void LightmapPass::UpdateLights(const Scene& scene) {
  int next = 0;
  for (const SceneLight& light : scene.lights) {
    if (light.type == LightType::kPoint) cache_.SetLight(next++, SphereOf(light));
  }
  while (lights_ > next) cache_.RemoveLight(--lights_);
  lights_ = next;
}

void LightmapPass::DrawFacet(const PassContext& context, const Receiver& receiver,
                             const Facet& facet, int polygon, const LightmapGrid& grid) {
  std::vector<float> floats;
  for (const SurfaceVertex& corner : CornersOf(facet, receiver)) {
    AppendVertex(corner, receiver, grid, floats);
  }
  Frame& frame = context.frame;
  // The very triangles that laid the depth, so they cannot fight with it.
  State state{.depth = {.test = true, .compare = Compare::kEqual, .write = false},
              .color_mask = kAllButAlpha,
              .vertex_buffer = AddVertexBuffer(std::move(floats), frame.buffers),
              .layout = {.stride = 10, .color = 4, .uv0 = 8},
              .samplers = {{{Upload(polygon, frame), Filter::kBilinear}}},
              .shader = Shader::kTexture,
              .matrix = receiver.object_to_clip};
  if (const std::optional<TextureMap>& map = receiver.object->material.texture) {
    state.layout = {.stride = 12, .color = 4, .uv0 = 8, .uv1 = 10};
    // The ambient pass has put it in the frame. Finding it compares every texel, so that is done
    // once.
    const auto [known, is_new] = materials_.try_emplace(map->image.get());
    if (is_new) {
      known->second = static_cast<TextureId>(std::ranges::find(frame.textures, *map->image) -
                                             frame.textures.begin());
    }
    state.samplers[1] = {known->second, map->filter, map->wrap};
    state.shader = Shader::kTwoTextures;
  }
  AddDraw(state, 0, 3 * facet.triangles.size(), frame.commands);
}

TextureId LightmapPass::Upload(int polygon, Frame& frame) {
  const auto [map, changed] = cache_.Use(polygon);
  const auto count_sent = [&](int width, int height) {
    constexpr std::size_t kMaxTexels = 1 << 26;
    texels_sent_ += static_cast<std::size_t>(width) * height;
    if (texels_sent_ <= kMaxTexels) return;
    throw InputError("the frame's lightmaps have more than " + std::to_string(kMaxTexels) +
                     " texels");
  };
  const auto [known, is_new] = textures_.try_emplace(polygon);
  TextureId& texture = known->second;
  if (is_new || frame.textures[texture].width != map->width ||
      frame.textures[texture].height != map->height) {
    texture = static_cast<TextureId>(frame.textures.size());
    count_sent(map->width, map->height);
    frame.textures.push_back(*map);
    return texture;
  }
  for (const Rect& rect : changed) {
    count_sent(rect.width, rect.height);
    frame.commands.emplace_back(UpdateTexture{texture, rect.x, rect.y, Cropped(*map, rect)});
  }
  return texture;
}

}  // namespace gnomon

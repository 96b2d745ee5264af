#include "reference/render/passes/surface_passes.h"

#include <algorithm>
#include <array>
#include <variant>

#include "reference/base/input_error.h"
#include "reference/shadow/frame_part.h"

namespace gnomon {
namespace {

ShadedPoint PointOf(const SurfaceVertex& vertex, const SceneObject& object) {
  return {vertex, ColorOf(vertex, object)};
}

std::vector<ShadedPoint> VertexPoints(const Receiver& receiver) {
  std::vector<ShadedPoint> points;
  points.reserve(receiver.surface.vertices.size());
  for (const SurfaceVertex& vertex : receiver.surface.vertices) {
    points.push_back(PointOf(vertex, *receiver.object));
  }
  return points;
}

// One for each corner. APIs differ on which corner's colour a flat triangle takes, so all get it.
std::vector<ShadedPoint> FacetPoints(const Receiver& receiver, const Vec3d& eye) {
  const VisibleSurface& surface = receiver.surface;
  std::vector<ShadedPoint> points;
  points.reserve(surface.corners.size());
  for (std::size_t first = 0; first < surface.corners.size(); first += 3) {
    const auto corner = [&](std::size_t i) {
      return PointOf(surface.vertices[surface.corners[first + i]], *receiver.object);
    };
    const auto [a, b, c] = std::array{corner(0), corner(1), corner(2)};
    const Vec3d centre = (a.at.position + b.at.position + c.at.position) / 3;
    Vec3d normal = Normalize(Cross(b.at.position - a.at.position, c.at.position - a.at.position));
    if (Dot(normal, eye - centre) < 0) normal = -normal;
    for (const std::uint32_t source : {a.at.source, b.at.source, c.at.source}) {
      points.push_back({{source, centre, normal}, (a.color + b.color + c.color) / 3});
    }
  }
  return points;
}

Texture WeightedByAlpha(Texture image) {
  for (Rgba8& texel : image.pixels) {
    for (int c = 0; c < 3; ++c) {
      texel[c] = static_cast<std::uint8_t>((texel[c] * texel[3] + 127) / 255);
    }
  }
  return image;
}

// An earlier pass may have added it.
TextureId FindOrAdd(const Texture& image, std::vector<Texture>& textures) {
  const auto index = static_cast<TextureId>(std::ranges::find(textures, image) - textures.begin());
  if (std::cmp_equal(int{index}, textures.size())) textures.push_back(image);
  return index;
}

}  // namespace

std::vector<const TextureMap*> MultiplyingTextures(const Material& material) {
  std::vector<const TextureMap*> maps;
  if (material.texture) maps.push_back(&*material.texture);
  if (material.second_texture && material.second_mode == SecondTextureMode::kMultiply) {
    maps.push_back(&*material.second_texture);
  }
  return maps;
}

const TextureMap* GlowOf(const Material& material) {
  if (!material.second_texture || material.second_mode != SecondTextureMode::kGlow) return nullptr;
  return &*material.second_texture;
}

Vec3d ColorOf(const SurfaceVertex& vertex, const SceneObject& object) {
  const std::vector<Vec3>& own = object.mesh->colors;
  return own.empty() ? object.color : Tint(object.color, Widen(own[vertex.source]));
}

// A frame's v runs down from the image's top.
void AppendUv(const TextureMap& map, const Vec2& uv, std::vector<float>& floats) {
  floats.push_back(static_cast<float>(map.tiles[0] * uv.x));
  floats.push_back(static_cast<float>(1 - map.tiles[1] * uv.y));
}

TextureId SurfacePainter::TextureFor(const Texture& image, bool weighted_by_alpha) {
  const auto [entry, is_new] = textures_.try_emplace({&image, weighted_by_alpha});
  if (is_new) {
    std::vector<Texture>& all = context_.frame.textures;
    entry->second =
        weighted_by_alpha ? FindOrAdd(WeightedByAlpha(image), all) : FindOrAdd(image, all);
  }
  return entry->second;
}

void SurfacePainter::Paint(const Receiver& receiver, const Coat& coat, State state) {
  if (receiver.surface.corners.empty()) return;
  const std::vector<Vec2>& uvs = receiver.object->mesh->uvs;
  if (!coat.textures.empty() && uvs.empty()) {
    throw InputError("objects: an object has a texture, and its mesh has no texture coordinates");
  }
  state.shader =
      std::array{Shader::kGouraud, Shader::kTexture, Shader::kTwoTextures}[coat.textures.size()];
  VertexLayout& layout = state.layout = {.stride = 8, .color = 4};
  // Adding ignores alpha, so there the texels themselves must fade with it.
  const bool weighted = !IsOpaque(*receiver.object) && state.blend == Blend::kAdd;
  for (std::size_t unit = 0; unit < coat.textures.size(); ++unit) {
    const TextureMap& map = *coat.textures[unit];
    state.samplers[unit] = {TextureFor(*map.image, weighted), map.filter, map.wrap};
    (unit == 0 ? layout.uv0 : layout.uv1) = layout.stride;
    layout.stride += 2;
  }
  std::optional<ShaderCall> call = coat.call;
  if (call) {
    call->first_varying = layout.stride;
    layout.stride += call->varyings;
  }

  const bool flat = receiver.object->material.shading == Shading::kFlat;
  const std::vector<ShadedPoint> points =
      flat ? FacetPoints(receiver, context_.scene.camera.position) : VertexPoints(receiver);
  std::vector<float> floats;
  floats.reserve(layout.stride * points.size());
  for (const ShadedPoint& point : points) {
    for (const Float4& values : {PositionOf(point.at, receiver), coat.color(point)}) {
      floats.insert(floats.end(), values.begin(), values.end());
    }
    for (const TextureMap* map : coat.textures) AppendUv(*map, uvs[point.at.source], floats);
    if (call) coat.append_varyings(point, floats);
  }

  std::vector<Buffer>& buffers = context_.frame.buffers;
  state.vertex_buffer = AddVertexBuffer(std::move(floats), buffers);
  state.index_buffer = flat ? std::nullopt : receiver.index_buffer;
  state.matrix = receiver.object_to_clip;
  AddDraw(state, 0, receiver.surface.corners.size(), context_.frame.commands);
  std::get<Draw>(context_.frame.commands.back()).shader = std::move(call);
}

}  // namespace gnomon

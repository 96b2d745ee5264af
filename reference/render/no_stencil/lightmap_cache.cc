#include "reference/render/no_stencil/lightmap_cache.h"

#include <algorithm>
#include <string>
#include <utility>

#include "reference/base/input_error.h"

namespace gnomon {
namespace {

std::size_t TexelsIn(const Rect& rect) {
  return static_cast<std::size_t>(rect.width) * rect.height;
}

// Copies `part` between two images that cover the rectangles given with them.
void CopyTexels(const Rect& part, const Lightmap& from, const Rect& from_rect, Lightmap& to,
                const Rect& to_rect) {
  if (part.empty()) return;
  for (int y = part.y; y < part.bottom(); ++y) {
    std::copy_n(&from.at(part.x - from_rect.x, y - from_rect.y), part.width,
                &to.at(part.x - to_rect.x, y - to_rect.y));
  }
}

// Keeps no rectangle that lies inside another.
void NoteChange(const Rect& rect, std::vector<Rect>& changed) {
  const auto holds_it = [&](const Rect& other) { return Intersect(other, rect) == rect; };
  if (std::ranges::any_of(changed, holds_it)) return;
  std::erase_if(changed, [&](const Rect& other) { return Intersect(other, rect) == other; });
  changed.push_back(rect);
}

}  // namespace

Lightmap Cropped(const Lightmap& map, const Rect& rect) {
  Lightmap part = Lightmap::Filled(rect.width, rect.height);
  CopyTexels(rect, map, {}, part, rect);
  return part;
}

void LightmapCache::SetPolygon(int polygon, const LightmapGrid& grid) {
  const auto known = polygons_.find(polygon);
  if (known != polygons_.end() && known->second.grid == grid) return;
  RemovePolygon(polygon);
  polygons_[polygon].grid = grid;
  for (const auto& [light, entry] : lights_) LinkIfLit(polygon, light);
}

void LightmapCache::SetLight(int light, const SphereLight& sphere) {
  if (const auto known = lights_.find(light); known != lights_.end()) {
    SphereLight& old = known->second.sphere;
    if (old.center == sphere.center && old.radius == sphere.radius && old.sector == sphere.sector) {
      old = sphere;  // It reaches the same polygons.
      return;
    }
  }
  RemoveLight(light);
  lights_[light].sphere = sphere;
  for (const auto& [polygon, entry] : polygons_) LinkIfLit(polygon, light);
}

void LightmapCache::RemovePolygon(int polygon) {
  if (!polygons_.contains(polygon)) return;
  Evict(polygon);
  for (const int light : LightsOn(polygon)) lights_.at(light).polygons.erase(polygon);
  polygons_.erase(polygon);
}

void LightmapCache::RemoveLight(int light) {
  if (!lights_.contains(light)) return;
  for (const int polygon : PolygonsUnder(light)) polygons_.at(polygon).lights.erase(light);
  lights_.erase(light);
}

void LightmapCache::Evict(int polygon) {
  if (!polygons_.contains(polygon) || !IsCached(polygon)) return;
  std::optional<Cached>& cached = polygons_.at(polygon).cached;
  bytes_ -= cached->bytes;
  queue_.erase(cached->place_in_queue);
  cached.reset();
  ++counters_.evictions;
}

LightmapCache::Used LightmapCache::Use(int polygon) {
  PolygonEntry& entry = polygons_.at(polygon);
  const std::size_t needed = BytesNeeded(entry);
  MakeRoom(polygon, needed);
  std::vector<Rect> changed;
  if (!entry.cached) {
    const LightmapGrid& grid = entry.grid;
    entry.cached = Cached{.map = Lightmap::Filled(grid.width, grid.height, grid.base),
                          .place_in_queue = queue_.insert(queue_.end(), polygon)};
    counters_.filled += TexelsIn(grid.bounds());
    changed.push_back(grid.bounds());
  }
  TakeOutChangedLights(entry, changed);
  DrawMissingLights(entry, changed);
  bytes_ = bytes_ - std::exchange(entry.cached->bytes, needed) + needed;
  return {&entry.cached->map, std::move(changed)};
}

void LightmapCache::LinkIfLit(int polygon, int light) {
  PolygonEntry& lit = polygons_.at(polygon);
  LightEntry& source = lights_.at(light);
  if (LitRect(lit.grid, source.sphere).empty()) return;
  lit.lights.insert(light);
  source.polygons.insert(polygon);
}

std::size_t LightmapCache::BytesNeeded(const PolygonEntry& entry) const {
  std::size_t texels = TexelsIn(entry.grid.bounds());
  for (const int light : entry.lights) {
    texels += TexelsIn(LitRect(entry.grid, lights_.at(light).sphere));
  }
  return sizeof(Rgba8) * texels;
}

void LightmapCache::MakeRoom(int polygon, std::size_t needed) {
  if (needed > capacity_) {
    throw InputError("one lightmap and its saved rectangles need " + std::to_string(needed) +
                     " bytes, and the cache holds " + std::to_string(capacity_));
  }
  std::size_t held = 0;
  if (const std::optional<Cached>& cached = polygons_.at(polygon).cached) {
    held = cached->bytes;
    queue_.splice(queue_.end(), queue_, cached->place_in_queue);
  }
  while (bytes_ - held > capacity_ - needed) Evict(queue_.front());
}

// Saturation loses what a light added, so it cannot be subtracted. Later lights come off first,
// where they overlap it, and then go back on.
void LightmapCache::TakeOutChangedLights(PolygonEntry& entry, std::vector<Rect>& changed) {
  std::vector<Layer>& layers = entry.cached->layers;
  for (std::size_t i = layers.size(); i-- > 0;) {
    const int light = layers[i].light;
    if (entry.lights.contains(light) && lights_.at(light).sphere == layers[i].sphere) continue;
    const Rect rect = layers[i].rect;
    for (std::size_t above = layers.size(); above-- > i;) {
      Restore(layers[above], rect, entry.cached->map);
    }
    layers.erase(layers.begin() + static_cast<std::ptrdiff_t>(i));
    for (std::size_t above = i; above < layers.size(); ++above) Draw(layers[above], rect, entry);
    NoteChange(rect, changed);
  }
}

// They go on top, so that a light that keeps changing soon has none above it.
void LightmapCache::DrawMissingLights(PolygonEntry& entry, std::vector<Rect>& changed) {
  std::vector<Layer>& layers = entry.cached->layers;
  for (const int light : entry.lights) {
    if (std::ranges::find(layers, light, &Layer::light) != layers.end()) continue;
    const SphereLight& sphere = lights_.at(light).sphere;
    const Rect rect = LitRect(entry.grid, sphere);
    layers.push_back({light, sphere, rect, Lightmap::Filled(rect.width, rect.height)});
    Draw(layers.back(), rect, entry);
    NoteChange(rect, changed);
  }
}

void LightmapCache::Draw(Layer& layer, const Rect& within, PolygonEntry& entry) {
  const Rect part = Intersect(layer.rect, within);
  CopyTexels(part, entry.cached->map, {}, layer.saved, layer.rect);
  AddLight(entry.grid, layer.sphere, part, entry.cached->map);
  counters_.lit += TexelsIn(part);
}

void LightmapCache::Restore(const Layer& layer, const Rect& within, Lightmap& map) {
  const Rect part = Intersect(layer.rect, within);
  CopyTexels(part, layer.saved, layer.rect, map, {});
  counters_.restored += TexelsIn(part);
}

}  // namespace gnomon

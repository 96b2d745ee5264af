// Lightmaps that follow their lights by rewriting only the rectangles that change.
#pragma once

#include <cstddef>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "reference/render/no_stencil/lightmap.h"

namespace gnomon {

// Totals since the cache was made.
struct LightmapCounters {
  std::size_t filled = 0;    // Texels set to the base, as a lightmap enters the cache.
  std::size_t lit = 0;       // Texels saved and then lit.
  std::size_t restored = 0;  // Texels copied back.
  std::size_t evictions = 0;

  constexpr std::size_t touched() const { return filled + lit + restored; }
  friend constexpr bool operator==(const LightmapCounters&, const LightmapCounters&) = default;
};

// The caller numbers polygons and lights as it likes. Only Use touches texels, so a polygon that is
// not seen costs nothing beyond its place in the lists.
class LightmapCache {
 public:
  struct Used {
    const Lightmap* map = nullptr;  // Valid until the cache is next changed or used.
    // Every texel that differs from the polygon's last Use is in one of these.
    std::vector<Rect> changed{};
  };

  // The capacity counts lightmaps and saved rectangles, at four bytes a texel.
  explicit LightmapCache(std::size_t capacity_bytes) : capacity_(capacity_bytes) {}

  // Each adds or replaces, and does nothing if given what is there.
  void SetPolygon(int polygon, const LightmapGrid& grid);
  void SetLight(int light, const SphereLight& sphere);

  // These do nothing if there is no such thing.
  void RemovePolygon(int polygon);
  void RemoveLight(int light);
  void Evict(int polygon);

  // Brings a visible polygon's lightmap up to date, evicting those that were used longest ago.
  // Throws InputError, and changes nothing, if it alone exceeds the capacity.
  Used Use(int polygon);

  const std::set<int>& LightsOn(int polygon) const { return polygons_.at(polygon).lights; }
  const std::set<int>& PolygonsUnder(int light) const { return lights_.at(light).polygons; }
  bool IsCached(int polygon) const { return polygons_.at(polygon).cached.has_value(); }
  std::size_t bytes() const { return bytes_; }
  std::size_t capacity() const { return capacity_; }
  const LightmapCounters& counters() const { return counters_; }

 private:
  // A light as it was drawn, with what lay under it.
  struct Layer {
    int light = 0;
    SphereLight sphere{};
    Rect rect{};
    Lightmap saved{};
  };

  struct Cached {
    Lightmap map{};
    std::vector<Layer> layers{};  // In the order of drawing.
    std::size_t bytes = 0;
    std::list<int>::iterator place_in_queue{};
  };

  struct PolygonEntry {
    LightmapGrid grid{};
    std::set<int> lights{};
    std::optional<Cached> cached{};
  };

  struct LightEntry {
    SphereLight sphere{};
    std::set<int> polygons{};
  };

  void LinkIfLit(int polygon, int light);
  std::size_t BytesNeeded(const PolygonEntry& entry) const;
  void MakeRoom(int polygon, std::size_t needed);
  void TakeOutChangedLights(PolygonEntry& entry, std::vector<Rect>& changed);
  void DrawMissingLights(PolygonEntry& entry, std::vector<Rect>& changed);
  void Draw(Layer& layer, const Rect& within, PolygonEntry& entry);
  void Restore(const Layer& layer, const Rect& within, Lightmap& map);

  std::size_t capacity_;
  std::size_t bytes_ = 0;
  LightmapCounters counters_;
  std::map<int, PolygonEntry> polygons_;
  std::map<int, LightEntry> lights_;
  std::list<int> queue_;  // Cached polygons, the one used longest ago first.
};

// The texels of a rectangle inside the map.
Lightmap Cropped(const Lightmap& map, const Rect& rect);

}  // namespace gnomon

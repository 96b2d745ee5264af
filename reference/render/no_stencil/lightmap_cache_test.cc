#include "reference/render/no_stencil/lightmap_cache.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cmath>
#include <map>

#include "reference/base/input_error.h"

namespace gnomon {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

// In the plane z = 0, with texel (x, y) at the point (x, y).
const LightmapGrid kWall{.width = 40, .height = 20};

// It cuts a circle of radius 4 from the wall, so its rectangle is 9 texels square.
SphereLight LightAt(double x, double y) { return {.center = {x, y, 3}, .radius = 5}; }

TEST(Lightmap, ATexelFollowsLambertsLawAndTheFalloff) {
  const SphereLight light{.center = {10, 10, 3}, .radius = 10, .color = {1, 0.5, 4}};
  const Lightmap map = ComputeLightmap(kWall, {&light, 1});
  // At distance 5 the cosine is 0.6 and half the light is left.
  EXPECT_EQ(map.at(14, 10), (Rgba8{77, 38, 255, 255}));
  EXPECT_EQ(map.at(20, 10), kWall.base);
}

TEST(Lightmap, AGridSurroundsItsPolygonAndRefusesToBeHuge) {
  const std::vector<ConvexPolygon> parts{{{1, 1, 0}, {4, 1, 0}, {1, 2.1, 0}}};
  const LightmapGrid grid = GridAround(parts, {}, 0.5);
  EXPECT_EQ(grid.bounds(), (Rect{0, 0, 7, 4}));
  EXPECT_EQ(LightmapUv(grid, {2.5, 1, 0}), (Vec2{0.5F, 0.125F}));
  EXPECT_THROW(GridAround(parts, {}, 1e-9), InputError);
}

class OneWall : public ::testing::Test {
 protected:
  OneWall() { cache.SetPolygon(0, kWall); }

  // Of one use of the wall.
  LightmapCounters Cost() {
    const LightmapCounters before = cache.counters();
    changed = cache.Use(0).changed;
    const LightmapCounters& after = cache.counters();
    return {after.filled - before.filled, after.lit - before.lit, after.restored - before.restored};
  }

  LightmapCache cache{1 << 20};
  std::vector<Rect> changed;
};

TEST_F(OneWall, ALightSavesAndChangesOnlyItsRectangle) {
  EXPECT_EQ(Cost(), (LightmapCounters{.filled = 800}));
  cache.SetLight(7, LightAt(10, 10));
  EXPECT_EQ(Cost(), (LightmapCounters{.lit = 81}));
  EXPECT_THAT(changed, ElementsAre(Rect{6, 6, 9, 9}));
  EXPECT_EQ(cache.bytes(), 4 * (800 + 81));
}

TEST_F(OneWall, ALaterLightIsRestoredOnlyWhereItOverlaps) {
  cache.SetLight(0, LightAt(10, 10));
  cache.SetLight(1, LightAt(12, 10));
  cache.SetLight(2, LightAt(19, 10));  // It shares two columns with light 1.
  cache.SetLight(3, LightAt(30, 10));
  Cost();
  SphereLight dimmed = LightAt(12, 10);
  dimmed.color = {0.5, 0.5, 0.5};
  cache.SetLight(1, dimmed);
  EXPECT_EQ(Cost(), (LightmapCounters{.lit = 18 + 81, .restored = 18 + 81}));
  EXPECT_THAT(changed, ElementsAre(Rect{8, 6, 9, 9}));
  cache.RemoveLight(1);
  EXPECT_EQ(Cost(), (LightmapCounters{.restored = 81}));
}

TEST_F(OneWall, AnUnseenPolygonOnlyListsItsLights) {
  cache.SetLight(0, LightAt(10, 10));
  cache.SetLight(1, {.center = {10, 10, -3}, .radius = 5});
  cache.SetLight(2, {.center = {10, 10, 3}, .radius = 5, .sector = "next door"});
  EXPECT_THAT(cache.LightsOn(0), ElementsAre(0));
  EXPECT_THAT(cache.PolygonsUnder(0), ElementsAre(0));
  cache.SetLight(0, LightAt(100, 10));
  EXPECT_THAT(cache.LightsOn(0), IsEmpty());
  EXPECT_THAT(cache.PolygonsUnder(0), IsEmpty());
  EXPECT_EQ(cache.counters().touched(), 0);
  EXPECT_EQ(cache.bytes(), 0);
}

TEST(LightmapCache, EvictsWhatWasUsedLongestAgoAndRefusesWhatCannotFit) {
  LightmapCache cache(2 * sizeof(Rgba8) * 800);
  for (const int polygon : {0, 1, 2}) cache.SetPolygon(polygon, kWall);
  for (const int polygon : {0, 1, 0, 2}) cache.Use(polygon);
  cache.SetPolygon(3, {.width = 41, .height = 40});
  EXPECT_THROW(cache.Use(3), InputError);
  EXPECT_TRUE(cache.IsCached(0));
  EXPECT_FALSE(cache.IsCached(1));
  EXPECT_TRUE(cache.IsCached(2));
}

// Every light at every texel, with no rectangles and no code of the library's but the attenuation.
Lightmap ByBruteForce(const LightmapGrid& grid, const std::map<int, SphereLight>& lights) {
  Lightmap map = Lightmap::Filled(grid.width, grid.height, grid.base);
  for (int i = 0; i < grid.width * grid.height; ++i) {
    const int row = i / grid.width;
    const Vec3d point = grid.plane.origin + (i % grid.width) * grid.texel_size * grid.plane.u +
                        row * grid.texel_size * grid.plane.v;
    for (const auto& [number, light] : lights) {
      const double height = Dot(light.center - point, grid.plane.normal);
      if (height <= 0 || light.sector != grid.sector) continue;
      const double distance = Length(light.center - point);
      const double share = height / distance * Attenuation(distance, light.radius, light.falloff);
      const std::array color{light.color.x, light.color.y, light.color.z};
      for (int c = 0; c < 3; ++c) {
        const long sum = map.pixels[i][c] + std::lround(share * color[c] * 255);
        map.pixels[i][c] = static_cast<std::uint8_t>(std::min(sum, 255L));
      }
    }
  }
  return map;
}

int Below(int end) { return *rc::gen::resize(100, rc::gen::inRange(0, end)); }

// Eighths, so that the brute force finds the same distances by its other route.
double Eighths(int end) { return Below(8 * end) / 8.0; }
Vec3d AnyPoint() { return {Eighths(8), Eighths(8), Eighths(8)}; }
Vec3d AnyColor() { return {Eighths(4), Eighths(2), Eighths(1)}; }
std::string AnySector() { return Below(8) == 0 ? "cellar" : ""; }

LightmapGrid AnyGrid() {
  const std::array<Vec3d, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  const int u = Below(3);
  return {.plane = {0.25 * AnyPoint(), axes[u], axes[(u + 1) % 3], axes[(u + 2) % 3]},
          .texel_size = 0.5,
          .width = 1 + Below(16),
          .height = 1 + Below(16),
          .base = {static_cast<std::uint8_t>(Below(256)), 9, 0, 255},
          .sector = AnySector()};
}

// Drives a cache at random, and keeps what a device would hold if given only the changes.
class RandomWorld {
 public:
  static constexpr int kPolygons = 5;
  static constexpr int kLights = 5;
  static constexpr std::size_t kLargestEntry = sizeof(Rgba8) * 16 * 16 * (1 + kLights);

  explicit RandomWorld(std::size_t capacity) : cache(capacity) {
    for (int polygon = 0; polygon < kPolygons; ++polygon) MovePolygon(polygon);
  }

  void Change() {
    const int light = Below(kLights);
    const int action = Below(10);
    if (action == 0) {
      cache.Evict(Below(kPolygons));
    } else if (action == 1) {
      MovePolygon(Below(kPolygons));
    } else if (action == 2) {
      lights_.erase(light);
      cache.RemoveLight(light);
    } else {
      if (action == 3 || !lights_.contains(light)) {
        lights_[light] = {AnyPoint(), 1 + Eighths(8), Below(5) / 4.0, AnyColor(), AnySector()};
      } else if (action < 7) {
        lights_[light].center = AnyPoint();
      } else {
        lights_[light].color = AnyColor();
      }
      cache.SetLight(light, lights_[light]);
    }
  }

  void SetAllAgain() {
    for (const auto& [polygon, grid] : grids_) cache.SetPolygon(polygon, grid);
    for (const auto& [light, sphere] : lights_) cache.SetLight(light, sphere);
  }

  void See(int polygon) {
    const LightmapCache::Used used = cache.Use(polygon);
    Lightmap& device = on_device_[polygon];
    for (const Rect& rect : used.changed) {
      const Lightmap texels = Cropped(*used.map, rect);
      for (int y = 0; y < rect.height; ++y) {
        for (int x = 0; x < rect.width; ++x) device.at(rect.x + x, rect.y + y) = texels.at(x, y);
      }
    }
    const Lightmap expected = ByBruteForce(grids_[polygon], lights_);
    std::vector<SphereLight> lights;
    for (const auto& [light, sphere] : lights_) {
      lights.push_back(sphere);
      RC_ASSERT(cache.LightsOn(polygon).contains(light) ==
                cache.PolygonsUnder(light).contains(polygon));
    }
    RC_ASSERT(used.map->pixels == expected.pixels);
    RC_ASSERT(device.pixels == expected.pixels);
    RC_ASSERT(ComputeLightmap(grids_[polygon], lights).pixels == expected.pixels);
    RC_ASSERT(cache.bytes() <= cache.capacity());
  }

  LightmapCache cache;

 private:
  void MovePolygon(int polygon) {
    const LightmapGrid grid = AnyGrid();
    if (grid != grids_[polygon]) on_device_[polygon] = Lightmap::Filled(grid.width, grid.height);
    grids_[polygon] = grid;
    cache.SetPolygon(polygon, grid);
  }

  std::map<int, LightmapGrid> grids_;
  std::map<int, SphereLight> lights_;
  std::map<int, Lightmap> on_device_;
};

RC_GTEST_PROP(LightmapCache, EqualsAFullRecomputationAfterAnyHistory, ()) {
  RandomWorld world(RandomWorld::kLargestEntry * (1 + Below(2)));
  for (int frame = Below(30); frame >= 0; --frame) {
    for (int change = Below(5); change > 0; --change) world.Change();
    for (int seen = Below(6); seen > 0; --seen) world.See(Below(RandomWorld::kPolygons));
  }
  for (int polygon = 0; polygon < RandomWorld::kPolygons; ++polygon) world.See(polygon);
  for (int polygon = 0; polygon < RandomWorld::kPolygons; ++polygon) world.cache.Evict(polygon);
  RC_ASSERT(world.cache.bytes() == 0U);
}

RC_GTEST_PROP(LightmapCache, AFrameWithNoChangeTouchesNoTexel, ()) {
  RandomWorld world(RandomWorld::kLargestEntry * RandomWorld::kPolygons);
  for (int frame = 0; frame < 4; ++frame) {
    for (int change = Below(12); change > 0; --change) world.Change();
    for (int polygon = 0; polygon < RandomWorld::kPolygons; ++polygon) world.cache.Use(polygon);
    const std::size_t touched = world.cache.counters().touched();
    world.SetAllAgain();
    for (int polygon = 0; polygon < RandomWorld::kPolygons; ++polygon) {
      RC_ASSERT(world.cache.Use(polygon).changed.empty());
    }
    RC_ASSERT(world.cache.counters().touched() == touched);
  }
}

}  // namespace
}  // namespace gnomon

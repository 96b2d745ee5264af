#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "reference/base/input_error.h"
#include "reference/base/scratch_folder.h"
#include "reference/scene/scene_reader.h"

namespace gnomon {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

// The arguments are the members of the scene's "shadow" and of its box's, and more of the box's.
Scene Read(const std::string& scene, const std::string& object, const std::string& more = "") {
  const ScratchFolder folder;
  return ReadScene(folder.Write("scene.json", R"({"shadow": {)" + scene + R"(}, "objects": [{)" +
                                                  more + R"("shape": "box", "shadow": {)" + object +
                                                  "}}]}"));
}

auto IsRefused(const char* message) { return ThrowsMessage<InputError>(HasSubstr(message)); }

TEST(ShadowReader, EveryKeyReachesItsField) {
  const Scene scene = Read(R"("distance": 3)", R"("distance": 2, "volume": "translucent",
                           "volume_color": [0, 0.5, 1], "volume_opacity": 0.125)");
  EXPECT_EQ(scene.shadow.distance, 3);
  const ObjectShadow& shadow = scene.objects[0].shadow;
  EXPECT_EQ(shadow.distance, 2);
  EXPECT_EQ(shadow.volume, VolumeLook::kTranslucent);
  EXPECT_EQ(shadow.volume_color, (Vec3d{0, 0.5, 1}));
  EXPECT_EQ(shadow.volume_opacity, 0.125);

  EXPECT_EQ(Read(R"("extrusion": "shader")", "").shadow.extrusion, Extrusion::kShader);
  EXPECT_TRUE(Read(R"("technique": "planar")", R"("receives": true)").objects[0].shadow.receives);
  EXPECT_FALSE(CastsShadows(Read(R"("technique": "none")", "").shadow));
}

TEST(ShadowReader, RefusesASettingThatWouldDoNothing) {
  EXPECT_THAT([] { Read(R"("technique": "planar", "method": "z-fail")", ""); },
              IsRefused(R"(shadow.method: this needs "technique": "volumes")"));
  EXPECT_THAT([] { Read(R"("technique": "none", "look": "modulated")", ""); },
              IsRefused("shadow.look: "));
  EXPECT_THAT([] { Read(R"("technique": "planar")", R"("volume": "stencil")"); },
              IsRefused("objects[0].shadow.volume: this needs"));
  EXPECT_THAT([] { Read(R"("technique": "none", "softness": 1)", ""); },
              IsRefused("shadow.softness: "));
  EXPECT_THAT([] { Read(R"("deferred": false, "softness": 1)", ""); },
              IsRefused(R"(shadow.deferred: "softness" needs)"));
  EXPECT_THAT([] { Read("", R"("receives": true)"); }, IsRefused("objects[0].shadow.receives: "));
  EXPECT_THAT([] { Read("", R"("volume_opacity": 1)"); }, IsRefused("shadow.volume_opacity: "));
  EXPECT_THAT([] { Read("", R"("distance": 1)", R"("casts_shadow": false, )"); },
              IsRefused("shadow.distance: an object that casts no shadow"));
}

TEST(ShadowReader, RefusesADistanceThatCannotBeMet) {
  EXPECT_THAT([] { Read(R"("distance": 0)", ""); }, IsRefused("shadow.distance: "));
  EXPECT_THAT([] { Read(R"("extrusion": "shader")", R"("distance": 1)"); },
              IsRefused("objects[0].shadow.distance: the shader extrudes only to infinity"));
}

}  // namespace
}  // namespace gnomon

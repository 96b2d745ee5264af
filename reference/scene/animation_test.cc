#include "reference/scene/animation.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "reference/base/input_error.h"
#include "reference/base/scratch_folder.h"
#include "reference/scene/scene_reader.h"

namespace gnomon {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

// The triangle (0, 0, 0), (2, 0, 0), (2, 1, 0). "root" holds the first corner, "arm", which rests
// at (1, 0, 0), holds the second, and they share the third.
void WriteSkinnedGltf(const ScratchFolder& folder) {
  std::string bytes;
  const auto add = [&]<class T>(std::initializer_list<T> values) {
    bytes.append(reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T));
  };
  add.operator()<float>({0, 0, 0, 2, 0, 0, 2, 1, 0});
  add.operator()<std::uint16_t>({0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0});
  add.operator()<float>({1, 0, 0, 0, 1, 0, 0, 0, 0.5, 0.5, 0, 0});
  add.operator()<float>({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1});
  add.operator()<float>({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1});
  folder.Write("arm.bin", bytes);
  folder.Write("arm.gltf", R"({
    "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 1]}],
    "nodes": [{"name": "body", "mesh": 0, "skin": 0}, {"name": "root", "children": [2]},
              {"name": "arm", "translation": [1, 0, 0]}],
    "skins": [{"joints": [1, 2], "inverseBindMatrices": 3}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}}]}],
    "buffers": [{"uri": "arm.bin", "byteLength": 236}],
    "bufferViews": [{"buffer": 0, "byteLength": 236}],
    "accessors": [
      {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
      {"bufferView": 0, "byteOffset": 36, "componentType": 5123, "count": 3, "type": "VEC4"},
      {"bufferView": 0, "byteOffset": 60, "componentType": 5126, "count": 3, "type": "VEC4"},
      {"bufferView": 0, "byteOffset": 108, "componentType": 5126, "count": 2, "type": "MAT4"}]})");
}

Scene ReadAnimated(const std::string& text) {
  const ScratchFolder folder;
  folder.Write("arm.obj", "v 0 0 0\nv 2 0 0\nv 2 1 0\nf 1 2 3\n");
  WriteSkinnedGltf(folder);
  return ReadScene(folder.Write("scene.json", text));
}

std::string WithObject(const std::string& keys) { return R"({"objects": [{)" + keys + "}]}"; }

void ExpectAnimationRefused(const std::string& text, const std::string& message) {
  EXPECT_THAT([&] { ReadAnimated(text); }, ThrowsMessage<InputError>(HasSubstr(message)));
}

TEST(Track, IsLinearBetweenKeyframesAndHoldsOrRepeatsOutsideThem) {
  Track<double> track{{{1, 10}, {3, 20}, {5, 0}}};
  for (const auto& [time, value] :
       {std::pair{-9, 10}, {1, 10}, {2, 15}, {3, 20}, {4, 10}, {6, 0}}) {
    EXPECT_EQ(track.At(time, 7), value) << time;
  }
  track.loop = true;
  EXPECT_EQ(track.At(6, 7), 15);
  EXPECT_EQ(track.At(-5, 7), 20);
  EXPECT_EQ((Track<double>{{{1, 10}}, true}.At(4, 7)), 10);
  EXPECT_EQ(Track<double>{}.At(4, 7), 7);
}

TEST(SceneAt, EveryTrackReachesItsFieldOnce) {
  const Scene scene = ReadAnimated(R"({
    "time": 3, "shadow": {"look": "modulated"},
    "background": {"keyframes": [[0, [0, 0, 0]], [2, [1, 0, 0]]]},
    "ambient": {"keyframes": [[-2, [0, 0, 0]], [0, [0, 1, 0]]], "loop": true},
    "lights": [{"type": "point", "position": {"keyframes": [[0, [0, 0, 0]], [2, [2, 4, 6]]]},
                "color": {"keyframes": [[0, [0, 0, 0]], [2, [0, 0, 1]]]},
                "shadow_color": {"keyframes": [[0, [0, 0, 0]], [2, [1, 1, 0]]]},
                "shadow_density": {"keyframes": [[0, 1], [4, 0]]}},
               {"type": "directional", "direction": {"keyframes": [[0, [2, 0, 0]], [2, [0, 2, 0]]]}}],
    "objects": [{"shape": "box", "spin": [0, 30, 0], "scale": {"keyframes": [[0, 1], [2, [3, 5, 7]]]},
                 "rotate": {"keyframes": [[0, [0, 0, 0]], [2, [20, 10, 0]]]},
                 "translate": {"keyframes": [[0, [0, 0, 0]], [2, [8, 0, 0]]]},
                 "color": {"keyframes": [[0, [0, 0, 0]], [2, [0, 1, 1]]]},
                 "emissive": {"keyframes": [[0, [0, 0, 0]], [2, [1, 0, 1]]]}}]})");
  EXPECT_EQ(scene.time, 3);
  // Nothing moves in a still, so a second time changes nothing.
  const Scene still = SceneAt(SceneAt(scene, 1), 50);
  EXPECT_EQ(still.background, (Vec3d{0.5, 0, 0}));
  EXPECT_EQ(still.ambient, (Vec3d{0, 0.5, 0}));
  EXPECT_EQ(still.lights.at(0).position, (Vec3d{1, 2, 3}));
  EXPECT_EQ(still.lights.at(0).color, (Vec3d{0, 0, 0.5}));
  EXPECT_EQ(still.lights.at(0).shadow_color, (Vec3d{0.5, 0.5, 0}));
  EXPECT_EQ(still.lights.at(0).shadow_density, 0.75);
  EXPECT_EQ(still.lights.at(1).direction, (Vec3d{1, 1, 0}));
  const SceneObject& box = still.objects.at(0);
  EXPECT_EQ(box.scale, (Vec3d{2, 3, 4}));
  EXPECT_EQ(box.rotate, (Vec3d{10, 35, 0}));
  EXPECT_EQ(box.translate, (Vec3d{4, 0, 0}));
  EXPECT_EQ(box.color, (Vec3d{0, 0.5, 0.5}));
  EXPECT_EQ(box.emissive, (Vec3d{0.5, 0, 0.5}));
  EXPECT_EQ(box.mesh, scene.objects.at(0).mesh);
}

TEST(SceneAt, AnObjectsLightsMoveWithItAndFollowTheScenesOwn) {
  const Scene scene = ReadAnimated(R"({
    "objects": [{"spin": [0, 0, 45], "translate": [0, 0, 5], "children": [
      {"scale": 2, "translate": [1, 0, 0], "lights": [
        {"type": "point", "position": [1, 0, 0]}, {"type": "directional", "direction": [1, 0, 0]}]}]}],
    "lights": [{"type": "point", "position": [7, 7, 7]}]})");
  const Scene still = SceneAt(scene, 2);
  ASSERT_EQ(still.lights.size(), 3U);
  EXPECT_EQ(still.lights[0].position, (Vec3d{7, 7, 7}));
  EXPECT_EQ(still.lights[1].position, (Vec3d{0, 3, 5}));
  EXPECT_EQ(still.lights[2].direction, (Vec3d{0, 1, 0}));
}

// The arm turns by 90 degrees about (1, 0, 0), which takes (2, 1, 0) to (0, 1, 0); half of that is
// (1, 1, 0). The root then lifts everything.
void ExpectBentArm(const std::string& object) {
  const Scene scene = ReadAnimated(WithObject(object));
  const SceneObject posed = SceneAt(scene, 2).objects.at(0);
  EXPECT_THAT(posed.mesh->positions, ElementsAre(Vec3{0, 0, 3}, Vec3{1, 1, 3}, Vec3{1, 1, 3}));
  EXPECT_EQ(posed.rest_mesh, scene.objects.at(0).mesh);
  EXPECT_THAT(SceneAt(scene, 4).objects.at(0).mesh->positions,
              ElementsAre(Vec3{0, 0, 3}, Vec3{0, 0, 3}, Vec3{1, 0, 3}));
  EXPECT_THAT(posed.rest_mesh->positions, Contains(Vec3{2, 1, 0}));
}

TEST(SceneAt, PosesTheJointsOfAGltfFile) {
  ExpectBentArm(R"("mesh": "arm.gltf", "joints": [
    {"name": "arm", "spin": [0, 0, 45]}, {"name": "root", "translate": [0, 0, 3]}])");
}

TEST(SceneAt, PlaysTheChosenAnimationOrOnRequestTheFirst) {
  const std::string rig = R"("mesh": ")" GNOMON_SOURCE_DIR R"(/reference/mesh/testdata/rig.gltf")";
  const auto corner = [&](const std::string& keys, bool play) {
    Scene scene = ReadAnimated(WithObject(rig + keys));
    if (play) PlayModels(scene.objects);
    return SceneAt(scene, 1).objects.at(0).mesh->positions.at(3).x;
  };
  // The corner lies at 1, and a morph target with a weight of 0.25 at rest adds 3.
  EXPECT_FLOAT_EQ(corner("", false), 1.75);
  EXPECT_FLOAT_EQ(corner("", true), 4);
  EXPECT_FLOAT_EQ(corner(R"(, "animation": false)", true), 1.75);
  EXPECT_FLOAT_EQ(corner(R"(, "animation": "jump")", false), 6.75);
  const std::string joints = R"(, "joints": [{"name": "root", "translate": [1, 0, 0]}])";
  EXPECT_FLOAT_EQ(corner(joints, true), 2.75);
  EXPECT_FLOAT_EQ(corner(joints + R"(, "animation": 1)", true), 7.75);
  ExpectAnimationRefused(WithObject(rig + R"(, "animation": "run")"), R"(it has "bend", "jump")");
  ExpectAnimationRefused(WithObject(R"("shape": "box", "animation": 0)"), "has no animations");
}

TEST(SceneAt, PosesASkinThatTheSceneFileGives) {
  ExpectBentArm(R"("mesh": "arm.obj",
    "joints": [{"name": "root", "pivot": [5, 6, 7], "translate": [0, 0, 3]},
               {"name": "arm", "parent": "root", "pivot": [1, 0, 0], "spin": [0, 0, 45]}],
    "skin": [{"at": [2, 0.9, 0], "joints": ["root", "arm"], "weights": [3, 3]},
             {"at": [0, 0, 0], "joints": ["root"], "weights": [1]},
             {"at": [2, 0, 0], "joints": ["root", "arm"], "weights": [0, 1]}])");
}

TEST(SceneAt, RefusesALightThatLeavesTheRangeOfFloats) {
  const Scene scene{.objects = {{.scale = {1e40, 1, 1}, .lights = {{.position = {1, 0, 0}}}}}};
  EXPECT_THAT([&] { SceneAt(scene, 0); }, ThrowsMessage<InputError>(HasSubstr("lights[0]: ")));
}

TEST(ReadScene, KeyframesThatMakeNoSenseAreRefused) {
  const auto expect = [](const std::string& scale, const std::string& message) {
    ExpectAnimationRefused(WithObject(R"("shape": "box", "scale": )" + scale),
                           "objects[0].scale" + message);
  };
  expect("{}", R"(: the key "keyframes" is missing)");
  expect(R"({"keyframes": []})", ".keyframes: expected a list of 1 to 65536");
  expect(R"({"keyframes": [[0, 1, 1, 1]]})", ".keyframes[0]: expected a list of 2");
  expect(R"({"keyframes": [[1, 1], [1, 2]]})", ".keyframes[1][0]: must be later");
  expect(R"({"keyframes": [[0, 1], [1, [1, -1, 1]]]})", ".keyframes[1][1]: the scale would pass");
  ExpectAnimationRefused(R"({"lights": [{"type": "directional",
                    "direction": {"keyframes": [[0, [1, 1, 0]], [1, [-3, -3, 0]]]}}]})",
                         "lights[0].direction.keyframes[1][1]: it is opposite");
  ExpectAnimationRefused(
      R"({"lights": [{"type": "point", "position": [0, 1, 0], "shadow_density": 1}]})",
      R"(lights[0].shadow_density: this needs "look": "modulated")");
}

TEST(ReadScene, TheLimitOnLightsCountsThoseOfObjects) {
  const std::string light = R"({"type": "point", "position": [0, 1, 0]})";
  std::string lights = light;
  for (int i = 1; i < 256; ++i) lights += "," + light;
  ExpectAnimationRefused(
      R"({"lights": [)" + lights + R"(], "objects": [{"lights": [)" + light + "]}]}",
      "objects[0].lights[0]: a scene may have at most 256 lights");
}

TEST(ReadScene, ASkinThatMakesNoSenseIsRefused) {
  const auto expect = [](const std::string& keys, const std::string& message) {
    ExpectAnimationRefused(WithObject(keys), "objects[0]." + message);
  };
  expect(R"("mesh": "arm.gltf", "joints": [{"name": "leg"}])",
         R"(joints[0].name: the mesh has no joint of this name; it has "arm", "root")");
  expect(R"("mesh": "arm.gltf", "joints": [{"name": "arm"}, {"name": "arm"}])",
         "joints[1].name: an earlier joint has this name");
  expect(R"("mesh": "arm.gltf", "joints": [{"name": "arm", "pivot": [0, 0, 0]}])",
         "joints[0].pivot: the mesh file gives this");
  expect(R"("shape": "box", "joints": [{"name": "a"}])", R"(joints: a shape needs a "skin")");
  expect(R"("shape": "box", "skin": [])", R"(skin: a skin needs "joints")");
  expect(R"("shape": "box", "joints": [{"name": "a", "parent": "a"}], "skin": [])",
         "joints[0].parent: no earlier joint has this name");
  const std::string bound =
      R"("shape": "box", "joints": [{"name": "a"}], "skin": [{"at": [0, 0, 0], )";
  expect(bound + R"("joints": ["b"], "weights": [1]}])", "skin[0].joints[0]: none of");
  expect(bound + R"("joints": ["a"], "weights": [0]}])",
         "skin[0].weights: they cannot all be zero");
  expect(bound + R"("joints": ["a"], "weights": [1, 1]}])",
         "skin[0].weights: expected a list of 1");
}

}  // namespace
}  // namespace gnomon

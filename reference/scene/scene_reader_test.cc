#include "reference/scene/scene_reader.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "reference/base/input_error.h"
#include "reference/base/scratch_folder.h"

namespace gnomon {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

Scene ReadText(std::string_view text) {
  const ScratchFolder folder;
  folder.Write("é b.OBJ", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  return ReadScene(folder.Write("scene.json", text));
}

void ExpectRefused(std::string_view text, const std::string& message) {
  const ScratchFolder folder;
  const std::filesystem::path path = folder.Write("scene.json", text);
  EXPECT_THAT([&] { ReadScene(path); },
              ThrowsMessage<InputError>(
                  AllOf(StartsWith(path.string() + ": " + message), Not(HasSubstr("\n")))));
}

std::string WithObjects(const std::string& objects) { return R"({"objects": [)" + objects + "]}"; }

std::string Repeated(std::string_view text, int times) {
  std::string result;
  for (int i = 0; i < times; ++i) result += text;
  return result;
}

TEST(ReadScene, EveryKeyReachesItsField) {
  const Scene scene = ReadText(R"({
    "version": 1, "description": "All keys", "size": [640, 480.0],
    "background": [0, 0.5, 1], "ambient": [1, 0.5, 0],
    "camera": {"position": [1, 2, 3], "look_at": [4, 5, 6], "up": [0, 0, 1], "fov_y": 60,
               "near": 0.5, "far": 50},
    "lights": [{"type": "point", "position": [2, 6, 3], "color": [1, 0, 0]},
               {"type": "directional", "direction": [1, -2, 0]}],
    "objects": [{"name": "floor", "shape": "sheet", "detail": 3, "scale": 20, "color": [0, 1, 0],
                 "casts_shadow": false},
                {"scale": [1, -2, 3], "rotate": [0, 30, 0], "translate": [0, 1, 0],
                 "children": [{"mesh": "é b.OBJ"}]}],
    "shadow": {"method": "z-fail", "two_sided": false}})");
  EXPECT_EQ(scene.description, "All keys");
  EXPECT_EQ(scene.width, 640);
  EXPECT_EQ(scene.height, 480);
  EXPECT_EQ(scene.background, (Vec3d{0, 0.5, 1}));
  EXPECT_EQ(scene.ambient, (Vec3d{1, 0.5, 0}));
  EXPECT_EQ(scene.camera.position, (Vec3d{1, 2, 3}));
  EXPECT_EQ(scene.camera.look_at, (Vec3d{4, 5, 6}));
  EXPECT_EQ(scene.camera.up, (Vec3d{0, 0, 1}));
  EXPECT_EQ(scene.camera.fov, 60);
  EXPECT_EQ(scene.camera.near_distance, 0.5);
  EXPECT_EQ(scene.camera.far_distance, 50);
  EXPECT_EQ(HomogeneousPosition(scene.lights.at(0)), (Vec4d{2, 6, 3, 1}));
  EXPECT_EQ(scene.lights.at(0).color, (Vec3d{1, 0, 0}));
  EXPECT_EQ(HomogeneousPosition(scene.lights.at(1)), (Vec4d{-1, 2, 0, 0}));
  const SceneObject& floor = scene.objects.at(0);
  EXPECT_EQ(floor.name, "floor");
  EXPECT_EQ(floor.mesh->triangles.size(), 18U);
  EXPECT_EQ(floor.scale, (Vec3d{20, 20, 20}));
  EXPECT_EQ(floor.color, (Vec3d{0, 1, 0}));
  EXPECT_FALSE(floor.casts_shadow);
  const SceneObject& group = scene.objects.at(1);
  EXPECT_EQ(group.mesh, nullptr);
  EXPECT_EQ(group.scale, (Vec3d{1, -2, 3}));
  EXPECT_EQ(group.rotate, (Vec3d{0, 30, 0}));
  EXPECT_EQ(group.translate, (Vec3d{0, 1, 0}));
  EXPECT_EQ(group.children.at(0).mesh->triangles.size(), 1U);
  EXPECT_EQ(scene.shadow.method, SceneShadowMethod::kZFail);
  EXPECT_FALSE(scene.shadow.two_sided);
}

TEST(ReadScene, NoLightsAndNoObjectsAreValid) {
  for (const char* text : {"{}", R"({"lights": [], "objects": []})"}) {
    const Scene scene = ReadText(text);
    EXPECT_TRUE(scene.lights.empty() && scene.objects.empty());
    EXPECT_EQ(scene.shadow.method, SceneShadowMethod::kAuto);
    EXPECT_TRUE(scene.shadow.two_sided);
  }
}

TEST(ReadScene, AllowsCommentsAByteOrderMarkAndWindowsLineEnds) {
  EXPECT_EQ(ReadText("\xef\xbb\xbf// a\r\n{\"size\": /* b */ [3, 4]}\r\n// c").width, 3);
}

TEST(ReadScene, AFileOrAShapeUsedTwiceIsLoadedOnce) {
  const Scene scene = ReadText(WithObjects(R"(
    {"mesh": "é b.OBJ"}, {"mesh": "./é b.OBJ"},
    {"shape": "box"}, {"shape": "box"}, {"shape": "box", "detail": 1})"));
  EXPECT_EQ(scene.objects.at(0).mesh, scene.objects.at(1).mesh);
  EXPECT_EQ(scene.objects.at(2).mesh, scene.objects.at(3).mesh);
  EXPECT_NE(scene.objects.at(3).mesh, scene.objects.at(4).mesh);
}

TEST(ReadScene, BrokenJsonGetsItsLineAndColumn) {
  ExpectRefused("", "the file is empty");
  ExpectRefused("{\n  \"size\": [1, 2],\n}", "line 3, column 1: not valid JSON: unexpected '}'");
  ExpectRefused("{\"size\": [1,", "line 1, column 13: not valid JSON: unexpected end of input");
  ExpectRefused("{\"size\": NaN}", "line 1, column 10: not valid JSON: invalid literal");
  ExpectRefused("{\"size\": 1e999}", "line 1, column 14: not valid JSON: number overflow");
}

TEST(ReadScene, AnUnknownKeyIsNamedWithItsPlaceAndTheNearestKnownOne) {
  ExpectRefused(R"({"light": []})", R"(unknown key "light"; the nearest known one is "lights")");
  ExpectRefused(
      WithObjects(R"({"children": [{"shape": "box"}, {"colour": 1}]})"),
      R"(objects[0].children[1]: unknown key "colour"; the nearest known one is "color")");
  ExpectRefused(R"({"camera": {"f\nov": 1}})", R"(camera: unknown key "f\nov"; the nearest)");
}

TEST(ReadScene, ADuplicateKeyIsRefused) {
  ExpectRefused(WithObjects(R"({"shape": "box"}, {"scale": [1, 1, 1], "scale": 2})"),
                R"(objects[1]: the key "scale" appears twice)");
}

TEST(ReadScene, ANewerVersionIsReportedBeforeItsKeys) {
  ExpectRefused(R"({"fog": 1, "version": 2})", "version: 2 needs a newer gnomon");
}

TEST(ReadScene, AWrongValueSaysWhatWasExpected) {
  ExpectRefused("[]", "expected an object, found a list of 0");
  ExpectRefused(R"({"size": [1, 2, 3]})", "size: expected a list of 2, found a list of 3");
  ExpectRefused(R"({"size": [1, 2.5]})", "size[1]: expected a whole number from 1 to 8192");
  ExpectRefused(R"({"ambient": [0, 255, 0]})", "ambient[1]: expected a number from 0 to 1");
  ExpectRefused(R"({"description": "a\nb"})", "description: expected one line of text");
  ExpectRefused(R"({"description": null})", "description: expected text in quotes, found null");
  ExpectRefused(R"({"shadow": {"two_sided": 1}})", "shadow.two_sided: expected true or false");
  ExpectRefused(R"({"shadow": {"method": "zfail"}})",
                R"(shadow.method: expected one of "auto", "z-pass", "z-fail", found "zfail")");
}

TEST(ReadScene, ACameraWithNoViewIsRefused) {
  ExpectRefused(R"({"camera": {"position": [0, 0, 0]}})", R"(camera: "position" and "look_at")");
  ExpectRefused(R"({"camera": {"position": [0, 5, 0]}})", R"(camera: it looks along "up")");
  ExpectRefused(R"({"camera": {"up": [0, 0, 0]}})", "camera.up: a direction cannot have zero");
  ExpectRefused(R"({"camera": {"near": 2, "far": 2}})", "camera.far: must be greater than");
  ExpectRefused(R"({"camera": {"near": 0}})", "camera.near: expected a number from 1e-09");
  ExpectRefused(R"({"camera": {"fov_y": 180}})", "camera.fov_y: expected a number from 0.01 to");
}

TEST(ReadScene, ACameraTakesThreeAxesAndARuleForItsFieldOfView) {
  const Camera camera = ReadText(R"({"camera": {"position": [0, 0, 0], "right": [0.71, 0, -0.7],
    "up": [0, 2, 0], "forward": [1, 0, 1], "fov": 70, "fov_rule": "at-most"}})")
                            .camera;
  EXPECT_EQ(camera.axes.value_or(CameraAxes{}).right, (Vec3d{0.71, 0, -0.7}));
  EXPECT_EQ(camera.fov, 70);
  EXPECT_EQ(camera.fov_rule, FovRule::kAtMost);
  ExpectRefused(R"({"camera": {"forward": [0, 0, 1]}})", R"(camera: the key "right" is missing)");
  ExpectRefused(R"({"camera": {"forward": [0, 0, 1], "look_at": [0, 0, 1]}})",
                "camera.look_at: a camera takes");
  ExpectRefused(R"({"camera": {"right": [1, 0, 0], "up": [0, 1, 0], "forward": [0, 1, 1]}})",
                R"(camera: "up" and "forward" are not perpendicular)");
  ExpectRefused(R"({"camera": {"fov_y": 9, "fov_rule": "at-most"}})",
                "camera.fov_rule: a camera takes");
}

TEST(ReadScene, ALightNeedsTheKeysOfItsType) {
  ExpectRefused(R"({"lights": [{"type": "point"}]})",
                R"(lights[0]: the key "position" is missing)");
  ExpectRefused(R"({"lights": [{"type": "directional", "position": [1, 1, 1]}]})",
                R"(lights[0].position: a directional light takes "direction")");
  ExpectRefused(R"({"lights": [{"type": "directional", "direction": [0, 0, 0]}]})",
                "lights[0].direction: a direction cannot have zero length");
}

TEST(ReadScene, AnObjectThatMakesNoSenseIsRefused) {
  const auto expect = [](const std::string& object, const std::string& message) {
    ExpectRefused(WithObjects(object), "objects[0]" + message);
  };
  expect("{}", R"(: an object needs "shape", "mesh", "lights" or "children")");
  expect(R"({"shape": "box", "mesh": "a.obj"})", R"(.mesh: an object takes "shape" or "mesh")");
  expect(R"({"mesh": "a.obj", "detail": 2})", R"(.detail: only an object with a "shape")");
  expect(R"({"children": [], "casts_shadow": false})", ".casts_shadow: children do not inherit");
  expect(R"({"shape": "box", "scale": [1, 0, 1]})", ".scale[1]: a scale cannot be zero");
  expect(R"({"shape": "box", "translate": [1e39, 0, 0]})", ".translate[0]: expected a number");
  expect(R"({"scale": 1e9, "children": [{"shape": "box", "scale": 1e9}]})",
         ".children[0]: as placed, it reaches beyond");
  expect(R"({"scale": 1e-9, "children": [{"shape": "box", "scale": 1e-9}]})",
         ".children[0]: with its parents' scales, it shrinks");
}

TEST(ReadScene, AMissingMeshNamesBothFiles) {
  EXPECT_THAT([] { ReadText(WithObjects(R"({"mesh": "cow.ply"})")); },
              ThrowsMessage<InputError>(AllOf(HasSubstr("scene.json: objects[0].mesh: "),
                                              HasSubstr("cow.ply: cannot read: No such file"))));
}

TEST(ReadScene, ObjectsNestToTheLimitAndNoFurther) {
  const auto nested = [](int levels) {
    return WithObjects(Repeated(R"({"children": [)", levels - 1) +
                       R"({"shape": "box", "scale": [1, 1, 1]})" + Repeated("]}", levels - 1));
  };
  EXPECT_EQ(PlaceObjects(ReadText(nested(64))).size(), 1U);
  ExpectRefused(nested(65), "objects[0]: lists and objects nest more than 130 deep");
  ExpectRefused(Repeated("[", 100'000), "[0][0]: lists and objects nest more than");
}

TEST(ReadScene, InputPastALimitIsRefused) {
  ExpectRefused(R"({"size": [8193, 1]})", "size[0]: expected a whole number from 1 to 8192");
  ExpectRefused(R"({"lights": [)" + Repeated("0,", 256) + "0]}", "lights: expected a list of 0 to");
  ExpectRefused(WithObjects(Repeated("0,", 65'536) + "0"),
                "objects: expected a list of 0 to 65536");
  ExpectRefused(WithObjects(R"({"shape": "box", "detail": 513})"), "objects[0].detail: expected");
  ExpectRefused(WithObjects(Repeated(R"({"shape": "sheet", "detail": 256},)", 257) + "0"),
                "objects[256]: a scene may have at most 33554432 triangles");
  ExpectRefused(std::string((16 << 20) + 1, ' '), "a scene file may be at most 16 MiB");
}

}  // namespace
}  // namespace gnomon

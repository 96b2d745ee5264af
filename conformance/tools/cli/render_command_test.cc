#include "conformance/run/goldens/png.h"
#include "conformance/tools/cli/program_test.h"

namespace gnomon {
namespace {

using ::testing::HasSubstr;

// Its background gains 51 of red each second, and a box spins in the middle.
constexpr const char* kFilm = R"({
  "size": [24, 16], "time": 1, "background": {"keyframes": [[0, [0, 0, 1]], [5, [1, 0, 1]]]},
  "lights": [{"type": "point", "position": [2, 6, 3]}],
  "objects": [{"shape": "box", "detail": 1, "scale": 3, "spin": [0, 20, 0]}]})";

class RenderFilm : public ProgramTest {
 protected:
  RenderFilm() { scratch.Write("film.json", kFilm); }

  Image<Rgba8> Png(const std::string& name) const { return ReadPng<Rgba8>(scratch.path() / name); }
};

TEST_F(RenderFilm, DrawsTheScenesOwnMomentUnlessTimeGivesAnother) {
  ASSERT_EQ(Gnomon({"render", "film.json", "--out", "a"}), 0) << err;
  EXPECT_EQ(Png("a/color.png").at(0, 0), (Rgba8{51, 0, 255, 255}));
  ASSERT_EQ(Gnomon({"render", "film.json", "--out", "a", "--time", "4"}), 0) << err;
  EXPECT_EQ(Png("a/color.png").at(0, 0), (Rgba8{204, 0, 255, 255}));
}

TEST_F(RenderFilm, NumbersFramesThatEqualTheirMomentsOnTheOracleAndOnADriver) {
  ASSERT_EQ(Gnomon({"render", "film.json", "--frames", "3", "--fps", "0.5", "--out", "a"}), 0);
  EXPECT_EQ(out, "a/frame-00000.png\na/frame-00001.png\na/frame-00002.png\n");
  EXPECT_THAT(err, HasSubstr("####] 3 of 3 frames\n"));
  ASSERT_EQ(Gnomon({"render", "film.json", "--time", "3", "--out", "b"}), 0);
  EXPECT_EQ(Png("a/frame-00001.png"), Png("b/color.png"));
  ASSERT_EQ(Gnomon({"render", "film.json", "--time", "4", "--frames", "2", "--fps", "1", "--driver",
                    "reference", "--out", "a"}),
            0);
  EXPECT_EQ(Png("a/frame-00001.png").at(0, 0), (Rgba8{255, 0, 255, 255}));
  EXPECT_FALSE(exists(scratch.path() / "a/frame-00002.png")) << "ffmpeg would take it too";
}

TEST_F(RenderFilm, APpmHoldsThePixelsOfThePng) {
  ASSERT_EQ(Gnomon({"render", "film.json", "--frames", "1", "--format", "ppm", "--out", "a"}), 0);
  ASSERT_EQ(Gnomon({"render", "film.json", "--out", "b"}), 0);
  std::string expected = "P6\n24 16\n255\n";
  const Image<Rgba8> png = Png("b/color.png");
  for (const Rgba8& pixel : png.pixels) {
    for (int channel = 0; channel < 3; ++channel) expected += static_cast<char>(pixel[channel]);
  }
  EXPECT_EQ(Contents("a/frame-00000.ppm"), expected);
}

TEST_F(RenderFilm, PickNamesTheObjectAtAPixel) {
  EXPECT_EQ(Gnomon({"render", "film.json", "--pick", "12,8"}), 0) << err;
  EXPECT_EQ(out, "1 objects[0]\n");
  EXPECT_EQ(Gnomon({"render", "film.json", "--pick", "23,0", "--driver", "osmesa"}), 0) << err;
  EXPECT_EQ(out, "0 background\n");
  ExpectRefusal({"render", "film.json", "--pick", "24,0"}, "outside the image, which is 24 by 16");
  ExpectRefusal({"render", "film.json", "--pick", "1;2"}, "--pick: must be X,Y");
}

TEST_F(RenderFilm, WritesEachSamplesMaskAndTheResolvedPicture) {
  scratch.Write("two.json", std::string(kFilm).insert(1, R"("samples": 2, "window": true,)"));
  ASSERT_EQ(Gnomon({"render", "two.json", "--out", "a"}), 0) << err;
  EXPECT_EQ(out, "a/stencil-0-sample-0.png\na/stencil-0-sample-1.png\na/color.png\n");
  ASSERT_EQ(Gnomon({"render", "two.json", "--frames", "1", "--out", "b"}), 0) << err;
  EXPECT_EQ(Png("a/color.png"), Png("b/frame-00000.png"));
  EXPECT_EQ(Gnomon({"render", "two.json", "--pick", "12,8"}), 0) << err;
  EXPECT_EQ(out, "1 objects[0]\n");
}

TEST_F(RenderFilm, StopsWithoutAStencilBufferUnlessTheSceneHasNoShadows) {
  const std::string flat = scripted + " --device flat";
  EXPECT_EQ(Gnomon({"render", "film.json", "--driver-command", flat, "--out", "a"}), 125);
  EXPECT_THAT(err, HasSubstr("shadows are off, as the device has no stencil buffer"));
  EXPECT_FALSE(exists(scratch.path() / "a/color.png"));
  EXPECT_EQ(Gnomon({"run", "film.json", "--driver-command", flat}), 125);
  scratch.Write("plain.json", std::string(kFilm).insert(1, R"("shadow": {"technique": "none"},)"));
  EXPECT_EQ(Gnomon({"render", "plain.json", "--driver-command", flat, "--out", "a"}), 0) << err;
  EXPECT_EQ(out, "a/color.png\n");
}

TEST_F(RenderFilm, FallsBackToTheOracleForAShaderThatTheDeviceCannotRun) {
  std::string scene = kFilm;
  scene.insert(scene.find(R"("spin")"), R"("material": {"shading": "phong"},)");
  scratch.Write("phong.json", scene);
  ASSERT_EQ(Gnomon({"render", "phong.json", "--driver", "osmesa", "--out", "a"}), 0) << err;
  EXPECT_THAT(err, HasSubstr(R"(cannot run the shader "phong", so the oracle draws this)"));
  ASSERT_EQ(Gnomon({"render", "phong.json", "--out", "b"}), 0);
  EXPECT_EQ(Png("a/color.png"), Png("b/color.png"));
  EXPECT_EQ(Gnomon({"run", "phong.json", "--driver", "osmesa"}), 125);
}

TEST_F(RenderFilm, RefusesATimeForAFrameFile) {
  ExpectRefusal({"render", FrameFile("still"), "--time", "1"}, "a frame file has no time");
}

TEST_F(RenderFilm, ASequenceThatFailsPartWayWritesNothing) {
  std::string object = R"({"shape": "box"})";
  for (int level = 0; level < 5; ++level) {
    object.insert(0, R"({"scale": {"keyframes": [[1, 1], [2, 1e9]]}, "children": [)");
    object += "]}";
  }
  scratch.Write("grows.json", R"({"size": [8, 8], "objects": [)" + object + "]}");
  ExpectRefusal({"render", "grows.json", "--frames", "3", "--fps", "1"},
                "grows.json: at time 2: objects: an object is too large");
}

}  // namespace
}  // namespace gnomon

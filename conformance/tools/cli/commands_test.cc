#include <nlohmann/json.hpp>

#include "conformance/run/goldens/png.h"
#include "conformance/tools/cli/program_test.h"

namespace gnomon {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using testing::StartsWith;

using Program = ProgramTest;

TEST_F(Program, ListsTheCasesThatMatch) {
  const std::string name = FirstStoredCase();
  EXPECT_GE(std::ranges::count(out, '\n'), 60);
  EXPECT_EQ(Gnomon({"list", name}), 0);
  EXPECT_EQ(out, name + "\n");
  EXPECT_EQ(Gnomon({"list", "depth.clamp.near", "--json"}), 0);
  const json cases = json::parse(out);
  ASSERT_EQ(cases.size(), 1);
  EXPECT_EQ(cases[0].at("name"), "depth.clamp.near");
  EXPECT_THAT(cases[0].at("purpose").get<std::string>(), HasSubstr("near plane"));
}

TEST_F(Program, ListsDevicesWithTheirRenderersOrReasons) {
  const auto listed = [&](const std::string& name) {
    EXPECT_EQ(Gnomon({"devices", "--json"}), 0);
    for (const json& device : json::parse(out)) {
      if (device.at("name") == name) return device;
    }
    return json();
  };
  EXPECT_THAT(listed("osmesa:softpipe").at("renderer").get<std::string>(), HasSubstr("softpipe"));
  RemoveRealDrivers();
  EXPECT_EQ(listed("reference").at("available"), true);
  EXPECT_EQ(listed("osmesa").at("available"), false);
  EXPECT_THAT(listed("osmesa").at("reason").get<std::string>(), HasSubstr("gnomon-driver-osmesa"));
}

TEST_F(Program, CountsAMeshAfterWelding) {
  scratch.Write("square.obj",
                "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3\nf 4 5 6\n");
  EXPECT_EQ(Gnomon({"mesh", "square.obj", "--json"}), 0);
  const json counts = json::parse(out);
  EXPECT_EQ(counts.at("triangles"), 2);
  EXPECT_EQ(counts.at("open_edges"), 4);
  EXPECT_EQ(counts.at("non_manifold_edges"), 0);
}

TEST_F(Program, WritesAMeshWithWingedEdgesAndChecksThem) {
  scratch.Write("one.coor", "3\n1,0,0,0\n2,1,0,0\n3,0,1,0\n");
  scratch.Write("one.poly", "1\nside 1 2 3\n");
  const std::string vertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
  const std::string whole = vertices + "we 0 1 2 2\nwe 1 2 0 0\nwe 2 0 1 1\nf 1 2 3\n";
  EXPECT_EQ(Gnomon({"mesh", "one.poly", "--out", "one.n3d"}), 0);
  EXPECT_EQ(Contents("one.n3d"), whole);

  scratch.Write("stale.n3d", vertices + "we 0 1 2 2\nwe 1 2 0 1\nf 1 2 3\n");
  EXPECT_EQ(Gnomon({"mesh", "stale.n3d", "--json", "--out", "new.N3D"}), 0);
  const json counts = json::parse(out);
  EXPECT_EQ(counts.at("winged_edges"), 2);
  EXPECT_EQ(counts.at("wrong_winged_edges"), 1);
  EXPECT_EQ(counts.at("missing_winged_edges"), 2);
  EXPECT_EQ(Contents("new.N3D"), whole);
}

TEST_F(Program, WritesNoMeshOverItsInputOrFromABadOne) {
  scratch.Write("one.n3d", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  scratch.Write("bad.n3d", "v 0 0 0\nf 1 2 3\n");
  std::filesystem::create_symlink("one.n3d", scratch.path() / "link.n3d");
  ExpectRefusal({"mesh", "one.n3d", "--out", "./one.n3d"}, "is the input");
  ExpectRefusal({"mesh", "link.n3d", "--out", "one.n3d"}, "is the input");
  ExpectRefusal({"mesh", "one.n3d", "--out", "one.obj"}, "only .n3d");
  ExpectRefusal({"mesh", "one.n3d", "--out", "absent/two.n3d"}, "absent/two.n3d: cannot write");
  ExpectRefusal({"mesh", "bad.n3d", "--out", "one.n3d"}, "bad.n3d: line 2");
}

TEST_F(Program, RendersTheSameSquareFromEachHistoricFormat) {
  const std::string points = "-1 0 -1\n-1 0 1\n1 0 1\n1 0 -1\n";
  scratch.Write("a.off", "OFF\n4 1 0\n" + points + "4 0 1 2 3\n");
  scratch.Write("a.txt", "4\n" + points + "2\n1 2 3\n1 3 4\n");
  scratch.Write("a.n3d", "v -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1\nf 1 2 3\nf 1 3 4\n");
  scratch.Write("a.coor", "4\n1,-1,0,-1\n2,-1,0,1\n3,1,0,1\n4,1,0,-1\n");
  scratch.Write("a.poly", "1\nsquare 1 2 3 4\n");
  const auto rendered = [&](const std::string& mesh) {
    std::string scene = kBoxScene;
    const std::string box = R"("shape": "box")";
    scratch.Write("a.json",
                  scene.replace(scene.find(box), box.size(), R"("mesh": ")" + mesh + '"'));
    EXPECT_EQ(Gnomon({"render", "a.json"}), 0) << err;
    return Contents("gnomon-render/color.png");
  };
  const std::string expected = rendered("a.off");
  for (const char* mesh : {"a.txt", "a.n3d", "a.coor"}) EXPECT_EQ(rendered(mesh), expected) << mesh;
}

TEST_F(Program, RefusesBadScenesFramesAndMeshesInOneLine) {
  scratch.Write("cut.json", R"({"version": 1, "objects": [)");
  scratch.Write("typo.json", R"({"version": 1, "lihgts": []})");
  scratch.Write("frame.json", R"({"version": 1, "commands": [{"draw": 1}]})");
  scratch.Write("bad.obj", "v 0 0 0\nf 1 2 3\n");
  std::string scene = kBoxScene;
  const std::string box = R"("shape": "box")";
  scratch.Write("mesh.json", scene.replace(scene.find(box), box.size(), R"("mesh": "bad.obj")"));
  for (const char* command : {"run", "render"}) {
    for (const char* file : {"absent.json", "cut.json", "typo.json", "frame.json"}) {
      ExpectRefusal({command, file}, file);
    }
    ExpectRefusal({command, "mesh.json"}, "bad.obj");
  }
  ExpectRefusal({"mesh", "bad.obj"}, "bad.obj");
  ExpectRefusal({"mesh", "absent.ply"}, "absent.ply");
}

TEST_F(Program, RendersColourAndRawStencilOnTheOracleAndOnADevice) {
  scratch.Write("box.json", kBoxScene);
  for (const Words& arguments :
       {Words{"render", "box.json"}, Words{"render", "box.json", "--driver", "osmesa"}}) {
    ASSERT_EQ(Gnomon(arguments), 0) << err;
    const std::filesystem::path folder = scratch.path() / "gnomon-render";
    EXPECT_THAT(FilesIn(folder), ElementsAre(Key(".gnomon-files"), Key("color.png"),
                                             Key("stencil-0.png"), Key("stencil-1.png")));
    // The shadow's centre is 3 units to the right, and a unit of floor is 5.8 pixels.
    const auto stencil = ReadPng<std::uint8_t>(folder / "stencil-0.png");
    const auto color = ReadPng<Rgba8>(folder / "color.png");
    EXPECT_NE(stencil.at(49, 24), 0);
    EXPECT_EQ(stencil.at(14, 24), 0);
    EXPECT_LT(color.at(49, 24)[0], color.at(14, 24)[0]);
  }
}

TEST_F(Program, RendersAmongTheUsersFilesUnlessANameClashes) {
  scratch.Write("box.json", kBoxScene);
  EXPECT_EQ(Gnomon({"render", "box.json", "--out", "."}), 0);
  EXPECT_EQ(Contents("box.json"), kBoxScene);
  create_directory(scratch.path() / "photos");
  scratch.Write("photos/color.png", "mine");
  ExpectRefusal({"render", "box.json", "--out", "photos"}, "color.png: is in the way");
}

TEST_F(Program, RendersNothingOnADeviceThatFailsOrCannot) {
  EXPECT_EQ(Gnomon({"render", FrameFile("error"), "--driver-command", scripted}), 1);
  EXPECT_THAT(err, HasSubstr("OUT_OF_MEMORY"));
  EXPECT_EQ(Gnomon({"render", "error.json", "--driver-command", scripted + " --device tiny"}), 125);
  EXPECT_FALSE(exists(scratch.path() / "gnomon-render"));
}

TEST_F(Program, ChecksAndUpdatesGoldens) {
  const std::string name = FirstStoredCase();
  EXPECT_EQ(Gnomon({"goldens", "check", name, "--goldens", "g"}), 1);
  EXPECT_THAT(out, StartsWith(name + ": missing golden"));
  EXPECT_EQ(Gnomon({"goldens", "update", name, "--goldens", "g"}), 0);
  EXPECT_EQ(out, name + ": added\n1 updated and 0 unchanged in g\n");
  EXPECT_EQ(Gnomon({"goldens", "check", name, "--goldens", "g"}), 0);

  scratch.Write("g/manifest.txt", Contents("g/manifest.txt") + "gone.a frame 0123456789abcdef\n");
  EXPECT_EQ(Gnomon({"goldens", "update", name, "--goldens", "g"}), 0);
  EXPECT_EQ(out, "0 updated and 1 unchanged in g\n");
  EXPECT_EQ(Gnomon({"goldens", "check", "--goldens", "g"}), 1);
  EXPECT_THAT(out, HasSubstr("gone.a: stale golden"));
  EXPECT_EQ(Gnomon({"goldens", "update", "--goldens", "g"}), 0);
  EXPECT_THAT(out, HasSubstr("gone.a: removed"));

  scratch.Write("g/manifest.txt", "<<<<<<< HEAD\n");
  ExpectRefusal({"goldens", "update", "--goldens", "g"}, "manifest.txt:1");
}

}  // namespace
}  // namespace gnomon

// Models that are given in a scene's place.
#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>
#include <set>

#include "conformance/tools/cli/program_test.h"
#include "reference/base/input_error.h"
#include "reference/base/text_lines.h"
#include "reference/mesh/mesh_file.h"
#include "reference/mesh/model_reader.h"
#include "reference/mesh/own_formats.h"
#include "reference/render/render.h"
#include "reference/scene/fitted_scene.h"
#include "reference/scene/scene_reader.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr const char* kTetrahedron =
    "v 0 0 0\nv 3 0 0\nv 0 2 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

using ModelFiles = ProgramTest;

TEST_F(ModelFiles, EachCommandThatTakesASceneTakesAModel) {
  const std::string model = scratch.Write("é b.OBJ", kTetrahedron).filename();
  EXPECT_EQ(Gnomon({"render", model, "--out", "picture"}), 0) << err;
  EXPECT_EQ(out, "picture/stencil-0.png\npicture/color.png\n");
  EXPECT_EQ(Gnomon({"render", model, "--pick", "0,511"}), 0) << err;
  EXPECT_THAT(out, HasSubstr("floor"));
  EXPECT_EQ(Gnomon({"run", model, "--driver", "reference"}), 0) << err;
  for (const char* command : {"run", "explain"}) {
    EXPECT_EQ(Gnomon({command, model, "--driver", "reference", "--inject", "F3"}), 1) << err;
  }
  EXPECT_EQ(Gnomon({"frame", model}), 0) << err;
  EXPECT_EQ(ParseFrameText(out), RenderFrame(FittedScene(scratch.path() / model)));
}

TEST_F(ModelFiles, TheViewersTextIsTheSameScene) {
  const fs::path model = scratch.Write("a \"b\".obj", kTetrahedron);
  EXPECT_EQ(RenderFrame(ParseScene(FittedSceneText(model), scratch.path())),
            RenderFrame(FittedScene(model)));
}

TEST_F(ModelFiles, TheContentDecidesWhereTheExtensionDoesNot) {
  EXPECT_TRUE(IsModelFile(scratch.Write("a.txt", "\xef\xbb\xbf\n3 0 0 0")));
  EXPECT_TRUE(IsModelFile(scratch.Write("a.gltf", "{}")));
  EXPECT_FALSE(IsModelFile(scratch.Write("b.txt", "\xef\xbb\xbf\n{}")));
  EXPECT_FALSE(IsModelFile(scratch.Write("scene", "// A room\n{}")));
  EXPECT_FALSE(IsModelFile(scratch.Write("a.json", kTetrahedron)));
}

TEST_F(ModelFiles, ASceneMayHaveAMeshFormatsExtension) {
  const fs::path model = scratch.Write("a.obj", kTetrahedron);
  for (const char* start : {"", "\xef\xbb\xbf// A room\n/** {b} **/ "}) {
    const fs::path scene = scratch.Write("room.scn", start + FittedSceneText(model));
    EXPECT_EQ(RenderFrame(ReadScene(scene)), RenderFrame(FittedScene(model)));
  }
  EXPECT_TRUE(IsModelFile(scratch.Write("a.smd", "// {\"a\"}\nversion 1\n")));
  EXPECT_TRUE(IsModelFile(scratch.Write("a.ogex", "/* a */ Metric {}")));
  EXPECT_TRUE(IsModelFile(scratch.Write("a.stl", R"({"unit": "mm"})" + std::string(120, '\0'))));
}

TEST_F(ModelFiles, OneThatCannotBeShownIsNamedWithTheCause) {
  scratch.Write("line.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n");
  scratch.Write("vast.obj", "v 0 0 0\nv 1e20 0 0\nv 0 1e20 0\nf 1 2 3\n");
  for (const char* command : {"run", "render"}) {
    ExpectRefusal({command, "absent.obj"}, "absent.obj: cannot read: No such file");
    ExpectRefusal({command, "absent.txt"}, "absent.txt: cannot read: No such file");
    ExpectRefusal({command, "line.obj"}, "line.obj: no triangle has an area");
    ExpectRefusal({command, "vast.obj"}, "vast.obj: its radius is 7.07107e+19, but must be");
  }
}

TEST_F(ModelFiles, ACrashOfAssimpCostsOneLine) {
  std::string frames = "xof 0303txt 0032\n";  // assimp recurses over them.
  for (int i = 0; i < 1'000'000; ++i) frames += "Frame a {\n";
  scratch.Write("deep.x", frames);
  ExpectRefusal({"mesh", "deep.x"},
                "deep.x: assimp, which reads this format, was killed by signal");
}

TEST_F(ModelFiles, AModelComesWholeFromAssimpsProcess) {
  for (const char* name : {"Collada/library_animation_clips.dae", "FBX/spider.fbx"}) {
    const fs::path model = fs::path("/usr/share/assimp/models") / name;
    ASSERT_EQ(Gnomon({"mesh", model, "--out", "a.n3d"}), 0) << err;
    EXPECT_TRUE(Contents("a.n3d") == N3dText(Flatten(ReadModel(model)))) << name;
  }
}

// Debian's assimp-testmodels, less the folders of invalid files, and textures, buffers and notes.
std::set<fs::path> SampleModels(const fs::path& root) {
  const std::set<std::string> companions{".bin",      ".bmp", ".frag", ".glsl", ".jpg",
                                         ".material", ".max", ".md",   ".mtl",  ".png",
                                         ".tga",      ".txt", ".vert"};
  std::set<fs::path> models;
  for (const fs::path& file : fs::recursive_directory_iterator(root)) {
    const fs::path name = file.lexically_relative(root);
    if (is_directory(file) || companions.contains(ExtensionOf(file))) continue;
    if (*name.begin() == "invalid" || *name.begin() == "fuzzer_data") continue;
    if (name.filename() != "README" && name.filename() != "LICENSE") models.insert(name);
  }
  return models;
}

std::set<std::string> ExpectedRefusals() {
  const std::string text =
      ReadFile(GNOMON_SOURCE_DIR "/conformance/tools/cli/testdata/refused_models.txt");
  std::set<std::string> names;
  for (const std::string_view line : SplitLines(text)) {
    if (!line.empty() && !line.starts_with('#')) names.emplace(line);
  }
  return names;
}

TEST_F(ModelFiles, EverySampleWithTrianglesPassesOnOsmesa) {
  const fs::path root = "/usr/share/assimp/models";
  create_directory(scratch.path() / "scenes");
  std::set<std::string> refused;
  std::size_t read = 0;
  for (const fs::path& name : SampleModels(root)) {
    try {
      nlohmann::json scene = nlohmann::json::parse(FittedSceneText(root / name));
      scene["size"] = {96, 96};
      scene["objects"][0]["mesh"] = (root / name).string();
      scratch.Write("scenes/" + std::to_string(++read) + "-" + Slug(name.string()) + ".json",
                    scene.dump());
    } catch (const InputError&) {
      refused.insert(name);
    }
  }
  EXPECT_EQ(refused, ExpectedRefusals());

  EXPECT_EQ(Gnomon({"run", "scenes", "--driver", "osmesa:llvmpipe", "--jobs", "1", "--out", "out"}),
            0)
      << out << err;
  const nlohmann::json results = nlohmann::json::parse(Contents("out/results.json"));
  EXPECT_EQ(results.at("summary").at("pass"), read) << out;
  double worst = 0;
  for (const nlohmann::json& each : results.at("cases")) {
    worst = std::max(worst, each.at("free_pixel_share").get<double>());
    EXPECT_LT(each.at("free_pixel_share"), 0.015) << each.at("name");
  }
  std::cout << "the greatest share of free pixels is " << worst << '\n';
}

}  // namespace
}  // namespace gnomon

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <lodepng.h>

#include <string>
#include <vector>

#include "reference/base/input_error.h"
#include "reference/base/scratch_folder.h"
#include "reference/scene/scene_reader.h"

namespace gnomon {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

// Stored with the colour type and the depth as given.
std::string Png(const std::vector<unsigned char>& raw, unsigned width, LodePNGColorType type,
                unsigned bits, bool interlaced = false) {
  lodepng::State state;
  state.encoder.auto_convert = 0;
  state.info_png.interlace_method = interlaced ? 1 : 0;
  for (LodePNGColorMode* mode : {&state.info_raw, &state.info_png.color}) {
    mode->colortype = type;
    mode->bitdepth = bits;
    if (type != LCT_PALETTE) continue;
    lodepng_palette_add(mode, 0, 0, 0, 255);
    lodepng_palette_add(mode, 255, 255, 255, 255);
  }
  std::vector<unsigned char> bytes;
  EXPECT_EQ(lodepng::encode(bytes, raw, width, 1, state), 0);
  return {bytes.begin(), bytes.end()};
}

class ReadMaterial : public ::testing::Test {
 protected:
  std::vector<SceneObject> Objects(const std::string& objects) const {
    return ReadScene(folder.Write("scene.json", R"({"objects": [)" + objects + "]}")).objects;
  }

  static std::string Box(const std::string& material) {
    return R"({"shape": "box", "material": {)" + material + "}}";
  }

  static std::string Batch(const std::string& rest) {
    return R"({"batch": {"positions": [[0, 0, 0], [1, 0, 0], [0, 2, 0]], )" + rest + "}}";
  }

  ScratchFolder folder;
};

TEST_F(ReadMaterial, EveryKeyReachesItsField) {
  folder.Write("é b.PNG", Png({1, 2, 3, 4}, 1, LCT_RGBA, 8));
  const std::string box = Box(R"("shading": "phong", "specular": [1, 0.5, 0], "shininess": 7,
      "texture": {"file": "é b.PNG", "filter": "nearest", "wrap": "clamp", "tiles": [2, -3]},
      "second_texture": {"checker": [[1, 0, 0], [0, 0.2, 1]], "tiles": 4, "mode": "glow"})");
  const std::vector<SceneObject> objects = Objects(box + "," + box);
  const Material& material = objects[0].material;
  EXPECT_EQ(material.shading, Shading::kPhong);
  EXPECT_EQ(material.specular, (Vec3d{1, 0.5, 0}));
  EXPECT_EQ(material.shininess, 7);
  EXPECT_EQ(material.second_mode, SecondTextureMode::kGlow);
  const TextureMap first = material.texture.value_or(TextureMap{});
  const TextureMap second = material.second_texture.value_or(TextureMap{});
  ASSERT_TRUE(first.image && second.image);
  EXPECT_THAT(first.image->pixels, ElementsAre(Rgba8{1, 2, 3, 4}));
  EXPECT_EQ(first.filter, Filter::kNearest);
  EXPECT_EQ(first.wrap, Wrap::kClamp);
  EXPECT_THAT(first.tiles, ElementsAre(2, -3));
  EXPECT_THAT(second.tiles, ElementsAre(4, 4));
  EXPECT_EQ(second.image->at(31, 31), (Rgba8{255, 0, 0, 255}));
  EXPECT_EQ(second.image->at(16, 15), (Rgba8{0, 51, 255, 255}));
  EXPECT_EQ(objects[1].material.texture.value_or(TextureMap{}).image, first.image);
}

TEST_F(ReadMaterial, EachKindOfPngGivesTheSameTexels) {
  for (const std::string& png :
       {Png({0x40}, 2, LCT_GREY, 1), Png({0, 0, 255, 255}, 2, LCT_GREY, 16),
        Png({0, 1}, 2, LCT_PALETTE, 8), Png({0, 255, 255, 255}, 2, LCT_GREY_ALPHA, 8),
        Png({0, 0, 0, 255, 255, 255}, 2, LCT_RGB, 8, true)}) {
    folder.Write("a.png", png);
    const Material material = Objects(Box(R"("texture": {"file": "a.png"})"))[0].material;
    EXPECT_THAT(material.texture.value_or(TextureMap{}).image->pixels,
                ElementsAre(Rgba8{0, 0, 0, 255}, Rgba8{255, 255, 255, 255}));
  }
}

TEST_F(ReadMaterial, AMeshFileGivesItsTextureCoordinatesWithVUpwards) {
  folder.Write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 2 0\nvt 0 0.25\nf 1/1 2/2 3/3\n");
  const std::vector<SceneObject> objects =
      Objects(R"({"mesh": "a.obj", "material": {"texture": {"checker": [[0, 0, 0], [1, 1, 1]]}}})");
  EXPECT_THAT(objects[0].mesh->uvs, ElementsAre(Vec2{0, 0}, Vec2{2, 0}, Vec2{0, 0.25F}));
}

TEST_F(ReadMaterial, ABatchBecomesAMesh) {
  const std::vector<SceneObject> objects = Objects(Batch(R"("triangles": [[2, 0, 1]],
      "normals": [[0, 0, 2], [0, -1, 0], [5, 0, 0]], "uvs": [[0, 1], [2, 3], [4, 5]],
      "colors": [[1, 0, 0], [0, 1, 0], [0, 0, 1]])"));
  EXPECT_EQ(*objects[0].mesh, (Mesh{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 2, 0}},
                                    .normals = {{0, 0, 1}, {0, -1, 0}, {1, 0, 0}},
                                    .uvs = {{0, 1}, {2, 3}, {4, 5}},
                                    .triangles = {{2, 0, 1}},
                                    .colors = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}));
}

TEST_F(ReadMaterial, EachMistakeIsNamedWithItsPlace) {
  const std::string wide = Png(std::vector<unsigned char>(4097), 4097, LCT_GREY, 8);
  folder.Write("wide.png", wide);
  folder.Write("cut.png", Png({0}, 1, LCT_GREY, 8).substr(0, 45));
  folder.Write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  const std::vector<std::array<std::string, 2>> mistakes{
      {Box(R"("shininess": 3)"), R"(material.shininess: this needs "specular")"},
      {Box(R"("specular": [1, 1, 1], "shininess": 2.5)"), "material.shininess: "},
      {Box(R"("texture": {})"), R"(material.texture: a texture needs "file" or "checker")"},
      {Box(R"("texture": {"file": "a", "checker": []})"), "texture.checker: a texture takes"},
      {Box(R"("texture": {"file": "a", "mode": "glow"})"), R"(unknown key "mode")"},
      {Box(R"("texture": {"file": "absent.png"})"), "absent.png: "},
      {Box(R"("texture": {"file": "wide.png"})"), "4097x1, and the limit is 4096 a side"},
      {Box(R"("texture": {"file": "cut.png"})"), "cut.png: damaged PNG"},
      {R"({"mesh": "a.obj", "material": {"texture": {"file": "a"}}})", "no texture coordinates"},
      {Batch(R"("triangles": [[0, 1, 3]])"), "objects[0].batch.triangles[0][2]: "},
      {Batch(R"("triangles": [])"), "batch.triangles: "},
      {Batch(R"("triangles": [[0, 1, 2]], "uvs": [[0, 0]])"),
       "batch.uvs: expected one for each of the 3 positions, found 1"},
      {Batch(R"("triangles": [[0, 1, 2]], "normals": [[0, 0, 0]])"), "batch.normals[0]: "},
      {Batch(R"("triangles": [[0, 1, 2]], "colors": [[255, 0, 0]])"), "batch.colors[0][0]: "}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT([&] { Objects(mistake[0]); }, ThrowsMessage<InputError>(HasSubstr(mistake[1])));
  }
}

}  // namespace
}  // namespace gnomon

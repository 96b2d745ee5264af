#include "reference/scene/part_readers.h"

#include <fmt/format.h>

#include <cmath>
#include <string>
#include <system_error>
#include <vector>

#include "reference/base/input_error.h"
#include "reference/base/paths.h"
#include "reference/frame/phong.h"
#include "reference/png/read_png.h"
#include "reference/scene/value_reader.h"

namespace gnomon {
namespace {

constexpr int kMaxTextureSide = 4096;
constexpr std::size_t kMaxTextures = 4096;  // The renderer compares each with the others.
constexpr std::size_t kMaxTexels = 1 << 26;
constexpr double kMaxTiles = 4096;
constexpr int kCheckerCell = 16;  // Texels. Bilinear filtering blurs one of them.

Rgba8 ReadTexel(const JsonField& field) {
  const Vec3d color = ReadColor(field);
  const auto level = [](double value) {
    return static_cast<std::uint8_t>(std::lrint(255 * value));
  };
  return {level(color.x), level(color.y), level(color.z), 255};
}

std::array<double, 2> ReadTiles(const JsonField& field) {
  const std::vector<JsonField> items = field.IsList() ? field.List(2, 2) : std::vector(2, field);
  return {items[0].Number(-kMaxTiles, kMaxTiles), items[1].Number(-kMaxTiles, kMaxTiles)};
}

}  // namespace

void MaterialReader::Read(const JsonField& field, SceneObject& object) {
  field.AllowKeys({"shading", "specular", "shininess", "texture", "second_texture", "alpha"});
  Material& material = object.material;
  if (const auto value = field.Find("shading")) material.shading = value->Named<Shading>();
  if (const auto value = field.Find("specular")) {
    material.specular = ReadColor(*value);
  } else {
    Forbid(field, "shininess", R"(this needs "specular" beside it)");
  }
  if (const auto value = field.Find("shininess")) {
    material.shininess = value->Integer(1, kMaxShininess);
  }
  if (const auto value = field.Find("texture")) {
    value->AllowKeys({"file", "checker", "filter", "wrap", "tiles"});
    material.texture = ReadMap(*value, *object.mesh);
  }
  if (const auto value = field.Find("second_texture")) {
    value->AllowKeys({"file", "checker", "filter", "wrap", "tiles", "mode"});
    material.second_texture = ReadMap(*value, *object.mesh);
    if (const auto mode = value->Find("mode")) {
      material.second_mode = mode->Named<SecondTextureMode>();
    }
  }
  if (!material.texture) Forbid(field, "alpha", R"(this needs a "texture" beside it)");
  if (const auto value = field.Find("alpha")) material.alpha = value->Boolean();
}

TextureMap MaterialReader::ReadMap(const JsonField& field, const Mesh& mesh) {
  if (mesh.uvs.empty()) field.Fail("the object's mesh has no texture coordinates");
  TextureMap map;
  if (const auto value = field.Find("filter")) map.filter = value->Named<Filter>();
  if (const auto value = field.Find("wrap")) map.wrap = value->Named<Wrap>();
  if (const auto value = field.Find("tiles")) map.tiles = ReadTiles(*value);
  if (const auto file = field.Find("file")) {
    Forbid(field, "checker", R"(a texture takes "file" or "checker", not both)");
    map.image = FileImage(*file);
  } else if (const auto checker = field.Find("checker")) {
    map.image = CheckerImage(*checker);
  } else {
    field.Fail(R"(a texture needs "file" or "checker")");
  }
  return map;
}

MaterialReader::SharedImage MaterialReader::FileImage(const JsonField& field) {
  const std::filesystem::path path = ReadPath(field, folder_);
  std::error_code left_to_the_reader;
  SharedImage& shared = files_[Resolved(path, left_to_the_reader)];
  if (shared) return shared;
  Image<Rgba8> image;
  try {
    image = ReadPng<Rgba8>(path, kMaxTextureSide);
  } catch (const InputError& error) {
    field.Fail(error.what());
  }
  return shared = Share(field, std::move(image));
}

MaterialReader::SharedImage MaterialReader::CheckerImage(const JsonField& field) {
  const std::vector<JsonField> items = field.List(2, 2);
  const std::array colors{ReadTexel(items[0]), ReadTexel(items[1])};
  SharedImage& shared = checkers_[colors];
  if (shared) return shared;
  auto image = Image<Rgba8>::Filled(2 * kCheckerCell, 2 * kCheckerCell);
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      image.at(x, y) = colors[(x / kCheckerCell + y / kCheckerCell) % 2];
    }
  }
  return shared = Share(field, std::move(image));
}

MaterialReader::SharedImage MaterialReader::Share(const JsonField& field, Image<Rgba8> image) {
  if (files_.size() + checkers_.size() > kMaxTextures) {
    field.Fail(fmt::format("a scene may have at most {} different textures", kMaxTextures));
  }
  texels_ += image.pixels.size();
  if (texels_ > kMaxTexels) {
    field.Fail(fmt::format("a scene's textures may have at most {} texels in all", kMaxTexels));
  }
  return std::make_shared<const Image<Rgba8>>(std::move(image));
}

}  // namespace gnomon

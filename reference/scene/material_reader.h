#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <utility>

#include "reference/json/json_field.h"
#include "reference/scene/scene.h"

namespace gnomon {

// One serves a whole scene file, so that each image is loaded once and the total is limited.
class MaterialReader {
 public:
  explicit MaterialReader(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // `field` is the object's "material". The object's mesh is already read.
  void Read(const JsonField& field, SceneObject& object);

 private:
  using SharedImage = std::shared_ptr<const Image<Rgba8>>;

  TextureMap ReadMap(const JsonField& field, const Mesh& mesh);
  SharedImage FileImage(const JsonField& field);
  SharedImage CheckerImage(const JsonField& field);
  SharedImage Share(const JsonField& field, Image<Rgba8> image);

  std::filesystem::path folder_;
  std::map<std::filesystem::path, SharedImage> files_;
  std::map<std::array<Rgba8, 2>, SharedImage> checkers_;
  std::size_t texels_ = 0;
};

}  // namespace gnomon

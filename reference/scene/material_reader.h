#pragma once

#include <filesystem>
#include <utility>

#include "reference/scene/json_field.h"
#include "reference/scene/scene.h"

namespace gnomon {

// `field` is an object's "batch".
Mesh ReadBatch(const JsonField& field);

// One serves a whole scene file.
class MaterialReader {
 public:
  explicit MaterialReader(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // `field` is the object's "material". The object's mesh is already read.
  void Read(const JsonField& field, SceneObject& object);

 private:
  std::filesystem::path folder_;
};

}  // namespace gnomon

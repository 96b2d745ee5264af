// The readers of the parts of a scene file.
#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <utility>

#include "reference/json/json_field.h"
#include "reference/mesh/mesh.h"
#include "reference/scene/camera.h"
#include "reference/scene/scene.h"
#include "reference/scene/value_reader.h"

namespace gnomon {

// The camera that puts each point where an engine's "view" and "projection" do, and has their near
// and far planes. Throws InputError with the place and the cause.
Camera ReadRawCamera(const JsonField& field, MatrixReader& matrices);

// A scene file's "camera". Throws InputError with the place.
Camera ReadCamera(const JsonField& field, MatrixReader& matrices);

// The root's "samples", "window", "depth_format" and "paths".
SceneTarget ReadSceneTarget(const JsonField& root);

SceneShadow ReadSceneShadow(const JsonField& field);

// `field` is the object's "shadow". The object's mesh and its other keys are already read.
ObjectShadow ReadObjectShadow(const JsonField& field, const SceneObject& object,
                              const Scene& scene);

// `root` has a "lighting". Its "shadow" is already read.
void ReadSceneLighting(const JsonField& root, Scene& scene);

// The scene's "shadow" and "lighting" are already read.
SceneLight ReadLight(const JsonField& field, const Scene& scene);

// `field` is the whole object, which has a mesh. Its other keys are already read.
void ReadObjectLighting(const JsonField& field, const Scene& scene, SceneObject& object);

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

// An object's "joints" and "skin". Both functions throw InputError with the place.

// `joints` poses nodes that the mesh file defines.
Skin ReadPoseOfModel(const JsonField& joints, std::shared_ptr<const Model> model);

// One of the model's animations, by its name or number. None for `false`.
std::optional<std::size_t> ReadAnimationOfModel(const JsonField& field, const Model* model);

// `joints` defines a skeleton, and `samples` binds the mesh to it.
Skin ReadSkinOfMesh(const JsonField& joints, const JsonField& samples, const Mesh& mesh);

// `field` is an object's "batch": indexed triangles, as docs/scene.schema.json describes them.
Mesh ReadBatch(const JsonField& field);

// The scene's other keys are already read. Paths are relative to the folder.
void ReadLightsAndObjects(const JsonField& root, const std::filesystem::path& folder,
                          MatrixReader& matrices, Scene& scene);

}  // namespace gnomon

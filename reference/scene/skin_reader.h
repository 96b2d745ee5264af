// An object's "joints" and "skin". Both functions throw InputError with the place.
#pragma once

#include <memory>

#include "reference/json/json_field.h"
#include "reference/scene/scene.h"

namespace gnomon {

// `joints` poses nodes that the mesh file defines.
Skin ReadPoseOfModel(const JsonField& joints, std::shared_ptr<const Model> model);

// `joints` defines a skeleton, and `samples` binds the mesh to it.
Skin ReadSkinOfMesh(const JsonField& joints, const JsonField& samples, const Mesh& mesh);

}  // namespace gnomon

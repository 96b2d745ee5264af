#pragma once

#include <filesystem>

#include "reference/json/json_field.h"
#include "reference/mesh/mesh.h"
#include "reference/scene/scene.h"
#include "reference/scene/value_reader.h"

namespace gnomon {

// `field` is an object's "batch": indexed triangles, as docs/scene.schema.json describes them.
Mesh ReadBatch(const JsonField& field);

// The scene's other keys are already read. Paths are relative to the folder.
void ReadLightsAndObjects(const JsonField& root, const std::filesystem::path& folder,
                          MatrixReader& matrices, Scene& scene);

}  // namespace gnomon

#include "reference/scene/material_reader.h"

namespace gnomon {

Mesh ReadBatch(const JsonField&) { return {}; }
void MaterialReader::Read(const JsonField&, SceneObject&) {}

}  // namespace gnomon

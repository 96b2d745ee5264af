#pragma once

#include "reference/mesh/mesh.h"
#include "reference/scene/json_field.h"

namespace gnomon {

// `field` is an object's "batch": indexed triangles, as docs/materials.md describes them.
Mesh ReadBatch(const JsonField& field);

}  // namespace gnomon

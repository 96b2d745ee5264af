#pragma once

#include "reference/json/json_field.h"
#include "reference/mesh/mesh.h"

namespace gnomon {

// `field` is an object's "batch": indexed triangles, as docs/scene.schema.json describes them.
Mesh ReadBatch(const JsonField& field);

}  // namespace gnomon

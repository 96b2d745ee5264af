// An object's "material"; docs/materials.md describes each field.
#pragma once

namespace gnomon {

struct Material {};

}  // namespace gnomon

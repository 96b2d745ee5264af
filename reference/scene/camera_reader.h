#pragma once

#include "reference/json/json_field.h"
#include "reference/scene/camera.h"
#include "reference/scene/matrix_reader.h"

namespace gnomon {

// A scene file's "camera". Throws InputError with the place.
Camera ReadCamera(const JsonField& field, MatrixReader& matrices);

}  // namespace gnomon

#pragma once

#include "reference/json/json_field.h"
#include "reference/scene/camera.h"
#include "reference/scene/value_reader.h"

namespace gnomon {

// The camera that puts each point where an engine's "view" and "projection" do, and has their near
// and far planes. Throws InputError with the place and the cause.
Camera ReadRawCamera(const JsonField& field, MatrixReader& matrices);

// A scene file's "camera". Throws InputError with the place.
Camera ReadCamera(const JsonField& field, MatrixReader& matrices);

}  // namespace gnomon

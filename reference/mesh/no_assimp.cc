#include "reference/base/input_error.h"
#include "reference/mesh/assimp_import.h"

namespace gnomon {

bool HasAssimp() { return false; }

bool AssimpKnows(const std::string& /*extension*/) { return false; }

Model ImportWithAssimp(const std::filesystem::path& /*path*/, std::string_view /*bytes*/) {
  throw InputError(
      "cannot read as a mesh: this gnomon was built without assimp; export the model as glTF 2, "
      "OBJ, PLY or STL");
}

}  // namespace gnomon

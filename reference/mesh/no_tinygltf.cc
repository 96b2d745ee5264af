#include "reference/mesh/gltf_reader.h"

namespace gnomon {

// assimp is no substitute, since it misplaces skins and morph targets without a word.
Model ParseGltf(const std::filesystem::path& /*path*/, std::string_view /*bytes*/) {
  throw InputError("glTF needs a build of gnomon with tinygltf");
}

}  // namespace gnomon


#include "reference/mesh/guards/guards.h"

namespace gnomon {
namespace {

// assimp refuses a number in a Collada element that starts with white space.
std::string WithoutSpaceAfterTags(std::string_view xml) {
  std::string tight;
  tight.reserve(xml.size());
  for (const char c : xml) {
    const bool is_space = c == ' ' || c == '\t' || c == '\r' || c == '\n';
    if (!is_space || !tight.ends_with('>')) tight += c;
  }
  return tight;
}

}  // namespace

GuardedFile GuardFormat(const std::string& extension, std::string_view bytes, const Vec3d& origin) {
  if (extension == ".obj") return CleanObj(bytes, origin);
  if (extension == ".raw") return RawAsObj(bytes, origin);
  if (extension == ".stl") return CleanStl(bytes, origin);
  if (extension == ".off" || bytes.starts_with("OFF")) return OffAsObj(bytes, origin);
  if (extension == ".ply" || bytes.starts_with("ply")) return CleanPly(bytes, origin);
  if (extension == ".gltf" || extension == ".glb") return CheckGltf(extension, bytes);

  const bool is_text = bytes.find('\0') == std::string_view::npos;
  if (is_text && bytes.starts_with('<')) {
    CheckXmlNesting(bytes);
  } else if (is_text && (extension == ".fbx" || extension == ".x")) {
    CheckBracketNesting(bytes);
  }
  CheckEnding(extension, bytes);
  return {extension, extension == ".dae" ? WithoutSpaceAfterTags(bytes) : std::string(bytes)};
}

}  // namespace gnomon

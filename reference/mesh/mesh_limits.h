// docs/scene.schema.json states these, and kMaxTriangles.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace gnomon {

inline constexpr std::size_t kMaxMeshFileMebibytes = 2048;
inline constexpr std::size_t kMaxPolygonCorners = 1 << 17;
inline constexpr std::size_t kMaxNodes = 1 << 20;
inline constexpr std::size_t kMaxNodeLevels = 1024;  // assimp recurses over them.

// Each returns the cause of a refusal, or none within the limits. The caller adds the place.
std::optional<std::string> TooManyTriangles(std::size_t triangles);
std::optional<std::string> TooManyCorners(std::size_t corners);
std::optional<std::string> TooManyNodes(std::size_t nodes, std::size_t levels);

}  // namespace gnomon

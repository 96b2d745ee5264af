#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace gnomon {

// None unless the size fits the header. Some exporters leave the count at 0, end the file with a
// few bytes more, or pad it with zeros.
std::optional<std::size_t> TrianglesOfBinaryStl(std::string_view bytes);

// Whether it is binary, though perhaps damaged. The header may start with "solid" too.
bool IsBinaryStl(std::string_view bytes);

// With the true count and nothing after the triangles, as assimp needs. Throws InputError.
std::string ExactBinaryStl(std::string_view bytes);

}  // namespace gnomon

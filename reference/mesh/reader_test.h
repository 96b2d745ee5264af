// For the tests of mesh readers.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "reference/base/input_error.h"
#include "reference/base/scratch_folder.h"
#include "reference/mesh/model_reader.h"

namespace gnomon {

// One triangle of area 3 in each text format.
inline constexpr std::string_view kObj = "v 0 0 0\nv 12 0 0\nv 0 0.5 0\nf 1 2 3\n";
inline constexpr std::string_view kOff = "OFF\n3 1 0\n0 0 0\n12 0 0\n0 0.5 0\n3 0 1 2\n";
inline constexpr std::string_view kPly =
    "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
    "property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"
    "0 0 0\n12 0 0\n0 0.5 0\n3 0 1 2\n";
inline constexpr std::string_view kStl =
    "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 12 0 0\nvertex 0 0.5 0\n"
    "endloop\nendfacet\nendsolid\n";
inline constexpr std::string_view kGltf = R"({
"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
"nodes": [{"mesh": 0}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
              {"bufferView": 0, "byteOffset": 36, "componentType": 5121, "count": 3, "type": "SCALAR"}],
"bufferViews": [{"buffer": 0, "byteLength": 39}],
"buffers": [{"byteLength": 39, "uri":
  "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAABAQQAAAAAAAAAAAAAAAAAAAD8AAAAAAAEC"}]}
)";

// From Debian's assimp-testmodels.
inline std::filesystem::path SamplePath(const std::filesystem::path& name) {
  return "/usr/share/assimp/models" / name;
}

inline Model ReadText(const std::string& name, std::string_view text) {
  const ScratchFolder folder;
  return ReadModel(folder.Write(name, text));
}

inline void ExpectRefused(const std::string& name, std::string_view text,
                          const std::string& cause) {
  const ScratchFolder folder;
  const std::filesystem::path path = folder.Write(name, text);
  EXPECT_THAT([&] { ReadModel(path); },
              testing::ThrowsMessage<InputError>(testing::AllOf(
                  testing::StartsWith(path.string() + ": "), testing::HasSubstr(cause),
                  testing::Not(testing::HasSubstr("\n")))))
      << text;
}

inline std::string Replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result(text);
  for (std::size_t at = 0; (at = result.find(from, at)) != std::string::npos; at += to.size()) {
    result.replace(at, from.size(), to);
  }
  return result;
}

inline std::string BinaryPlyHeader(std::string_view format) {
  return Replaced(kPly.substr(0, kPly.find("0 0 0")), "ascii", format);
}

}  // namespace gnomon

// A glTF file's structure, and checked access to its numbers.
#pragma once

#define TINYGLTF_NO_FS
#define TINYGLTF_NO_STB_IMAGE
#define TINYGLTF_NO_STB_IMAGE_WRITE
#define TINYGLTF_NO_INCLUDE_JSON
// The program that links gnomon may have a tinygltf of its own.
#define tinygltf gnomon_tinygltf  // NOLINT(readability-identifier-naming)

#include <fmt/format.h>

#include <deque>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reference/base/input_error.h"
#include "tiny_gltf.h"  // After the JSON library, which it uses.

namespace gnomon {

// `name` is that of the list in the file.
template <class Item>
const Item& ItemOf(const std::vector<Item>& list, std::string_view name, int index) {
  if (index >= 0 && index < std::ssize(list)) return list[index];
  throw InputError(fmt::format("{}[{}] does not exist", name, index));
}

// Null if there is none.
const tinygltf::Value& ExtensionMember(const tinygltf::ExtensionMap& extensions,
                                       const std::string& extension, const std::string& key);

// Reads numbers where they lie, since many primitives may each use a little of one accessor.
struct GltfAccessor {
  std::size_t count = 0;
  std::size_t width = 1;  // Components in an element.
  int type = 0;           // Of a component.
  bool normalized = false;
  std::string_view bytes{};  // Empty if all are zero but the sparse ones.
  std::size_t stride = 0;
  std::map<std::size_t, const char*> sparse{};

  double At(std::size_t element, std::size_t component = 0) const;
};

// By the attributes' names, and "indices".
using GltfAttributes = std::map<std::string, const GltfAccessor*>;

class GltfFile {
 public:
  // The bytes must outlive this. Buffers are loaded when they are first used.
  GltfFile(const std::filesystem::path& path, std::string_view bytes);

  const tinygltf::Model& model() const { return model_; }
  const GltfAccessor& Accessor(int index);
  // Empty unless the primitive needs Draco.
  GltfAttributes Decompress(const tinygltf::Primitive& primitive);

 private:
  std::string_view Buffer(int index);
  std::string_view View(int index);
  GltfAccessor ReadAccessor(const tinygltf::Accessor& source);

  std::filesystem::path folder_;
  std::string_view binary_chunk_;
  std::vector<std::string> uris_;
  tinygltf::Model model_;
  std::map<std::string, std::string> buffers_;  // By URI.
  std::map<int, std::string_view> views_;
  std::map<int, GltfAccessor> accessors_;
  std::deque<std::string> decoded_bytes_;
  std::deque<GltfAccessor> decoded_accessors_;
};

}  // namespace gnomon

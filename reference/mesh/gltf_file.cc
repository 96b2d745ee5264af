#include "reference/mesh/gltf_file.h"

#ifdef GNOMON_HAS_DRACO
#include <draco/compression/decode.h>
#endif
#ifdef GNOMON_HAS_MESHOPT
#include <meshoptimizer.h>
#endif

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "reference/base/files.h"
#include "reference/mesh/gltf_reader.h"

namespace gnomon {
namespace {

using GltfJson = nlohmann::json;

constexpr const char* kDraco = "KHR_draco_mesh_compression";

// The members that are read, each with a value of its type. "*" stands for any name.
constexpr std::string_view kGltfPattern = R"({
"extensionsRequired": [""], "scene": 0, "scenes": [{"nodes": [0]}],
"nodes": [{"name": "", "children": [0], "mesh": 0, "skin": 0, "matrix": [0.5], "weights": [0.5],
  "translation": [0.5], "rotation": [0.5], "scale": [0.5], "extensions": {
    "KHR_node_visibility": {"visible": true}, "EXT_mesh_gpu_instancing": {"attributes": {"*": 0}}}}],
"meshes": [{"weights": [0.5], "primitives": [{"attributes": {"*": 0}, "indices": 0, "mode": 0,
  "targets": [{"*": 0}],
  "extensions": {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"*": 0}}}}]}],
"skins": [{"joints": [0], "inverseBindMatrices": 0}],
"animations": [{"name": "", "channels": [{"sampler": 0, "target": {"node": 0, "path": ""}}],
  "samplers": [{"input": 0, "output": 0, "interpolation": ""}]}],
"accessors": [{"bufferView": 0, "byteOffset": 0, "componentType": 0, "normalized": true, "count": 0,
  "type": "", "sparse": {"count": 0, "values": {"bufferView": 0, "byteOffset": 0},
    "indices": {"bufferView": 0, "byteOffset": 0, "componentType": 0}}}],
"bufferViews": [{"buffer": 0, "byteOffset": 0, "byteLength": 0, "byteStride": 0, "extensions": {
  "*": {"buffer": 0, "byteOffset": 0, "byteLength": 0, "byteStride": 0, "count": 0, "mode": "",
    "filter": ""}}}],
"buffers": [{"uri": ""}]})";

// Drops what the pattern lacks, and refuses another type, which tinygltf would take for absence.
void Conform(GltfJson& value, const GltfJson& pattern, const std::string& place) {
  if (pattern.is_number_integer()) {
    constexpr int kMost = std::numeric_limits<int>::max();
    const double number = value.is_number() ? value.get<double>() : -1;
    if (number < 0 || number > kMost || number != std::floor(number)) {
      throw InputError(fmt::format("{}: expected a whole number from 0 to {}", place, kMost));
    }
    value = static_cast<int>(number);
  } else if (std::string_view(value.type_name()) != pattern.type_name()) {
    throw InputError(fmt::format("{}: expected a JSON {}", place, pattern.type_name()));
  }
  for (std::size_t i = 0; value.is_array() && i < value.size(); ++i) {
    Conform(value[i], pattern[0], fmt::format("{}[{}]", place, i));
  }
  if (!value.is_object()) return;
  for (auto member = value.begin(); member != value.end();) {
    const auto known = pattern.find(pattern.contains("*") ? "*" : member.key());
    if (known == pattern.end() || member->is_null()) {
      member = value.erase(member);
      continue;
    }
    Conform(*member, *known,
            fmt::format("{}{}{:.40}", place, place.empty() ? "" : ".", member.key()));
    ++member;
  }
}

GltfJson ParseGltfJson(std::string_view text) {
  GltfJson json = GltfJson::parse(text, nullptr, /*allow_exceptions=*/false);
  try {
    if (json.is_discarded()) {  // Some exporters write names in another encoding than UTF-8.
      std::string ascii(text);
      std::ranges::replace_if(ascii, [](unsigned char c) { return c >= 0x80; }, '?');
      json = GltfJson::parse(ascii);
    }
  } catch (const GltfJson::exception& error) {
    const std::string_view message = error.what();  // It starts with its number in brackets.
    throw InputError(fmt::format("{:.200}", message.substr(message.find("] ") + 2)));
  }
  if (!json.is_object()) throw InputError("expected a JSON object");
  if (json["meshes"].is_object()) throw OldGltfError();
  static const GltfJson pattern = GltfJson::parse(kGltfPattern);
  Conform(json, pattern, "");
  return json;
}

void CheckRequiredExtension(const std::string& name) {
  // After the vendor's prefix. None but the first five bears on the shape.
  constexpr auto kKnown = std::to_array<std::string_view>(
      {"_mesh_quantization", "_mesh_gpu_instancing", "_node_visibility", "_meshopt_compression",
       "_draco_mesh_compression", "_material", "_texture", "_light", "_technique", "_packing",
       "_xmp", "_audio", "_node_selectability", "_node_hoverability"});
  const std::string topic = name.substr(std::min(name.find('_'), name.size()));
  if (std::ranges::any_of(kKnown, [&](auto known) { return topic.starts_with(known); })) return;
  throw InputError(fmt::format("it requires the extension {:.80}, which gnomon lacks", name));
}

tinygltf::Model LoadStructure(GltfJson json) {
  // tinygltf 2.7 demands some of what glTF leaves optional: a view for indices, a skin's matrices
  // and a channel's node. It gets a spare view, and the number that it uses for none.
  std::vector<bool> has_view;
  for (GltfJson& accessor : json["accessors"]) {
    has_view.push_back(!accessor.emplace("bufferView", json["bufferViews"].size()).second);
  }
  json["bufferViews"].push_back({{"buffer", 0}, {"byteLength", 0}});
  for (GltfJson& skin : json["skins"]) skin.emplace("inverseBindMatrices", -1);
  for (GltfJson& animation : json["animations"]) {
    for (GltfJson& channel : animation["channels"]) channel["target"].emplace("node", -1);
  }
  json["asset"] = {{"version", "2.0"}};
  const std::string text = json.dump();
  tinygltf::Model model;
  std::string error;  // It may report a part that it leaves out, and still succeed.
  std::string warning;
  if (!tinygltf::TinyGLTF().LoadASCIIFromString(&model, &error, &warning, text.data(),
                                                static_cast<unsigned>(text.size()), "") ||
      !error.empty()) {
    throw InputError(error.empty() ? "a skin has no joints" : error.substr(0, error.find('\n')));
  }
  model.bufferViews.pop_back();
  for (std::size_t i = 0; i < has_view.size(); ++i) {
    if (!has_view[i]) model.accessors[i].bufferView = -1;
  }
  return model;
}

std::string_view Slice(std::string_view bytes, std::size_t offset, std::size_t size,
                       std::string_view what) {
  if (offset <= bytes.size() && size <= bytes.size() - offset) return bytes.substr(offset, size);
  throw InputError(
      fmt::format("{} is cut short: it has {} of {} bytes", what, bytes.size(), offset + size));
}

template <class Number>
double Component(const char* element, std::size_t component, bool normalized = false) {
  Number number{};
  std::memcpy(&number, element + component * sizeof number, sizeof number);
  if (!normalized) return number;
  return std::max(-1.0, number / static_cast<double>(std::numeric_limits<Number>::max()));
}

std::size_t ComponentBytes(int type) {
  if (type >= TINYGLTF_COMPONENT_TYPE_BYTE && type <= TINYGLTF_COMPONENT_TYPE_FLOAT) {
    return tinygltf::GetComponentSizeInBytes(type);
  }
  throw InputError(fmt::format("{} is no componentType", type));
}

std::string ReadBufferUri(const std::filesystem::path& folder, const std::string& uri) {
  if (uri.starts_with("data:")) {
    std::vector<unsigned char> bytes;
    std::string type;
    // tinygltf knows only some media types.
    const std::string data =
        "data:application/gltf-buffer" + uri.substr(std::min(uri.find(";base64,"), uri.size()));
    if (tinygltf::DecodeDataURI(&bytes, type, data, 0, false)) return {bytes.begin(), bytes.end()};
    throw InputError("a buffer's data is not in base64");
  }
  std::string unescaped;  // "%20" becomes a space, though not every exporter escapes.
  for (std::size_t i = 0; i < uri.size(); ++i) {
    unsigned char byte = 0;
    const bool is_escape = uri[i] == '%' && i + 2 < uri.size() &&
                           std::from_chars(&uri[i + 1], &uri[i + 3], byte, 16).ptr == &uri[i + 3];
    unescaped += is_escape ? static_cast<char>(byte) : uri[i];
    i += is_escape ? 2 : 0;
  }
  for (const std::string& name : {uri, unescaped}) {
    if (std::error_code absent; is_regular_file(folder / name, absent)) {
      return ReadFile(folder / name, {"a buffer", kMaxMeshFileMebibytes});
    }
  }
  throw InputError(fmt::format("its buffer {:.200} is not a file beside it", uri));
}

#ifdef GNOMON_HAS_MESHOPT
std::string DecodeMeshopt(const std::string& /*extension*/, std::string_view packed,
                          std::size_t count, std::size_t stride, const std::string& mode,
                          const std::string& filter) {
  // The library only asserts these. No stream unpacks to 1024 times its size.
  const bool is_index = stride == 2 || stride == 4;
  const bool fits_mode = (mode == "ATTRIBUTES" && stride > 0 && stride <= 256 && stride % 4 == 0) ||
                         (mode == "TRIANGLES" && is_index && count % 3 == 0) ||
                         (mode == "INDICES" && is_index);
  const bool fits_filter = filter.empty() || filter == "NONE" ||
                           (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) ||
                           (filter == "QUATERNION" && stride == 8) ||
                           (filter == "EXPONENTIAL" && stride % 4 == 0);
  if (!fits_mode || !fits_filter || count == 0 || count * stride / 1024 > packed.size()) {
    throw InputError("its meshopt mode, filter, stride and count do not fit each other");
  }
  std::string bytes(count * stride, '\0');
  int (*decode)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t) =
      meshopt_decodeIndexSequence;
  if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
  if (mode == "ATTRIBUTES") decode = meshopt_decodeVertexBuffer;
  if (decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(packed.data()),
             packed.size()) != 0) {
    throw InputError("its meshopt data is damaged, or newer than this build's meshoptimizer");
  }
  if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(bytes.data(), count, stride);
  if (filter == "QUATERNION") meshopt_decodeFilterQuat(bytes.data(), count, stride);
  if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(bytes.data(), count, stride);
  return bytes;
}
#else
std::string DecodeMeshopt(const std::string& extension, const auto&... /*unused*/) {
  throw InputError(fmt::format("{:.80} needs a build with meshoptimizer", extension));
}
#endif

}  // namespace

const tinygltf::Value& ExtensionMember(const tinygltf::ExtensionMap& extensions,
                                       const std::string& extension, const std::string& key) {
  static const tinygltf::Value none;
  const auto found = extensions.find(extension);
  return found != extensions.end() && found->second.Has(key) ? found->second.Get(key) : none;
}

double GltfAccessor::At(std::size_t element, std::size_t component) const {
  const auto replaced = sparse.find(element);
  if (replaced == sparse.end() && bytes.empty()) return 0;
  const char* at = replaced != sparse.end() ? replaced->second : &bytes[element * stride];
  switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return Component<std::int8_t>(at, component, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return Component<std::uint8_t>(at, component, normalized);
    case TINYGLTF_COMPONENT_TYPE_SHORT: return Component<std::int16_t>(at, component, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return Component<std::uint16_t>(at, component, normalized);
    case TINYGLTF_COMPONENT_TYPE_INT: return Component<std::int32_t>(at, component, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return Component<std::uint32_t>(at, component, normalized);
    default: return Component<float>(at, component);
  }
}

GltfFile::GltfFile(const std::filesystem::path& path, std::string_view bytes)
    : folder_(path.parent_path()) {
  if (bytes.starts_with("glTF")) {
    const auto word = [&](std::size_t offset) {
      const char* at = Slice(bytes, offset, 4, "the file").data();
      return static_cast<std::size_t>(Component<std::uint32_t>(at, 0));
    };
    bytes = Slice(bytes, 0, word(8), "the file");
    if (word(4) == 1) throw OldGltfError();
    // Each chunk has its size, its type and its bytes. The first is the JSON.
    const std::size_t second = (20 + word(12) + 3) / 4 * 4;
    if (second < bytes.size()) binary_chunk_ = Slice(bytes, second + 8, word(second), "the file");
    bytes = Slice(bytes, 20, word(12), "the file");
  }
  GltfJson json = ParseGltfJson(bytes);
  for (const GltfJson& name : json["extensionsRequired"]) CheckRequiredExtension(name);
  // tinygltf would load every buffer, even a fallback that has no data.
  for (const GltfJson& buffer : json["buffers"]) uris_.push_back(buffer.value("uri", ""));
  json.erase("buffers");
  model_ = LoadStructure(std::move(json));
}

std::string_view GltfFile::Buffer(int index) {
  const std::string& uri = ItemOf(uris_, "buffers", index);
  if (uri.empty()) return index == 0 ? binary_chunk_ : "";
  if (!buffers_.contains(uri)) buffers_[uri] = ReadBufferUri(folder_, uri);
  return buffers_[uri];
}

std::string_view GltfFile::View(int index) {
  if (views_.contains(index)) return views_[index];
  const tinygltf::BufferView& view = ItemOf(model_.bufferViews, "bufferViews", index);
  // Compression that is not required has plain data to fall back on.
  for (const std::string& name : model_.extensionsRequired) {
    const auto member = [&](const char* key) {
      return ExtensionMember(view.extensions, name, key);
    };
    if (!name.ends_with("_meshopt_compression") || !view.extensions.contains(name)) continue;
    const auto number = [&](const char* key) { return member(key).GetNumberAsInt(); };
    const std::string_view packed =
        Slice(Buffer(number("buffer")), number("byteOffset"), number("byteLength"), "its buffer");
    return views_[index] = decoded_bytes_.emplace_back(DecodeMeshopt(
               name, packed, number("count"), number("byteStride"),
               member("mode").Get<std::string>(), member("filter").Get<std::string>()));
  }
  return views_[index] = Slice(Buffer(view.buffer), view.byteOffset, view.byteLength, "its buffer");
}

GltfAccessor GltfFile::ReadAccessor(const tinygltf::Accessor& source) {
  GltfAccessor accessor{source.count,
                        static_cast<std::size_t>(tinygltf::GetNumComponentsInType(source.type)),
                        source.componentType, source.normalized};
  if (source.count > 3 * kMaxTriangles) {
    throw InputError(
        fmt::format("a count of {}, but the limit is {}", source.count, 3 * kMaxTriangles));
  }
  const std::size_t size = accessor.width * ComponentBytes(accessor.type);
  if (source.bufferView >= 0 && source.count > 0) {
    const std::string_view view = View(source.bufferView);
    const std::size_t stride = model_.bufferViews[source.bufferView].byteStride;
    if (stride != 0 && stride < size) throw InputError("its elements overlap");
    accessor.stride = std::max(stride, size);
    accessor.bytes =
        Slice(view, source.byteOffset, (source.count - 1) * accessor.stride + size, "its view");
  }
  if (!source.sparse.isSparse) return accessor;
  const auto& [at, values] = std::pair(source.sparse.indices, source.sparse.values);
  const auto count = static_cast<std::size_t>(source.sparse.count);
  GltfAccessor indices{.type = at.componentType, .stride = ComponentBytes(at.componentType)};
  indices.bytes = Slice(View(at.bufferView), at.byteOffset, count * indices.stride, "its view");
  const std::string_view bytes =
      Slice(View(values.bufferView), values.byteOffset, count * size, "its view");
  for (std::size_t i = 0; i < count; ++i) {
    const double element = indices.At(i);
    const bool is_inside = element >= 0 && element < static_cast<double>(source.count);
    if (!is_inside) {
      throw InputError(fmt::format("it replaces element {} of only {}", element, source.count));
    }
    accessor.sparse[static_cast<std::size_t>(element)] = &bytes[i * size];
  }
  return accessor;
}

const GltfAccessor& GltfFile::Accessor(int index) {
  const tinygltf::Accessor& source = ItemOf(model_.accessors, "accessors", index);
  if (!accessors_.contains(index)) {
    accessors_[index] =
        InFile(fmt::format("accessors[{}]", index), [&] { return ReadAccessor(source); });
  }
  return accessors_[index];
}

GltfAttributes GltfFile::Decompress(const tinygltf::Primitive& primitive) {
  const int positions = primitive.attributes.at("POSITION");
  if (!primitive.extensions.contains(kDraco) ||
      ItemOf(model_.accessors, "accessors", positions).bufferView >= 0) {
    return {};
  }
#ifdef GNOMON_HAS_DRACO
  const std::string_view packed =
      View(ExtensionMember(primitive.extensions, kDraco, "bufferView").GetNumberAsInt());
  draco::DecoderBuffer buffer;
  buffer.Init(packed.data(), packed.size());
  draco::Mesh mesh;
  if (const draco::Status status = draco::Decoder().DecodeBufferToGeometry(&buffer, &mesh);
      !status.ok()) {
    throw InputError("its Draco data is damaged: " + status.error_msg_string());
  }
  GltfAttributes decoded;
  const auto add = [&](const std::string& name, GltfAccessor accessor) {
    accessor.stride = accessor.width * ComponentBytes(accessor.type);
    std::string& bytes = decoded_bytes_.emplace_back(accessor.count * accessor.stride, '\0');
    accessor.bytes = bytes;
    decoded[name] = &decoded_accessors_.emplace_back(accessor);
    return bytes.data();
  };
  char* out =
      add("indices", {std::size_t{3} * mesh.num_faces(), 1, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT});
  for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face, out += sizeof(Triangle)) {
    const auto& [a, b, c] = mesh.face(face);
    const Triangle triangle{a.value(), b.value(), c.value()};
    std::memcpy(out, &triangle, sizeof triangle);
  }
  const tinygltf::Value& ids = ExtensionMember(primitive.extensions, kDraco, "attributes");
  for (const auto& [name, index] : primitive.attributes) {
    if (!ids.Has(name)) continue;
    const draco::PointAttribute* from = mesh.GetAttributeByUniqueId(ids.Get(name).GetNumberAsInt());
    if (from == nullptr) throw InputError(fmt::format("its Draco data lacks {:.40}", name));
    // Draco and glTF number the integer types in the same order.
    const int type = from->data_type() == draco::DT_FLOAT32
                         ? TINYGLTF_COMPONENT_TYPE_FLOAT
                         : TINYGLTF_COMPONENT_TYPE_BYTE + from->data_type() - draco::DT_INT8;
    out = add(name, {mesh.num_points(), static_cast<std::size_t>(from->num_components()), type,
                     ItemOf(model_.accessors, "accessors", index).normalized});
    const std::size_t stride = decoded[name]->stride;
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point, out += stride) {
      if (from->mapped_index(point) >= from->size()) throw InputError("its Draco data is damaged");
      std::memcpy(out, from->GetAddressOfMappedIndex(point), stride);
    }
  }
  return decoded;
#else
  throw InputError(fmt::format("{} needs a build with Draco", kDraco));
#endif
}

}  // namespace gnomon

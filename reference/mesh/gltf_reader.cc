#include "reference/mesh/gltf_reader.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <unordered_map>
#include <utility>

#include "reference/base/files.h"
#include "reference/mesh/faces.h"
#include "reference/mesh/gltf_file.h"

namespace gnomon {
namespace {

void Refuse(const std::optional<std::string>& cause) {
  if (cause) throw InputError(*cause);
}

const GltfAccessor* Shaped(const GltfAccessor& accessor, std::string_view name, std::size_t width,
                           std::size_t count) {
  if (accessor.width == width && accessor.count >= count) return &accessor;
  throw InputError(fmt::format("{:.40} has {} elements of {} numbers, but needs {} of {}", name,
                               accessor.count, accessor.width, count, width));
}

// For an accessor whose count sets the amount of work, which a few bytes must not make endless.
std::size_t CountOf(const GltfAccessor& accessor) {
  if (!accessor.bytes.empty() || accessor.count <= accessor.sparse.size() + 65'536) {
    return accessor.count;
  }
  throw InputError(fmt::format("an accessor counts {} elements, but has no view", accessor.count));
}

std::uint32_t IndexBelow(std::size_t count, double index, std::string_view what) {
  if (index >= 0 && index < static_cast<double>(count)) return static_cast<std::uint32_t>(index);
  throw InputError(fmt::format("it uses {} {}, but there are only {}", what, index, count));
}

std::vector<double> NumbersOf(const GltfAccessor& accessor, std::size_t first, std::size_t count) {
  std::vector<double> numbers;
  for (std::size_t i = first * accessor.width; i < (first + count) * accessor.width; ++i) {
    numbers.push_back(accessor.At(i / accessor.width, i % accessor.width));
  }
  return numbers;
}

// Empty without an accessor.
std::vector<Vec3> VectorsOf(const GltfAccessor* accessor, std::span<const std::uint32_t> vertices) {
  std::vector<Vec3> vectors;
  if (accessor == nullptr) return vectors;
  for (const std::uint32_t i : vertices) {
    vectors.push_back(Narrow(Vec3d{accessor->At(i, 0), accessor->At(i, 1), accessor->At(i, 2)}));
  }
  return vectors;
}

Matrix FromColumns(std::span<const double> m) {
  if (m.size() != 16) throw InputError("a matrix needs 16 numbers");
  return {{{{m[0], m[4], m[8], m[12]},
            {m[1], m[5], m[9], m[13]},
            {m[2], m[6], m[10], m[14]},
            {0, 0, 0, 1}}}};
}

struct PoseProperty {
  const char* path;       // In an animation.
  const char* attribute;  // Of an instance.
  std::vector<double> tinygltf::Node::* source;
  std::vector<double> Pose::* member;
};
constexpr std::array kTransformProperties{
    PoseProperty{"translation", "TRANSLATION", &tinygltf::Node::translation, &Pose::translation},
    PoseProperty{"rotation", "ROTATION", &tinygltf::Node::rotation, &Pose::rotation},
    PoseProperty{"scale", "SCALE", &tinygltf::Node::scale, &Pose::scale}};

std::size_t TriangleCount(int mode, std::size_t corners) {
  if (mode > TINYGLTF_MODE_TRIANGLE_FAN) throw InputError(fmt::format("{} is no mode", mode));
  if (mode != TINYGLTF_MODE_TRIANGLES && corners >= 3) return corners - 2;
  if (mode == TINYGLTF_MODE_TRIANGLES && corners % 3 == 0) return corners / 3;
  throw InputError(fmt::format("{} vertices make no whole number of triangles", corners));
}

Triangle CornersOf(int mode, std::uint32_t i) {
  if (mode == TINYGLTF_MODE_TRIANGLES) return {3 * i, 3 * i + 1, 3 * i + 2};
  if (mode == TINYGLTF_MODE_TRIANGLE_FAN) return {0, i + 1, i + 2};
  return {i + i % 2, i + 1 - i % 2, i + 2};
}

class GltfReader {
 public:
  GltfReader(const std::filesystem::path& path, std::string_view bytes) : file_(path, bytes) {}

  Model Read() && {
    for (const tinygltf::Node& node : gltf_.nodes) {
      const int index = static_cast<int>(model_.poses.size());
      InFile(fmt::format("nodes[{}]", index), [&] { model_.poses.push_back(PoseOf(node)); });
      for (const int child : node.children) parents_[child] = index;
    }
    AddTrees(Roots(), /*visible=*/true);
    for (Joint& joint : model_.joints) {  // Until here, their nodes have the file's numbers.
      joint.node = PlaceOf(static_cast<int>(joint.node));
      joint.name = model_.nodes[joint.node].name;
    }
    for (const tinygltf::Animation& animation : gltf_.animations) {
      InFile(fmt::format("animations[{}]", model_.animations.size()),
             [&] { AddAnimation(animation); });
    }
    return std::move(model_);
  }

 private:
  struct JointRange {
    std::uint32_t first = 0;
    std::size_t count = 0;
  };

  // Targets, weights and keyframes may all share one accessor, so the file's size is no bound.
  void Spend(std::size_t numbers) {
    numbers_ += numbers;
    if (numbers_ <= 9 * kMaxTriangles) return;
    throw InputError(
        fmt::format("targets, weights and keyframes hold over {} numbers", 9 * kMaxTriangles));
  }

  Pose PoseOf(const tinygltf::Node& node) {
    Pose pose;
    for (const PoseProperty& property : kTransformProperties) {
      const std::vector<double>& given = node.*property.source;
      const std::size_t size = (pose.*property.member).size();
      if (given.size() == size) pose.*property.member = given;
      if (given.size() == size || given.empty()) continue;
      throw InputError(fmt::format("its {} needs {} numbers", property.path, size));
    }
    if (node.mesh < 0) return pose;
    const tinygltf::Mesh& mesh = ItemOf(gltf_.meshes, "meshes", node.mesh);
    pose.weights = node.weights.empty() ? mesh.weights : node.weights;
    std::size_t targets = 0;
    for (const auto& primitive : mesh.primitives)
      targets = std::max(targets, primitive.targets.size());
    Spend(targets + mesh.primitives.size());
    pose.weights.resize(targets);
    return pose;
  }

  std::vector<int> Roots() const {
    if (!gltf_.scenes.empty() || gltf_.defaultScene > 0) {
      return ItemOf(gltf_.scenes, "scenes", std::max(gltf_.defaultScene, 0)).nodes;
    }
    std::vector<int> roots;
    for (int node = 0; node < std::ssize(gltf_.nodes); ++node) {
      if (!parents_.contains(node)) roots.push_back(node);
    }
    return roots;
  }

  // Breadth first, so that parents come first. A node with several parents is copied for each.
  void AddTrees(const std::vector<int>& roots, bool visible) {
    struct Visit {
      int node;
      std::optional<std::uint32_t> parent;
      std::size_t level;
      bool visible;
    };
    std::deque<Visit> waiting;
    for (const int root : roots) waiting.push_back({root, std::nullopt, 1, visible});
    for (; !waiting.empty(); waiting.pop_front()) {
      const Visit visit = waiting.front();
      const tinygltf::Node& node = ItemOf(gltf_.nodes, "nodes", visit.node);
      const auto place = static_cast<std::uint32_t>(model_.nodes.size());
      const auto& flag = ExtensionMember(node.extensions, "KHR_node_visibility", "visible");
      const bool shown = visit.visible && (!flag.IsBool() || flag.Get<bool>());
      InFile(fmt::format("nodes[{}]", visit.node), [&] {
        if (visit.level > gltf_.nodes.size()) throw InputError("it is its own descendant");
        Refuse(TooManyNodes(place + waiting.size(), visit.level));
        model_.nodes.push_back(
            {.name = node.name.empty() ? fmt::format("nodes[{}]", visit.node) : node.name,
             .parent = visit.parent,
             .transform = node.matrix.empty() ? MatrixOf(model_.poses[visit.node])
                                              : FromColumns(node.matrix),
             .pose = visit.node});
        if (shown && node.mesh >= 0) PlaceMesh(node, place);
      });
      places_.emplace(visit.node, place);
      for (const int child : node.children)
        waiting.push_back({child, place, visit.level + 1, shown});
    }
  }

  // A joint outside the scene still moves vertices, so its tree is added, with nothing drawn.
  std::uint32_t PlaceOf(int node) {
    if (places_.contains(node)) return places_[node];
    int root = node;
    for (std::size_t i = 0; i < gltf_.nodes.size() && parents_.contains(root); ++i)
      root = parents_[root];
    AddTrees({root}, /*visible=*/false);
    return places_.at(node);
  }

  void PlaceMesh(const tinygltf::Node& node, std::uint32_t place) {
    const std::vector<std::uint32_t>& meshes = MeshesOf(node.mesh, node.skin);
    const std::vector<Matrix> instances = InstancesOf(node);
    for (const std::uint32_t mesh : meshes) {
      placed_triangles_ +=
          model_.meshes[mesh].triangles.size() * std::max<std::size_t>(instances.size(), 1);
      Refuse(TooManyTriangles(placed_triangles_));
    }
    if (instances.empty()) model_.nodes[place].meshes = meshes;
    for (const Matrix& instance : instances) {
      model_.nodes.push_back({.parent = place, .transform = instance, .meshes = meshes});
    }
  }

  std::vector<Matrix> InstancesOf(const tinygltf::Node& node) {
    const auto& attributes =
        ExtensionMember(node.extensions, "EXT_mesh_gpu_instancing", "attributes");
    if (!attributes.IsObject()) return {};
    const auto accessor = [&](const std::string& name) -> const GltfAccessor& {
      return file_.Accessor(attributes.Get(name).GetNumberAsInt());
    };
    std::size_t count = 0;
    for (const std::string& name : attributes.Keys())
      count = std::max(count, CountOf(accessor(name)));
    Refuse(TooManyNodes(model_.nodes.size() + count, 1));
    std::vector<Matrix> instances;
    for (Pose pose; instances.size() < count; instances.push_back(MatrixOf(pose))) {
      for (const auto& [path, name, source, member] : kTransformProperties) {
        if (!attributes.Has(name)) continue;
        pose.*member = NumbersOf(*Shaped(accessor(name), name, (pose.*member).size(), count),
                                 instances.size(), 1);
      }
    }
    return instances;
  }

  JointRange JointsOf(int index) {
    if (index < 0 || skins_.contains(index)) return skins_[index];
    const tinygltf::Skin& skin = ItemOf(gltf_.skins, "skins", index);
    const JointRange range{static_cast<std::uint32_t>(model_.joints.size()), skin.joints.size()};
    for (std::size_t i = 0; i < range.count; ++i) {
      model_.joints.push_back({.node = IndexBelow(gltf_.nodes.size(), skin.joints[i], "node")});
      if (skin.inverseBindMatrices < 0) continue;
      const GltfAccessor& matrices =
          *Shaped(file_.Accessor(skin.inverseBindMatrices), "inverseBindMatrices", 16, range.count);
      model_.joints.back().inverse_bind = FromColumns(NumbersOf(matrices, i, 1));
    }
    return skins_[index] = range;
  }

  // A mesh for each primitive of triangles.
  const std::vector<std::uint32_t>& MeshesOf(int index, int skin) {
    const auto [entry, is_new] = meshes_.try_emplace({index, skin});
    if (!is_new) return entry->second;
    const JointRange joints = JointsOf(skin);
    for (const tinygltf::Primitive& primitive : gltf_.meshes[index].primitives) {
      if (primitive.mode < TINYGLTF_MODE_TRIANGLES || !primitive.attributes.contains("POSITION"))
        continue;
      entry->second.push_back(static_cast<std::uint32_t>(model_.meshes.size()));
      InFile(fmt::format("meshes[{}]", index), [&] { AddPrimitive(primitive, joints); });
    }
    return entry->second;
  }

  // Finds an attribute by its name and width, or returns null.
  using Attributes = std::function<const GltfAccessor*(const std::string&, std::size_t)>;

  Attributes Among(const std::map<std::string, int>& named, std::size_t count,
                   const GltfAttributes& decoded = {}) {
    return [=, this, &named](const std::string& name, std::size_t width) -> const GltfAccessor* {
      if (!named.contains(name)) return nullptr;
      return Shaped(decoded.contains(name) ? *decoded.at(name) : file_.Accessor(named.at(name)),
                    name, width, count);
    };
  }

  // Returns the file's number for each vertex of the triangles, which are numbered by first use.
  std::vector<std::uint32_t> Assemble(int mode, const GltfAccessor* indices, std::size_t vertices,
                                      std::vector<Triangle>& triangles) {
    const std::size_t count =
        TriangleCount(mode, indices ? CountOf(*Shaped(*indices, "indices", 1, 0)) : vertices);
    Refuse(TooManyTriangles(read_triangles_ += count));
    std::vector<std::uint32_t> used;
    std::unordered_map<std::uint32_t, std::uint32_t> numbers;
    for (std::uint32_t i = 0; i < count; ++i) {
      for (std::uint32_t& corner : triangles.emplace_back(CornersOf(mode, i))) {
        const std::uint32_t vertex =
            indices ? IndexBelow(vertices, indices->At(corner), "vertex") : corner;
        const auto [number, is_new] = numbers.try_emplace(vertex, used.size());
        if (is_new) used.push_back(vertex);
        corner = number->second;
      }
    }
    return used;
  }

  void AddPrimitive(const tinygltf::Primitive& primitive, JointRange joints) {
    GltfAttributes decoded = file_.Decompress(primitive);
    const int mode = decoded.empty() ? primitive.mode : TINYGLTF_MODE_TRIANGLES;
    const GltfAccessor* indices = decoded["indices"];
    if (indices == nullptr && primitive.indices >= 0) indices = &file_.Accessor(primitive.indices);
    decoded.try_emplace("POSITION", &file_.Accessor(primitive.attributes.at("POSITION")));
    const std::size_t count = CountOf(*decoded["POSITION"]);
    const Attributes attribute = Among(primitive.attributes, count, decoded);

    std::vector<Triangle> triangles;
    const std::vector<std::uint32_t> vertices = Assemble(mode, indices, count, triangles);
    Mesh raw{.positions = VectorsOf(attribute("POSITION", 3), vertices),
             .normals = VectorsOf(attribute("NORMAL", 3), vertices)};
    const GltfAccessor* uvs = attribute("TEXCOORD_0", 2);
    for (std::uint32_t i = 0; i < vertices.size(); ++i) {
      if (!IsFinite(raw.positions[i])) {
        throw InputError(
            fmt::format("vertex {}: a coordinate is not a finite number", vertices[i]));
      }
      if (uvs != nullptr) {  // glTF's v runs downwards.
        raw.uvs.push_back({static_cast<float>(uvs->At(vertices[i], 0)),
                           1 - static_cast<float>(uvs->At(vertices[i], 1))});
      }
    }
    raw.triangles = std::move(triangles);
    Mesh& mesh = model_.meshes.emplace_back(UsedPart(std::move(raw)));
    Deformer& deformer = model_.deformers.emplace_back();
    for (const std::map<std::string, int>& target : primitive.targets) {
      Spend(6 * vertices.size());
      const Attributes offsets = Among(target, count);
      deformer.targets.push_back(
          {VectorsOf(offsets("POSITION", 3), vertices), VectorsOf(offsets("NORMAL", 3), vertices)});
    }
    if (joints.count > 0) Bind(attribute, vertices, joints, mesh, deformer);
  }

  void Bind(const Attributes& attribute, std::span<const std::uint32_t> vertices, JointRange range,
            Mesh& mesh, Deformer& deformer) {
    std::vector<std::pair<const GltfAccessor*, const GltfAccessor*>> sets;
    while (const GltfAccessor* joints = attribute(fmt::format("JOINTS_{}", sets.size()), 4)) {
      sets.emplace_back(joints, attribute(fmt::format("WEIGHTS_{}", sets.size()), 4));
      if (sets.back().second == nullptr) throw InputError("it has joints without weights");
      Spend(8 * vertices.size());
    }
    if (sets.empty()) return;
    std::vector<std::pair<double, std::uint32_t>> pulls;
    for (const std::uint32_t vertex : vertices) {
      pulls.assign(4 * sets.size(), {});
      double total = 0;
      for (std::size_t i = 0; i < pulls.size(); ++i) {
        const auto [joints, weights] = sets[i / 4];
        const double weight = weights->At(vertex, i % 4);
        if (!std::isfinite(weight)) throw InputError("a joint's weight is not a finite number");
        if (weight <= 0) continue;
        pulls[i] = {weight,
                    range.first + IndexBelow(range.count, joints->At(vertex, i % 4), "joint")};
        total += weight;
      }
      std::ranges::sort(pulls, std::greater{});
      for (std::size_t i = 0; i < pulls.size(); ++i) {
        std::vector<Influences>& list = i < 4 ? mesh.influences : deformer.lighter_influences;
        if (i % 4 == 0) list.emplace_back();
        if (total > 0) list.back().Add(pulls[i].second, static_cast<float>(pulls[i].first / total));
      }
    }
  }

  void AddAnimation(const tinygltf::Animation& source) {
    Animation& animation = model_.animations.emplace_back(Animation{.name = source.name});
    for (const tinygltf::AnimationChannel& target : source.channels) {
      const auto* property =
          std::ranges::find(kTransformProperties, target.target_path, &PoseProperty::path);
      const bool is_transform = property != kTransformProperties.end();
      if (target.target_node < 0 || (!is_transform && target.target_path != "weights")) continue;
      Channel channel{.pose = IndexBelow(gltf_.nodes.size(), target.target_node, "node"),
                      .property = is_transform ? property->member : &Pose::weights};
      const std::size_t size = (model_.poses[channel.pose].*channel.property).size();
      if (size == 0) continue;
      ReadKeyframes(ItemOf(source.samplers, "samplers", target.sampler), size,
                    is_transform ? size : 1, channel);
      animation.channels.push_back(std::move(channel));
    }
  }

  // A value has `size` numbers, in elements of `width`.
  void ReadKeyframes(const tinygltf::AnimationSampler& sampler, std::size_t size, std::size_t width,
                     Channel& channel) {
    if (sampler.interpolation == "STEP") {
      channel.interpolation = Interpolation::kStep;
    } else if (sampler.interpolation == "CUBICSPLINE") {
      channel.interpolation = Interpolation::kCubic;
      size *= 3;
    } else if (sampler.interpolation != "LINEAR") {
      throw InputError(fmt::format("{:.40} is no interpolation", sampler.interpolation));
    }
    const GltfAccessor& input = *Shaped(file_.Accessor(sampler.input), "input", 1, 1);
    Spend(CountOf(input) * (size + 1));
    const std::size_t elements = input.count * size / width;
    channel.times = NumbersOf(input, 0, input.count);
    channel.values =
        NumbersOf(*Shaped(file_.Accessor(sampler.output), "output", width, elements), 0, elements);
    if (!std::ranges::all_of(channel.times, [](double time) { return std::isfinite(time); }) ||
        !std::ranges::is_sorted(channel.times)) {
      throw InputError("the times of its keyframes do not increase");
    }
  }

  GltfFile file_;
  const tinygltf::Model& gltf_ = file_.model();
  Model model_;
  // By the file's numbers.
  std::map<int, int> parents_;
  std::map<int, std::uint32_t> places_;  // In Model::nodes.
  std::map<int, JointRange> skins_;
  std::map<std::pair<int, int>, std::vector<std::uint32_t>> meshes_;  // Mesh and skin.
  std::size_t read_triangles_ = 0;
  std::size_t placed_triangles_ = 0;
  std::size_t numbers_ = 0;
};

}  // namespace

Model ParseGltf(const std::filesystem::path& path, std::string_view bytes) {
  return GltfReader(path, bytes).Read();
}

}  // namespace gnomon

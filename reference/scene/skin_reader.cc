#include "reference/scene/part_readers.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "reference/scene/value_reader.h"

namespace gnomon {
namespace {

constexpr std::size_t kMaxJoints = 1024;
constexpr std::size_t kMaxSkinSamples = 65'536;
// Every vertex is compared with every sample.
constexpr std::size_t kMaxComparisons = std::size_t{1} << 28;
constexpr std::size_t kMaxNamesListed = 12;

JointPose ReadPose(const JsonField& field, std::uint32_t node) {
  JointPose pose{.node = node};
  ReadTransform(field, pose);
  return pose;
}

std::string Listed(const std::set<std::string>& names) {
  std::vector<std::string> listed;
  for (const std::string& name : names) {
    if (listed.size() < kMaxNamesListed) listed.push_back(fmt::format("{:?}", name));
  }
  if (listed.size() < names.size()) listed.emplace_back("...");
  return fmt::format("{}", fmt::join(listed, ", "));
}

// The joints' names, or those of all nodes if the model is rigid.
std::string ListOfNames(const Model& model) {
  std::set<std::string> names;
  for (const Joint& joint : model.joints) names.insert(joint.name);
  if (names.empty()) {
    for (const Node& node : model.nodes) names.insert(node.name);
  }
  return Listed(names);
}

std::uint32_t NodeNamed(const JsonField& field, const Model& model) {
  const std::string name = field.Line();
  const auto count = std::ranges::count(model.nodes, name, &Node::name);
  if (count == 0) field.Fail("the mesh has no joint of this name; it has " + ListOfNames(model));
  if (count > 1) field.Fail("the mesh has several nodes of this name");
  return static_cast<std::uint32_t>(std::ranges::find(model.nodes, name, &Node::name) -
                                    model.nodes.begin());
}

using JointNumbers = std::map<std::string, std::uint32_t>;

std::uint32_t JointNamed(const JsonField& field, const JointNumbers& numbers,
                         std::string_view cause) {
  const auto found = numbers.find(field.Line());
  if (found == numbers.end()) field.Fail(cause);
  return found->second;
}

struct Sample {
  Vec3d at{};
  Influences influences{};
};

Sample ReadSample(const JsonField& field, const JointNumbers& numbers) {
  field.AllowKeys({"at", "joints", "weights"});
  Sample sample{.at = ReadVector(field.Get("at"))};
  const std::vector<JsonField> names = field.Get("joints").List(1, sample.influences.joints.size());
  const std::vector<JsonField> weights = field.Get("weights").List(names.size(), names.size());
  std::vector<std::pair<double, std::uint32_t>> pulls;
  double total = 0;
  for (std::size_t i = 0; i < names.size(); ++i) {
    pulls.emplace_back(weights[i].Number(0, kMaxNumber),
                       JointNamed(names[i], numbers, R"(none of "joints" has this name)"));
    total += pulls.back().first;
  }
  if (total == 0) field.Get("weights").Fail("they cannot all be zero");
  std::ranges::sort(pulls, std::greater{});
  for (std::size_t i = 0; i < pulls.size(); ++i) {
    sample.influences.weights[i] = static_cast<float>(pulls[i].first / total);
    sample.influences.joints[i] = pulls[i].second;
  }
  return sample;
}

// By position, not by number: readers renumber vertices, and those on a seam must move as one.
Mesh Bound(Mesh mesh, const JsonField& field, const JointNumbers& numbers) {
  std::vector<Sample> samples;
  for (const JsonField& item : field.List(1, kMaxSkinSamples)) {
    samples.push_back(ReadSample(item, numbers));
  }
  if (samples.size() * mesh.positions.size() > kMaxComparisons) {
    field.Fail(fmt::format("{} samples times {} vertices is more than {}; skin it in a glTF file",
                           samples.size(), mesh.positions.size(), kMaxComparisons));
  }
  mesh.influences.clear();
  for (const Vec3& position : mesh.positions) {
    const auto squared_distance = [&](const Sample& sample) {
      const Vec3d offset = sample.at - mesh.origin - Widen(position);
      return Dot(offset, offset);
    };
    mesh.influences.push_back(std::ranges::min_element(samples, {}, squared_distance)->influences);
  }
  return mesh;
}

}  // namespace

Skin ReadPoseOfModel(const JsonField& joints, std::shared_ptr<const Model> model) {
  Skin skin{.model = std::move(model)};
  std::set<std::uint32_t> posed;
  for (const JsonField& field : joints.List(1, kMaxJoints)) {
    ForbidAll(field, {"parent", "pivot"},
              R"(the mesh file gives this, unless the object has a "skin")");
    field.AllowKeys({"name", "scale", "rotate", "translate", "spin"});
    const std::uint32_t node = NodeNamed(field.Get("name"), *skin.model);
    if (!posed.insert(node).second) field.Get("name").Fail("an earlier joint has this name");
    skin.joints.push_back(ReadPose(field, node));
  }
  return skin;
}

std::optional<std::size_t> ReadAnimationOfModel(const JsonField& field, const Model* model) {
  if (field.json() == false) return std::nullopt;
  const std::string name = field.json().is_number() ? "" : field.Text();
  if (model == nullptr || model->animations.empty()) field.Fail("the mesh has no animations");
  const std::vector<Animation>& all = model->animations;
  if (field.json().is_number()) return field.Integer<std::size_t>(0, all.size() - 1);
  const auto named = std::ranges::find(all, name, &Animation::name);
  if (named != all.end()) return named - all.begin();
  std::set<std::string> names;
  for (const Animation& animation : all) names.insert(animation.name);
  field.Fail("the mesh has no animation of this name; it has " + Listed(names));
}

Skin ReadSkinOfMesh(const JsonField& joints, const JsonField& samples, const Mesh& mesh) {
  Skin skin;
  Model model{.nodes = {{.meshes = {0}}}};
  JointNumbers numbers;
  for (const JsonField& field : joints.List(1, kMaxJoints)) {
    field.AllowKeys({"name", "parent", "pivot", "scale", "rotate", "translate", "spin"});
    const auto pivot_field = field.Find("pivot");
    const Vec3d pivot = pivot_field ? ReadVector(*pivot_field) : Vec3d{};
    Node node{.name = field.Get("name").Line(), .transform = Translation(pivot)};
    if (const auto name = field.Find("parent")) {
      const Joint& parent =
          model.joints[JointNamed(*name, numbers, "no earlier joint has this name")];
      node.parent = parent.node;
      node.transform = parent.inverse_bind * node.transform;
    }
    if (!numbers.emplace(node.name, static_cast<std::uint32_t>(model.joints.size())).second) {
      field.Get("name").Fail("an earlier joint has this name");
    }
    const auto number = static_cast<std::uint32_t>(model.nodes.size());
    model.joints.push_back({node.name, number, Translation(-pivot)});
    model.nodes.push_back(std::move(node));
    skin.joints.push_back(ReadPose(field, number));
  }
  model.meshes.push_back(Bound(mesh, samples, numbers));
  skin.model = std::make_shared<const Model>(std::move(model));
  return skin;
}

}  // namespace gnomon

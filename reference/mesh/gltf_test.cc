#include <cmath>
#include <nlohmann/json.hpp>
#include <numbers>

#include "reference/mesh/gltf_reader.h"
#include "reference/mesh/reader_test.h"

namespace gnomon {
namespace {

using ::testing::ElementsAre;

// Starts as the triangle (0, 0, 0), (1, 0, 0), (0, 1, 0), which is accessor 0, at node 0.
class Glb {
 public:
  Glb() { Add<float>("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0}); }

  // Adds a view and an accessor, which have the same number.
  template <class Number>
  Glb& Add(const std::string& type, const std::vector<Number>& numbers, bool normalized = false) {
    const std::map<std::string, std::size_t> widths{
        {"SCALAR", 1}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
    const std::size_t size = numbers.size() * sizeof(Number);
    json_["accessors"].push_back(
        {{"bufferView", json_["bufferViews"].size()},
         {"type", type},
         {"normalized", normalized},
         {"componentType", sizeof(Number) == 4 ? 5126 : 5120 + int{std::is_unsigned_v<Number>}},
         {"count", numbers.size() / widths.at(type)}});
    json_["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", data_.size()}, {"byteLength", size}});
    data_.append(reinterpret_cast<const char*>(numbers.data()), size);
    return *this;
  }

  Glb& Set(const std::string& pointer, std::string_view text) {
    json_[nlohmann::json::json_pointer(pointer)] = nlohmann::json::parse(text);
    return *this;
  }
  Glb& SetPrimitive(const std::string& pointer, std::string_view text) {
    return Set("/meshes/0/primitives/0" + pointer, text);
  }

  std::string Bytes() const {
    const auto word = [](std::size_t n) {
      return std::string(reinterpret_cast<const char*>(&n), 4);
    };
    std::string text = json_.dump();
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const std::string chunks =
        word(text.size()) + "JSON" + text + word(data_.size()) + "BIN" + '\0' + data_;
    return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
  }
  Model Read() const { return ParseGltf("a.glb", Bytes()); }
  std::vector<Vec3> Positions() const { return Flatten(Read()).positions; }

 private:
  nlohmann::json json_ = nlohmann::json::parse(R"({"scenes": [{"nodes": [0]}], "buffers": [{}],
    "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]})");
  std::string data_;
};

// Node 0 with keyframes at 1 and 3 seconds.
Glb Animated(const std::string& path, const std::string& interpolation, const std::string& type,
             const std::vector<float>& values) {
  return Glb()
      .Add<float>("SCALAR", {1, 3})
      .Add(type, values)
      .Set("/animations/0",
           R"({"channels": [{"sampler": 0, "target": {"path": "pointer"}},
                       {"sampler": 0, "target": {"node": 0, "path": ")" +
               path + R"("}}],
          "samplers": [{"input": 1, "output": 2, "interpolation": ")" +
               interpolation + "\"}]}");
}

Vec3 ApexAt(const Glb& glb, double time) {
  Model model = glb.Read();
  Play(0, time, model);
  return Flatten(model).positions.at(2);
}

TEST(Gltf, SkinsAreBoundByNodeAndTakeEveryInfluence) {
  Glb glb;
  glb.Add<std::uint8_t>("VEC4", std::vector<std::uint8_t>(12, 0))
      .Add<std::uint8_t>("VEC4", std::vector<std::uint8_t>(12, 51), /*normalized=*/true)
      .Add<std::uint8_t>("VEC4", {1, 9, 9, 9, 1, 9, 9, 9, 1, 9, 9, 9})
      .Add<float>("VEC4", {0.2F, 0, 0, 0, 0.2F, 0, 0, 0, 0, 0, 0, 0})
      .Add<float>("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0,  1,  //
                           1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -5, 1})
      .SetPrimitive(
          "/attributes",
          R"({"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2, "JOINTS_1": 3, "WEIGHTS_1": 4})")
      .Set("/skins", R"([{"joints": [2, 3]}, {"joints": [3, 2], "inverseBindMatrices": 5}])")
      .Set("/scenes/0/nodes", "[0, 1, 2]")
      .Set("/nodes", R"([{"mesh": 0, "skin": 0, "translation": [7, 7, 7]}, {"mesh": 0, "skin": 1},
                         {"name": "a"}, {"name": "a", "translation": [0, 0, 10]}])");
  std::vector<float> heights;
  for (const Vec3& position : glb.Positions()) heights.push_back(position.z);
  EXPECT_THAT(heights, testing::Pointwise(testing::FloatEq(), {2, 2, 0, 7, 7, 10}));
}

TEST(Gltf, ANodesMorphWeightsOverrideItsMeshsAndReachItsInstances) {
  Glb glb;
  glb.Add<std::uint8_t>("SCALAR", {2})
      .Add<float>("VEC3", {0, 4, 0})
      .Add<std::int8_t>("VEC3", {0, 0, 1, 0, 0, -2})
      .Set("/accessors/4", R"({"type": "VEC3", "componentType": 5126, "count": 3, "sparse": {
        "count": 1, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 2}}})")
      .SetPrimitive("/targets", R"([{"POSITION": 4}])")
      .Set("/meshes/0/weights", "[1]");
  EXPECT_THAT(glb.Positions(), ElementsAre(Vec3{}, Vec3{1, 0, 0}, Vec3{0, 5, 0}));
  glb.Set("/nodes/0", R"({"mesh": 0, "weights": [0.5], "scale": [1, 1, 2],
    "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 3}}}})");
  EXPECT_THAT(glb.Positions(), ElementsAre(Vec3{0, 0, 2}, Vec3{1, 0, 2}, Vec3{0, 3, 2},
                                           Vec3{0, 0, -4}, Vec3{1, 0, -4}, Vec3{0, 3, -4}));
}

TEST(Gltf, QuantizedPositionsAreScaledIfNormalized) {
  for (const bool normalized : {false, true}) {
    const auto positions =
        Glb()
            .Add<std::int8_t>("VEC3", {0, 0, 0, 127, 0, 0, 0, -128, 0}, normalized)
            .SetPrimitive("/attributes/POSITION", "1")
            .Positions();
    EXPECT_EQ(positions.at(1).x, normalized ? 1 : 127);
    EXPECT_EQ(positions.at(2).y, normalized ? -1 : -128);
  }
}

TEST(Gltf, OnlyTheVisibleNodesOfTheDefaultSceneAreDrawn) {
  Glb glb;
  glb.Set("/scene", "1")
      .Set("/scenes/1", R"({"nodes": [1, 2]})")
      .Set("/extensionsRequired", R"(["KHR_node_visibility", "EXT_texture_webp"])")
      .Set("/images", R"([{"uri": "missing.png"}])")
      .Set("/nodes", R"([{"mesh": 0}, {"mesh": 0, "translation": [0, 0, 1]},
        {"children": [0], "extensions": {"KHR_node_visibility": {"visible": false}}}])");
  EXPECT_THAT(glb.Positions(), ElementsAre(Vec3{0, 0, 1}, Vec3{1, 0, 1}, Vec3{0, 1, 1}));
}

TEST(Gltf, StripsAndFansKeepTheirWinding) {
  Glb glb;
  glb.Add<std::int8_t>("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0})
      .SetPrimitive("/attributes/POSITION", "1");
  EXPECT_THAT(Flatten(glb.SetPrimitive("/mode", "5").Read()).triangles,
              ElementsAre(Triangle{0, 1, 2}, Triangle{2, 1, 3}));
  EXPECT_THAT(Flatten(glb.SetPrimitive("/mode", "6").Read()).triangles,
              ElementsAre(Triangle{0, 1, 2}, Triangle{0, 2, 3}));
}

TEST(Gltf, AnimationsInterpolateAndRepeat) {
  const Glb linear = Animated("translation", "LINEAR", "VEC3", {2, 0, 0, 6, 0, 0});
  EXPECT_EQ(linear.Positions().at(2).x, 0);
  for (const auto& [time, x] : {std::pair{0.0, 2}, {1.5, 3}, {3, 6}, {5, 4}, {-1, 4}}) {
    EXPECT_EQ(ApexAt(linear, time).x, x) << time;
  }
  EXPECT_EQ(ApexAt(Animated("scale", "STEP", "VEC3", {1, 2, 1, 1, 9, 1}), 2.9).y, 2);
  // A quarter of the way the short way round to 90 degrees, given as its negative.
  const Vec3 turned =
      ApexAt(Animated("rotation", "LINEAR", "VEC4", {0, 0, 0, 1, 0, 0, -1, -1}), 1.5);
  EXPECT_FLOAT_EQ(turned.x, -std::sin(std::numbers::pi_v<float> / 8));
  // The weight is (time - 1)^3, and the target doubles the triangle.
  Glb cubic = Animated("weights", "CUBICSPLINE", "SCALAR", {99, 0, 0, 12, 8, 99});
  EXPECT_EQ(ApexAt(cubic.SetPrimitive("/targets", R"([{"POSITION": 0}])"), 1.5).y, 1.125);
}

// rig.gltf went through gltfpack -cc, and a cube from -1 to 1 through draco_encoder.
TEST(Gltf, CompressionIsReadOrRefusedByName) {
  const auto read = [](const std::string& name) {
    return ReadModel(GNOMON_SOURCE_DIR "/reference/mesh/testdata/" + name);
  };
  const auto farthest = [](const Mesh& from, const Mesh& to) {
    double most = 0;
    for (const Vec3& p : from.positions) {
      double least = INFINITY;
      for (const Vec3& q : to.positions) least = std::min(least, Length(Widen(p) - Widen(q)));
      most = std::max(most, least);
    }
    return most;
  };
#ifdef GNOMON_HAS_MESHOPT
  std::array rigs{read("rig.gltf"), read("rig_meshopt.glb")};
  for (Model& rig : rigs) Play(0, 0.5, rig);
  EXPECT_LT(farthest(Flatten(rigs[0]), Flatten(rigs[1])), 0.01);
#else
  EXPECT_THAT([&] { read("rig_meshopt.glb"); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("EXT_meshopt_compression")));
#endif
#ifdef GNOMON_HAS_DRACO
  const Mesh cube = Flatten(read("cube_draco.gltf"));
  EXPECT_EQ(cube.triangles.size(), 12U);
  for (const Triangle& t : cube.triangles) {
    const auto& p = cube.positions;
    EXPECT_NEAR(Dot(AreaNormal(p[t[0]], p[t[1]], p[t[2]]), Widen(p[t[0]])), 4, 0.01);
  }
#else
  EXPECT_THAT([&] { read("cube_draco.gltf"); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("KHR_draco_mesh_compression")));
#endif
  EXPECT_GT(farthest(Flatten(read("rig.gltf")), Flatten(Glb().Read())), 1);
}

TEST(Gltf, DamageIsRefusedWithItsPlaceAndCause) {
  for (const auto& [pointer, value, cause] : std::vector<std::array<const char*, 3>>{
           {"/extensionsRequired", R"(["EXT_bend"])", "requires the extension EXT_bend"},
           {"/nodes/0/mesh", "1", "nodes[0]: meshes[1] does not exist"},
           {"/nodes/0/mesh", R"("0")", "nodes[0].mesh: expected a whole number"},
           {"/nodes/0/children", "[0]", "nodes[0]: it is its own descendant"},
           {"/nodes/0/scale", "[1]", "its scale needs 3 numbers"},
           {"/accessors/0/byteOffset", "4", "accessors[0]: its view is cut short"},
           {"/accessors/0/count", "2", "2 vertices make no whole number of triangles"},
           {"/accessors/0/count", "2000000000", "a count of 2000000000, but the limit"},
           {"/accessors/0/type", R"("VEC2")", "POSITION has 3 elements of 2 numbers"},
           {"/bufferViews/0/byteOffset", "40", "its buffer is cut short"},
           {"/buffers/0/uri", R"("a.bin")", "a.bin is not a file beside it"},
           {"/meshes/0/primitives/0/indices", "1", "uses vertex 3, but there are only 3"},
           {"/meshes/0/primitives/0/attributes", "null", "'attributes' property is missing"}}) {
    ExpectRefused("a.glb", Glb().Add<std::uint8_t>("SCALAR", {0, 1, 3}).Set(pointer, value).Bytes(),
                  cause);
  }
  const std::string whole = Glb().Bytes();
  for (std::size_t size = 0; size < whole.size(); ++size) {
    EXPECT_THROW(ParseGltf("a.glb", whole.substr(0, size)), InputError) << size;
  }
  ExpectRefused("a.gltf", kGltf.substr(0, kGltf.find("\"meshes")), "line 4, column 1");
  EXPECT_THROW(Glb().Set("/meshes", "{}").Read(), OldGltfError);
}

TEST(Gltf, NodesMayNestSoDeepAndNoDeeper) {
  // Each node but the last has the next one as its children.
  const auto chain = [](std::size_t levels, std::size_t children) {
    nlohmann::json nodes;
    for (std::size_t next = 1; next < levels; ++next)
      nodes.push_back({{"children", std::vector(children, next)}});
    nodes.push_back({{"mesh", 0}});
    return Glb().Set("/nodes", nodes.dump());
  };
  EXPECT_EQ(chain(kMaxNodeLevels, 1).Positions().size(), 3U);
  ExpectRefused("a.glb", chain(kMaxNodeLevels + 1, 1).Bytes(), "1025 levels of nesting");
  ExpectRefused("a.glb", chain(4, 2000).Bytes(), "nodes, but the limit is 1048576");
}

}  // namespace
}  // namespace gnomon

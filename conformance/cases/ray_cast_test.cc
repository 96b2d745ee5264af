// The oracle's shadows against Embree's, at every pixel that the judge does not leave free.
#include "conformance/cases/test_support/ray_cast.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <string>

#include "conformance/judge/judge.h"
#include "conformance/judge/permitted.h"
#include "conformance/judge/test_support.h"
#include "reference/base/scratch_folder.h"
#include "reference/mesh/model_reader.h"
#include "reference/mesh/shapes.h"
#include "reference/mesh/statistics.h"
#include "reference/raster/rasterizer.h"
#include "reference/render/render.h"
#include "reference/render/surface_routing.h"
#include "reference/scene/animation.h"
#include "reference/scene/scene_reader.h"

namespace gnomon {
namespace {

// From Debian's assimp-testmodels.
constexpr std::array kModels{
    "3DS/fels.3ds",           "3DS/test1.3ds",
    "MD2/faerie.md2",         "MD2/sydney.md2",
    "OBJ/WusonOBJ.obj",       "OBJ/concave_polygon.obj",
    "OBJ/regr01.obj",         "OBJ/spider.obj",
    "PLY/cube_uv.ply",        "STL/3DSMaxExport.STL",
    "STL/sphereWithHole.stl", "glTF2/BoxBadNormals-glTF-Binary/BoxBadNormals.glb",
};

Mesh Load(const char* model) {
  return Flatten(ReadModel(std::filesystem::path("/usr/share/assimp/models") / model));
}

Scene StoredScene(const char* name) {
  return ReadScene(std::filesystem::path(GNOMON_SOURCE_DIR "/conformance/scenes") / name);
}

// The number of captures if none has the name.
std::size_t IndexOf(const std::string& name, const Captures& captures) {
  return std::ranges::find(captures, name, &CapturedPlanes::name) - captures.begin();
}

struct Tally {
  int pixels = 0;
  int free = 0;
  int lit = 0;
  int shadowed = 0;
  int wrong = 0;
  std::string first_wrong{};

  void Add(const Image<Sight>& truth, const CapturedPlanes& drawn,
           const PermittedPlanes& permitted) {
    for (int y = 0; y < truth.height; ++y) {
      for (int x = 0; x < truth.width; ++x) {
        if (truth.at(x, y) == Sight::kUndefined) continue;
        ++pixels;
        if (permitted.IsFree(x, y)) {
          ++free;
          continue;
        }
        const Sight sight = truth.at(x, y);
        lit += static_cast<int>(sight == Sight::kLit);
        shadowed += static_cast<int>(sight == Sight::kShadowed);
        if ((drawn.stencil.at(x, y) != 0) == (sight == Sight::kShadowed) || wrong++ > 0) continue;
        first_wrong = drawn.name + " at " + std::to_string(x) + ", " + std::to_string(y);
      }
    }
  }
};

SamplePosition PositionIn(const Scene& scene, int sample) {
  return PositionOf(StandardSamplePatterns(), scene.target.samples, sample);
}

// The truth has each light for the first sample, then each for the next.
void ExpectShadows(const std::vector<Image<Sight>>& truth, Scene scene) {
  const int samples = scene.target.samples;
  const int lights = static_cast<int>(truth.size()) / samples;
  // The methods draw the same triangles with the same depth test, so they have the same doubts.
  const std::vector<PermittedPlanes> permitted = Permit(RenderFrame(scene), OracleProfile());
  for (const SceneShadowMethod method : ValuesOf<SceneShadowMethod>()) {
    SCOPED_TRACE(NameOf(method));
    scene.shadow.method = method;
    const Captures drawn = Rasterize(RenderFrame(scene));
    Tally tally;
    for (int i = 0; i < std::ssize(truth); ++i) {
      const std::size_t at = IndexOf(
          NameOfSample("stencil-" + std::to_string(i % lights), i / lights, samples), drawn);
      tally.Add(truth[i], drawn.at(at), permitted.at(at));
    }
    EXPECT_EQ(tally.wrong, 0) << "first in " << tally.first_wrong;
    EXPECT_GT(tally.lit, tally.pixels / 200);
    EXPECT_GT(tally.shadowed, tally.pixels / 200);
    EXPECT_LT(tally.free, tally.pixels * 3 / 100);
    if (!UsesVolumes(scene.shadow)) break;
  }
}

void ExpectSameShadowsAsRays(const Scene& scene) {
  std::vector<Image<Sight>> truth;
  for (int sample = 0; sample < scene.target.samples; ++sample) {
    std::ranges::move(CastRays(SceneAt(scene, scene.time), PositionIn(scene, sample)),
                      std::back_inserter(truth));
  }
  ExpectShadows(truth, scene);
}

bool HasTransparentObject(const Scene& scene) {
  return std::ranges::any_of(PlaceObjects(scene),
                             [](const PlacedObject& each) { return !IsOpaque(*each.object); });
}

// The depths say which surface a layer holds at each pixel, and Embree whether that is shadowed.
void ExpectSameShadowsOnTransparentLayers(const Scene& scene) {
  const Frame frame = RenderFrame(scene);
  const Captures drawn = Rasterize(frame);
  const std::vector<PermittedPlanes> permitted = Permit(frame, OracleProfile());
  Tally tally;
  int unmatched = 0;
  const int samples = scene.target.samples;
  for (int sheet = 0;; ++sheet) {
    const std::string suffix =
        NameOfSample("-layer-" + std::to_string(1 + sheet / samples), sheet % samples, samples);
    if (IndexOf("depth" + suffix, drawn) == drawn.size()) break;
    const Image<StoredDepth>& depths = drawn[IndexOf("depth" + suffix, drawn)].depth;
    std::vector<Image<Sight>> truth =
        CastRaysAtLayer(SceneAt(scene, scene.time), depths, PositionIn(scene, sheet % samples));
    for (std::size_t light = 0; light < truth.size(); ++light) {
      for (std::size_t i = 0; i < depths.pixels.size(); ++i) {
        Sight& sight = truth[light].pixels[i];
        const bool in_layer = depths.pixels[i] < kDepthAtInfinity * 0xffffff;
        unmatched += static_cast<int>(in_layer && sight == Sight::kBackground);
        if (!in_layer || sight == Sight::kBackground) sight = Sight::kUndefined;
      }
      const std::size_t at = IndexOf("stencil-" + std::to_string(light) + suffix, drawn);
      tally.Add(truth[light], drawn.at(at), permitted.at(at));
    }
  }
  EXPECT_EQ(tally.wrong, 0) << "first in " << tally.first_wrong;
  EXPECT_GT(tally.lit, 100);
  EXPECT_GT(tally.shadowed, 100);
  EXPECT_LT(tally.free + unmatched, tally.pixels * 3 / 100);
}

// The mesh, centred on its parent's origin, with a box whose diagonal is 1.
SceneObject Fitted(const Mesh& mesh) {
  Vec3d low = Widen(mesh.positions.front());
  Vec3d high = low;
  for (const Vec3& position : mesh.positions) {
    low = Min(low, Widen(position));
    high = Max(high, Widen(position));
  }
  const double scale = 1 / Length(high - low);
  return {.mesh = std::make_shared<const Mesh>(mesh),
          .scale = {scale, scale, scale},
          .translate = -scale / 2 * (low + high)};
}

Scene OverAFloor(const Mesh& mesh) {
  return {.width = 192,
          .height = 144,
          .camera = {.position = {1.3, 3.4, 4.7}, .look_at = {0, 1, 0}, .near_distance = 1},
          .lights = {{.position = {-1.9, 5.1, 1.4}},
                     {.type = LightType::kDirectional, .direction = {-0.5, -1, 0.3}}},
          .objects = {{.scale = {4, 4, 4},
                       .rotate = {20, 50, 35},
                       .translate = {0, 1.4, 0},
                       .children = {Fitted(mesh)}},
                      {.mesh = std::make_shared<const Mesh>(MakeShape(Shape::kSheet, 3)),
                       .scale = {14, 1, 14},
                       .casts_shadow = false}}};
}

// In the world, the middle of the first object's triangle that the eye sees as largest.
Vec3d MiddleOfLargestTriangle(const Scene& scene) {
  const PlacedObject placed = PlaceObjects(scene).front();
  const Mesh& mesh = *placed.object->mesh;
  Vec3d middle;
  double largest = 0;
  for (const Triangle& triangle : mesh.triangles) {
    const auto corner = [&](int i) {
      return TransformPoint(placed.world, Widen(mesh.positions[triangle[i]]));
    };
    const double size = std::abs(Dot(Cross(corner(1) - corner(0), corner(2) - corner(0)),
                                     corner(0) - scene.camera.position));
    if (size <= largest) continue;
    largest = size;
    middle = 0.3 * corner(0) + 0.33 * corner(1) + 0.37 * corner(2);
  }
  return middle;
}

bool HasStartValue(const Frame& frame) {
  return std::ranges::any_of(frame.commands, [](const Command& command) {
    const auto* clear = std::get_if<Clear>(&command);
    return clear != nullptr && clear->stencil > 0;
  });
}

// From below the mesh, with each light straight behind a triangle of it. Where that triangle is
// narrow, its volume cuts the near rectangle.
Scene FromInsideItsVolumes(const Mesh& mesh) {
  Scene scene = OverAFloor(mesh);
  scene.camera = {
      .position = {1.1, 0.4, 3.4}, .look_at = {0, 0.6, 0}, .fov = 70, .near_distance = 0.05};
  const Vec3d to_caster = MiddleOfLargestTriangle(scene) - scene.camera.position;
  scene.lights[0].position = scene.camera.position + 3 * to_caster;
  scene.lights[1].direction = -to_caster;
  scene.shadow.method = SceneShadowMethod::kZPass;
  return scene;
}

void ExpectSameShadowsInEveryPose(const Mesh& mesh) {
  const auto check = [](const char* pose, const Scene& scene) {
    SCOPED_TRACE(pose);
    ExpectSameShadowsAsRays(scene);
  };
  const Scene plain = OverAFloor(mesh);
  check("plain", plain);

  Scene mirrored = plain;
  mirrored.objects[0].scale = {-4.5, 3, 4};
  check("mirrored", mirrored);

  Scene light_inside = plain;
  light_inside.lights[0].position = plain.objects[0].translate + Vec3d{0.03, 0.05, -0.02};
  check("light inside", light_inside);

  check("camera inside", FromInsideItsVolumes(mesh));
}

TEST(RayCast, AgreesOnEveryStoredScene) {
  int scenes = 0;
  for (const std::filesystem::path& file :
       std::filesystem::directory_iterator(GNOMON_SOURCE_DIR "/conformance/scenes")) {
    if (file.extension() != ".json") continue;
    SCOPED_TRACE(file.filename());
    const Scene scene = ReadScene(file);
    ExpectSameShadowsAsRays(scene);
    if (HasTransparentObject(SceneAt(scene, scene.time)))
      ExpectSameShadowsOnTransparentLayers(scene);
    ++scenes;
  }
  EXPECT_GE(scenes, 24);
}

TEST(RayCast, AgreesOnEachSampleOfTheScenesWithSurfaces) {
  int samples = 0;
  for (const std::filesystem::path& file :
       std::filesystem::directory_iterator(GNOMON_SOURCE_DIR "/conformance/scenes/surfaces")) {
    SCOPED_TRACE(file.filename());
    const Scene scene = ReadScene(file);
    ExpectSameShadowsAsRays(scene);
    samples |= scene.target.samples;
  }
  EXPECT_EQ(samples, 1 | 2 | 4 | 8);
}

TEST(RayCast, AgreesWith16BitsOfDepth) {
  Scene scene = OverAFloor(MakeShape(Shape::kCross, 1));
  scene.target.depth_format = DepthFormat::kD16S8;
  ExpectSameShadowsAsRays(scene);
}

TEST(RayCast, AgreesOnMovingLightsAndSkinsAtOtherMoments) {
  for (const char* name : {"skinned.json", "sun_and_moon.json", "wood_room.json"}) {
    Scene scene = StoredScene(name);
    for (const double time : {0.3, 2.7, 5.9}) {
      SCOPED_TRACE(testing::Message() << name << " at " << time);
      scene.time = time;
      ExpectSameShadowsAsRays(scene);
    }
  }
}

TEST(RayCast, AgreesOnPosesOfAGltfSkin) {
  const auto model = std::make_shared<const Model>(
      ReadModel("/usr/share/assimp/models/glTF2/simple_skin/simple_skin.gltf"));
  ASSERT_FALSE(model->joints.empty());
  Scene scene = OverAFloor(Flatten(*model));
  scene.objects[0].children[0].skin = {
      model, {{.node = model->joints.back().node, .motion = {.spin = {40, 10, 25}}}}};
  const std::vector<Image<Sight>> at_rest = CastRays(SceneAt(scene, 0));
  for (const double time : {1, 2, 3}) {
    SCOPED_TRACE(time);
    scene.time = time;
    EXPECT_FALSE(CastRays(SceneAt(scene, time)) == at_rest);
    ExpectSameShadowsAsRays(scene);
  }
}

TEST(RayCast, AgreesForEitherHandednessAndEveryFieldOfView) {
  for (const double right : {1.0, -1.0}) {
    for (const FovRule rule : ValuesOf<FovRule>()) {
      SCOPED_TRACE(testing::Message() << NameOf(rule) << ", right is " << right);
      Scene scene = OverAFloor(MakeShape(Shape::kCross));
      scene.camera.axes = {{right * 4, 0, -right}, {-2, 17, -8}, {-1, -2, -4}};
      scene.camera.fov_rule = rule;
      ExpectSameShadowsAsRays(scene);
    }
  }
}

TEST(RayCast, AgreesOnEveryShapeInEveryPose) {
  for (const Shape shape : ValuesOf<Shape>()) {
    SCOPED_TRACE(NameOf(shape));
    ExpectSameShadowsInEveryPose(MakeShape(shape, 4));
  }
}

TEST(RayCast, AgreesOnOpenAndNonManifoldModelsInEveryPose) {
  int open = 0;
  int non_manifold = 0;
  int with_start_value = 0;
  for (const char* model : kModels) {
    SCOPED_TRACE(model);
    const Mesh mesh = Load(model);
    const MeshStatistics statistics = StatisticsOf(mesh);
    open += static_cast<int>(statistics.open_edges > 0);
    non_manifold += static_cast<int>(statistics.non_manifold_edges > 0);
    with_start_value += static_cast<int>(HasStartValue(RenderFrame(FromInsideItsVolumes(mesh))));
    ExpectSameShadowsInEveryPose(mesh);
  }
  EXPECT_GE(open, 3);
  EXPECT_GE(non_manifold, 2);
  EXPECT_GE(with_start_value, 6);
}

TEST(RayCast, AgreesWhateverTheMeshsUnitAndTheLampsDistance) {
  for (const double unit : {1e-6, 1.0, 1e6}) {
    SCOPED_TRACE(unit);
    Mesh cross = MakeShape(Shape::kCross);
    for (Vec3& position : cross.positions) position = Narrow(unit * Widen(position));
    Scene scene = OverAFloor(cross);
    scene.lights.push_back({.position = {3e7, 1e8, 2e7}});
    ExpectSameShadowsAsRays(scene);
  }
}

// Each triangle has vertices of its own, so that every edge is a seam.
std::string ObjText(const Mesh& mesh, const Matrix& placement) {
  std::string obj;
  for (const Triangle& triangle : mesh.triangles) {
    for (const std::uint32_t vertex : triangle) {
      const Vec3d p = TransformPoint(placement, mesh.Position(vertex));
      obj += fmt::format("v {} {} {}\n", p.x, p.y, p.z);
    }
    obj += "f -3 -2 -1\n";
  }
  return obj;
}

Scene SceneOfFile(const std::string& name, const std::string& text) {
  const ScratchFolder folder;
  Scene scene = ReadScene(folder.Write(name, text));
  scene.width = scene.height = 128;
  return scene;
}

TEST(RayCast, AnUntidyModelOfAnySizeAndPlaceCastsTheShadowOfAPlainOne) {
  const Mesh knot = MakeShape(Shape::kTorusKnot, 2);
  const std::vector<Image<Sight>> truth = CastRays(SceneOfFile("a.obj", ObjText(knot, {})));
  for (const auto& [size, distance] :
       {std::pair{1e-6, 0.0}, {1e9, 0.0}, {1.0, 30.0}, {1.0, 1e6}, {1e-3, 1e6}, {1e3, 1e11}}) {
    SCOPED_TRACE(testing::Message() << size << " at " << distance);
    const std::string once =
        ObjText(knot, TransformMatrix({size, size, size}, {}, {distance, -distance / 3, 0}));
    // Every triangle twice, three with no area, one turned over, and a stray point and line.
    std::string untidy = once + "g again\n";
    untidy += once;
    untidy += "f 1 1 2\nf 1 2 1\nf 5 5 5\nf 3 2 1\nv 0 0 7\np -1\nl 1 -1\n";
    ExpectShadows(truth, SceneOfFile("a.obj", untidy));
  }
}

TEST(RayCast, NodesThatMirrorOrLieFarAwayCastTheShadowOfTheirPlacedMeshes) {
  const std::string fin = "v 0 0 0\nv 1 0 0\nv 0 1 0.5\nf -3 -2 -1\n";
  const std::string mirrored_fin = "v -0.25 0 0\nv -2.25 0 0\nv -0.25 1 0.5\nf -3 -2 -1\n";
  const auto truth = CastRays(SceneOfFile("a.obj", fin + mirrored_fin));
  for (const double distance : {0.0, 1e6}) {
    SCOPED_TRACE(distance);
    ExpectShadows(truth, SceneOfFile("a.gltf", R"({
      "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
      "nodes": [{"mesh": 0, "children": [1], "translation": [)" +
                                                   std::to_string(distance) + R"(, 0, 0]},
                {"mesh": 0, "scale": [-2, 1, 1], "translation": [-0.25, 0, 0]}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
      "bufferViews": [{"buffer": 0, "byteLength": 36}],
      "buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAA/"}]})"));
  }
}

TEST(RayCast, AFlatModelIsSeenWithItsShadowWhicheverWayItFaces) {
  const Mesh sheet = MakeShape(Shape::kSheet, 1);
  for (const double tilt : {0, 45, 90, 135}) {
    for (int turn = 0; turn < 180; turn += 30) {
      SCOPED_TRACE(testing::Message() << "tilt " << tilt << ", turn " << turn);
      Scene scene = SceneOfFile("a.obj", ObjText(sheet, Rotation({tilt, 1.0 * turn, 0})));
      const auto count = [&](Sight sight) {
        return std::ranges::count(CastRays(scene)[0].pixels, sight);
      };
      ExpectSameShadowsAsRays(scene);
      const auto shadowed = count(Sight::kShadowed);
      scene.objects.pop_back();  // The floor.
      constexpr int kPixels = 128 * 128;
      EXPECT_GT(kPixels - count(Sight::kBackground), kPixels / 25);
      EXPECT_GT(shadowed - count(Sight::kShadowed), kPixels / 50);
    }
  }
}

TEST(RayCast, AgreesOnPlanarShadowsInEveryPose) {
  for (const char* model : {"OBJ/spider.obj", "STL/sphereWithHole.stl"}) {
    SCOPED_TRACE(model);
    Scene scene = OverAFloor(Load(model));
    scene.shadow.technique = ShadowTechnique::kPlanar;
    scene.objects[1].shadow.receives = true;
    scene.objects[1].casts_shadow = true;
    ExpectSameShadowsAsRays(scene);

    // The floor cuts the mesh, which also reaches above the lamp.
    scene.objects[0].translate.y = 0.2;
    scene.lights[0].position = {-1.9, 0.6, -0.4};
    ExpectSameShadowsAsRays(scene);

    scene.camera.position.y = -4;
    ExpectSameShadowsAsRays(scene);
  }
}

TEST(RayCast, AgreesOnPlanarShadowsOnEveryWallOfARoom) {
  Scene scene = StoredScene("wood_room.json");
  scene.shadow = {.technique = ShadowTechnique::kPlanar};
  scene.objects[0].shadow.receives = true;
  scene.objects[0].scale.x *= -1;
  scene.lights.push_back({.position = {0.2, 1.3, -1.1}});
  ExpectSameShadowsAsRays(scene);
}

TEST(RayCast, AgreesOnVolumesThatEnd) {
  for (const Mesh& mesh : {MakeShape(Shape::kCross), Load("STL/sphereWithHole.stl")}) {
    Scene scene = OverAFloor(mesh);
    scene.objects[0].scale = {-4.5, 3, 4};
    const std::vector<Image<Sight>> endless = CastRays(scene);
    scene.shadow.distance = 1.2;
    const std::vector<Image<Sight>> finite = CastRays(scene);
    EXPECT_FALSE(finite[0] == endless[0] || finite[1] == endless[1]);
    ExpectSameShadowsAsRays(scene);
  }
}

TEST(RayCast, AgreesWithTheCameraInsideOrBeyondAVolumeThatEnds) {
  Scene scene = FromInsideItsVolumes(MakeShape(Shape::kBox, 1));
  for (const double distance : {1.0, 6.0}) {
    SCOPED_TRACE(distance);
    scene.shadow.distance = distance;
    EXPECT_EQ(HasStartValue(RenderFrame(scene)), distance == 6);
    ExpectSameShadowsAsRays(scene);
  }
}

TEST(RayCast, AgreesOnVolumesLeftInTheStencil) {
  Scene scene = OverAFloor(MakeShape(Shape::kCross, 1));
  scene.objects[0].children[0].shadow.volume = VolumeLook::kStencil;
  scene.objects[1].scale = {5, 1, 5};
  ExpectSameShadowsAsRays(scene);
  scene.shadow.distance = 0.7;
  ExpectSameShadowsAsRays(scene);
}

TEST(RayCast, AgreesOnExtrusionInTheShader) {
  const Mesh mesh = Load("OBJ/spider.obj");
  for (Scene scene : {OverAFloor(mesh), FromInsideItsVolumes(mesh)}) {
    scene.shadow.extrusion = Extrusion::kShader;
    ExpectSameShadowsAsRays(scene);
  }
}

// The judge is told nothing of the distance: the far caps in the frame are all that it needs.
TEST(FiniteVolumes, PassWhenJitteredAndFailWhenTheyRunOn) {
  Scene scene = OverAFloor(MakeShape(Shape::kCross));
  const Frame endless = RenderFrame(scene);
  scene.shadow.distance = 1.22;
  const Frame longer = RenderFrame(scene);
  scene.shadow.distance = 1.2;
  const Frame finite = RenderFrame(scene);
  for (const int bits : {4, 8}) {
    SCOPED_TRACE(bits);
    const DeviceProfile profile = ProfileOf(Api::kOpenGl, bits);
    for (const RasterOptions& device : {Jittering(bits), Truncating(bits)}) {
      EXPECT_TRUE(Judge(finite, profile, Rasterize(finite, device)).findings.empty());
    }
    EXPECT_TRUE(Judge(finite, profile, Rasterize(endless)).Fails());
    EXPECT_TRUE(Judge(finite, profile, Rasterize(longer)).Fails());
    EXPECT_TRUE(Judge(endless, profile, Rasterize(finite)).Fails());
  }
}

TEST(RayCast, AgreesOnEachTransparentLayer) {
  Scene scene = OverAFloor(MakeShape(Shape::kCross, 1));
  for (const bool casts : {false, true}) {
    scene.objects.push_back({.mesh = std::make_shared<const Mesh>(MakeShape(Shape::kBox, 1)),
                             .scale = {1.6, 0.5, 1.3},
                             .rotate = {5, casts ? 20.0 : 55.0, 8},
                             .translate = {casts ? 0.9 : 0.1, 0.5, 0.4},
                             .casts_shadow = casts,
                             .opacity = 0.5});
  }
  ExpectSameShadowsAsRays(scene);
  ExpectSameShadowsOnTransparentLayers(scene);
  scene.shadow.technique = ShadowTechnique::kPlanar;
  scene.objects[2].shadow.receives = true;
  ExpectSameShadowsOnTransparentLayers(scene);
  scene.shadow = {.copy_depth = true};
  scene.target.samples = 2;
  ExpectSameShadowsOnTransparentLayers(scene);
}

TEST(RayCast, AgreesOnAMeshThatNeeds32BitIndices) {
  Mesh sphere = MakeShape(Shape::kSphere, 92);
  sphere.solid = false;
  const Scene scene = OverAFloor(sphere);
  ASSERT_TRUE(RequiredCapabilities(RenderFrame(scene)).contains(Capability::kIndex32));
  ExpectSameShadowsAsRays(scene);
}

}  // namespace
}  // namespace gnomon

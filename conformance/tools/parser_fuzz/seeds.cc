#include "conformance/tools/parser_fuzz/parsers.h"

#include <cstdint>
#include <string_view>

#include "drivers/protocol/frame_file.h"
#include "drivers/protocol/messages.h"
#include "reference/base/files.h"
#include "reference/lattice/test_support/random_frame.h"
#include "reference/mesh/own_formats.h"
#include "reference/mesh/shapes.h"
#include "reference/render/render.h"
#include "reference/scene/scene_reader.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;

// None of the suite's scenes has raw matrices.
constexpr std::string_view kSceneOfRareKeys = R"({
  "matrix_order": "rows",
  "camera": {"view": [1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1, -5, 0, 0, 0, 1],
             "projection": [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, -1.5, -2.5, 0, 0, -1, 0], "clip_space": "opengl"},
  "lights": [{"type": "directional", "direction": [1, -2, 0]}],
  "objects": [{"shape": "box", "detail": 1, "matrix": [1, 0, 0, 0, 0, 2, 0, 1, 0, 0, 1, 0, 0, 0, 0, 1]}]})";

std::vector<std::string> FilesIn(const fs::path& folder, std::string_view extension) {
  std::vector<std::string> texts;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.path().extension() == extension) texts.push_back(ReadFile(entry.path()));
  }
  return texts;
}

// Each command about surfaces, and a fetch.
Frame FrameOfSurfaces() {
  const SurfaceView samples{SurfaceId{0}};
  const SurfaceView level{SurfaceId{1}, 1, 1};
  const Planes stencil{.stencil = true};
  const Attachment resolved{samples, LoadOp::kClear, StoreOp::kDiscard,
                            false,   level,          ResolveMode::kMax};
  return {
      .target = {4, 4},
      .buffers = {{std::vector<float>{-1, -1, 0, 1, 1, -1, 0, 1, 0, 1, 1, 1}}},
      .commands = {BeginPass{.depth = resolved, .stencil = resolved}, Draw{.count = 3}, EndPass{},
                   UpdateSurface{level, 1, 1, {.stencil = Image<std::uint8_t>::Filled(2, 2, 7)}},
                   CopySurface{
                       CopyCall::kBlit, stencil, level, {}, {1, 1, 2, 2}, {0, 0, 4, 4}, true},
                   SetState{{.depth_output = 0.5F, .fetch = Fetch{.from = level, .dx = 1}}},
                   Draw{.count = 3}, DiscardSurface{samples, stencil},
                   Capture{"level", stencil, false, level}, Capture{"end", {true, true, true}}},
      .surfaces = {{.width = 4, .height = 4, .samples = 4},
                   {.width = 8, .height = 8, .levels = 2, .layers = 2}},
      .paths = {Capability::kDynamicRendering}};
}

// Random frames have no textures, shaders or markers, which the rendered one adds.
std::vector<Frame> Frames() {
  std::vector<Frame> frames{RenderFrame(ParseScene(R"({
    "size": [8, 8], "lights": [{"type": "point", "position": [1, 3, 2]}],
    "objects": [{"shape": "sheet", "detail": 1,
                 "material": {"texture": {"checker": [[1, 1, 1], [0, 0, 0]]}}}]})",
                                                   SeedSceneFolder()))};
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    const auto geometry = seed % 2 == 0 ? RandomGeometry::kLattice : RandomGeometry::kWild;
    frames.push_back(RandomFrame(seed, geometry, OracleProfile()));
  }
  frames.push_back(FrameOfSurfaces());
  return frames;
}

}  // namespace

fs::path SeedSceneFolder() { return fs::path(GNOMON_SOURCE_DIR) / "conformance" / "scenes"; }

std::vector<std::string> SceneSeeds() {
  std::vector<std::string> seeds = FilesIn(SeedSceneFolder(), ".json");
  constexpr std::string_view kUp = "../";  // The scenes of a subfolder move up.
  for (std::string& seed : seeds) {
    for (auto at = seed.find(kUp); at != std::string::npos; at = seed.find(kUp)) {
      seed.erase(at, kUp.size());
    }
  }
  seeds.emplace_back(kSceneOfRareKeys);
  return seeds;
}

std::vector<std::string> FrameSeeds() {
  std::vector<std::string> seeds;
  for (const Frame& frame : Frames()) seeds.push_back(FrameText(frame));
  const ExpectedPlane expected{"end", Plane::kStencil, {{{0, 0, 1, 1}, {{1, 2}}}}, Api::kOpenGl};
  seeds.push_back(FrameText(Frames().back(), {expected}));
  return seeds;
}

std::vector<std::string> ProtocolSeeds() {
  const Captures captures{{.name = "all",
                           .color = Image<Rgba8>::Filled(2, 1),
                           .depth = Image<StoredDepth>::Filled(2, 1),
                           .stencil = Image<std::uint8_t>::Filled(2, 1)}};
  DeviceInfo device{.renderer = "renderer", .profile = OracleProfile()};
  device.profile.api = Api::kVulkan;
  std::vector<std::string> seeds{
      EncodeRequest(1, DescribeRequest{}),
      EncodeRequest(2, TimeRequest{.frame = Frames().front(), .iterations = 3}),
      EncodeReply(1, device),
      EncodeReply(2, Timings{{{"stencil", 0.25}}}),
      EncodeReply(3, captures),
      EncodeReply(4, ErrorReply{.message = "no", .unsupported = true}),
  };
  for (const Frame& frame : Frames()) seeds.push_back(EncodeRequest(3, RunRequest{frame}));
  return seeds;
}

std::vector<std::string> N3dSeeds() {
  return {N3dText(MakeShape(Shape::kBox, 1)),
          "v 0 0 0\nv 2 1 0\nv 0 2 0\nv 1 1 0\nf 1/1/1 2/2/2 3/3/3 4/4/4 # concave\n",
          "v 0 0 0\r\nv 1 0 0\r\nv 0 1,5 0\r\nv 1 1 1\r\nt 1 2 \\\r\n3\r\nq 4 1\r\nfn 0 0 1\r\n",
          "v 0 0 0\nv 1 0 0\nv 0 1 0\njw1 0 1\njw2 0 .5 1 .5\njw4 0 1 1 1 2 1 3 1\nf 1 2 3\n"};
}

std::vector<std::string> CoorPolySeeds() {
  return {"4\n1,0,0,0\n2,2,1,0\n3,0,2,0\n4,1,1,0\n|1\ndart 1 2 3 4\n",
          "6\r\n1;0;0;0\r\n2;2;0;0\r\n3;2;1;0\r\n4;1;1;0\r\n5;1;2,5;0\r\n6;0;2;0\r\n"
          "|2\r\nell 1 2 3 4 5 6\r\nback 3 2 1\r\n"};
}

std::vector<std::string> NeheSeeds() {
  return {"3\n0 0 0  1 0 0  0 1 0\n1\n1 2 3  0 0 1  0 0 1  0 0 1\n",
          "4\r\n0 0 0\r\n1 0 0\r\n0 1 0\r\n0 0 1e-2\r\n2\r\n1 2 3\r\n1 4 2\r\n"};
}

std::vector<std::string> ObjSeeds() {
  std::vector<std::string> seeds = FilesIn(SeedSceneFolder(), ".obj");
  seeds.emplace_back(
      "o a\nv 0 0 0\nv 2 1 0\nv 0 2 0\nv 1 1 \\\n0\nvt 1\nvn 0 0 nan\nf 1/1/1 2/1/1 3/1/1 4/1/1\n"
      "usemtl b\nf -1//-1 -2//-1 -3//-1\n");
  return seeds;
}

std::vector<std::string> OffSeeds() {
  return {"OFF\n4 2 0\n0 0 0\n2 1 0\n0 2 0\n1 1 0\n4 0 1 2 3 255 0 0\n2 0 1\n",
          "STCNOFF3 1 0\n0 0 0 0 0 1 1 1 1 1 0 0\n1 0 0 0 0 1 1 1 1 1 1 0\n0 1 0 0 0 1 1 1 1 1 0 "
          "1\n3 0 1 2\n"};
}

std::vector<std::string> PlySeeds() {
  const std::string elements =
      " 1.0\nelement tristrips 1\nproperty list uchar char vertex_index\nelement vertex 3\n"
      "property float x\nproperty double y\nproperty short z\nproperty char nx\nproperty char ny\n"
      "property char nz\nelement face 1\nproperty list uchar uchar vertex_indices\n"
      "property list uchar char texcoord\nend_header\n";
  const std::string bytes = "\3\2\1" + std::string(1 + 3 * 17, '\0') + std::string("\3\0\1\2\0", 5);
  return {"ply\nformat ascii" + elements +
              "5 0 1 2 -1 0\n0 0 0 0 0 1\n1 0 0 0 0 1\n0 1 0 0 0 1\n3 0 1 2 6 0 0 1 0 0 1\n",
          "ply\nformat binary_little_endian" + elements + bytes,
          "ply\nformat binary_big_endian" + elements + bytes};
}

std::vector<std::string> RawSeeds() {
  return {"one\n0 0 0 2 0 0 0 1 0 a.png\ntwo\n1 1 1 0 0 0 4 0 0 0 1 0\n"};
}

std::vector<std::string> StlSeeds() {
  return {
      "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 "
      "0\nendloop\nend facet\nendsolid a\n",
      std::string(80, ' ') + std::string("\2\0\0\0", 4) + std::string(100, '\x3f')};
}

// Draco's decoder is another project's, and allocates whatever a stream counts.
std::vector<std::string> GltfSeeds() {
  const fs::path folder = fs::path(GNOMON_SOURCE_DIR) / "reference/mesh/testdata";
  std::vector<std::string> seeds{ReadFile(folder / "rig.gltf")};
  seeds.push_back(seeds[0]);
  seeds[1].replace(seeds[1].find(R"("scene": 0)"), 10, R"("scene": 1)");  // It has instances.
#ifdef GNOMON_HAS_MESHOPT
  seeds.push_back(ReadFile(folder / "rig_meshopt.glb"));
#endif
  return seeds;
}

std::vector<std::string> BaselineSeeds() {
  std::vector<std::string> seeds = FilesIn(fs::path(GNOMON_SOURCE_DIR) / "baselines", ".txt");
  seeds.emplace_back(
      "# Why.\r\npass,Fail,0.5\r\nwarn,Flake\r\n\r\nfail,ExpectedFail\r\n"
      "crash,UnexpectedImprovement(Pass)\r\nunsupported,Skip\r\na,b.json,Timeout\r\n");
  return seeds;
}

}  // namespace gnomon

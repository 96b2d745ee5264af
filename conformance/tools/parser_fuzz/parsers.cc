#include "conformance/tools/parser_fuzz/parsers.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>
#include <variant>

#include "conformance/run/baseline.h"
#include "drivers/protocol/frame_file.h"
#include "drivers/protocol/messages.h"
#include "reference/base/input_error.h"
#include "reference/base/scratch_folder.h"
#include "reference/frame/validate.h"
#include "reference/mesh/faces.h"
#include "reference/mesh/gltf_reader.h"
#include "reference/mesh/own_formats.h"
#include "reference/raster/rasterizer.h"
#include "reference/render/render.h"
#include "reference/scene/scene_reader.h"

namespace gnomon {
namespace {

// Larger inputs are only parsed, since drawing them would leave little time for the parser.
constexpr std::size_t kMostTrianglesRendered = 1000;
constexpr int kMostPixelsDrawn = 100 * 100;

void Require(bool holds, const std::string& promise) {
  if (!holds) throw std::logic_error("broken promise: " + promise);
}

// For a step on gnomon's own output, where a refusal is a finding too.
template <class Step>
auto Unrefused(const Step& step) {
  try {
    return step();
  } catch (const InputError& error) {
    throw std::logic_error(std::string("gnomon refuses its own output: ") + error.what());
  }
}

void CheckMesh(const Mesh& mesh) {
  const std::size_t vertices = mesh.positions.size();
  for (const Vec3& p : mesh.positions) {
    Require(std::isfinite(p.x) && std::isfinite(p.y) && std::isfinite(p.z), "finite positions");
  }
  for (const Triangle& triangle : mesh.triangles) {
    Require(std::ranges::max(triangle) < vertices, "indices in range");
  }
  for (const std::size_t size : {mesh.normals.size(), mesh.uvs.size(), mesh.influences.size()}) {
    Require(size == 0 || size == vertices, "an attribute for each vertex, or none");
  }
}

void ExerciseScene(std::string_view input) {
  for (const std::string_view way_out : {"..", "\"/"}) {
    if (input.find(way_out) != std::string_view::npos) throw InputError("it may name any file");
  }
  const Scene scene = ParseScene(input, SeedSceneFolder());
  std::size_t triangles = 0;
  for (const PlacedObject& placed : PlaceObjects(scene)) {
    CheckMesh(*placed.object->mesh);
    triangles += placed.object->mesh->triangles.size();
  }
  if (triangles > kMostTrianglesRendered) return;
  const Frame frame = RenderFrame(scene);
  Unrefused([&] { Validate(frame); });
}

void ExerciseFrame(std::string_view input) {
  const Frame frame = ParseFrameText(input);
  Require(Unrefused([&] { return ParseFrameText(FrameText(frame)); }) == frame,
          "a frame reads back as it was written");
  std::int64_t pixels = 0;
  for (int id = kTargetColor; id < std::ssize(frame.surfaces); ++id) {
    const Surface surface = SurfaceOf(frame, SurfaceId{id});
    pixels += std::int64_t{surface.width} * surface.height * surface.samples * surface.layers;
  }
  if (pixels > kMostPixelsDrawn) return;
  Require(Rasterize(frame, {.path = RasterPath::kPlain}) == Rasterize(frame, {.threads = 1}),
          "both paths draw the same bytes");
}

template <class Decode, class Encode>
void ExerciseMessage(std::string_view body, const Decode& decode, const Encode& encode) {
  const auto again = [&](std::string_view bytes) {
    const auto message = decode(bytes);
    return encode(message.id, message.content).substr(kHeaderBytes);
  };
  const std::string written = again(body);
  Require(Unrefused([&] { return again(written); }) == written,
          "a message reads back as it was written");
}

// The header's length is not held to the body's, or nearly no mutation would get past it.
void ExerciseProtocol(std::string_view input) {
  if (input.size() < kHeaderBytes) throw InputError("no header");
  BodyBytes(input.substr(0, kHeaderBytes));
  try {
    ExerciseMessage(input.substr(kHeaderBytes), DecodeRequest, EncodeRequest);
  } catch (const InputError&) {
    ExerciseMessage(input.substr(kHeaderBytes), DecodeReply, EncodeReply);
  }
}

void ExerciseN3d(std::string_view input) {
  const Mesh mesh = ParseN3d(input).mesh;
  CheckMesh(mesh);
  const Mesh rewritten = Unrefused([&] { return ParseN3d(WithNewWingedEdges(input)).mesh; });
  Require(rewritten.positions == mesh.positions && rewritten.triangles == mesh.triangles,
          "new winged edges leave the mesh as it was");
}

void ExerciseCoorPoly(std::string_view input) {
  static const ScratchFolder folder;
  const std::string_view coor = input.substr(0, input.find(kBetweenCoorAndPoly));
  folder.Write("mesh.poly", input.substr(std::min(coor.size() + 1, input.size())));
  CheckMesh(ReadCoorPoly(folder.Write("mesh.coor", coor)));
}

void ExerciseNehe(std::string_view input) {
  if (!StartsLikeNehe(input)) throw InputError("another format");
  CheckMesh(ParseNehe(input));
}

template <Mesh (*Parse)(std::string_view, const Vec3d&)>
void ExerciseMesh(std::string_view input) {
  const Mesh mesh = UsedPart(Parse(input, {}));
  if (mesh.triangles.empty()) throw InputError("no triangles");  // As ReadModel does.
  CheckMesh(mesh);
}

void ExerciseObj(std::string_view input) {
  std::size_t triangles = 0;
  for (const Mesh& part : ParseObj(input)) {
    CheckMesh(UsedPart(part));
    triangles += part.triangles.size();
  }
  if (triangles == 0) throw InputError("no triangles");
}

void ExerciseGltf(std::string_view input) {
  static const ScratchFolder folder;
  Model model = ParseGltf(folder.path() / "a.gltf", input);
  for (const Mesh& mesh : model.meshes) CheckMesh(mesh);
  for (std::size_t i = 0; i < model.animations.size(); ++i) Play(i, 0.4, model);
  std::size_t triangles = 0;
  for (const Node& node : model.nodes) {
    for (const std::uint32_t mesh : node.meshes)
      triangles += model.meshes.at(mesh).triangles.size();
  }
  if (triangles > kMostTrianglesRendered) return;
  Require(Flatten(model).triangles.size() == triangles, "each placed triangle is kept");
}

void ExerciseBaseline(std::string_view input) {
  const Baseline baseline("fuzzed.txt", std::string(input));
  std::vector<CaseResult> results;
  for (const Verdict verdict : {Verdict::kPass, Verdict::kWarn, Verdict::kFail,
                                Verdict::kUnsupported, Verdict::kCrash, Verdict::kTimeout}) {
    results.push_back({.name = std::string(NameOf(verdict)), .verdict = verdict});
    baseline.Recognize(results.back());
  }
  const Baseline updated =
      Unrefused([&] { return Baseline("updated.txt", baseline.Updated(results, {})); });
  for (CaseResult& result : results) {
    updated.Hold(result);
    Require(result.expectation->met, "an updated baseline is met");
  }
}

constexpr std::array kParsers{
    Parser{"scene", ExerciseScene, SceneSeeds},
    Parser{"frame", ExerciseFrame, FrameSeeds},
    Parser{"protocol", ExerciseProtocol, ProtocolSeeds},
    Parser{"n3d", ExerciseN3d, N3dSeeds},
    Parser{"coor-poly", ExerciseCoorPoly, CoorPolySeeds},
    Parser{"nehe", ExerciseNehe, NeheSeeds},
    Parser{"obj", ExerciseObj, ObjSeeds},
    Parser{"off", ExerciseMesh<ParseOff>, OffSeeds},
    Parser{"ply", ExerciseMesh<ParsePly>, PlySeeds},
    Parser{"raw", ExerciseMesh<ParseRaw>, RawSeeds},
    Parser{"stl", ExerciseMesh<ParseStl>, StlSeeds},
    Parser{"gltf", ExerciseGltf, GltfSeeds},
    Parser{"baseline", ExerciseBaseline, BaselineSeeds},
};

}  // namespace

std::span<const Parser> Parsers() { return kParsers; }

const Parser& ParserNamed(std::string_view name) {
  const auto* parser = std::ranges::find(kParsers, name, &Parser::name);
  if (parser == kParsers.end()) throw InputError("no parser is named " + std::string(name));
  return *parser;
}

}  // namespace gnomon

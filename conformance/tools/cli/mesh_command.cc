#include <fmt/format.h>

#include <iostream>
#include <memory>
#include <nlohmann/json.hpp>

#include "conformance/os/interruption.h"
#include "conformance/run/output/output.h"
#include "conformance/tools/cli/commands.h"
#include "reference/mesh/mesh_file.h"
#include "reference/mesh/model_reader.h"
#include "reference/mesh/own_formats.h"
#include "reference/mesh/statistics.h"

namespace gnomon {
namespace {

struct MeshArguments {
  std::string file{};
  std::string out{};
  bool json = false;
};

bool IsN3d(const std::filesystem::path& path) { return ExtensionOf(path) == ".n3d"; }

void CheckOutput(const MeshArguments& arguments) {
  if (!IsN3d(arguments.out))
    FailInFile(arguments.out, "--out writes only .n3d; end the name with that");
  RequireNotInput(arguments.out, arguments.file);
}

void WriteN3d(const MeshArguments& arguments, const Mesh& mesh) {
  const std::string text =
      IsN3d(arguments.file) ? ParseMeshFile(arguments.file, WithNewWingedEdges) : N3dText(mesh);
  const N3dFile written = ParseN3d(text);
  DeferInterruptions();
  WriteOutputFile(arguments.out, text);
  const std::size_t vertices = written.mesh.positions.size();
  std::cerr << fmt::format("wrote {}: {} vertices, {} triangles, {} winged edges\n", arguments.out,
                           vertices, written.mesh.triangles.size(), written.winged_edges.size());
  if (vertices > kMaxNebulaVertices) {
    std::cerr << fmt::format("the Nebula Device itself loads at most {} vertices\n",
                             kMaxNebulaVertices);
  }
}

ExitStatus CountMesh(const MeshArguments& arguments) {
  if (!arguments.out.empty()) CheckOutput(arguments);
  const Mesh mesh = Flatten(ReadModel(arguments.file));
  const MeshStatistics statistics = StatisticsOf(mesh);
  nlohmann::ordered_json counts{{"vertices", statistics.vertices},
                                {"triangles", statistics.triangles},
                                {"collapsed_triangles", statistics.collapsed_triangles},
                                {"edges", statistics.edges},
                                {"open_edges", statistics.open_edges},
                                {"non_manifold_edges", statistics.non_manifold_edges},
                                {"miswound_edges", statistics.miswound_edges}};
  if (IsN3d(arguments.file)) {
    const N3dFile file = ParseMeshFile(
        arguments.file, [&](std::string_view text) { return ParseN3d(text, mesh.origin); });
    const WingedEdgeFaults faults = CheckWingedEdges(file.mesh, file.winged_edges);
    counts["winged_edges"] = file.winged_edges.size();
    counts["wrong_winged_edges"] = faults.wrong;
    counts["missing_winged_edges"] = faults.missing;
  }
  if (!arguments.out.empty()) WriteN3d(arguments, mesh);
  if (arguments.json) {
    std::cout << counts.dump(2) << '\n';
  } else {
    for (const auto& count : counts.items()) {
      std::cout << fmt::format("{:<20} {}\n", count.key(), count.value().dump());
    }
  }
  return ExitStatus::kSuccess;
}

}  // namespace

Subcommand MeshCommand() {
  const auto given = std::make_shared<MeshArguments>();
  return {.name = "mesh",
          .summary = "Count a mesh's triangles and edges, after welding",
          .options = {TextOption("file", given->file, "FILE",
                                 "OBJ, PLY, STL, glTF, .n3d, .coor or .poly, NeHe's .txt and more")
                          .Required(),
                      FlagOption("--json", given->json, "Print JSON"),
                      TextOption("--out", given->out, "FILE.n3d",
                                 "Also write the mesh with winged edges")},
          .examples = {"gnomon mesh cow.ply --json", "gnomon mesh cow.ply --out cow.n3d"},
          .action = [given] { return CountMesh(*given); }};
}

}  // namespace gnomon

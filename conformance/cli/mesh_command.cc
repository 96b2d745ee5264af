#include <fmt/format.h>

#include <iostream>
#include <nlohmann/json.hpp>
#include <system_error>

#include "conformance/cli/commands.h"
#include "reference/base/files.h"
#include "reference/mesh/mesh_file.h"
#include "reference/mesh/model_reader.h"
#include "reference/mesh/n3d_reader.h"
#include "reference/mesh/n3d_writer.h"
#include "reference/mesh/statistics.h"

namespace gnomon {
namespace {

bool IsN3d(const std::filesystem::path& path) { return ExtensionOf(path) == ".n3d"; }

void CheckOutput(const MeshOptions& options) {
  if (!IsN3d(options.out))
    FailInFile(options.out, "--out writes only .n3d; end the name with that");
  if (std::error_code absent; std::filesystem::equivalent(options.file, options.out, absent)) {
    FailInFile(options.out, "is the input; give --out another name");
  }
}

void WriteN3d(const MeshOptions& options, const Mesh& mesh) {
  const std::string text =
      IsN3d(options.file) ? ParseMeshFile(options.file, WithNewWingedEdges) : N3dText(mesh);
  const N3dFile written = ParseN3d(text);
  WriteFile(options.out, text);
  const std::size_t vertices = written.mesh.positions.size();
  std::cerr << fmt::format("wrote {}: {} vertices, {} triangles, {} winged edges\n", options.out,
                           vertices, written.mesh.triangles.size(), written.winged_edges.size());
  if (vertices > kMaxNebulaVertices) {
    std::cerr << fmt::format("the Nebula Device itself loads at most {} vertices\n",
                             kMaxNebulaVertices);
  }
}

}  // namespace

ExitStatus MeshCommand(const MeshOptions& options) {
  if (!options.out.empty()) CheckOutput(options);
  const Mesh mesh = Flatten(ReadModel(options.file));
  const MeshStatistics statistics = StatisticsOf(mesh);
  nlohmann::ordered_json counts{{"vertices", statistics.vertices},
                                {"triangles", statistics.triangles},
                                {"collapsed_triangles", statistics.collapsed_triangles},
                                {"edges", statistics.edges},
                                {"open_edges", statistics.open_edges},
                                {"non_manifold_edges", statistics.non_manifold_edges},
                                {"miswound_edges", statistics.miswound_edges}};
  if (IsN3d(options.file)) {
    const N3dFile file = ParseMeshFile(options.file, ParseN3d);
    const WingedEdgeFaults faults = CheckWingedEdges(file.mesh, file.winged_edges);
    counts["winged_edges"] = file.winged_edges.size();
    counts["wrong_winged_edges"] = faults.wrong;
    counts["missing_winged_edges"] = faults.missing;
  }
  if (!options.out.empty()) WriteN3d(options, mesh);
  if (options.json) {
    std::cout << counts.dump(2) << '\n';
  } else {
    for (const auto& count : counts.items()) {
      std::cout << fmt::format("{:<20} {}\n", count.key(), count.value().dump());
    }
  }
  return ExitStatus::kSuccess;
}

}  // namespace gnomon

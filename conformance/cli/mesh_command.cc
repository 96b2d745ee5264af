#include <fmt/format.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "conformance/cli/commands.h"
#include "reference/mesh/model_reader.h"
#include "reference/mesh/statistics.h"

namespace gnomon {

ExitStatus MeshCommand(const MeshOptions& options) {
  const MeshStatistics statistics = StatisticsOf(Flatten(ReadModel(options.file)));
  const nlohmann::ordered_json counts{{"vertices", statistics.vertices},
                                      {"triangles", statistics.triangles},
                                      {"collapsed_triangles", statistics.collapsed_triangles},
                                      {"edges", statistics.edges},
                                      {"open_edges", statistics.open_edges},
                                      {"non_manifold_edges", statistics.non_manifold_edges},
                                      {"miswound_edges", statistics.miswound_edges}};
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

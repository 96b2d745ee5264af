// The edge records of the Nebula Device's .n3d files, which its tool wfwedge made.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "reference/mesh/mesh.h"

namespace gnomon {

// Four vertices: the edge joins the triangles (from, to, first_wing) and (to, from, second_wing).
// On an open edge the wings are equal.
struct WingedEdge {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  std::uint32_t first_wing = 0;
  std::uint32_t second_wing = 0;
  friend bool operator==(const WingedEdge&, const WingedEdge&) = default;
};

// In the order of the triangles and their sides. The triangles on a welded edge are paired in
// order, whatever their winding; one whose third corner repeats an earlier one's adds nothing.
// Of several vertices at one position, the first is named.
std::vector<WingedEdge> WingedEdgesOf(const Mesh& mesh);

struct WingedEdgeFaults {
  // Records that name a triangle which the mesh lacks, or call an edge open whose triangles pair
  // up.
  std::size_t wrong = 0;
  std::size_t missing = 0;  // Edges with no right record.
  friend bool operator==(const WingedEdgeFaults&, const WingedEdgeFaults&) = default;
};

// Compares positions, since a record may use any of the vertices at one. Indices must be in range.
WingedEdgeFaults CheckWingedEdges(const Mesh& mesh, std::span<const WingedEdge> records);

}  // namespace gnomon

// Where a draw's vertices come from. Each draw marks a cell of its own with a value of its own.
#include <algorithm>
#include <iterator>

#include "conformance/cases/lattice/case_list.h"

namespace gnomon {
namespace {

constexpr VertexLayout kPositions{.stride = 3, .position_size = 3};

void AddMarking(CaseList& list, const std::string& name, std::string purpose,
                CaseList::Script script) {
  list.Add("buffer." + name, std::move(purpose), [script = std::move(script)](FrameBuilder& b) {
    b.Add(kClearAll);
    b.state.layout = kPositions;
    script(b);
  });
}

std::vector<float> CellVertices(const FrameBuilder& b, int cell) {
  return b.Vertices(QuadCorners(Cell(b, cell)));
}

void Mark(FrameBuilder& b, int cell, const Draw& draw) {
  b.state.stencil = Stamp(cell + 1);
  b.Add(draw);
}

// Six indices for the cell whose vertices start at `first`, in an order that is not the vertices'.
template <class Index>
std::vector<Index> CellIndices(std::uint32_t first) {
  std::vector<Index> indices;
  for (const std::uint32_t corner : {4, 5, 0, 2, 3, 1}) indices.push_back(first + corner);
  return indices;
}

// Makes the current vertex buffer one with cell i's vertices from starts[i] on. All others cover
// the last cell, so that a wrong index shows.
void UseSparseCells(FrameBuilder& b, const std::vector<std::uint32_t>& starts) {
  const std::vector<float> decoy = CellVertices(b, 15);
  std::vector<float> floats((starts.back() + 6UL) * kPositions.stride);
  for (std::size_t i = 0; i < floats.size(); ++i) floats[i] = decoy[i % decoy.size()];
  for (int cell = 0; const std::uint32_t start : starts) {
    std::ranges::copy(CellVertices(b, cell++), &floats[std::size_t{start} * kPositions.stride]);
  }
  b.state.vertex_buffer = b.AddBuffer({floats});
}

template <class Index>
CaseList::Script Indexed(const std::vector<std::uint32_t>& starts) {
  return [starts](FrameBuilder& b) {
    UseSparseCells(b, starts);
    std::vector<Index> indices{0};  // So that the draws start at odd indices.
    for (const std::uint32_t start : starts) {
      std::ranges::copy(CellIndices<Index>(start), std::back_inserter(indices));
    }
    b.state.index_buffer = b.AddBuffer({indices});
    for (int cell = 0; cell < std::ssize(starts); ++cell) {
      Mark(b, cell, {.first = 1 + 6U * cell, .count = 6});
    }
  };
}

void AddIndices(CaseList& list) {
  AddMarking(list, "index16", "16-bit indices, from odd offsets.",
             Indexed<std::uint16_t>({0, 7, 300}));
  AddMarking(list, "index16.high", "16-bit indices are unsigned, up to 65,534.",
             Indexed<std::uint16_t>({32765, 65529}));
  AddMarking(list, "index32", "32-bit indices, from odd offsets.",
             Indexed<std::uint32_t>({0, 7, 300}));
  AddMarking(list, "index32.high",
             "32-bit indices reach past 65,535, and 65,535 itself is ordinary.",
             Indexed<std::uint32_t>({65532, 70001}));
  AddMarking(list, "index.alternating", "Draws alternate between no, 16-bit and 32-bit indices.",
             [](FrameBuilder& b) {
               const std::array<std::optional<BufferId>, 3> buffers{
                   std::nullopt, b.AddBuffer({std::vector<std::uint16_t>{}}),
                   b.AddBuffer({std::vector<std::uint32_t>{}})};
               for (int cell = 0; const int choice : {0, 1, 2, 0, 2, 1, 0}) {
                 b.state.index_buffer = buffers[choice];
                 Mark(b, cell, b.Store(CellVertices(b, cell)));
                 ++cell;
               }
             });
}

void AddOffsets(CaseList& list) {
  for (const bool indexed : {false, true}) {
    AddMarking(list, indexed ? "offsets.indexed" : "offsets.in_order",
               "A base vertex and a buffer offset each move a draw, and add up.",
               [indexed](FrameBuilder& b) {
                 UseSparseCells(b, {0, 10, 21, 40, 50});
                 if (indexed) b.state.index_buffer = b.AddBuffer({CellIndices<std::uint16_t>(0)});
                 Mark(b, 1, {.count = 6, .base_vertex = 10});
                 Mark(b, 0, {.count = 6});
                 Mark(b, 2, {.count = 6, .vertex_offset = 63});
                 Mark(b, 3, {.count = 6, .base_vertex = 19, .vertex_offset = 63});
                 Mark(b, 4, {.count = 0, .base_vertex = 50});
               });
  }
  AddMarking(list, "many_vertices", "One draw without indices takes more than 65,535 vertices.",
             [](FrameBuilder& b) {
               // Triangles with no area, but for the first cell's and the last's.
               std::vector<float> floats = CellVertices(b, 0);
               floats.resize(66000UL * kPositions.stride);
               std::ranges::copy(CellVertices(b, 5), std::back_inserter(floats));
               Mark(b, 0, b.Store(floats));
             });
}

// Shaded draws come from buffer 0, and stencil-only ones from `volumes`.
void Alternate(FrameBuilder& b, BufferId volumes) {
  constexpr std::array kLayouts{VertexLayout{.stride = 8, .color = 4},
                                VertexLayout{.stride = 8, .position = 4},
                                VertexLayout{.stride = 7, .position_size = 3, .color = 3},
                                VertexLayout{.stride = 61, .position = 55, .color = 17}};
  for (int cell = 0; cell < 12; ++cell) {
    const bool volume = cell % 2 == 1;
    b.state.vertex_buffer = volume ? volumes : BufferId{0};
    b.state.layout = kLayouts[cell % 4];
    b.state.shader = volume ? Shader::kFlat : Shader::kGouraud;
    b.state.color_mask = volume ? ColorMask::kNone : ColorMask::kAll;
    Corners corners = QuadCorners(Cell(b, cell));
    for (Corner& corner : corners) corner.color = Tint(cell);
    Mark(b, cell, b.Store(corners));
  }
}

void AddLayouts(CaseList& list) {
  AddMarking(list, "alternating.buffers",
             "Shaded and stencil draws alternate between buffers and layouts.",
             [](FrameBuilder& b) { Alternate(b, b.AddBuffer({})); });
  AddMarking(list, "alternating.layouts",
             "Shaded and stencil draws alternate between layouts in one buffer.",
             [](FrameBuilder& b) { Alternate(b, BufferId{0}); });
}

// Streams 16 cells through a dynamic buffer with room for `room` of them, discarding when full.
// A reset comes between the fifth cell's update and its draw.
CaseList::Script Streamed(int room, bool indices, BufferUsage usage = BufferUsage::kDynamic,
                          std::optional<ResetDevice> reset = {}) {
  return [=](FrameBuilder& b) {
    const auto data = [&](int cell) -> BufferData {
      if (indices) return CellIndices<std::uint16_t>(6 * cell);
      return CellVertices(b, cell);
    };
    const std::uint32_t size = indices ? 6 : 6 * kPositions.stride;
    BufferData empty = data(0);
    std::visit([&](auto& elements) { elements.assign(std::size_t{size} * room, 0); }, empty);
    const BufferId buffer = b.AddBuffer({empty, usage});
    if (usage == BufferUsage::kSystemMemory || (reset && reset->lost))
      b.frame().api = Api::kDirect3d9;
    if (indices) {
      for (int cell = 0; cell < 16; ++cell) b.Store(CellVertices(b, cell));
      b.state.index_buffer = buffer;
    } else {
      b.state.vertex_buffer = buffer;
    }
    for (int cell = 0; cell < 16; ++cell) {
      const std::uint32_t slot = cell % room;
      b.Add(UpdateBuffer{buffer, slot * size, data(cell),
                         slot == 0 ? UpdateMode::kDiscard : UpdateMode::kNoOverwrite});
      if (reset && cell == 4) b.Add(*reset);
      Mark(b, cell, {.first = 6 * slot, .count = 6});
    }
  };
}

void AddRewrites(CaseList& list) {
  AddMarking(list, "rewritten.discard", "Discarding a vertex buffer spares the draws made from it.",
             Streamed(1, false));
  AddMarking(list, "rewritten.append", "Vertices appended to a buffer in use reach later draws.",
             Streamed(16, false));
  AddMarking(list, "rewritten.ring", "Vertices stream through a ring that is discarded when full.",
             Streamed(3, false));
  AddMarking(list, "rewritten.indices",
             "Indices stream through a ring that is discarded when full.", Streamed(3, true));
  AddMarking(list, "rewritten.reset", "A ring of vertices goes on after a device reset.",
             Streamed(3, false, BufferUsage::kDynamic, ResetDevice{}));
}

void AddPools(CaseList& list) {
  constexpr auto kSystem = BufferUsage::kSystemMemory;
  AddMarking(list, "system_memory.discard",
             "Discarding vertices in system memory spares the draws made from them.",
             Streamed(1, false, kSystem));
  AddMarking(list, "system_memory.ring", "Vertices stream through a ring in system memory.",
             Streamed(3, false, kSystem));
  AddMarking(list, "system_memory.indices", "Indices stream through a ring in system memory.",
             Streamed(3, true, kSystem));
  AddMarking(list, "lost.default_pool",
             "A ring in the default pool is rebuilt after the device is lost.",
             Streamed(3, false, BufferUsage::kDynamic, ResetDevice{.lost = true}));
  AddMarking(list, "lost.system_memory", "A ring in system memory survives the loss of the device.",
             Streamed(3, false, kSystem, ResetDevice{.lost = true}));
}

}  // namespace

void AddBufferCases(CaseList& list) {
  AddIndices(list);
  AddOffsets(list);
  AddLayouts(list);
  AddRewrites(list);
  AddPools(list);
}

}  // namespace gnomon

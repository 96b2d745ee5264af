#include "conformance/cases/probes/pair_row.h"

#include <algorithm>
#include <iterator>

#include "conformance/cases/lattice/case_list.h"
#include "reference/frame/playback.h"

namespace gnomon {
namespace {

constexpr int kTileWidth = 16;
constexpr BufferId kWideIndices{3};

// Rows of the target. Strips meet a stored depth of 3/4 from kTop, their own from kEqualRow, and
// 1/4 from kFartherRow.
constexpr int kTop = 16;
constexpr int kNearerRow = kTop + 10;
constexpr int kEqualRow = kTop + 24;
constexpr int kFartherRow = kTop + 40;
constexpr int kBottom = kTop + 64;

// The limits, both references with their neighbours, and values that equal one under a mask.
constexpr std::array<std::uint8_t, kTileWidth> kColumns{
    0, 1, 0x25, 0x69, 0x6a, 0x6b, 0x7f, 0x80, 0x94, 0x95, 0x96, 0xda, 0xef, 0x17, 0xfe, 0xff};

// Both textures are two texels of one colour and two of another. A quarter of the way across lies
// inside the first colour under any filter.
constexpr float kPlainU = 0.25F;

struct Look {
  float alpha = 0.8F;
  float u0 = kPlainU;
  float u1 = kPlainU;
};

// Plain; too faint for an alpha test; then for each unit, between two texels and past the end.
constexpr std::array kLooks{
    Look{},           Look{.alpha = 0.1F}, Look{.u0 = 0.55F}, Look{.u0 = 1.25F}, Look{.u1 = 0.55F},
    Look{.u1 = 1.25F}};

Corners Painted(Corners corners, const Look& look) {
  for (Corner& corner : corners) {
    corner.color = {0.875F, 0.5F, 0.625F, look.alpha};
    corner.uv0 = {look.u0, 0.5F};
    corner.uv1 = {look.u1, 0.5F};
  }
  return corners;
}

// Two rows, one of each winding. A triangle that narrows to the row's middle covers all of it.
Corners Strips(int tile, int row, float z, float rise = 0, const Look& look = {}) {
  const auto strip = [&](int y) {
    const auto left = static_cast<float>(tile * kTileWidth);
    const auto top = static_cast<float>(y);
    return Corners{{left, top, z}, {left, top + 1, z}, {left + kTileWidth, top + 0.5F, z + rise}};
  };
  return Painted(strip(row) + Reversed(strip(row + 1)), look);
}

Corners EachLook(int tile, int row, float z, float rise) {
  Corners corners;
  for (int i = 0; const Look& look : kLooks) {
    corners = std::move(corners) + Strips(tile, row + 2 * i++, z, rise, look);
  }
  return corners;
}

Corners EqualStrips(int tile) { return EachLook(tile, kEqualRow, 0.46875F, 0.0625F); }

// The vertices that the state's matrix, which only scales, takes to the corners.
std::vector<float> Placed(const FrameBuilder& b, Corners corners) {
  const VertexLayout& layout = b.state.layout;
  for (Corner& corner : corners) corner.w = layout.position_size == 4 ? 2 : 1;
  std::vector<float> floats = b.Vertices(corners);
  for (std::size_t at = layout.position; at < floats.size(); at += layout.stride) {
    floats[at] /= b.state.matrix[0];
    floats[at + 1] /= b.state.matrix[5];
  }
  return floats;
}

// Strips from the tile's middle to a corner at infinity. Each light sends it along the row.
std::vector<float> Extruded(const FrameBuilder& b, int tile) {
  constexpr int kRow = 2 * kLooks.size();
  Corners strips = Strips(tile, kNearerRow + kRow, 0.5F) + Strips(tile, kFartherRow + kRow, 0.5F);
  for (Corner& corner : strips) corner.x += kTileWidth / 2.0F;
  std::vector<float> floats = Placed(b, strips);
  const std::size_t stride = b.state.layout.stride;
  for (std::size_t triangle = 0; triangle < 4; ++triangle) {
    const std::size_t tip = 3 * triangle + 2 - triangle % 2;
    std::ranges::copy(Float4{0, 1, 0, 0}, &floats[tip * stride + b.state.layout.position]);
  }
  return floats;
}

Texture TwoColors(const Rgba8& first, const Rgba8& second) {
  return {4, 1, {first, first, second, second}};
}

void LayColumns(FrameBuilder& b, int tiles) {
  b.state = BackgroundState();
  for (int column = 0; column < kTileWidth; ++column) {
    Corners strips;
    for (int tile = 0; tile < tiles; ++tile) {
      strips =
          std::move(strips) + QuadCorners({tile * kTileWidth + column, kTop, 1, kBottom - kTop});
    }
    b.state.stencil = Stamp(kColumns[column]);
    b.Triangles(strips);
  }
}

// Draws the triangles of a probe that are to be equal in depth, changing nothing that places them.
void LayEqualDepth(FrameBuilder& b, int tile, const State& state) {
  b.state = {.depth = kWriteDepth,
             .viewport = state.viewport,
             .layout = state.layout,
             .matrix = state.matrix};
  b.state.color_mask = ColorMask::kNone;
  b.state.depth.clamp = state.depth.clamp;
  b.state.depth.range_min = state.depth.range_min;
  b.state.depth.range_max = state.depth.range_max;
  b.Add(b.Store(Placed(b, EqualStrips(tile))));
}

}  // namespace

void PrepareProbes(FrameBuilder& b) {
  b.AddBuffer({});
  // The padding makes a draw that takes the wrong kind of indices read other vertices.
  b.AddBuffer({std::vector<std::uint16_t>(60)});
  b.AddBuffer({std::vector<std::uint16_t>{}});  // Becomes kWideIndices.
  b.AddBuffer({SpareUpdate().data, BufferUsage::kDynamic});
  b.AddTexture(TwoColors({255, 224, 192, 255}, {64, 255, 96, 26}));
  b.AddTexture(TwoColors({160, 255, 255, 255}, {255, 64, 32, 255}));
}

void ProvideFor(FrameBuilder& b, const State& state) {
  if (state.sample_mask != State{}.sample_mask) b.frame().target.samples = 4;
}

UpdateBuffer SpareUpdate() { return {.buffer = BufferId{4}, .data = std::vector<float>(12, 1)}; }

State BackgroundState() {
  return {
      .stencil = Stamp(kColumns.back()), .layout = kBuilderLayout, .color = {0.4F, 0.2F, 0.3F, 1}};
}

void LayBackground(FrameBuilder& b, std::span<const State> states) {
  const auto tiles = static_cast<int>(states.size());
  b.state = BackgroundState();
  b.Quad(kSpareRect);
  b.Add(Clear{.depth = 0.75F, .rect = Rect{0, kTop, tiles * kTileWidth, kFartherRow - kTop}});
  b.Add(Clear{.depth = 0.25F,
              .rect = Rect{0, kFartherRow, tiles * kTileWidth, kBottom - kFartherRow}});
  for (int tile = 0; tile < tiles; ++tile) LayEqualDepth(b, tile, states[tile]);
  LayColumns(b, tiles);
}

Draw StoreProbe(FrameBuilder& b, int tile) {
  const int left = tile * kTileWidth;
  // Drawn twice, these are equal in depth whatever the background and the bias.
  const Corners twice = Strips(tile, kFartherRow - 2, 0.5F);
  // Whole blocks, for a device's coarse paths, and strips beyond the near and the far plane.
  const Corners corners =
      Painted(QuadCorners({left, kTop, kTileWidth, 8}), {}) + Strips(tile, kTop + 8, -0.25F) +
      EachLook(tile, kNearerRow, 0.5F, 0) + EqualStrips(tile) + twice + twice +
      EachLook(tile, kFartherRow, 0.5F, 0) + Strips(tile, kBottom - 10, 1.25F) +
      Painted(QuadCorners({left, kBottom - 8, kTileWidth, 8}, 0.5F, Winding::kClockwise), {});
  std::vector<float> floats = Placed(b, corners);
  if (b.state.shader == Shader::kExtrude && b.state.layout.position_size == 4) {
    std::ranges::copy(Extruded(b, tile), std::back_inserter(floats));
  }
  // Only a frame that uses them may need 32-bit indices.
  BufferData& wide = b.frame().buffers[kWideIndices].data;
  if (b.state.index_buffer == kWideIndices && ElementCount(wide) == 0) {
    wide = std::vector<std::uint32_t>(30);
  }
  return b.Store(floats);
}

void RevealProbeDepth(FrameBuilder& b) {
  b.state = {.depth = kTestDepth,
             .blend = Blend::kAdd,
             .layout = kBuilderLayout,
             .color = {0, 0.125F, 0, 0}};
  const Rect tiles{0, kTop, kProbeTargetSide, kBottom - kTop};
  b.Triangles(QuadCorners(tiles, 0.375F) + QuadCorners(tiles, 0.65625F));
}

}  // namespace gnomon

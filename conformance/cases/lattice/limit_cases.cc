// Numbers at which a driver simplifies state, splits work or runs out of precision.
#include "conformance/cases/lattice/case_list.h"

namespace gnomon {
namespace {

void AddThinRanges(CaseList& list) {
  list.Add("depth.range.thin", "The near and far planes clip, however thin the depth range is.",
           [](FrameBuilder& b) {
             b.Add(kClearAll);
             b.state.stencil = kCount;
             int band = 0;
             for (const float width : {0.0F, 0x1p-23F, 0x1p-17F, 0x1p-12F, 0x1p-7F}) {
               for (const float least : {0.0F, 0.5F, 1 - width}) {
                 b.state.depth = {.range_min = least, .range_max = least + width};
                 b.state.color = Tint(band);
                 const int y = 4 * band++;
                 b.Triangles(Slope({0, y, 32, 4}, -0.5F, 1.5F) +
                             QuadCorners({32, y, 8, 4}, -0.25F) +
                             QuadCorners({40, y, 8, 4}, 1.25F) + QuadCorners({48, y, 8, 4}));
               }
             }
           });
}

// As a sky is drawn: at the very depth of the clear, which hardware holds in a form of its own.
void AddEndsOfDepth(CaseList& list) {
  list.Add("depth.ends", "Fragments just inside 0 and 1 meet depth that was cleared to 0 and 1.",
           [](FrameBuilder& b) {
             for (const float cleared : {0.0F, 1.0F}) {
               b.Add(BreakPass{});
               b.Add(Clear{.depth = cleared});
               b.state.stencil = kCountOutcome;
               int cell = cleared == 0 ? 0 : 8;
               for (const Compare compare :
                    {Compare::kLess, Compare::kGreater, Compare::kEqual, Compare::kNotEqual}) {
                 b.state.depth = {.test = true, .compare = compare};
                 for (const float gap : {0x1p-18F, 0x1p-11F})
                   b.Quad(Cell(b, cell++), cleared == 0 ? gap : 1 - gap);
               }
             }
           });
}

void AddStencilLimits(CaseList& list) {
  using Masks = std::array<std::uint8_t, 2>;
  list.Add("stencil.limits",
           "Each function, with references and masks under which it always or never passes.",
           {256, 128}, [](FrameBuilder& b) {
             LayStencilRamp(b);
             int row = 0;
             for (const Compare compare : ValuesOf<Compare>()) {
               for (const auto [read, write] : {Masks{0, 0xff}, {0x1e, 0xe1}}) {
                 for (const std::uint32_t reference : {0x00, 0x01, 0x1e, 0xe1, 0xff}) {
                   b.state.stencil = {true,
                                      false,
                                      {compare, StencilOp::kInvert, StencilOp::kKeep,
                                       StencilOp::kReplace, reference, read, write}};
                   b.state.color = Tint(row);
                   b.Quad(Band(b, row++, 1));
                 }
               }
             }
           });
}

// Squares of 4 pixels in a target of 256 by 256. Each layer is nearer or farther than the last.
Corners LayersOfSquares(const FrameBuilder& b, int squares) {
  constexpr int kInLayer = 64 * 64;
  Corners all;
  for (int i = 0; i < squares; ++i) {
    const int layer = i / kInLayer;
    const int place = i % kInLayer;
    const float z = static_cast<float>(1 + (layer * (1 + place % 3) + place) % 5) / 8;
    all = std::move(all) + QuadCorners(Cell(b, place, 4), z);
  }
  return all;
}

void AddLongWork(CaseList& list) {
  constexpr State kLean{.depth = {.test = true}, .stencil = kCountOutcome};
  list.Add("buffer.long.draw", "A draw of more than 65,536 vertices keeps each triangle, in order.",
           {256, 256}, [=](FrameBuilder& b) {
             b.Add(kClearAll);
             b.state = kLean;
             b.Triangles(LayersOfSquares(b, 11'000));
           });
  list.Add("buffer.long.pass", "A pass of more than 2,048 draws keeps its clear and each draw.",
           [=](FrameBuilder& b) {
             b.Add(kClearAll);
             b.state = kLean;
             for (int i = 0; i < 2100; ++i) {
               const int layer = i / 256;
               b.Quad(Cell(b, i % 256, 4), static_cast<float>(1 + (layer * 4 + i) % 11) / 16);
             }
           });
}

}  // namespace

void AddLimitCases(CaseList& list) {
  AddThinRanges(list);
  AddEndsOfDepth(list);
  AddStencilLimits(list);
  AddLongWork(list);
}

}  // namespace gnomon

// Shaders that fetch depth and stencil, and that write them.
#include <fmt/format.h>

#include <utility>

#include "conformance/cases/lattice/surface_stock.h"

namespace gnomon {
namespace {

// Shows what is fetched in the whole target.
void Show(FrameBuilder& b, const Fetch& fetch, const Rect& rect = kWhole) {
  const State saved = std::exchange(b.state, {.layout = kBuilderLayout, .fetch = fetch});
  b.Quad(rect);
  b.state = saved;
}

void AddFetch(CaseList& list, const std::string& name, std::string purpose, CaseList::Script script,
              Planes captured = kColorPlane) {
  list.Add("fetch." + name, std::move(purpose), kSmall, std::move(script), captured);
}

// From a surface that was painted in a pass of its own.
void AddPlainFetch(CaseList& list, const std::string& name, std::string purpose, const Fetch& fetch,
                   std::optional<DepthFormat> format = {}) {
  AddFetch(list, name, std::move(purpose), [=](FrameBuilder& b) {
    Fetch placed = fetch;
    placed.from = NewDepthStencil(b, format);
    PaintSurface(b, placed.from, 1);
    Show(b, placed);
  });
}

void AddForEachAspect(CaseList& list, Plane plane) {
  for (const DepthFormat format : ValuesOf<DepthFormat>()) {
    if (!PlanesOf(format).Has(plane)) continue;
    AddPlainFetch(
        list, fmt::format("{}.{}", plane, format),
        fmt::format("The {} of {} comes in red, with green and blue 0 and alpha 1.", plane, format),
        {.plane = plane}, format);
  }
  using enum Swizzle;
  AddPlainFetch(list, fmt::format("{}.swizzle", plane),
                "A swizzle moves the value to other channels.",
                {.plane = plane, .swizzle = {kAlpha, kRed, kZero, kRed}});
  AddPlainFetch(list, fmt::format("{}.offset", plane),
                "A fetch reads another pixel, the right way up.",
                {.plane = plane, .dx = 3, .dy = -5});
  AddFetch(list, fmt::format("{}.samples", plane), "A fetch reads the sample that it names.",
           [plane](FrameBuilder& b) {
             const SurfaceView from = NewDepthStencil(b, {}, 4);
             PaintSurface(b, from, 1);
             for (int sample = 0; sample < 4; ++sample) {
               b.state = {.color_mask = static_cast<ColorMask>(1),
                          .layout = kBuilderLayout,
                          .fetch = Fetch{from, plane, sample}};
               b.Quad(kWhole);
               b.Add(Capture{fmt::format("sample{}", sample), kColorPlane});
             }
           },
           {});
  AddFetch(list, fmt::format("{}.levels_and_layers", plane),
           "A fetch reads each of several levels and layers that were just drawn to.",
           [plane](FrameBuilder& b) {
             const SurfaceId id =
                 b.AddSurface({.width = 2 * kSide, .height = 2 * kSide, .levels = 2, .layers = 2});
             for (int i = 0; i < 4; ++i) PaintSurface(b, {id, i % 2, i / 2}, i);
             for (int i = 0; i < 4; ++i) Show(b, {{id, i % 2, i / 2}, plane}, Band(b, i, 8));
           });
  AddFetch(list, fmt::format("{}.rewritten", plane),
           "A fetch sees each clear and draw before it, and none after it.",
           [plane](FrameBuilder& b) {
             const SurfaceView from = NewDepthStencil(b);
             for (int i = 0; i < 4; ++i) {
               if (i % 2 == 0) InPass(b, PassOn(b, {}, from, LoadOp::kClear, i));
               if (i % 2 == 1) PaintSurface(b, from, i);
               Show(b, {from, plane}, Band(b, i, 8));
             }
           });
}

void AddViewFetches(CaseList& list, Plane plane) {
  for (const bool level : {true, false}) {
    AddFetch(
        list, fmt::format("{}.{}", plane, level ? "level" : "layer"),
        "A fetch reads the view that it names, which was drawn to with colour.",
        [=](FrameBuilder& b) {
          const int side = level ? 2 * kSide : kSide;
          const SurfaceId id = b.AddSurface(
              {.width = side, .height = side, .levels = level ? 2 : 1, .layers = level ? 1 : 2});
          const SurfaceView from{id, level ? 1 : 0, level ? 0 : 1};
          InPass(b, PassOn(b, kColorView, from), [](FrameBuilder& in) { Paint(in, 1); });
          Show(b, {from, plane}, kOddPart);
        });
  }
}

void AddAttachedFetches(CaseList& list, Plane plane) {
  AddFetch(
      list, fmt::format("{}.attached_then_written", plane),
      fmt::format(
          "After read-only {} is fetched, a later draw of the pass writes the other aspect.",
          plane),
      [plane](FrameBuilder& b) {
        Paint(b);
        BeginPass pass = PassOn(b, kColorView, kDepthView);
        (plane == Plane::kDepth ? pass.depth : pass.stencil)->read_only = true;
        InPass(b, pass, [&](FrameBuilder& in) {
          Show(in, {.plane = plane});
          Exercise(in, {.depth = plane != Plane::kDepth, .stencil = plane != Plane::kStencil});
        });
      },
      kAllPlanes);
  for (const bool input : {false, true}) {
    AddFetch(
        list, fmt::format("{}.{}", plane, input ? "input_attachment" : "attached"),
        fmt::format("Read-only {} is fetched and tested while the other aspect is written.", plane),
        [=](FrameBuilder& b) {
          Paint(b);
          BeginPass pass = PassOn(b, kColorView, kDepthView);
          (plane == Plane::kDepth ? pass.depth : pass.stencil)->read_only = true;
          InPass(b, pass, [&](FrameBuilder& in) {
            const Fetch fetch{.plane = plane, .input_attachment = input};
            const Planes written{.depth = plane != Plane::kDepth,
                                 .stencil = plane != Plane::kStencil};
            Show(in, fetch);
            Exercise(in, written);
            in.state.fetch = fetch;
            in.state.depth = {.test = true, .write = written.depth};
            in.state.stencil =
                written.stencil
                    ? kCountOutcome
                    : StencilState{.test = true,
                                   .front = {.compare = Compare::kNotEqual, .reference = 0x69}};
            in.Quad(kOddPart, 0.3203125F);
          });
        },
        kAllPlanes);
  }
}

// A driver that works on several passes at once may take the surface for one that is only being
// read. That is a race, so it gets many rounds, each of which leaves a band of the target.
void AddBlitAfterFetch(CaseList& list) {
  AddFetch(
      list, "then_clear_and_blit", "A blit waits for a clear of its source that follows a fetch.",
      [](FrameBuilder& b) {
        constexpr int kRows = 2;
        const SurfaceView from = NewDepthStencil(b);
        const BeginPass color_alone = PassOn(b, kColorView, {});
        for (int round = 0; round < kSide / kRows; ++round) {
          const Rect band = Band(b, round, kRows);
          InPass(b, PassOn(b, {}, from, LoadOp::kClear, 3 * round));
          InPass(b, color_alone, [&](FrameBuilder& in) {
            Show(in, {from, Plane::kDepth}, {0, band.y, kSide, kSide - band.y});
          });
          InPass(b, PassOn(b, {}, from, LoadOp::kClear, 3 * round + 1));
          // After this draw, the source is no longer attached.
          InPass(b, color_alone, [&](FrameBuilder& in) { in.Quad({0, band.y, 4, kRows}); });
          b.Add(CopySurface{CopyCall::kBlit, kBothAspects, from, kDepthView, band, band});
        }
      },
      kAllPlanes);
}

void AddOutput(CaseList& list, const std::string& name, std::string purpose,
               CaseList::Script script, int samples = 1) {
  list.Add(
      "output." + name, std::move(purpose), kSmall,
      [samples, script = std::move(script)](FrameBuilder& b) {
        b.frame().target.samples = samples;
        Paint(b);
        b.state = {.depth = {.test = true},
                   .stencil = kCountOutcome,
                   .layout = kBuilderLayout,
                   .color = Tint(7)};
        script(b);
      },
      samples > 1 ? kBothAspects : kAllPlanes);
}

// An early test on the triangle's own depth would give the opposite result for each.
void DrawAgainstOwnDepth(FrameBuilder& b) {
  b.state.depth_output = 0.09375F;
  b.Quad({0, 0, kSide, 16}, 0.96875F);
  b.state.depth_output = 0.984375F;
  b.Quad({0, 16, kSide, 16}, 0.03125F);
  b.state.depth_output.reset();
  b.Quad({8, 0, 16, kSide}, 0.109375F);
}

void AddOutputs(CaseList& list) {
  AddOutput(list, "depth.tested", "The shader's depth is what is tested and stored.",
            DrawAgainstOwnDepth);
  AddOutput(list, "depth.no_color", "The shader's depth counts when no colour is written.",
            [](FrameBuilder& b) {
              b.state.color_mask = ColorMask::kNone;
              DrawAgainstOwnDepth(b);
            });
  AddOutput(list, "depth.samples", "Every covered sample gets the shader's depth.",
            DrawAgainstOwnDepth, 4);
  AddOutput(list, "depth.clamped", "Under depth clamp, the shader's depth is clamped to the range.",
            [](FrameBuilder& b) {
              b.state.depth = {.test = true,
                               .compare = Compare::kAlways,
                               .clamp = true,
                               .range_min = 0.25F,
                               .range_max = 0.75F};
              DrawAgainstOwnDepth(b);
            });
  AddOutput(list, "stencil.reference",
            "The shader's stencil is the reference of the test and of REPLACE.",
            [](FrameBuilder& b) {
              b.state.depth = {};
              b.state.stencil.front = {Compare::kLess, StencilOp::kIncrementWrap, StencilOp::kKeep,
                                       StencilOp::kReplace, 0x11};
              b.state.stencil_output = 0x9b;
              b.Triangles(BothWindings(kOddPart));
            });
  AddOutput(list, "both", "One shader writes both depth and stencil.", [](FrameBuilder& b) {
    b.state.stencil = Stamp(0x11);
    b.state.stencil_output = 0x9b;
    DrawAgainstOwnDepth(b);
  });
  for (const Plane plane : {Plane::kDepth, Plane::kStencil}) {
    AddOutput(list, fmt::format("{}.fetched", plane),
              fmt::format("A shader copies {} from another surface.", plane),
              [plane](FrameBuilder& b) {
                const SurfaceView from = NewDepthStencil(b);
                PaintSurface(b, from, 3);
                b.state = {.depth = plane == Plane::kDepth ? kWriteDepth : DepthState{},
                           .stencil = plane == Plane::kStencil ? Stamp(0) : StencilState{},
                           .color_mask = ColorMask::kNone,
                           .layout = kBuilderLayout,
                           .fetch = Fetch{.from = from, .plane = plane, .use = FetchUse::kOutput}};
                b.Quad({1, 2, 29, 27});
              });
  }
}

}  // namespace

void AddShaderCases(CaseList& list) {
  for (const Plane plane : {Plane::kDepth, Plane::kStencil}) {
    AddForEachAspect(list, plane);
    AddViewFetches(list, plane);
    AddAttachedFetches(list, plane);
  }
  AddBlitAfterFetch(list);
  AddFetch(list, "stencil.every_value", "Every stencil value is fetched as it is.",
           [](FrameBuilder& b) {
             const SurfaceView from = NewDepthStencil(b);
             InPass(b, PassOn(b, {}, from), [](FrameBuilder& in) {
               for (int value = 0; value < 256; ++value) {
                 in.state.stencil = Stamp(value);
                 in.Quad(Cell(in, value, 2));
               }
             });
             Show(b, {from});
           });
  AddFetch(list, "changes",
           "A fetch changes alone between draws, and holds across a clear, a break and a pass.",
           [](FrameBuilder& b) {
             const std::array views{NewDepthStencil(b), NewDepthStencil(b)};
             for (int i = 0; i < 2; ++i) PaintSurface(b, views[i], i);
             int band = 0;
             const auto draw = [&](FrameBuilder& in) { in.Quad(Band(in, band++, 4)); };
             for (const Fetch& fetch :
                  {Fetch{views[0]}, Fetch{views[0], Plane::kDepth}, Fetch{views[1]}}) {
               b.state.fetch = fetch;
               draw(b);
             }
             b.Add(Clear{.stencil = 0});
             draw(b);
             b.Add(BreakPass{});
             draw(b);
             InPass(b, PassOn(b, kColorView, {}), draw);
             draw(b);
             b.state.fetch.reset();
             draw(b);
           });
  for (const int radius : {0, 2}) {
    AddPlainFetch(list, fmt::format("stencil.lit_share.radius_{}", radius),
                  "A light is scaled by the share of the counts around it that are lit.",
                  {.use = FetchUse::kLitShare, .radius = radius, .lit = 0x69});
  }
  AddOutputs(list);
}

}  // namespace gnomon

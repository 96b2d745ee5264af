// Formats, attachments, and what a pass does with each aspect at its two ends.
#include <fmt/format.h>

#include <span>
#include <utility>

#include "conformance/cases/lattice/surface_stock.h"

namespace gnomon {
namespace {

void AddPass(CaseList& list, const std::string& name, std::string purpose, CaseList::Script script,
             Planes captured = kAllPlanes) {
  list.Add("pass." + name, std::move(purpose), kSmall, std::move(script), captured);
}

// Tests that would drop or mark every fragment, for the aspects that are named.
void DrawThroughAbsentTests(FrameBuilder& b, const Planes& absent) {
  const State saved = b.state;
  b.state.depth = absent.depth ? DepthState{.test = true, .compare = Compare::kNever} : kWriteDepth;
  b.state.stencil = Stamp(0x3e);
  if (absent.depth) b.state.stencil.front.on_depth_fail = StencilOp::kInvert;
  if (absent.stencil)
    b.state.stencil.front = {Compare::kNever, StencilOp::kInvert, StencilOp::kInvert,
                             StencilOp::kInvert};
  b.state.color = Tint(8);
  b.Quad({20, 3, 9, 26}, 0.375F);
  // And tests that pass, and would write.
  b.state.depth = kWriteDepth;
  b.state.stencil = Stamp(0xb1);
  b.Quad({1, 27, 18, 4}, 0.625F);
  b.state = saved;
}

void AddFormats(CaseList& list) {
  using enum DepthFormat;
  for (const DepthFormat format : {kD16S8, kD16, kD24, kD32F, kS8}) {
    const Planes held = PlanesOf(format);
    AddPass(list, fmt::format("format.{}", format),
            fmt::format(
                "{} is cleared, tested and written, and the test of a plane that it lacks passes.",
                format),
            [=](FrameBuilder& b) {
              b.frame().target.depth_format = format;
              Paint(b);
              b.Add(Only((held.depth ? 2 : 0) + (held.stencil ? 4 : 0),
                         Clear{{}, 0.625F, 0x96, kOddPart}));
              Exercise(b);
              DrawThroughAbsentTests(b, {.depth = !held.depth, .stencil = !held.stencil});
            });
  }
  for (const DepthFormat format : {kD16, kD24, kD32F}) {
    AddPass(
        list, fmt::format("bias.{}", format),
        fmt::format("A constant bias takes the step of {} after a pass on another format.", format),
        [=](FrameBuilder& b) {
          const SurfaceView depth = NewDepthStencil(b, format);
          if (format != kD16) b.frame().target.depth_format = kD16;
          b.Add(Only(3, kClearAll));
          b.state.depth = {.test = true, .compare = Compare::kAlways, .bias_constant = 64};
          b.Quad(kOddPart, 0.75F);
          InPass(b, PassOn(b, kColorView, depth, LoadOp::kClear),
                 [](FrameBuilder& in) { in.Quad(kOddPart, 0.75F); });
          CaptureView(b, "other", depth);
        },
        {.color = true, .depth = true});
  }
}

void AddAttachments(CaseList& list) {
  AddPass(list, "color_alone", "Without depth and stencil attachments, both tests pass.",
          [](FrameBuilder& b) {
            Paint(b);
            InPass(b, PassOn(b, kColorView, {}),
                   [](FrameBuilder& in) { DrawThroughAbsentTests(in, kBothAspects); });
          });
  AddPass(list, "no_color", "A pass without colour leaves depth and stencil for the next one.",
          [](FrameBuilder& b) {
            b.Add(kClearAll);
            PaintSurface(b, kDepthView, 1);
            Exercise(b);
          });
  for (const NamedPlanes& each : kAspects) {
    for (const LoadOp load : {LoadOp::kLoad, LoadOp::kClear}) {
      AddPass(list, fmt::format("one_aspect.{}.{}", each.name, load),
              fmt::format("With only the {} of a packed surface attached, the other aspect is "
                          "neither tested nor changed.",
                          each.name),
              [=](FrameBuilder& b) {
                Paint(b);
                BeginPass pass = PassOn(b, kColorView, kDepthView, load, 0, each.planes);
                pass.color = Attachment{kColorView};
                InPass(b, pass, [&](FrameBuilder& in) {
                  DrawThroughAbsentTests(in, OtherAspect(each.planes));
                });
                Exercise(b);
              });
    }
  }
  using Formats = std::array<DepthFormat, 2>;
  using enum DepthFormat;
  for (const Formats& formats : {Formats{kD24, kS8}, Formats{kD24S8, kD24S8}}) {
    AddPass(
        list, fmt::format("separate.{}_{}", formats[0], formats[1]),
        "Depth and stencil work together from two surfaces.",
        [=](FrameBuilder& b) {
          const std::array views{NewDepthStencil(b, formats[0]), NewDepthStencil(b, formats[1])};
          BeginPass pass = PassOn(b, kColorView, views[0], LoadOp::kClear);
          pass.stencil = Attachment{views[1], LoadOp::kClear};
          InPass(b, pass, [](FrameBuilder& in) {
            Paint(in);
            Exercise(in);
          });
          CaptureView(b, "first", views[0]);
          CaptureView(b, "second", views[1]);
        },
        kColorPlane);
  }
}

void AddInTurn(CaseList& list) {
  AddPass(
      list, "in_turn.same_state",
      "State that a pass has no attachment for acts again after it, though it is not set again.",
      [](FrameBuilder& b) {
        const SurfaceView depth_alone = NewDepthStencil(b, DepthFormat::kD16);
        Paint(b);
        b.state = {.depth = {.test = true},
                   .stencil = kCountOutcome,
                   .blend = Blend::kAdd,
                   .layout = kBuilderLayout,
                   .color = {0.125F, 0, 0, 0}};
        int band = 0;
        const auto draw = [&](FrameBuilder& in) { in.Quad(Band(in, band++, 4), 0.59375F); };
        draw(b);
        for (const BeginPass& pass : {PassOn(b, kColorView, {}), PassOn(b, kColorView, depth_alone),
                                      PassOn(b, {}, kDepthView)}) {
          InPass(b, pass, draw);
          draw(b);
        }
      });
  AddPass(
      list, "in_turn.state_set_without",
      "State that is set while its attachment is absent acts in the next pass.",
      [](FrameBuilder& b) {
        const SurfaceView depth_alone = NewDepthStencil(b, DepthFormat::kD16);
        Paint(b);
        int band = 0;
        const auto draw = [&](FrameBuilder& in) { in.Quad(Band(in, band++, 3), 0.59375F); };
        for (const BeginPass& pass : {PassOn(b, kColorView, {}), PassOn(b, kColorView, depth_alone),
                                      PassOn(b, {}, kDepthView)}) {
          InPass(b, pass, [&](FrameBuilder& in) {
            const bool odd = band % 4 != 0;
            in.state = {
                .depth = {.test = true, .compare = odd ? Compare::kGreater : Compare::kLess},
                .stencil = kCountOutcome,
                .blend = odd ? Blend::kAlpha : Blend::kAdd,
                .layout = kBuilderLayout,
                .color = {0.125F, 0, 0, 0.5F}};
            draw(in);
          });
          draw(b);
        }
      });
  AddPass(list, "in_turn.depth_buffers", "Three depth buffers take turns under one colour buffer.",
          [](FrameBuilder& b) {
            const std::array views{kDepthView, NewDepthStencil(b), NewDepthStencil(b)};
            for (int i = 0; i < 3; ++i)
              InPass(b, PassOn(b, kColorView, views[i]), [&](FrameBuilder& in) { Paint(in, i); });
            for (const SurfaceView& view : views)
              InPass(b, PassOn(b, kColorView, view), [](FrameBuilder& in) { Exercise(in); });
            CaptureView(b, "second", views[1]);
            CaptureView(b, "third", views[2]);
          });
  AddPass(list, "in_turn.color_buffers", "Two colour buffers take turns over one depth buffer.",
          [](FrameBuilder& b) {
            const SurfaceView other = NewColor(b);
            Paint(b);
            InPass(b, PassOn(b, other, kDepthView), [](FrameBuilder& in) { Exercise(in); });
            Exercise(b, kStencilPlane);
            CaptureView(b, "other", other);
          });
  AddPass(list, "in_turn.sizes",
          "A viewport and a scissor keep their place on a taller surface, and back.",
          [](FrameBuilder& b) {
            const SurfaceView color{b.AddSurface({64, 128, SurfaceKind::kColor})};
            const SurfaceView depth{b.AddSurface({64, 128})};
            b.state = {.stencil = kCount,
                       .viewport = Rect{8, 4, 16, 16},
                       .scissor_test = true,
                       .scissor = kOddPart,
                       .layout = kBuilderLayout};
            const Draw draw = b.Store(QuadCorners({8, 4, 16, 16}));
            b.Add(draw);
            InPass(b, PassOn(b, color, depth), [&](FrameBuilder& in) { in.Add(draw); });
            b.Add(draw);
            CaptureView(b, "taller", depth, kStencilPlane);
          });
  for (const NamedPlanes& each : kAspects) {
    AddPass(list, fmt::format("clear_between.{}", each.name),
            fmt::format("A pass that clears {} is not merged with the one before it.", each.name),
            [each](FrameBuilder& b) {
              InPass(b, PassOn(b, kColorView, kDepthView, LoadOp::kClear),
                     [](FrameBuilder& in) { Paint(in); });
              BeginPass pass = PassOn(b, kColorView, kDepthView, LoadOp::kLoad, 1);
              (each.planes.depth ? pass.depth : pass.stencil)->load = LoadOp::kClear;
              InPass(b, pass, [](FrameBuilder& in) { Exercise(in); });
            });
  }
}

// What a pass does with one aspect. Loading nothing and storing nothing would show nothing.
struct Ends {
  const char* name;
  LoadOp load;
  StoreOp store;
};
constexpr std::array kEnds{Ends{"load", LoadOp::kLoad, StoreOp::kStore},
                           Ends{"clear", LoadOp::kClear, StoreOp::kStore},
                           Ends{"no_load", LoadOp::kDiscard, StoreOp::kStore},
                           Ends{"no_store", LoadOp::kLoad, StoreOp::kDiscard},
                           Ends{"clear_no_store", LoadOp::kClear, StoreOp::kDiscard}};

void DrawWithEnds(FrameBuilder& b, const Ends& depth, const Ends& stencil, bool draws) {
  const SurfaceView view = NewDepthStencil(b);
  PaintSurface(b, view, view.surface);
  BeginPass pass = PassOn(b, kColorView, view, LoadOp::kLoad, view.surface);
  pass.depth = {view, depth.load, depth.store};
  pass.stencil = {view, stencil.load, stencil.store};
  const Planes lost{.depth = depth.load == LoadOp::kDiscard,
                    .stencil = stencil.load == LoadOp::kDiscard};
  InPass(b, pass, [&](FrameBuilder& in) {
    if (!draws) return;
    in.state = {.depth = lost.depth ? kWriteDepth : DepthState{},
                .stencil = lost.stencil ? Stamp(0x72) : StencilState{},
                .color_mask = ColorMask::kNone,
                .layout = kBuilderLayout};
    if (lost != Planes{}) in.Quad(kWhole, 0.625F);
    in.state = {.layout = kBuilderLayout, .color = {}};
    Exercise(in);
  });
  const Planes kept{.depth = depth.store == StoreOp::kStore && (draws || !lost.depth),
                    .stencil = stencil.store == StoreOp::kStore && (draws || !lost.stencil)};
  if (kept != Planes{}) CaptureView(b, fmt::format("stencil_{}", stencil.name), view, kept);
}

void AddEndsBeside(CaseList& list, const std::string& name, const Ends& depth,
                   std::span<const Ends> stencils) {
  const auto script = [&](bool draws) {
    return [=](FrameBuilder& b) {
      b.Add(kClearAll);
      for (const Ends& stencil : stencils) DrawWithEnds(b, depth, stencil, draws);
    };
  };
  AddPass(list, "ends.depth_" + name,
          "Depth and stencil are each loaded, cleared, stored or discarded without the other.",
          script(true), kColorPlane);
  if (depth.load == LoadOp::kClear && depth.store == StoreOp::kDiscard) return;
  AddPass(list, "no_draw.depth_" + name,
          "A pass without a draw still clears, and keeps what it does not clear or discard.",
          script(false), {});
}

void AddEnds(CaseList& list) {
  // Those that discard nothing get cases of their own, for devices that cannot.
  const std::span<const Ends> keeping = std::span(kEnds).first(2);
  const std::span<const Ends> discarding = std::span(kEnds).subspan(2);
  for (const Ends& depth : keeping) {
    AddEndsBeside(list, depth.name, depth, keeping);
    AddEndsBeside(list, fmt::format("{}.stencil_discarded", depth.name), depth, discarding);
  }
  for (const Ends& depth : discarding) AddEndsBeside(list, depth.name, depth, kEnds);
  for (const std::optional<DepthFormat> format :
       {std::optional<DepthFormat>(), std::optional(DepthFormat::kD32FS8)}) {
    AddPass(list, format ? "area.d32fs8" : "area.clear", "A pass clears only its area.",
            [format](FrameBuilder& b) {
              b.frame().target.depth_format = format;
              Paint(b);
              BeginPass pass = PassOn(b, kColorView, kDepthView, LoadOp::kClear);
              pass.area = b.state.scissor = kOddPart;
              b.state.scissor_test = true;
              InPass(b, pass, [](FrameBuilder& in) { Exercise(in); });
            });
  }
  AddPass(list, "area.discard", "A pass discards nothing outside its area.", [](FrameBuilder& b) {
    Paint(b);
    BeginPass pass = PassOn(b, kColorView, kDepthView, LoadOp::kDiscard);
    pass.area = kOddPart;
    pass.depth->store = pass.stencil->store = StoreOp::kDiscard;
    InPass(b, pass);
    b.Add(Clear{Tint(7), 0.375F, 0x96, kOddPart});
  });
  AddPass(list, "clear_ignores_state",
          "A pass's clear ignores write masks, scissor and viewport, and leaves them set.",
          [](FrameBuilder& b) {
            Paint(b);
            b.state = {.depth = kTestDepth,
                       .stencil = Stamp(0xff),
                       .viewport = Rect{8, 4, 16, 16},
                       .scissor_test = true,
                       .scissor = kOddPart,
                       .color_mask = static_cast<ColorMask>(0b0110),
                       .layout = kBuilderLayout};
            b.state.stencil.front.write_mask = 0x0c;
            b.Quad({8, 4, 16, 4}, 0.125F);
            InPass(b, PassOn(b, kColorView, kDepthView, LoadOp::kClear),
                   [](FrameBuilder& in) { in.Quad({8, 4, 16, 16}, 0.125F); });
          });
}

void AddReadOnly(CaseList& list) {
  for (const NamedPlanes& each : {kAspects[0], kAspects[1], NamedPlanes{"both", kBothAspects}}) {
    for (const bool asks_to_write : {false, true}) {
      AddPass(list, fmt::format("read_only.{}{}", each.name, asks_to_write ? ".d3d11" : ""),
              asks_to_write ? "A read-only view drops the writes that the state asks for."
                            : "A read-only aspect is still tested, and the other can be written.",
              [=](FrameBuilder& b) {
                if (asks_to_write) b.frame().api = Api::kDirect3d11;
                Paint(b);
                BeginPass pass = PassOn(b, kColorView, kDepthView);
                pass.depth->read_only = each.planes.depth;
                pass.stencil->read_only = each.planes.stencil;
                const Planes written{.depth = asks_to_write || !each.planes.depth,
                                     .stencil = asks_to_write || !each.planes.stencil};
                InPass(b, pass, [&](FrameBuilder& in) { Exercise(in, written); });
                b.state = {.depth = kWriteDepth, .stencil = kCount, .layout = kBuilderLayout};
                b.Quad({1, 27, 18, 4}, 0.625F);
              });
    }
  }
}

// Paints every level and layer, changes one, and captures them all.
void AddSubresources(CaseList& list, const char* name, const char* purpose,
                     const Surface& surface) {
  AddPass(
      list, name, purpose,
      [surface](FrameBuilder& b) {
        const SurfaceId id = b.AddSurface(surface);
        std::vector<SurfaceView> views(static_cast<std::size_t>(surface.levels) * surface.layers);
        for (int i = 0; i < std::ssize(views); ++i)
          views[i] = {id, i % surface.levels, i / surface.levels};
        for (int i = 0; const SurfaceView& view : views) {
          InPass(b, PassOn(b, {}, view, LoadOp::kClear, i++), [&](FrameBuilder& in) {
            const Rect all = in.bounds();
            in.state = {.depth = kTestDepth, .stencil = kCountOutcome, .layout = kBuilderLayout};
            in.state.depth.write = true;
            in.Quad({all.width / 3, 0, all.width - all.width / 3, (all.height + 1) / 2}, 0.25F);
          });
        }
        BeginPass again = PassOn(b, {}, views[1], LoadOp::kLoad, 9);
        again.stencil->load = LoadOp::kClear;
        InPass(b, again);
        for (const SurfaceView& view : views)
          CaptureView(b, fmt::format("level{}_layer{}", view.level, view.layer), view);
      },
      {});
}

void AddMultiview(CaseList& list) {
  AddPass(list, "multiview.clipped", "Every view gets a triangle that is clipped.",
          [](FrameBuilder& b) {
            const SurfaceId id = b.AddSurface({.width = kSide, .height = kSide, .layers = 2});
            InPass(b, PassOn(b, {}, SurfaceView{id, 0, 0, 2}), [](FrameBuilder& in) {
              in.state.stencil = kCount;
              in.Quad({-kSide, 4, 3 * kSide - 16, 8});
            });
            for (int layer = 0; layer < 2; ++layer)
              CaptureView(b, fmt::format("layer{}", layer), {id, 0, layer}, kStencilPlane);
          },
          {});
  for (const bool draws : {false, true}) {
    AddPass(
        list, draws ? "multiview.draw" : "multiview.clear",
        "Every view gets a pass's clears and draws, and no other layer does.",
        [draws](FrameBuilder& b) {
          const SurfaceId id = b.AddSurface({.width = kSide, .height = kSide, .layers = 3});
          for (int layer = 0; layer < 3; ++layer) PaintSurface(b, {id, 0, layer}, layer);
          InPass(b, PassOn(b, {}, SurfaceView{id, 0, 1, 2}, draws ? LoadOp::kLoad : LoadOp::kClear),
                 [&](FrameBuilder& in) {
                   if (draws) Exercise(in);
                   if (draws) in.Add(Clear{.stencil = 0x96, .rect = kOddPart});
                 });
          for (int layer = 0; layer < 3; ++layer)
            CaptureView(b, fmt::format("layer{}", layer), {id, 0, layer});
        },
        {});
  }
}

void AddInvalidation(CaseList& list) {
  for (const NamedPlanes& each : kAspects) {
    AddPass(
        list, fmt::format("invalidate.{}", each.name),
        fmt::format("Discarding {} keeps the other aspect, and a later write counts.", each.name),
        [each](FrameBuilder& b) {
          Paint(b);
          b.Add(DiscardSurface{kDepthView, each.planes});
          b.Add(Capture{"other", OtherAspect(each.planes)});
          Paint(b, 1);
          b.Add(DiscardSurface{kDepthView, each.planes});
          b.state = {.depth = each.planes.depth ? kWriteDepth : DepthState{},
                     .stencil = each.planes.stencil ? Stamp(0x72) : StencilState{},
                     .layout = kBuilderLayout,
                     .color = Tint(3)};
          b.Quad(kWhole, 0.625F);
          Exercise(b);
        });
  }
  AddPass(
      list, "invalidate.after_use",
      "Discarding depth and stencil keeps the colour that was drawn through them.",
      [](FrameBuilder& b) {
        Paint(b);
        Exercise(b);
        b.Add(DiscardSurface{kDepthView, kBothAspects});
      },
      kColorPlane);
  AddPass(list, "invalidate.layer", "Discarding one layer keeps the other.",
          [](FrameBuilder& b) {
            const SurfaceId id = b.AddSurface({.width = kSide, .height = kSide, .layers = 2});
            for (int layer = 0; layer < 2; ++layer) PaintSurface(b, {id, 0, layer}, layer);
            b.Add(DiscardSurface{{id, 0, 1}, kBothAspects});
            CaptureView(b, "kept", {id});
          },
          {});
}

}  // namespace

void AddPassCases(CaseList& list) {
  AddFormats(list);
  AddAttachments(list);
  AddInTurn(list);
  AddEnds(list);
  AddReadOnly(list);
  AddSubresources(list, "levels.even", "Each level is cleared and drawn to apart from the others.",
                  {.width = 32, .height = 16, .levels = 6});
  AddSubresources(list, "levels.odd", "Levels whose sides are no powers of two keep apart.",
                  {.width = 45, .height = 27, .levels = 4});
  AddSubresources(list, "layers", "Each layer is cleared and drawn to apart from the others.",
                  {.width = 32, .height = 32, .layers = 3});
  AddSubresources(list, "levels_and_layers", "Levels of several layers keep apart.",
                  {.width = 37, .height = 21, .levels = 2, .layers = 2});
  AddMultiview(list);
  AddInvalidation(list);
}

}  // namespace gnomon

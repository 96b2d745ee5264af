// A window beside other surfaces. variant_cases.cc draws older cases in one.
#include <fmt/format.h>

#include <utility>

#include "conformance/cases/lattice/surface_stock.h"

namespace gnomon {
namespace {

void AddWindow(CaseList& list, const std::string& name, std::string purpose,
               CaseList::Script script, Planes captured = kAllPlanes) {
  list.Add(
      "window." + name, std::move(purpose), kSmall,
      [script = std::move(script)](FrameBuilder& b) {
        b.frame().target.window = true;
        script(b);
      },
      captured);
}

// All of it depends on which way up the surface is.
void DrawUpright(FrameBuilder& b) {
  b.state = {.stencil = {true,
                         true,
                         {.on_pass = StencilOp::kIncrementWrap},
                         {.on_pass = StencilOp::kDecrementWrap}},
             .viewport = Rect{8, 4, 16, 16},
             .scissor_test = true,
             .scissor = kOddPart,
             .layout = kBuilderLayout,
             .color = Tint(5)};
  b.Triangles(BothWindings({8, 4, 16, 16}));
}

void AddWindowBlits(CaseList& list) {
  for (const bool inwards : {true, false}) {
    for (const NamedPlanes& each :
         {NamedPlanes{"color", kColorPlane}, NamedPlanes{"depth_stencil", kBothAspects}}) {
      AddWindow(list, fmt::format("blit.{}.{}", inwards ? "to" : "from", each.name),
                "A blit between a window and another surface keeps the image upright.",
                [=](FrameBuilder& b) {
                  const SurfaceView other = each.planes.color ? NewColor(b) : NewDepthStencil(b);
                  const SurfaceView own = each.planes.color ? kColorView : kDepthView;
                  Paint(b);
                  PaintSurface(b, other, 1);
                  b.Add(CopySurface{CopyCall::kBlit,
                                    each.planes,
                                    inwards ? other : own,
                                    inwards ? own : other,
                                    kOddPart,
                                    {10, 17, kOddPart.width, kOddPart.height}});
                  CaptureView(b, "other", other);
                });
    }
  }
}

}  // namespace

void AddWindowCases(CaseList& list) {
  for (const DepthFormat format : {DepthFormat::kD16, DepthFormat::kD24}) {
    AddWindow(list, fmt::format("no_stencil.{}", format),
              "In a window without stencil, the stencil test passes.", [format](FrameBuilder& b) {
                b.frame().target.depth_format = format;
                Paint(b);
                b.state.stencil = {.test = true, .front = {.compare = Compare::kNever}};
                b.Quad(kOddPart);
                Exercise(b);
              });
  }
  AddWindow(list, "present", "Clears and state work in each frame after a present.",
            [](FrameBuilder& b) {
              for (int turn = 0; turn < 3; ++turn) {
                if (turn > 0) b.Add(EndFrame{});
                b.Add(Clear{Tint(turn), 0.625F, 0x40 + turn});
                DrawUpright(b);
              }
            });
  AddWindow(list, "in_turn",
            "Facing, viewport and scissor keep their sense between a window and another surface.",
            [](FrameBuilder& b) {
              const SurfaceView color = NewColor(b);
              const SurfaceView depth = NewDepthStencil(b);
              b.Add(kClearAll);
              DrawUpright(b);
              InPass(b, PassOn(b, color, depth), DrawUpright);
              DrawUpright(b);
              CaptureView(b, "off_screen", depth, kStencilPlane);
            });
  AddWindowBlits(list);
  AddWindow(
      list, "resolve", "A resolve into a window keeps the image upright.",
      [](FrameBuilder& b) {
        const SurfaceView color = NewColor(b, 4);
        PaintSurface(b, color, 1);
        b.Add(CopySurface{CopyCall::kResolve, kColorPlane, color, kColorView, kWhole, kWhole});
      },
      kColorPlane);
  for (const Readback way : {Readback::kBuffer, Readback::kPacked}) {
    AddWindow(list, fmt::format("readback.{}", way), "This way to read a window keeps it upright.",
              [way](FrameBuilder& b) {
                Paint(b);
                b.Add(Capture{.name = "both", .planes = kBothAspects, .way = way});
              },
              {});
  }
  AddWindow(
      list, "fetch", "A draw in a window fetches at its own pixel.",
      [](FrameBuilder& b) {
        const SurfaceView counts = NewDepthStencil(b);
        PaintSurface(b, counts, 1);
        b.state.fetch = Fetch{.from = counts, .dy = 1};
        b.Quad(kWhole);
      },
      kColorPlane);
}

}  // namespace gnomon

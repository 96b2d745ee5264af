// Ways to change or read depth and stencil behind the back of what a driver remembers about them.
#include <fmt/format.h>

#include <bit>
#include <utility>

#include "conformance/cases/histories/steps.h"
#include "conformance/cases/lattice/surface_stock.h"

namespace gnomon {
namespace {

constexpr Rect kMovedPart{3, 5, 50, 21};
constexpr State kCounting{.depth = {.test = true}, .stencil = kCountOutcome};

// What is copied or uploaded: bands of blocks that are nearer and farther than any cell.
constexpr float BandDepth(int y) { return y / 8 % 2 == 0 ? 0.96875F : 0.03125F; }
constexpr std::uint8_t BandStencil(int y) { return 0x47 + 0x21 * (y / 8); }

SurfaceView Another(Stage& stage, const std::string& name, int samples = 0) {
  FrameBuilder& b = stage.builder();
  return {stage.Shared(
      name, [&] { return NewDepthStencil(b, b.frame().target.depth_format, samples).surface; })};
}

// Those of the aspects that the target has.
Planes Held(Stage& stage, const Planes& aspects = kBothAspects) {
  const Planes held = stage.builder().frame().target.planes();
  return {.depth = aspects.depth && held.depth, .stencil = aspects.stencil && held.stencil};
}

SurfaceView Bands(Stage& stage, int samples = 0) {
  return {stage.Shared(fmt::format("bands {}", samples), [&] {
    const SurfaceView view = Another(stage, fmt::format("source {}", samples), samples);
    InPass(stage.builder(), PassOn(stage.builder(), {}, view), [&](FrameBuilder& /*b*/) {
      for (int y = 0; y < kHistoryTile.height; y += 8)
        stage.Erase({{}, BandDepth(y), BandStencil(y), Rect{0, y, kHistoryTile.width, 8}});
    });
    return view.surface;
  })};
}

HistoryStep Writing(std::string name, const Planes& wipes, std::function<void(Stage&)> play) {
  return {.name = std::move(name),
          .kind = HistoryStep::Kind::kWrite,
          .play = std::move(play),
          .wipes = wipes};
}

HistoryStep CopyIn(std::string name, CopyCall call, const Planes& planes, const Rect& rect) {
  return Writing(std::move(name), rect == kHistoryTile ? planes : Planes{}, [=](Stage& stage) {
    const Rect placed = stage.Placed(rect);
    const SurfaceView from = Bands(stage, call == CopyCall::kResolve ? 4 : 0);
    stage.builder().Add(CopySurface{call, Held(stage, planes), from, kDepthView, placed, placed});
  });
}

// To a target of D24S8 or D32FS8.
HistoryStep UploadIn(std::string name, const Rect& rect) {
  return Writing(
      std::move(name), rect == kHistoryTile ? kBothAspects : Planes{}, [=](Stage& stage) {
        const auto [left, top, width, height] = stage.Placed(rect);
        const bool is_float = stage.builder().frame().target.depth_format == DepthFormat::kD32FS8;
        Texels texels{.depth = Image<StoredDepth>::Filled(width, height),
                      .stencil = Image<std::uint8_t>::Filled(width, height)};
        for (int i = 0; i < width * height; ++i) {
          const float depth = BandDepth(top + i / width);
          texels.depth.pixels[i] = is_float ? std::bit_cast<StoredDepth>(depth)
                                            : static_cast<StoredDepth>(double{depth} * kMaxD24);
          texels.stencil.pixels[i] = BandStencil(top + i / width);
        }
        stage.builder().Add(UpdateSurface{kDepthView, left, top, std::move(texels)});
      });
}

void AddTransferSteps(std::vector<HistoryStep>& steps) {
  steps.push_back(CopyIn("blit_in", CopyCall::kBlit, kBothAspects, kHistoryTile));
  steps.push_back(CopyIn("blit_in_part", CopyCall::kBlit, kBothAspects, kMovedPart));
  steps.push_back(CopyIn("copy_in", CopyCall::kCopy, kBothAspects, kHistoryTile));
  steps.push_back(CopyIn("resolve_in", CopyCall::kResolve, kBothAspects, kHistoryTile));
  steps.push_back(UploadIn("upload", kHistoryTile));
  steps.push_back(UploadIn("upload_part", kMovedPart));
  steps.push_back({"blit_out", HistoryStep::Kind::kPause, [](Stage& stage) {
                     const Rect all = stage.Placed(kHistoryTile);
                     stage.builder().Add(CopySurface{CopyCall::kBlit, kBothAspects, kDepthView,
                                                     Another(stage, "sink"), all, all});
                   }});
  // The source has only been cleared, which a driver may not yet have done.
  for (const int samples : {1, 4}) {
    const char* name = samples == 1 ? "blit_in_cleared" : "resolve_in_cleared";
    steps.push_back(Writing(name, kBothAspects, [=](Stage& stage) {
      FrameBuilder& b = stage.builder();
      const SurfaceView from = Another(stage, name, samples);
      InPass(b, PassOn(b, {}, from, LoadOp::kClear, 2 + stage.draws() % 2));
      b.Add(CopySurface{samples == 1 ? CopyCall::kBlit : CopyCall::kResolve, kBothAspects, from,
                        kDepthView, b.bounds(), b.bounds()});
    }));
  }
  for (const auto& [name, planes] : kAspects) {
    steps.push_back(
        CopyIn(fmt::format("aspect_in_{}", name), CopyCall::kBlit, planes, kHistoryTile));
  }
}

// What is discarded is at once written again, by a clear or by a draw.
void AddDiscardSteps(std::vector<HistoryStep>& steps) {
  for (const NamedPlanes& each : {kAspects[0], kAspects[1], NamedPlanes{"both", kBothAspects}}) {
    const Planes planes = each.planes;
    steps.push_back(Writing(fmt::format("discard_{}_clear", each.name), planes, [=](Stage& stage) {
      stage.builder().Add(DiscardSurface{kDepthView, planes});
      stage.Erase(Only((planes.depth ? 2 : 0) + (planes.stencil ? 4 : 0), {{}, 0.75F, 7}));
    }));
    steps.push_back(Writing(fmt::format("discard_{}_draw", each.name), planes, [=](Stage& stage) {
      FrameBuilder& b = stage.builder();
      b.state = {.depth = planes.depth ? kWriteDepth : DepthState{},
                 .stencil = planes.stencil ? Stamp(10) : StencilState{},
                 .color_mask = ColorMask::kNone,
                 .layout = kBuilderLayout};
      b.Add(DiscardSurface{kDepthView, planes});
      b.Quad(b.bounds(), 0.78125F);
    }));
  }
}

HistoryStep DrawInPass(std::string name, const State& state,
                       std::function<BeginPass(Stage&)> pass_of) {
  HistoryStep step = StepThatDraws(std::move(name), state);
  step.play = [state, pass_of = std::move(pass_of)](Stage& stage) {
    InPass(stage.builder(), pass_of(stage), [&](FrameBuilder& /*b*/) { stage.DrawCells(state); });
  };
  return step;
}

BeginPass PassThatClears(Stage& stage, const Planes& cleared) {
  BeginPass pass = PassOn(stage.builder(), kColorView, kDepthView, LoadOp::kLoad, 2);
  if (cleared.depth) pass.depth->load = LoadOp::kClear;
  if (cleared.stencil) pass.stencil->load = LoadOp::kClear;
  return pass;
}

void AddPassSteps(std::vector<HistoryStep>& steps) {
  steps.push_back(DrawInPass("pass_no_depth", kCounting,
                             [](Stage& stage) { return PassOn(stage.builder(), kColorView, {}); }));
  steps.push_back(DrawInPass("pass_no_color", kCounting,
                             [](Stage& stage) { return PassOn(stage.builder(), {}, kDepthView); }));
  steps.push_back(DrawInPass("pass_other_depth", kCounting, [](Stage& stage) {
    return PassOn(stage.builder(), kColorView, Another(stage, "other"), LoadOp::kLoad);
  }));
  steps.back().play = [draw = steps.back().play](Stage& stage) {
    InPass(stage.builder(),
           PassOn(stage.builder(), {}, Another(stage, "other"), LoadOp::kClear, 1));
    draw(stage);
  };
  for (const auto& [name, planes] : kAspects) {
    const auto clearing = [cleared = planes](Stage& stage) {
      return PassThatClears(stage, cleared);
    };
    steps.push_back(DrawInPass(fmt::format("pass_clears_{}", name), kCounting, clearing));
    steps.back().wipes = planes;
    steps.push_back(Writing(fmt::format("pass_only_clears_{}", name), planes,
                            [=](Stage& stage) { InPass(stage.builder(), clearing(stage)); }));
  }
  steps.push_back(DrawInPass("read_only_depth", {.depth = kTestDepth, .stencil = kCountOutcome},
                             [](Stage& stage) {
                               BeginPass pass = PassThatClears(stage, {});
                               pass.depth->read_only = true;
                               return pass;
                             }));
  for (const Plane plane : {Plane::kDepth, Plane::kStencil}) {
    const Fetch fetch{.plane = plane,
                      .use = plane == Plane::kDepth ? FetchUse::kColor : FetchUse::kLitShare};
    HistoryStep step =
        DrawInPass(fmt::format("fetch_{}", plane), {.fetch = fetch},
                   [](Stage& stage) { return PassOn(stage.builder(), kColorView, {}); });
    step.play = [draw = step.play](Stage& stage) {
      draw(stage);
      stage.builder().state.fetch.reset();
    };
    steps.push_back(step);
  }
}

// Two layers or two levels of one surface, about which a driver may keep one record. The last step
// of such a history brings half of each to the target.
void AddTwinSteps(std::vector<HistoryStep>& steps, const std::string& twins, bool levels) {
  const auto view = [=](Stage& stage, int twin) {
    const SurfaceId id = stage.Shared(twins, [&] {
      const int scale = levels ? 2 : 1;
      return stage.builder().AddSurface({.width = scale * kHistoryTile.width,
                                         .height = scale * kHistoryTile.height,
                                         .levels = scale,
                                         .layers = 3 - scale});
    });
    return SurfaceView{id, levels ? twin : 0, levels ? 0 : twin};
  };
  const auto clear = [=](Stage& stage, int twin, int number) {
    InPass(stage.builder(), PassOn(stage.builder(), {}, view(stage, twin), LoadOp::kClear, number));
  };
  steps.push_back(Writing("open_" + twins, {}, [=](Stage& stage) {
    for (const int twin : {0, 1}) clear(stage, twin, 3 - twin);
  }));
  for (const int twin : {0, 1}) {
    steps.push_back(Writing(fmt::format("{}_clear_{}", twins, twin), kBothAspects,
                            [=](Stage& stage) { clear(stage, twin, 2 + twin); }));
    steps.push_back(Writing(fmt::format("part_of_{}_{}", twins, twin), {}, [=](Stage& stage) {
      // On the larger level, it has the size of the smaller.
      const Rect part = levels && twin == 0 ? kHistoryTile : kMovedPart;
      InPass(stage.builder(), PassOn(stage.builder(), {}, view(stage, twin)),
             [&](FrameBuilder& b) { b.Add(Clear{{}, 0.28125F, 0x1c, part}); });
    }));
    steps.push_back(
        Writing(fmt::format("into_{}_{}", twins, twin), kBothAspects, [=](Stage& stage) {
          stage.builder().Add(CopySurface{levels ? CopyCall::kBlit : CopyCall::kCopy, kBothAspects,
                                          Bands(stage), view(stage, twin), kHistoryTile,
                                          kHistoryTile});
        }));
    State state = kCounting;
    state.color_mask = ColorMask::kNone;
    steps.push_back(DrawInPass(fmt::format("{}_draw_{}", twins, twin), state, [=](Stage& stage) {
      return PassOn(stage.builder(), {}, view(stage, twin));
    }));
  }
  steps.push_back(Writing("show_" + twins, {}, [=](Stage& stage) {
    for (const int twin : {0, 1}) {
      const Rect from{levels && twin == 0 ? 8 : 0, 0, kHistoryTile.width, 16};
      stage.builder().Add(CopySurface{CopyCall::kBlit,
                                      kBothAspects,
                                      view(stage, twin),
                                      kDepthView,
                                      from,
                                      {0, 16 * twin, from.width, from.height}});
    }
  }));
}

// A surface that no earlier history has used. A driver may change a surface's layout for good when
// it is first fetched or cleared. Every pass has the target's colour, and so one framebuffer.
SurfaceView Own(Stage& stage) { return Another(stage, fmt::format("own {}", stage.played())); }

BeginPass PassOnOwn(Stage& stage) { return PassOn(stage.builder(), kColorView, Own(stage)); }

// The first step of such a history writes all of the surface, and the last brings it to the target.
void AddOwnSurfaceWrites(std::vector<HistoryStep>& steps) {
  const auto add = [&](const char* name, const Clear& clear) {
    steps.push_back(StepThatClears(name, clear));
    steps.back().play = [clear](Stage& stage) {
      InPass(stage.builder(), PassOnOwn(stage), [&](FrameBuilder& /*b*/) { stage.Erase(clear); });
    };
  };
  add("open_own", {{}, 0.71875F, 0x93});
  add("own_to_0", {{}, 0, 0});
  add("own_to_1", {{}, 1, 0});
  add("own_to_other", {{}, 0.28125F, 0x4c});
  add("own_depth", {.depth = 0.90625F});
  add("own_stencil", {.stencil = 0xe1});
  add("own_part", {{}, 0.40625F, 0x2a, kMovedPart});
  steps.push_back(Writing("own_blit", kBothAspects, [](Stage& stage) {
    stage.builder().Add(CopySurface{CopyCall::kBlit, Held(stage), Bands(stage), Own(stage),
                                    kHistoryTile, kHistoryTile});
  }));
  steps.push_back(Writing("show_own", {}, [](Stage& stage) {
    // The wait keeps the race of fetch.then_clear_and_blit from hiding what these histories test.
    stage.builder().Add(EndFrame{});
    stage.builder().Add(CopySurface{CopyCall::kBlit, Held(stage), Own(stage), kDepthView,
                                    kHistoryTile, kHistoryTile});
  }));
}

HistoryStep FetchOfOwn(Plane plane, bool attached) {
  return {.name = fmt::format("own_{}_{}", attached ? "attached" : "fetch", plane),
          .play = [=](Stage& stage) {
            FrameBuilder& b = stage.builder();
            BeginPass pass = attached ? PassOnOwn(stage) : PassOn(b, kColorView, {});
            if (pass.depth) pass.depth->read_only = true;
            if (pass.stencil) pass.stencil->read_only = true;
            const State state{.fetch = Fetch{Own(stage), plane}};
            InPass(b, pass, [&](FrameBuilder& /*b*/) { stage.DrawCells(state); });
            b.state.fetch.reset();
          }};
}

void AddOwnSurfaceDraws(std::vector<HistoryStep>& steps) {
  steps.push_back(DrawInPass("own_draw", kCounting, PassOnOwn));
  steps.back().state = {};  // It asks nothing of the target's depth.
  for (const Plane plane : {Plane::kDepth, Plane::kStencil}) {
    for (const bool attached : {false, true}) steps.push_back(FetchOfOwn(plane, attached));
  }
}

}  // namespace

std::vector<HistoryStep> EverySurfaceStep() {
  std::vector<HistoryStep> steps;
  for (const auto add :
       {AddTransferSteps, AddDiscardSteps, AddPassSteps, AddOwnSurfaceWrites, AddOwnSurfaceDraws})
    add(steps);
  AddTwinSteps(steps, "layers", /*levels=*/false);
  AddTwinSteps(steps, "levels", /*levels=*/true);
  return steps;
}

}  // namespace gnomon

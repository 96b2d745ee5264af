// Multisampling: coverage, masks and resolves. variant_cases.cc draws older cases with samples.
#include <fmt/format.h>

#include <utility>

#include "conformance/cases/lattice/surface_stock.h"

namespace gnomon {
namespace {

// The target has the samples, and starts cleared.
void AddSampled(CaseList& list, int samples, const std::string& name, std::string purpose,
                CaseList::Script script, Planes captured = kAllPlanes) {
  list.Add(
      fmt::format("samples.{}.{}", samples, name), std::move(purpose), kSmall,
      [samples, script = std::move(script)](FrameBuilder& b) {
        b.frame().target.samples = samples;
        b.Add(kClearAll);
        script(b);
      },
      captured);
}

// Makes the samples of a pixel differ in every plane: along edges, and all over the lower rows,
// where the least, the greatest and the first are three different samples.
void PaintSamples(FrameBuilder& b, int samples) {
  Paint(b);
  const State saved = std::exchange(b.state, {.depth = kWriteDepth, .layout = kBuilderLayout});
  for (int sample = 0; sample < samples; ++sample) {
    const int rank = (3 * sample + 1) % samples;
    b.state.sample_mask = static_cast<std::uint8_t>(1 << sample);
    b.state.stencil = Stamp(0x61 + 0x11 * rank);
    b.state.color = Tint(sample);
    b.Quad({1, 22, 28, 9}, 0.125F + 0.09375F * static_cast<float>(rank));
  }
  b.state = saved;
}

// Hardware builds a coarse depth from what a pass loads, by other code for each layout.
void AddLoadedBlocks(CaseList& list, int samples, DepthFormat format) {
  list.Add(
      fmt::format("samples.{}.loaded_blocks.{}", samples, format),
      "A pass tests against the depth that it loads, which differs from block to block.", kSmall,
      [=](FrameBuilder& b) {
        b.frame().target = {kSide, kSide, format, samples};
        b.Add(Clear{.color = Tint(0), .depth = 0.75F});
        b.state.depth = {.test = true};
        for (int block = 0; block < 16; block += 3)
          b.Quad({8 * (block % 4), 8 * (block / 4), 8, 8}, 0.25F);
        b.state.depth.write = false;
        b.state.blend = Blend::kAdd;
        for (const Compare compare : {Compare::kLess, Compare::kGreater}) {
          b.Add(EndFrame{});
          b.state.depth.compare = compare;
          b.state.color = {compare == Compare::kLess ? 0.25F : 0, 0.125F, 0, 0};
          b.Quad(kWhole, 0.5F);
        }
      },
      kColorPlane);
}

void AddForEachCount(CaseList& list, int samples) {
  AddSampled(list, samples, "coverage",
             "Each sample is covered, tested and given its depth at its own position.",
             [](FrameBuilder& b) {
               Paint(b);
               Exercise(b);
             });
  AddSampled(
      list, samples, "mask", "Each bit of the sample mask governs its own sample, and no clear.",
      [samples](FrameBuilder& b) {
        PaintSamples(b, samples);
        b.state.stencil = kCount;
        b.state.sample_mask = 0;
        b.Quad(kWhole);
        b.Add(Clear{.depth = 0.375F, .stencil = 0x18, .rect = kOddPart});
        b.state.sample_mask = 0xff;
        b.Quad({0, 0, 9, kSide});
      },
      kBothAspects);
  AddSampled(
      list, samples, "ties", "Shared edges through samples cover each once.",
      [](FrameBuilder& b) {
        // The inner edges stand on each sixteenth of a pixel in turn.
        Corners strip;
        for (int i = 0; i < 17; ++i) strip = strip + QuadCorners({i + 2, 2, 1, 28});
        for (Corner& corner : strip)
          corner.x += (corner.x - 2) / 16 - (corner.x > 18 ? 0.0625F : 0);
        b.state.stencil = kCount;
        b.Triangles(strip);
        for (Corner& corner : strip) std::swap(corner.x, corner.y);
        b.Triangles(strip);
      },
      kStencilPlane);
  AddSampled(
      list, samples, "resolve.color",
      "A resolve gives each pixel a colour between those of its samples.",
      [](FrameBuilder& b) {
        const SurfaceView resolved = NewColor(b, 1);
        Paint(b);
        b.Add(CopySurface{CopyCall::kResolve, kColorPlane, kColorView, resolved, kWhole, kWhole});
        CaptureView(b, "resolved", resolved);
      },
      {});
}

// Alpha is 0 in one half of the rows and 1 in the other.
void DrawCutOut(FrameBuilder& b, int column) {
  for (const int alpha : {0, 1}) {
    b.state.color = {0.5F, 0.25F, 1, static_cast<float>(alpha)};
    b.Quad({column, 16 * alpha, 7, 16}, 0.375F);
  }
}

void AddAlphaToCoverage(CaseList& list) {
  for (const ColorMask mask : {ColorMask::kAll, ColorMask::kNone}) {
    const bool writes = mask == ColorMask::kAll;
    AddSampled(
        list, 4, writes ? "alpha_to_coverage.color" : "alpha_to_coverage.no_color",
        writes ? "Alpha 0 covers no sample and alpha 1 all, only while alpha to coverage is on."
               : "Alpha to coverage guards depth and stencil when no colour is written.",
        [mask](FrameBuilder& b) {
          b.state = {.depth = kWriteDepth,
                     .stencil = kCount,
                     .color_mask = mask,
                     .layout = kBuilderLayout};
          for (int step = 0; step < 4; ++step) {
            b.state.alpha_to_coverage = step != 0 && step != 3;
            if (step == 2) b.Add(BreakPass{});
            if (step == 2) b.Add(Clear{.stencil = 9, .rect = Rect{31, 0, 1, 1}});
            DrawCutOut(b, 8 * step);
          }
        },
        kBothAspects);
  }
  AddSampled(
      list, 4, "alpha_to_coverage.no_attachment",
      "Alpha to coverage acts in a pass without colour.",
      [](FrameBuilder& b) {
        b.state = {.depth = kWriteDepth,
                   .stencil = kCount,
                   .layout = kBuilderLayout,
                   .alpha_to_coverage = true};
        InPass(b, PassOn(b, {}, kDepthView), [](FrameBuilder& in) { DrawCutOut(in, 5); });
      },
      kBothAspects);
  AddSampled(
      list, 4, "alpha_to_coverage.with_mask", "Alpha to coverage and the sample mask both act.",
      [](FrameBuilder& b) {
        b.state = {.stencil = kCount,
                   .layout = kBuilderLayout,
                   .sample_mask = 0x09,
                   .alpha_to_coverage = true};
        DrawCutOut(b, 5);
      },
      kStencilPlane);
  AddSampled(
      list, 4, "alpha_to_coverage.with_depth_output",
      "Alpha to coverage acts on a shader that writes depth, after one that does not.",
      [](FrameBuilder& b) {
        b.state = {.depth = kWriteDepth, .stencil = kCount, .layout = kBuilderLayout};
        InPass(b, PassOn(b, {}, kDepthView), [](FrameBuilder& in) {
          DrawCutOut(in, 5);
          in.state.alpha_to_coverage = true;
          in.state.depth_output = 0.75F;
          DrawCutOut(in, 15);
        });
      },
      kBothAspects);
  AddSampled(
      list, 4, "in_turn", "A sample mask holds across a pass of one sample.",
      [](FrameBuilder& b) {
        const SurfaceView single = NewDepthStencil(b, {}, 1);
        b.state = {.stencil = kCount, .layout = kBuilderLayout, .sample_mask = 0x05};
        b.Quad(Band(b, 0, 8));
        InPass(b, PassOn(b, {}, single), [](FrameBuilder& in) { in.Quad(kOddPart); });
        b.Quad(Band(b, 2, 8));
        CaptureView(b, "single", single, kStencilPlane);
      },
      kStencilPlane);
  AddSampled(
      list, 4, "mask_set_without",
      "A sample mask that is set in a pass of one sample acts after it.",
      [](FrameBuilder& b) {
        const SurfaceView single = NewDepthStencil(b, {}, 1);
        b.state = {.stencil = kCount, .layout = kBuilderLayout, .sample_mask = 0x05};
        InPass(b, PassOn(b, {}, single), [](FrameBuilder& in) { in.Quad(kOddPart); });
        b.Quad(Band(b, 2, 8));
      },
      kStencilPlane);
  AddSampled(list, 1, "ignores_coverage_state",
             "On OpenGL, the sample mask and alpha to coverage do nothing with one sample.",
             [](FrameBuilder& b) {
               b.frame().api = Api::kOpenGl;
               b.state.stencil = kCount;
               b.state.alpha_to_coverage = true;
               DrawCutOut(b, 0);
               b.state.sample_mask = 0xfe;
               DrawCutOut(b, 16);
             });
}

void AddResolvesToViews(CaseList& list) {
  for (const bool level : {true, false}) {
    AddSampled(list, 4, level ? "pass_resolve.level" : "pass_resolve.layer",
               "A pass resolves to the view that it names.",
               [level](FrameBuilder& b) {
                 const int side = level ? 2 * kSide : kSide;
                 const auto add = [&](SurfaceKind kind) {
                   return SurfaceView{
                       b.AddSurface({side, side, kind, {}, 1, level ? 2 : 1, level ? 1 : 2}),
                       level ? 1 : 0, level ? 0 : 1};
                 };
                 const SurfaceView color = add(SurfaceKind::kColor);
                 const SurfaceView depth = add(SurfaceKind::kDepthStencil);
                 BeginPass pass = PassOn(b, kColorView, kDepthView, LoadOp::kClear);
                 pass.color->resolve = color;
                 pass.depth->resolve = pass.stencil->resolve = depth;
                 InPass(b, pass, [](FrameBuilder& in) { LayPatches(in); });
                 CaptureView(b, "color", color);
                 CaptureView(b, "resolved", depth);
               },
               {});
  }
}

void AddResolveCalls(CaseList& list) {
  for (const NamedPlanes& each :
       {NamedPlanes{"color", kColorPlane}, NamedPlanes{"depth_stencil", kBothAspects}}) {
    AddSampled(list, 4, fmt::format("resolve.moved.{}", each.name),
               "A resolve moves a rectangle, and ignores tests and write masks.",
               [each](FrameBuilder& b) {
                 const SurfaceView resolved =
                     each.planes.color ? NewColor(b, 1) : NewDepthStencil(b, {}, 1);
                 Paint(b);
                 b.state = Obstructive();
                 b.Add(CopySurface{CopyCall::kResolve,
                                   each.planes,
                                   each.planes.color ? kColorView : kDepthView,
                                   resolved,
                                   kOddPart,
                                   {10, 17, kOddPart.width, kOddPart.height}});
                 CaptureView(b, "resolved", resolved);
               },
               {});
  }
  AddResolvesToViews(list);
  for (const NamedPlanes& each :
       {kAspects[0], kAspects[1], NamedPlanes{"depth_stencil", kBothAspects}}) {
    AddSampled(
        list, 4, fmt::format("resolve.{}", each.name),
        "A resolve sets the aspects that it names, and keeps the other.",
        [each](FrameBuilder& b) {
          const SurfaceView resolved = NewDepthStencil(b, {}, 1);
          PaintSurface(b, resolved, 3);
          Paint(b);
          b.Add(CopySurface{CopyCall::kResolve, each.planes, kDepthView, resolved, kWhole, kWhole});
          CaptureView(b, "resolved", resolved);
        },
        {});
  }
  AddSampled(list, 4, "resolve.color_rect", "A resolve stays inside its rectangle.",
             [](FrameBuilder& b) {
               const SurfaceView resolved = NewColor(b, 1);
               Paint(b);
               b.Add(CopySurface{CopyCall::kResolve, kColorPlane, kColorView, resolved, kOddPart,
                                 kOddPart});
               CaptureView(b, "resolved", resolved);
             },
             {});
}

// The modes in which a pass resolves each plane, or none.
struct PassResolve {
  const char* name;
  std::optional<ResolveMode> color{};
  std::optional<ResolveMode> depth{};
  std::optional<ResolveMode> stencil{};
  std::optional<DepthFormat> format{};
  std::optional<Rect> area{};
  StoreOp store = StoreOp::kStore;
};

void AddPassResolve(CaseList& list, const PassResolve& resolve) {
  AddSampled(list, 4, fmt::format("pass_resolve.{}", resolve.name),
             "A pass resolves each plane in its own mode, and a later pass can use the result.",
             [resolve](FrameBuilder& b) {
               b.frame().target.depth_format = resolve.format;
               const SurfaceView color = NewColor(b, 1);
               const SurfaceView depth = NewDepthStencil(b, resolve.format, 1);
               PaintSamples(b, 4);
               BeginPass pass = PassOn(b, kColorView, kDepthView);
               const auto set = [&](Attachment& each, std::optional<ResolveMode> mode,
                                    const SurfaceView& to) {
                 each.store = resolve.store;
                 each.resolve_mode = mode.value_or(ResolveMode::kAny);
                 if (mode) each.resolve = to;
               };
               set(*pass.color, resolve.color, color);
               set(*pass.depth, resolve.depth, depth);
               set(*pass.stencil, resolve.stencil, depth);
               pass.area = resolve.area;
               InPass(b, pass, [](FrameBuilder& in) {
                 in.Add(Clear{Tint(9), 0.75F, 0x42, Rect{8, 8, 5, 3}});
               });
               InPass(b, PassOn(b, color, depth), [](FrameBuilder& in) {
                 in.state.depth = kTestDepth;
                 in.state.stencil = kCountOutcome;
                 in.Quad({6, 7, 4, 3}, 0.03125F);
               });
               CaptureView(b, "color", color);
               CaptureView(b, "resolved", depth);
             },
             {});
}

BeginPass ImplicitPass(FrameBuilder& b, const SurfaceView& depth, bool stores, int turn) {
  BeginPass pass =
      PassOn(b, kColorView, depth, stores && turn > 0 ? LoadOp::kLoad : LoadOp::kClear, turn);
  pass.color->load = LoadOp::kLoad;
  pass.implicit_samples = 4;
  for (std::optional<Attachment>* each : {&pass.depth, &pass.stencil}) {
    if (*each && stores) (*each)->resolve_mode = ResolveMode::kSampleZero;
    if (*each && !stores) (*each)->store = StoreOp::kDiscard;
  }
  return pass;
}

// Two passes on surfaces of one sample. The second must find the first one's colour in every
// sample.
void AddImplicit(CaseList& list, const char* name, const char* purpose,
                 std::optional<DepthFormat> format, bool stores = false) {
  list.Add(
      fmt::format("samples.implicit.{}", name), purpose, kSmall,
      [=](FrameBuilder& b) {
        if (stores) b.frame().api = Api::kVulkan;
        const SurfaceView depth = NewDepthStencil(b, format);
        Paint(b);
        for (int turn = 0; turn < 2; ++turn) {
          InPass(b, ImplicitPass(b, depth, stores, turn), [&](FrameBuilder& in) {
            if (turn == 0 || !stores) {
              Exercise(in);
              return;
            }
            in.state = {.depth = kTestDepth,
                        .stencil = kCountOutcome,
                        .layout = kBuilderLayout,
                        .color = Tint(2)};
            in.Quad(kOddPart, 0.3203125F);
          });
        }
        if (stores) CaptureView(b, "stored", depth);
      },
      kColorPlane);
}

}  // namespace

void AddSampleCases(CaseList& list) {
  for (const int samples : {2, 4, 8}) AddForEachCount(list, samples);
  for (const DepthFormat format : {DepthFormat::kD16, DepthFormat::kD24S8, DepthFormat::kD32FS8}) {
    for (const int samples : {1, 4}) AddLoadedBlocks(list, samples, format);
  }
  AddAlphaToCoverage(list);
  AddResolveCalls(list);
  using enum ResolveMode;
  for (const PassResolve& resolve : std::initializer_list<PassResolve>{
           {"color", kAny},
           {"color_average", kAverage},
           {"any", kAny, kAny, kAny},
           {"sample_zero", {}, kSampleZero, kSampleZero},
           {"min_max", {}, kMin, kMax},
           {"max_min", {}, kMax, kMin, DepthFormat::kD32FS8},
           {"average_sample_zero", {}, kAverage, kSampleZero},
           {"depth_alone", {}, kSampleZero},
           {"stencil_alone", {}, {}, kSampleZero},
           {"area", kAverage, kSampleZero, kSampleZero, {}, kOddPart},
           {"discarded", kAverage, kSampleZero, kSampleZero, {}, {}, StoreOp::kDiscard}}) {
    AddPassResolve(list, resolve);
  }
  list.Add("samples.implicit.level", "Implicit samples load and store the level that is named.",
           kSmall,
           [](FrameBuilder& b) {
             const SurfaceView view{b.AddSurface({.width = 2 * kSide,
                                                  .height = 2 * kSide,
                                                  .kind = SurfaceKind::kColor,
                                                  .levels = 2}),
                                    1};
             PaintSurface(b, view, 1);
             BeginPass pass = PassOn(b, view, {});
             pass.implicit_samples = 4;
             InPass(b, pass, [](FrameBuilder& in) { in.Quad(kOddPart); });
             CaptureView(b, "level1", view);
           },
           {});
  AddImplicit(list, "depth_stencil", "Implicit samples keep colour from one pass to the next.", {});
  AddImplicit(list, "depth_alone", "Implicit samples work with depth and no stencil.",
              DepthFormat::kD16);
  AddImplicit(list, "stencil_alone", "Implicit samples work with stencil and no depth.",
              DepthFormat::kS8);
  AddImplicit(list, "stored", "Implicit samples of depth and stencil are stored and loaded again.",
              {}, true);
}

}  // namespace gnomon

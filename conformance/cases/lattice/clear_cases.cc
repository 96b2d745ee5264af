// Clears, over contents that show what was cleared and what was spared.
#include "conformance/cases/lattice/case_list.h"

namespace gnomon {
namespace {

constexpr Clear kValues{
    .color = Float4{0.25F, 0.125F, 0.75F, 0.5F}, .depth = 0.375F, .stencil = 0x96};
constexpr Clear kOtherValues{.color = Float4{1, 0.25F, 0, 0.75F}, .depth = 0.125F, .stencil = 0x41};
constexpr Rect kOddRect{5, 11, 38, 20};

void AddOverPatches(CaseList& list, const std::string& name, std::string purpose,
                    CaseList::Script script, TargetSize size = {}) {
  list.Add("clear." + name, std::move(purpose), size,
           [script = std::move(script)](FrameBuilder& b) {
             b.Add(kClearAll);
             LayPatches(b);
             script(b);
             RevealDepth(b);
           });
}

CaseList::Script InTurn(std::vector<Command> commands) {
  return [commands = std::move(commands)](FrameBuilder& b) {
    for (const Command& command : commands) b.Add(command);
  };
}

void AddSubset(CaseList& list, int planes) {
  constexpr auto kNames = Names("", "color", "depth", "color_depth", "stencil", "color_stencil",
                                "depth_stencil", "all");
  constexpr auto kWords = Names("", "colour", "depth", "colour and depth", "stencil",
                                "colour and stencil", "depth and stencil", "all planes");
  const Clear clear = Only(planes, kValues);
  AddOverPatches(list, fmt::format("whole.{}", kNames[planes]),
                 fmt::format("A clear of {} sets that and nothing else.", kWords[planes]),
                 InTurn({clear}));
  AddOverPatches(list, fmt::format("rect.{}", kNames[planes]),
                 fmt::format("A clear of {} stays inside its rectangle.", kWords[planes]),
                 InTurn({Within(kOddRect, clear), Within({47, 0, 1, 64}, clear),
                         Within({0, 61, 33, 3}, clear), Within({63, 1, 1, 1}, clear)}));
  list.Add(fmt::format("clear.first.{}", kNames[planes]),
           fmt::format("A clear of {} works before any draw.", kWords[planes]),
           [clear](FrameBuilder& b) {
             b.Add(clear);
             RevealDepth(b);
           });
}

void AddMaskedClears(CaseList& list) {
  const Clear stencil = Only(4, kValues);
  AddOverPatches(list, "masked.low_bits", "A masked clear keeps the high stencil bits.",
                 InTurn({Masked(0x0f, stencil)}));
  AddOverPatches(list, "masked.high_bit", "A masked clear can set the top stencil bit alone.",
                 InTurn({Masked(0x80, stencil)}));
  AddOverPatches(list, "masked.no_bits", "A stencil mask of 0 spares stencil, but not depth.",
                 InTurn({Masked(0, Only(6, kValues))}));
  AddOverPatches(list, "masked.all_planes", "The stencil mask leaves colour and depth whole.",
                 InTurn({Masked(0x3c, kValues)}));
  AddOverPatches(list, "masked.rect", "A masked clear stays inside a rectangle with odd edges.",
                 InTurn({Masked(0xa5, Within(kOddRect, stencil))}));
}

void AddRepeats(CaseList& list) {
  const auto add = [&](const char* name, const char* purpose, std::vector<Command> commands) {
    AddOverPatches(list, fmt::format("twice.{}", name), purpose, InTurn(std::move(commands)));
  };
  add("whole", "The second of two clears wins.", {kOtherValues, kValues});
  add("depth_then_stencil", "A stencil clear keeps the depth clear before it.",
      {Only(2, kValues), Only(4, kValues)});
  add("stencil_then_depth", "A depth clear keeps the stencil clear before it.",
      {Only(4, kValues), Only(2, kValues)});
  add("whole_then_rect", "A partial clear keeps the whole clear before it.",
      {kOtherValues, Within(kOddRect, kValues)});
  add("rect_then_whole", "A whole clear replaces the partial clear before it.",
      {Within(kOddRect, kOtherValues), kValues});
  add("rect_then_other_aspect", "A whole clear of depth does not widen a partial one of stencil.",
      {BreakPass{}, Within(kOddRect, Only(4, kValues)), Only(2, kValues)});
  add("whole_then_masked", "A masked clear keeps the other bits of the clear before it.",
      {kOtherValues, Masked(0xf0, Only(4, kValues))});
  add("across_a_break", "Clears on both sides of a pass break both take effect.",
      {Only(6, kOtherValues), BreakPass{}, Only(3, kValues), BreakPass{}});
  AddOverPatches(list, "twice.same_values",
                 "A clear to the last values still wipes the draws since.", InTurn({kClearAll}));
  list.Add("clear.after_depth_test", "A draw that only tests depth does not see a later clear.",
           [](FrameBuilder& b) {
             LayPatches(b);
             b.Add(BreakPass{});
             b.state.depth = kTestDepth;
             b.state.color = Tint(5);
             b.Quad(b.bounds(), 0.53125F);
             b.Add(Clear{.depth = 0.25F});
           });
}

// No draw follows these, so a driver that defers clears must do them for the transfer.
void AddClearsBeforeTransfers(CaseList& list) {
  list.Add("clear.before_capture", "A partial clear counts when it is alone in its pass.",
           [](FrameBuilder& b) {
             b.Add(BreakPass{});
             LayPatches(b);
             b.Add(EndFrame{});
             b.Add(Within(kOddRect, Only(6, kValues)));
           });
  list.Add("clear.alone_in_pass",
           "A partial clear that is alone in its pass counts, however the pass ends.",
           [](FrameBuilder& b) {
             int band = 0;
             for (const Command& end : {Command(EndFrame{}), Command(BreakPass{})}) {
               for (const int planes : {2, 4, 6, 7}) {
                 b.Add(end);
                 b.Quad({0, 8 * band, 4, 8});
                 b.Add(end);
                 b.Add(Within({9, 8 * band++ + 1, 45, 5}, Only(planes, kValues)));
                 b.Add(end);
               }
             }
           });
  list.Add(
      "clear.before_blit", "A blit to all of the stencil keeps the depth clear before it.",
      [](FrameBuilder& b) {
        const SurfaceView from{b.AddSurface({b.bounds().width, b.bounds().height})};
        b.Add(kValues);
        b.Add(CopySurface{
            CopyCall::kBlit, kStencilPlane, from, {kTargetDepthStencil}, b.bounds(), b.bounds()});
      });
}

void AddValues(CaseList& list) {
  AddOverPatches(list, "values.stencil", "Rectangles can be cleared to every stencil value.",
                 [](FrameBuilder& b) {
                   for (int value = 0; value < 256; ++value) {
                     b.Add(Clear{.stencil = value, .rect = Cell(b, value, 4)});
                   }
                 });
  for (const int value : {1, 128, 255}) {
    AddOverPatches(list, fmt::format("values.count_from_{}", value),
                   fmt::format("A count starts from a mid-frame stencil clear to {}.", value),
                   [value](FrameBuilder& b) {
                     b.Add(Clear{.stencil = value});
                     b.state.depth = kTestDepth;
                     b.state.stencil = kCountOutcome;
                     b.state.color_mask = ColorMask::kNone;
                     b.Quad(kOddRect, 0.625F);
                   });
  }
  for (const DepthFormat format : kUsualFormats) {
    AddOverPatches(list, fmt::format("format.{}", format),
                   fmt::format("Depth and stencil of {} are cleared apart and together.", format),
                   [format](FrameBuilder& b) {
                     b.frame().target.depth_format = format;
                     b.Add(Only(2, kValues));
                     b.Add(Within(kOddRect, Only(4, kValues)));
                     b.Add(Clear{.depth = 0, .rect = Cell(b, 12)});
                     b.Add(Clear{.depth = 1, .stencil = 255, .rect = Cell(b, 14)});
                   });
  }
  AddOverPatches(list, "rect.empty", "A clear of an empty rectangle clears nothing.",
                 InTurn({Within({9, 9, 0, 20}, kValues), Within({9, 9, 20, 0}, kValues)}));
  AddOverPatches(
      list, "rect.odd_target", "Rectangles reach the last row and column of an odd target.",
      InTurn({Within({30, 3, 7, 50}, kValues), Within({0, 0, 3, 1}, kOtherValues)}), {37, 53});
}

// State that one API's clear obeys and another's ignores.
struct Obstacle {
  const char* name;
  const char* words;
  void (*apply)(State&);
};

constexpr std::array kObstacles{
    Obstacle{"masks", "write masks",
             [](State& state) {
               state.color_mask = static_cast<ColorMask>(0b0110);
               state.depth.write = false;
               state.stencil.front.write_mask = 0x5c;
             }},
    Obstacle{"scissor", "scissor",
             [](State& state) {
               state.scissor_test = true;
               state.scissor = kOddRect;
             }},
    Obstacle{"viewport", "viewport", [](State& state) { state.viewport = Rect{8, 4, 32, 16}; }},
};

void AddObstacle(CaseList& list, const Obstacle& obstacle) {
  AddOverPatches(
      list, fmt::format("keeps_state.{}", obstacle.name),
      fmt::format("A draw after a clear still has the {} set before it.", obstacle.words),
      [obstacle](FrameBuilder& b) {
        b.state.depth = kWriteDepth;
        b.state.stencil = Stamp(0xe3);
        b.state.color = Tint(5);
        obstacle.apply(b.state);
        b.Quad({12, 8, 8, 8}, 0.75F);
        b.Add(kValues);
        b.Quad({24, 0, 8, 64}, 0.75F);
      });
  for (const Api api : ValuesOf<Api>()) {
    AddOverPatches(
        list, fmt::format("native.{}.{}", api, obstacle.name),
        fmt::format("The API's own clear follows the {} rule on the {}.", api, obstacle.words),
        [=](FrameBuilder& b) {
          b.frame().api = api;
          obstacle.apply(b.state);
          Clear clear = kValues;
          clear.native = true;
          b.Add(clear);
        });
  }
}

}  // namespace

void AddClearCases(CaseList& list) {
  for (int planes = 1; planes < 8; ++planes) AddSubset(list, planes);
  AddMaskedClears(list);
  AddRepeats(list);
  AddClearsBeforeTransfers(list);
  AddValues(list);
  for (const Obstacle& obstacle : kObstacles) AddObstacle(list, obstacle);
}

}  // namespace gnomon

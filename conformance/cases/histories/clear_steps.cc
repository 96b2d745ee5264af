// Clears, and the pauses that end a pass.
#include <fmt/format.h>

#include <utility>

#include "conformance/cases/histories/steps.h"
#include "conformance/cases/lattice/surface_stock.h"

namespace gnomon {
namespace {

constexpr Clear kMidway{Float4{0.25F, 0.25F, 0.375F, 0.25F}, 0.75F, 6};
constexpr Clear kElsewise{Float4{0.5F, 0.125F, 0.5F, 0.875F}, 0.25F, 9};
constexpr Rect kAcrossBlocks{5, 3, 54, 22};
constexpr Rect kOnBlocks{16, 0, 32, 16};

void AddPlainClears(std::vector<HistoryStep>& steps) {
  const auto add = [&](const char* name, const Clear& clear) {
    steps.push_back(StepThatClears(name, clear));
  };
  add("clear_both", Only(6, kMidway));
  add("clear_depth", {.depth = 0.5F});
  add("clear_stencil", {.stencil = 3});
  add("clear_to_0", {.depth = 0});
  add("clear_to_1", {.depth = 1});
  add("clear_masked", Masked(0x09, {.stencil = 0x0e}));
  add("clear_masked_both", Masked(0x05, Only(6, kElsewise)));
  add("clear_part", Within(kAcrossBlocks, Only(6, kElsewise)));
  add("clear_part_depth", Within(kAcrossBlocks, {.depth = 1}));
  add("clear_part_stencil", Within(kAcrossBlocks, {.stencil = 12}));
  add("clear_part_color", Within(kOnBlocks, Only(1, kMidway)));
  add("clear_blocks", Within(kOnBlocks, Only(6, kMidway)));
  add("clear_blocks_depth", Within(kOnBlocks, Only(2, kElsewise)));
  // These would wipe the tiles of other histories.
  add("wipe_all", kMidway);
  add("wipe_color", Only(1, kElsewise));
  add("wipe_color_depth", Only(3, kElsewise));
  add("wipe_color_stencil", Only(5, kElsewise));
  steps.push_back({.name = "clear_again",
                   .kind = HistoryStep::Kind::kWrite,
                   .play = [](Stage& stage) { stage.RepeatOpening(); },
                   .wipes = kAllPlanes});
}

// Each set of planes, numbered as for Only. After another draw, a whole clear has other values.
void AddClearsOfEachPlanes(std::vector<HistoryStep>& steps) {
  for (int planes = 1; planes < 8; ++planes) {
    steps.push_back(StepThatClears(fmt::format("planes_{}", planes), Only(planes, kMidway)));
    steps.back().play = [planes](Stage& stage) {
      constexpr std::array kDepths{0.71875F, 0.78125F, 0.46875F, 0.65625F};
      const int turn = stage.draws() % 4;
      stage.Erase(
          Only(planes, {Tint(turn), kDepths[turn], static_cast<std::uint8_t>(0x35 + 0x22 * turn)}));
    };
    steps.push_back(StepThatClears(fmt::format("area_{}", planes),
                                   Within(kAcrossBlocks, Only(planes, kElsewise))));
    steps.push_back(StepThatClears(fmt::format("other_area_{}", planes),
                                   Within(kOnBlocks, Only(planes, kMidway))));
  }
}

// Values at which a driver takes or leaves a fast path, and their neighbours.
void AddLimitClears(std::vector<HistoryStep>& steps) {
  for (const float depth : {0x1p-20F, 0x1p-9F, 0.5F + 0x1p-18F, 1 - 0x1p-9F, 1 - 0x1p-20F})
    steps.push_back(StepThatClears(fmt::format("limit_depth_{}", depth), {.depth = depth}));
  for (const std::uint8_t value : {0x01, 0x7f, 0x80, 0xff}) {
    steps.push_back(
        StepThatClears(fmt::format("limit_stencil_{}", value), {.depth = 1, .stencil = value}));
  }
  for (const std::uint8_t mask : {0x00, 0x7f, 0xfe}) {
    steps.push_back(
        StepThatClears(fmt::format("mask_{}", mask), Masked(mask, {.depth = 1, .stencil = 0xb5})));
  }
  const auto [x, y, width, height] = kHistoryTile;
  const std::array<std::pair<const char*, Rect>, 5> rects{{{"whole", kHistoryTile},
                                                           {"left", {1, 0, width - 1, height}},
                                                           {"top", {0, 1, width, height - 1}},
                                                           {"right", {0, 0, width - 1, height}},
                                                           {"bottom", {0, 0, width, height - 1}}}};
  for (const auto& [side, rect] : rects) {
    for (const int planes : {2, 4, 7}) {
      steps.push_back(StepThatClears(fmt::format("limit_{}_{}", side, planes),
                                     Within(rect, Only(planes, kElsewise))));
    }
  }
}

// The API's own clear, in a state of which it obeys a part at most.
void AddNativeClears(std::vector<HistoryStep>& steps) {
  const auto add = [&](const std::string& name, int planes, State state) {
    state.layout = kBuilderLayout;
    Clear clear = Only(planes, {kMidway.color, kMidway.depth, 0xb6});
    clear.native = true;
    steps.push_back({.name = name,
                     .kind = HistoryStep::Kind::kWrite,
                     .play =
                         [=](Stage& stage) {
                           stage.builder().state = state;
                           stage.Erase(clear);
                         },
                     .wipes = {.color = clear.color && state.color_mask == ColorMask::kAll}});
  };
  using Masks = std::array<std::uint8_t, 2>;
  for (const auto [read, write] :
       {Masks{0, 0xff}, {0x3c, 0xff}, {0x3c, 0x3c}, {0x3c, 0xc3}, {0, 0x3c}}) {
    for (const bool test : {false, true}) {
      add(fmt::format("{}_reads_{}_writes_{}_{}", write == 0xff ? "native" : "masked_native", read,
                      write, test ? "on" : "off"),
          test ? 4 : 6,
          {.stencil = {
               test, false, {.compare = Compare::kNever, .read_mask = read, .write_mask = write}}});
    }
  }
  add("native_back_masked", 6, {.stencil = {true, true, {}, {.write_mask = 0}}});
  add("native_front_masked", 6, {.stencil = {true, true, {.write_mask = 0}, {}}});
  add("native_depth_masked", 7, {.depth = kTestDepth});
  add("native_color_masked", 7, {.color_mask = ColorMask::kNone});
  add("native_two_channels", 7, {.color_mask = ColorMask{0b1001}});
  add("native_never", 7,
      {.cull = CullMode::kBack,
       .depth = {.test = true, .compare = Compare::kNever, .range_max = 0.25F},
       .blend = Blend::kAdd});
  add("native_scissor_off", 7, {.scissor = {1, 1, 2, 2}});
}

void AddPauses(std::vector<HistoryStep>& steps) {
  const auto add = [&](const char* name, void (*play)(FrameBuilder&)) {
    steps.push_back(
        {name, HistoryStep::Kind::kPause, [play](Stage& stage) { play(stage.builder()); }});
  };
  add("break", [](FrameBuilder& b) { b.Add(BreakPass{}); });
  add("end_frame", [](FrameBuilder& b) { b.Add(EndFrame{}); });
  // A driver that skips the draw must not take its state for sent.
  steps.push_back({"draws_nothing", HistoryStep::Kind::kPause, [](Stage& stage) {
                     stage.DrawNothing({.depth = {.test = true}, .stencil = kCountOutcome});
                   }});
  add("capture", [](FrameBuilder& b) {
    b.Add(Capture{fmt::format("at{}", b.frame().commands.size()), kDepthPlane});
  });
}

}  // namespace

HistoryStep StepThatClears(std::string name, const Clear& clear) {
  const bool whole = clear.rect.value_or(kHistoryTile) == kHistoryTile;
  return {.name = std::move(name),
          .kind = HistoryStep::Kind::kWrite,
          .play = [clear](Stage& stage) { stage.Erase(clear); },
          .wipes = {whole && clear.color, whole && clear.depth,
                    whole && clear.stencil && clear.stencil_mask == 0xff}};
}

std::vector<HistoryStep> EveryClearStep() {
  std::vector<HistoryStep> steps;
  for (const auto add :
       {AddPlainClears, AddClearsOfEachPlanes, AddLimitClears, AddNativeClears, AddPauses})
    add(steps);
  return steps;
}

}  // namespace gnomon

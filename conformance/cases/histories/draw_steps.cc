// Unless its name says otherwise, a draw is opaque, tests "less" and writes depth. One whose name
// ends in "read" writes no depth.
#include <utility>

#include "conformance/cases/histories/steps.h"
#include "conformance/cases/lattice/case_list.h"

namespace gnomon {
namespace {

using StepList = std::vector<HistoryStep>;

constexpr DepthState kOccluding{.test = true};
constexpr AlphaTest kCutOut{Compare::kGreater, 0.25F};

constexpr DepthState Reading(Compare compare) { return {true, compare, false}; }
constexpr StencilState OneFace(const StencilFace& face) { return {true, false, face}; }

// These decide the direction of a coarse depth buffer, keep it or spoil it.
void AddDirectionSteps(StepList& steps) {
  for (const Compare compare : ValuesOf<Compare>()) {
    const std::string name(NameOf(compare));
    steps.push_back(StepThatDraws(name, {.depth = {.test = true, .compare = compare}}));
    if (compare != Compare::kNever)
      steps.push_back(StepThatDraws(name + "_read", {.depth = Reading(compare)}));
  }
  steps.push_back(StepThatDraws("untested", {}));
}

// With its twin for reversed depth.
void AddBothWays(StepList& steps, const std::string& name, State state) {
  steps.push_back(StepThatDraws(name, state));
  state.depth.compare = Compare::kGreater;
  steps.push_back(StepThatDraws("reversed_" + name, state));
}

// These write depth without hiding all that is behind them, or the other way round.
void AddOpacitySteps(StepList& steps) {
  AddBothWays(steps, "blended", {.depth = kOccluding, .blend = Blend::kAlpha});
  AddBothWays(steps, "two_channels", {.depth = kOccluding, .color_mask = ColorMask{0b0110}});
  AddBothWays(steps, "no_color", {.depth = kOccluding, .color_mask = ColorMask::kNone});
  State cut{.depth = kOccluding, .alpha = kCutOut, .shader = Shader::kGouraud};
  AddBothWays(steps, "cut_out", cut);
  cut.color_mask = ColorMask::kNone;
  steps.push_back(StepThatDraws("cut_out_no_color", cut));
  steps.push_back(
      StepThatDraws("no_alpha", {.depth = kOccluding, .color_mask = ColorMask{0b0111}}));
  steps.push_back(StepThatDraws("multiplied", {.depth = kOccluding, .blend = Blend::kMultiply}));
  steps.push_back(StepThatDraws("added_read", {.depth = kTestDepth, .blend = Blend::kAdd}));
  steps.push_back(StepThatDraws("culled", {.cull = CullMode::kBack, .depth = kOccluding}));
  steps.push_back(StepThatDraws(
      "ranged", {.depth = {.test = true, .range_min = 0.03125F, .range_max = 0.53125F}}));
}

// Whether a fragment may be dropped early depends on which outcomes write stencil.
void AddStencilSteps(StepList& steps) {
  using enum StencilOp;
  const auto add = [&](const char* name, const DepthState& depth, const StencilFace& face) {
    steps.push_back(StepThatDraws(name, {.depth = depth, .stencil = OneFace(face)}));
  };
  constexpr StencilFace kIfEven{.compare = Compare::kEqual, .read_mask = 1};
  AddBothWays(steps, "if_even", {.depth = kOccluding, .stencil = OneFace(kIfEven)});
  AddBothWays(steps, "counts", {.depth = kOccluding, .stencil = kCountOutcome});
  AddBothWays(steps, "counts_hidden",
              {.depth = kTestDepth,
               .stencil = OneFace({.on_depth_fail = kIncrementWrap}),
               .color_mask = ColorMask::kNone});
  add("counts_passed", kOccluding, kCount.front);
  add("counts_rejected", kOccluding,
      {.compare = Compare::kNotEqual, .on_stencil_fail = kIncrementWrap, .read_mask = 1});
  add("counts_never", {.test = true, .compare = Compare::kNever}, kCountOutcome.front);
  add("counts_always", Reading(Compare::kAlways), kCountOutcome.front);
  add("counts_equal", Reading(Compare::kEqual), kCountOutcome.front);
  add("stamps", {}, Stamp(5).front);
  add("stamps_hidden", kOccluding, {.on_depth_fail = kReplace, .reference = 11});
  add("stamps_zero", {}, Stamp(0).front);
  add("zeroes", {}, {.compare = Compare::kNotEqual, .on_pass = kZero});
  add("inverts_two_bits", kOccluding, {.on_pass = kInvert, .write_mask = 0x06});
  add("writes_no_bit", kOccluding, {.on_depth_fail = kInvert, .on_pass = kInvert, .write_mask = 0});
  add("keeps", kOccluding, {});
  add("rejects_all", kOccluding, {.compare = Compare::kNever, .on_stencil_fail = kInvert});
  add("if_even_untested", {}, kIfEven);
  steps.push_back(StepThatDraws(
      "lights",
      {.depth = Reading(Compare::kLessEqual), .stencil = OneFace(kIfEven), .blend = Blend::kAdd}));
  steps.push_back(StepThatDraws("counts_cut_out", {.depth = kTestDepth,
                                                   .stencil = kCountOutcome,
                                                   .alpha = kCutOut,
                                                   .shader = Shader::kGouraud}));
}

// A driver that asks whether stencil is tested or written must ask it of both faces.
void AddFaceSteps(StepList& steps) {
  using enum StencilOp;
  const auto add = [&](const char* name, const StencilFace& front, const StencilFace& back,
                       bool two_sided = true) {
    steps.push_back(
        StepThatDraws(name, {.depth = kOccluding, .stencil = {true, two_sided, front, back}}));
  };
  constexpr StencilFace kUp{.on_pass = kIncrementWrap};
  constexpr StencilFace kDown{.on_pass = kDecrementWrap};
  add("faces_both", kUp, kDown);
  add("faces_front", kUp, {});
  add("faces_back", {}, kDown);
  add("faces_front_hidden", {.on_depth_fail = kDecrementWrap}, {});
  add("faces_back_hidden", {}, {.on_depth_fail = kIncrementWrap});
  add("faces_back_tested", {}, {.compare = Compare::kEqual});
  add("faces_back_rejected", {}, {.compare = Compare::kNotEqual, .on_stencil_fail = kInvert});
  add("faces_alike", kUp, kDown, /*two_sided=*/false);
  // These need masks for each face.
  add("split_front_writes", kCountOutcome.front, {.write_mask = 0});
  add("split_back_writes", {.write_mask = 0}, kCountOutcome.front);
  add("split_back_reads", {.compare = Compare::kEqual, .read_mask = 0},
      {.compare = Compare::kEqual, .read_mask = 1});
  steps.push_back(StepThatDraws("faces_turned", {.front_face = Winding::kClockwise,
                                                 .depth = kOccluding,
                                                 .stencil = {true, true, kUp, kDown}}));
  steps.push_back(
      StepThatDraws("faces_front_culled", {.cull = CullMode::kFront,
                                           .depth = kOccluding,
                                           .stencil = {true, true, {}, kCountOutcome.front}}));
}

// A draw whose state depends on those before it.
HistoryStep Dependent(std::string name, const State& state, void (*change)(State&, const Stage&)) {
  HistoryStep step = StepThatDraws(std::move(name), state);
  step.play = [state, change](Stage& stage) {
    State changed = state;
    change(changed, stage);
    stage.DrawCells(changed);
  };
  return step;
}

// A draw that covers everything tempts a driver to skip a load, or the draws before it.
void AddWallSteps(StepList& steps) {
  const auto add = [&](const char* name, const State& state) {
    steps.push_back(
        {.name = name, .play = [state](Stage& stage) { stage.DrawWall(state); }, .state = state});
  };
  add("wall_tested", {.depth = kOccluding});
  add("wall_if_even",
      {.depth = kWriteDepth, .stencil = OneFace({.compare = Compare::kEqual, .read_mask = 1})});
  add("wall_blended", {.depth = kWriteDepth, .blend = Blend::kAlpha});
  add("wall_two_channels", {.color_mask = ColorMask{0b0110}});
  add("wall_stamps_two_bits",
      {.stencil = OneFace({.on_pass = StencilOp::kReplace, .reference = 4, .write_mask = 0x06}),
       .color_mask = ColorMask::kNone});
  add("wall_culled", {.cull = CullMode::kFront, .depth = kWriteDepth, .stencil = Stamp(5)});
  add("wall_opaque", {});
  steps.back().wipes.color = true;
  // A tiler may draw straight to memory where earlier passes drew little.
  HistoryStep& speck =
      steps.emplace_back(StepThatDraws("speck", {.depth = kOccluding, .stencil = kCountOutcome}));
  speck.play = [state = speck.state](Stage& stage) { stage.DrawSpeck(state); };
}

// Its depth rises by a half from left to right, and so crosses that of the level cells.
void AddSlopeStep(StepList& steps) {
  steps.push_back(Dependent("sloped", {.depth = kOccluding}, [](State& state, const Stage& stage) {
    state.matrix[10] = 0.5F;
    state.matrix[8] = state.matrix[11] = stage.TilesAcross() / 4;
  }));
}

// A test is turned off, and the rest of its state stays.
void AddSwitchSteps(StepList& steps) {
  steps.push_back(
      Dependent("stencil_off", {.depth = kOccluding}, [](State& state, const Stage& stage) {
        state.stencil = stage.last_drawn().stencil;
        state.stencil.test = false;
      }));
  steps.push_back(Dependent("depth_off", {}, [](State& state, const Stage& stage) {
    state.depth = stage.last_drawn().depth;
    state.depth.test = false;
  }));
}

// Each needs a capability. Those that move depth move it differently in each draw, to avoid ties.
void AddOptionalSteps(StepList& steps) {
  const auto exported = [](State& state, const Stage& stage) {
    constexpr std::array kDepths{0.71875F, 0.28125F, 0.53125F, 0.21875F};
    state.depth_output = kDepths[stage.draws() % kDepths.size()];
  };
  steps.push_back(Dependent("shader_depth", {.depth = kOccluding}, exported));
  steps.push_back(
      Dependent("shader_depth_read", {.depth = kTestDepth, .stencil = kCountOutcome}, exported));
  steps.push_back(StepThatDraws("biased", {.depth = {.test = true, .bias_constant = -64}}));
  steps.push_back(Dependent(
      "clamped", {.depth = {.test = true, .clamp = true}}, [](State& state, const Stage& stage) {
        // The nearest and the farthest cells leave the view.
        state.matrix[10] = 2;
        state.matrix[11] = -0.5F;
        state.depth.range_min = static_cast<float>(52 + stage.draws() % 8) / 256;
        state.depth.range_max = 1 - state.depth.range_min;
      }));
  steps.push_back(StepThatDraws(
      "bounded", {.depth = {.test = true, .bounds_test = true, .bounds_min = 0.3125F}}));
  steps.push_back(
      StepThatDraws("bounded_untested", {.depth = {.bounds_test = true, .bounds_min = 0.3125F}}));
  steps.push_back(StepThatDraws(
      "scissored", {.depth = kOccluding, .scissor_test = true, .scissor = {3, 2, 58, 25}}));
  steps.push_back(StepThatDraws("in_corner", {.depth = kOccluding,
                                              .stencil = kCountOutcome,
                                              .scissor_test = true,
                                              .scissor = {0, 0, 30, 16}}));
  steps.push_back(StepThatDraws("in_far_corner", {.depth = kOccluding,
                                                  .stencil = kCountOutcome,
                                                  .scissor_test = true,
                                                  .scissor = {19, 9, 45, 23}}));
  steps.push_back(StepThatDraws("scissored_out", {.depth = kOccluding,
                                                  .stencil = kCountOutcome,
                                                  .scissor_test = true,
                                                  .scissor = {8, 8, 0, 0}}));
  steps.push_back(StepThatDraws("shader_stencil",
                                {.depth = kOccluding, .stencil = Stamp(0), .stencil_output = 9}));
  AddBothWays(steps, "two_samples", {.depth = kOccluding, .sample_mask = 0x06});
  AddBothWays(steps, "alpha_covers_none", {.depth = kOccluding, .alpha_to_coverage = true});
}

}  // namespace

HistoryStep StepThatDraws(std::string name, const State& state) {
  return {.name = std::move(name),
          .play = [state](Stage& stage) { stage.DrawCells(state); },
          .state = state};
}

std::vector<HistoryStep> EveryDrawStep() {
  StepList steps;
  for (const auto add : {AddDirectionSteps, AddOpacitySteps, AddStencilSteps, AddFaceSteps,
                         AddWallSteps, AddSlopeStep, AddSwitchSteps, AddOptionalSteps}) {
    add(steps);
  }
  return steps;
}

}  // namespace gnomon

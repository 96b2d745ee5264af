// Faults in how one draw's state is applied.
#include <algorithm>
#include <utility>

#include "conformance/cases/faults/listed.h"
#include "reference/frame/api_rules.h"

namespace gnomon {
namespace {

using enum StencilOp;

template <class Change>
void ForEachFace(State& state, const Change& change) {
  if (!state.stencil.test) return;
  change(state.stencil.front);
  if (state.stencil.two_sided) change(state.stencil.back);
}

void ReplaceOp(State& state, StencilOp from, StencilOp to) {
  ForEachFace(state, [&](StencilFace& face) {
    for (StencilOp* op : {&face.on_stencil_fail, &face.on_depth_fail, &face.on_pass}) {
      if (*op == from) *op = to;
    }
  });
}

void SwapFaces(State& state) {
  if (state.stencil.two_sided) std::swap(state.stencil.front, state.stencil.back);
}

void SwapsFacesOffScreen(Rewriter& r, const Draw& draw) {
  State state = r.asked();
  if (!r.playback().bound().window) SwapFaces(state);
  r.Add(state, draw);
}

template <auto... kMembers>
void BackFromFront(State& state) {
  if (!state.stencil.two_sided) return;
  ((state.stencil.back.*kMembers = state.stencil.front.*kMembers), ...);
}

void DisableBack(State& state) {
  StencilState& stencil = state.stencil;
  if (!stencil.test || state.cull == CullMode::kBack) return;
  // With the front culled, a device that has no two-sided stencil can still show it.
  if (state.cull == CullMode::kFront) {
    stencil = {};
    return;
  }
  stencil.two_sided = true;
  stencil.back = stencil.front;
  stencil.back.compare = Compare::kAlways;
  stencil.back.on_depth_fail = stencil.back.on_pass = kKeep;
}

bool WritesDepth(const State& state) { return state.depth.test && state.depth.write; }

void OtherApisReference(Rewriter& r, const Draw& draw) {
  State state = r.asked();
  const bool clamps = RulesOf(r.frame().api).reference_above_255 == LargeReference::kClamped;
  ForEachFace(state, [&](StencilFace& face) {
    face.reference = clamps ? face.reference & 255U : std::min(face.reference, 255U);
  });
  r.Add(state, draw);
}

// The draw with only its stencil-fail operation, and then every fragment with the other two.
void FailAndGoOn(Rewriter& r, const Draw& draw) {
  bool matters = false;
  State first = r.asked();
  ForEachFace(first, [&](StencilFace& face) {
    matters |=
        face.compare != Compare::kAlways && (face.on_depth_fail != kKeep || face.on_pass != kKeep);
    face.on_depth_fail = face.on_pass = kKeep;
  });
  r.Add(matters ? first : r.asked(), draw);
  if (!matters) return;
  State second = r.asked();
  ForEachFace(second, [](StencilFace& face) { face.compare = Compare::kAlways; });
  second.color_mask = ColorMask::kNone;
  // A fragment that has just written its depth passed.
  if (std::exchange(second.depth.write, false)) {
    second.depth.compare = static_cast<Compare>(static_cast<int>(second.depth.compare) |
                                                static_cast<int>(Compare::kEqual));
  }
  r.Add(second, draw);
}

void DiscardedStillCount(Rewriter& r, const Draw& draw) {
  r.Add(draw);
  State state = r.asked();
  if (WritesDepth(state) || !state.stencil.test || state.alpha.compare == Compare::kAlways) return;
  state.alpha.compare = static_cast<Compare>(static_cast<int>(state.alpha.compare) ^ 7);
  state.color_mask = ColorMask::kNone;
  r.Add(state, draw);
}

// The matrix takes over the depth range, so that only the buffer's own 0 and 1 clamp.
void ClampOnlyToTheBuffer(State& state) {
  DepthState& depth = state.depth;
  if (!depth.clamp) return;
  for (std::size_t c = 0; c < 4; ++c) {
    state.matrix[8 + c] = depth.range_min * state.matrix[12 + c] +
                          (depth.range_max - depth.range_min) * state.matrix[8 + c];
  }
  depth.range_min = 0;
  depth.range_max = 1;
}

}  // namespace

std::vector<Fault> FacingFaults() {
  return {
      {"F1", "The stencil faces are exchanged when the front face is clockwise",
       OnState([](State& state) {
         if (state.front_face == Winding::kClockwise) SwapFaces(state);
       })},
      {"F2", "The stencil faces are exchanged on off-screen targets",
       OnEach<Draw>(SwapsFacesOffScreen)},
      {"F3", "Back faces use the front faces' stencil operations",
       OnState(BackFromFront<&StencilFace::on_stencil_fail, &StencilFace::on_depth_fail,
                             &StencilFace::on_pass>)},
      {"F4", "Back faces always pass the stencil test and never write it", OnState(DisableBack)},
      {"F5", "Back faces use their own stencil state even when two-sided mode is off",
       OnState([](State& state) { state.stencil.two_sided |= state.stencil.test; })},
      {"F6", "Back faces use the front faces' write mask",
       OnState(BackFromFront<&StencilFace::write_mask>)},
      {"F7", "Back faces use the front faces' stencil function, reference and read mask",
       OnState(
           BackFromFront<&StencilFace::compare, &StencilFace::reference, &StencilFace::read_mask>)},
      {"F8", "Draws that write no colour are not culled", OnState([](State& state) {
         if (state.color_mask == ColorMask::kNone) state.cull = CullMode::kNone;
       })},
  };
}

std::vector<Fault> OperationFaults() {
  return {
      {"F9", "Wrapping stencil operations stop at 0 and 255", OnState([](State& state) {
         ReplaceOp(state, kIncrementWrap, kIncrementSaturate);
         ReplaceOp(state, kDecrementWrap, kDecrementSaturate);
       })},
      {"F10", "Saturating stencil operations wrap round", OnState([](State& state) {
         ReplaceOp(state, kIncrementSaturate, kIncrementWrap);
         ReplaceOp(state, kDecrementSaturate, kDecrementWrap);
       })},
      {"F11", "Draws treat both stencil masks as all ones", OnState([](State& state) {
         ForEachFace(state, [](StencilFace& face) { face.read_mask = face.write_mask = 0xff; });
       })},
      {"F12", "Draws use the stencil read mask as the write mask too", OnState([](State& state) {
         ForEachFace(state, [](StencilFace& face) { face.write_mask = face.read_mask; });
       })},
      {"F13", "A stencil reference above 255 is cut where the API clamps it, or the reverse",
       OnEach<Draw>(OtherApisReference)},
      {"F14",
       "A fragment that fails the stencil test also runs the depth-fail or the pass operation",
       OnEach<Draw>(FailAndGoOn),
       "Two draws stand for one, so overlapping triangles of a draw and ties in depth may "
       "differ."},
  };
}

std::vector<Fault> DepthFaults() {
  return {
      {"F29", "A draw that writes neither colour nor depth is skipped",
       OnEach<Draw>([](Rewriter& r, const Draw& draw) {
         if (r.asked().color_mask != ColorMask::kNone || WritesDepth(r.asked())) r.Add(draw);
       })},
      {"F31", "With depth writes off, fragments that the alpha test discards still write stencil",
       OnEach<Draw>(DiscardedStillCount)},
      {"F32", "The depth bounds test is skipped while the depth test is off",
       OnState([](State& state) { state.depth.bounds_test &= state.depth.test; })},
      {"F33", "The constant depth bias is scaled for another format",
       OnState([](State& state) { state.depth.bias_constant /= 256; }),
       "It is divided by 256, the ratio of a 24-bit step to a 16-bit one."},
      {"F34", "The slope term of the depth bias is ignored",
       OnState([](State& state) { state.depth.bias_slope = 0; })},
      {"F35", "Draws that write no colour get a depth one step away from other draws'",
       OnState([](State& state) {
         if (state.color_mask == ColorMask::kNone && state.depth.test) --state.depth.bias_constant;
       }),
       "The step is one of constant bias, towards the eye."},
      {"F36", "Depth clamp is ignored, so the near and far planes still clip",
       OnState([](State& state) { state.depth.clamp = false; })},
      {"F37", "Depth clamp stops the clipping, but does not clamp to the depth range",
       OnState(ClampOnlyToTheBuffer)},
  };
}

}  // namespace gnomon

// Faults in what a pass attaches, loads and stores.
#include <algorithm>

#include "conformance/cases/faults/listed.h"
#include "reference/frame/api_rules.h"
#include "reference/frame/stencil_rules.h"

namespace gnomon {
namespace {

void SkipsEmptyPass(Rewriter& r, BeginPass pass) {
  const auto next = std::ranges::find_if(r.rest(), [](const Command& command) {
    return std::holds_alternative<Draw>(command) || std::holds_alternative<EndPass>(command);
  });
  if (std::holds_alternative<EndPass>(*next)) LoadInPlaceOfClears(pass);
  r.Add(pass);
}

// Between passes, clears the aspect that shares a surface with `aspect`, if there is one.
void ClearOtherAspect(Rewriter& r, SurfaceView view, Plane aspect, Clear values) {
  const Planes planes = SurfaceOf(r.frame(), view.surface).planes();
  if (!planes.depth || !planes.stencil) return;
  if (aspect == Plane::kDepth) values.depth.reset();
  if (aspect == Plane::kStencil) values.stencil.reset();
  if (view.surface == kTargetDepthStencil) {
    r.Add(values);
    return;
  }
  for (int left = std::exchange(view.layers, 1); left > 0; --left, ++view.layer) {
    r.Add(BeginPass{.depth = Attachment{view}, .stencil = Attachment{view}});
    r.Add(values);
    r.Add(EndPass{});
  }
}

// The same for the aspect that alone of the two has an operation in the pass.
template <class Op>
void SpreadToOtherAspect(Rewriter& r, const BeginPass& pass, Op Attachment::* member, Op op,
                         Clear values) {
  const auto has_it = [&](Plane plane) { return pass[plane] && (*pass[plane]).*member == op; };
  if (has_it(Plane::kDepth) == has_it(Plane::kStencil)) return;
  const Plane aspect = has_it(Plane::kDepth) ? Plane::kDepth : Plane::kStencil;
  values.rect = pass.area;
  ClearOtherAspect(r, pass[aspect]->view, aspect, values);
}

void LoadClearsBoth(Rewriter& r, const BeginPass& pass) {
  SpreadToOtherAspect(r, pass, &Attachment::load, LoadOp::kClear,
                      {.depth = pass.clear_depth, .stencil = pass.clear_stencil});
  r.Add(pass);
}

Frame DiscardingBoth(const Frame& frame) {
  constexpr Clear kLost{.depth = 0, .stencil = 0};
  BeginPass open;
  return Rewriter::Rewrite(frame, [&](Rewriter& r, const Command& command) {
    if (const auto* pass = std::get_if<BeginPass>(&command)) {
      open = *pass;
      SpreadToOtherAspect(r, open, &Attachment::load, LoadOp::kDiscard, kLost);
    }
    r.Add(command);
    if (std::holds_alternative<EndPass>(command)) {
      SpreadToOtherAspect(r, open, &Attachment::store, StoreOp::kDiscard, kLost);
    }
    const auto* discard = std::get_if<DiscardSurface>(&command);
    if (discard == nullptr || discard->planes.depth == discard->planes.stencil) return;
    ClearOtherAspect(r, discard->view, discard->planes.depth ? Plane::kDepth : Plane::kStencil,
                     kLost);
  });
}

void TestsAbsentStencil(Rewriter& r, const Draw& draw) {
  State state = r.asked();
  if (!r.playback().binding().planes.stencil) {
    const auto survives = [&](bool front) {
      return !IsCulled(state.cull, front) &&
             PassesStencilTest(EffectiveFace(state.stencil, front, r.frame().api), 0);
    };
    if (!survives(true) && !survives(false)) return;
    if (survives(true) != survives(false))
      state.cull = survives(true) ? CullMode::kBack : CullMode::kFront;
  }
  r.Add(state, draw);
}

void ReadOnlySpreads(Rewriter& r, const Draw& draw) {
  State state = r.asked();
  const Planes& read_only = r.playback().binding().read_only;
  if (read_only.stencil) state.depth.write = false;
  if (read_only.depth) state.stencil.front.write_mask = state.stencil.back.write_mask = 0;
  r.Add(state, draw);
}

void AttachesLayerZero(BeginPass& pass) {
  for (std::optional<Attachment>* each : AttachmentsOf(pass)) {
    if (*each) (*each)->view.layer = 0;
  }
}

void ClearsFirstView(Rewriter& r, BeginPass pass) {
  BeginPass first = pass;
  for (std::optional<Attachment>* each : AttachmentsOf(first)) {
    if (!*each) continue;
    SurfaceView view = (*each)->view;
    view.layers = 1;
    *each = Attachment{view, (*each)->load};
  }
  first.implicit_samples = 1;
  const Binding& binding = r.playback().binding();
  if (std::ssize(binding.sheets) > binding.target.samples && LoadClearOf(pass)) {
    r.Add(first);
    r.Add(EndPass{});
    LoadInPlaceOfClears(pass);
  }
  r.Add(pass);
}

void ScissorsFromBelow(Rewriter& r, const Draw& draw) {
  State state = r.asked();
  const Target& bound = r.playback().bound();
  if (bound.window && state.scissor_test) state.scissor.y = bound.height - state.scissor.bottom();
  r.Add(state, draw);
}

}  // namespace

std::vector<Fault> PassFaults() {
  return {
      {"F41", "A pass without a draw does not clear as it loads",
       OnEach<BeginPass>(SkipsEmptyPass)},
      {"F42", "A pass that clears only depth or only stencil as it loads also clears the other",
       OnEach<BeginPass>(LoadClearsBoth)},
      {"F43", "Discarding only depth or only stencil also loses the other", DiscardingBoth,
       "What is lost becomes 0."},
      {"F44", "The stencil test runs without a stencil attachment, against 0",
       OnEach<Draw>(TestsAbsentStencil)},
      {"F45", "Attaching only depth or only stencil read-only also stops writes to the other",
       OnEach<Draw>(ReadOnlySpreads)},
      {"F46", "A pass attaches layer 0 whatever layer was asked for",
       Changing<BeginPass>(AttachesLayerZero)},
      {"F47", "A pass of several views clears only the first as it loads",
       OnEach<BeginPass>(ClearsFirstView)},
      {"F48", "In a window, a draw's scissor is placed from the bottom",
       OnEach<Draw>(ScissorsFromBelow)},
  };
}

}  // namespace gnomon

// Faults in samples, and in what a shader reads from or writes to depth and stencil.
#include "conformance/cases/faults/listed.h"
#include "reference/frame/api_rules.h"

namespace gnomon {
namespace {

// No clear takes a sample mask, so a draw stands for it.
void ClearsSampleZero(Rewriter& r, Clear clear) {
  const Target& bound = r.playback().bound();
  const ClearExtent extent = ExtentOf(clear, r.asked(), bound, r.frame().api);
  if (clear.stencil && bound.samples > 1) {
    const StencilFace stamp{.on_pass = StencilOp::kReplace,
                            .reference = *clear.stencil,
                            .write_mask = extent.stencil_mask};
    r.Add(State{.stencil = {.test = true, .front = stamp},
                .scissor_test = true,
                .scissor = extent.rect,
                .color_mask = ColorMask::kNone,
                .layout = {.stride = 3, .position_size = 3},
                .sample_mask = 1},
          std::vector<float>{-1, -1, 0.5F, 3, -1, 0.5F, -1, 3, 0.5F});
    clear.stencil.reset();
  }
  if (clear.color || clear.depth || clear.stencil) r.Add(clear);
}

}  // namespace

std::vector<Fault> SampleFaults() {
  return {
      {"F56", "A stencil clear reaches only sample 0", OnEach<Clear>(ClearsSampleZero),
       "The clear with which a pass loads still reaches all."},
      {"F57", "The sample mask is ignored",
       OnState([](State& state) { state.sample_mask = 0xff; })},
      {"F58", "Alpha to coverage is skipped in draws that write no colour",
       OnState(
           [](State& state) { state.alpha_to_coverage &= state.color_mask != ColorMask::kNone; })},
      {"F59", "A fetch reads sample 0 whatever sample was asked for", OnState([](State& state) {
         if (state.fetch) state.fetch->sample = 0;
       })},
      {"F60", "The depth that a shader writes is lost, and the triangle's own is used",
       OnState([](State& state) {
         state.depth_output.reset();
         if (OutputsFetched(state, Plane::kDepth)) state.fetch.reset();
       })},
  };
}

}  // namespace gnomon

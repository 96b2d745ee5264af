// Faults in which a draw gets the state or the data of another moment.
#include <optional>

#include "conformance/cases/faults/listed.h"
#include "conformance/cases/faults/mutants.h"

namespace gnomon {
namespace {

Frame ClearsResetTheReference(const Frame& frame) {
  return Rewriter::Rewrite(
      frame, [wrong = WrongStates{}](Rewriter& r, const Command& command) mutable {
        wrong.Take(command);
        const auto* draw = std::get_if<Draw>(&command);
        if (draw == nullptr) {
          r.Add(command);
          return;
        }
        State state = r.asked();
        const StencilState& reset = wrong.Under(Mutation::kResetByClear).stencil;
        state.stencil.front.reference = reset.front.reference;
        state.stencil.back.reference = reset.back.reference;
        r.Add(state, *draw);
      });
}

class MissesWriteMask {
 public:
  void operator()(Rewriter& r, const Draw& draw) {
    State state = r.asked();
    state.stencil.front.write_mask = applied_.stencil.front.write_mask;
    state.stencil.back.write_mask = applied_.stencil.back.write_mask;
    if (state != applied_) applied_ = r.asked();
    r.Add(applied_, draw);
  }

 private:
  State applied_;
};

class KeepsVertexBinding {
 public:
  void operator()(Rewriter& r, const Draw& draw) {
    State state = r.asked();
    if (before_ && state.color_mask == ColorMask::kNone && state.stencil.test) {
      state.vertex_buffer = before_->vertex_buffer;
      state.layout = before_->layout;
    }
    before_ = state;
    r.Add(state, draw);
  }

 private:
  std::optional<State> before_;
};

// Gives each draw its dynamic vertices as they will be when the device next has to finish.
void ReadsLaterVertices(Rewriter& r, const Draw& draw) {
  State state = r.asked();
  if (r.frame().buffers[state.vertex_buffer].usage != BufferUsage::kStatic) {
    Playback later = r.playback();
    for (const Command& command : r.rest()) {
      if (std::holds_alternative<EndFrame>(command) || std::holds_alternative<Capture>(command))
        break;
      later.Apply(command);
    }
    const BufferData& vertices = later.buffer(state.vertex_buffer);
    if (vertices != r.playback().buffer(state.vertex_buffer))
      state.vertex_buffer = r.AddBuffer({vertices});
  }
  r.Add(state, draw);
}

}  // namespace

std::vector<Fault> StaleFaults() {
  return {
      {"F25", "After a clear, draws use the stencil reference 0 until it is next changed",
       ClearsResetTheReference},
      {"F26", "A change of nothing but the stencil write mask is ignored",
       OnEach<Draw>(MissesWriteMask{})},
      {"F27", "A stencil-only draw keeps the vertex buffer and layout of the draw before it",
       OnEach<Draw>(KeepsVertexBinding{}),
       "A draw that would then read outside the buffer draws nothing."},
      {"F28", "Rewriting a dynamic vertex buffer also changes the draws already made from it",
       OnEach<Draw>(ReadsLaterVertices)},
  };
}

}  // namespace gnomon

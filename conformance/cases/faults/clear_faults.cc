// Faults in clearing and keeping the stencil buffer.
#include "conformance/cases/faults/listed.h"
#include "reference/frame/api_rules.h"

namespace gnomon {
namespace {

// The stencil part of a clear, whether native or not.
struct StencilClear {
  std::uint8_t value = 0;
  std::uint8_t mask = 0;
  Rect rect{};
  friend bool operator==(const StencilClear&, const StencilClear&) = default;
};

// A rewrite that lets `change` alter the stencil part of each clear, within the area that it gets.
std::function<Frame(const Frame&)> OnStencilClear(void (*change)(StencilClear&, const Clear&,
                                                                 const Rect&)) {
  return OnEach<Clear>([change](Rewriter& r, Clear clear) {
    const Target& bound = r.playback().bound();
    const ClearExtent extent = ExtentOf(clear, r.asked(), bound, r.frame().api);
    const StencilClear asked{clear.stencil.value_or(0), extent.stencil_mask, extent.rect};
    StencilClear done = asked;
    if (clear.stencil) change(done, clear, r.playback().pass().area.value_or(bound.bounds()));
    if (done != asked) {
      clear.stencil.reset();
      r.Add(Clear{.stencil = done.value, .rect = done.rect, .stencil_mask = done.mask});
    }
    if (clear.color || clear.depth || clear.stencil) r.Add(clear);
  });
}

class ClearsBoth {
 public:
  void operator()(Rewriter& r, Clear clear) {
    depth_ = clear.depth.value_or(depth_);
    stencil_ = clear.stencil.value_or(stencil_);
    if (clear.depth || clear.stencil) {
      const Binding& binding = r.playback().binding();
      if (binding.planes.depth && !binding.read_only.depth) clear.depth = depth_;
      if (binding.planes.stencil && !binding.read_only.stencil) clear.stencil = stencil_;
    }
    r.Add(clear);
  }

 private:
  float depth_ = 1;
  std::uint8_t stencil_ = 0;
};

Frame WithoutStencil(const Frame& frame) {
  if (!frame.target.planes().stencil) return frame;
  return Rewriter::Rewrite(frame, [](Rewriter& r, const Command& command) {
    if (const auto* draw = std::get_if<Draw>(&command)) {
      State state = r.asked();
      const std::optional<Attachment>& stencil = r.playback().pass().stencil;
      if (stencil && stencil->view.surface == kTargetDepthStencil) state.stencil.test = false;
      r.Add(state, *draw);
      return;
    }
    if (std::holds_alternative<Capture>(command)) r.Add(Clear{.stencil = 0});
    r.Add(command);
  });
}

Frame LosingStencil(const Frame& frame) {
  if (!frame.target.planes().stencil) return frame;
  return Rewriter::Rewrite(frame, [](Rewriter& r, const Command& command) {
    r.Add(command);
    const bool interrupts = std::holds_alternative<BreakPass>(command) ||
                            std::holds_alternative<EndFrame>(command) ||
                            std::holds_alternative<Capture>(command);
    if (interrupts && !r.rest().empty()) r.Add(Clear{.stencil = 0});
  });
}

}  // namespace

std::vector<Fault> ClearFaults() {
  return {
      {"F15", "A stencil clear ignores its mask",
       OnStencilClear([](StencilClear& done, const Clear&, const Rect&) { done.mask = 0xff; })},
      {"F16", "A masked stencil clear sets the protected bits to 0",
       OnStencilClear([](StencilClear& done, const Clear&, const Rect&) {
         done.value &= done.mask;
         done.mask = 0xff;
       })},
      {"F17", "A stencil clear ignores its rectangle",
       OnStencilClear(
           [](StencilClear& done, const Clear&, const Rect& area) { done.rect = area; })},
      {"F18", "A stencil clear whose right edge is odd also clears the next column",
       OnStencilClear([](StencilClear& done, const Clear&, const Rect& area) {
         if (!done.rect.empty() && done.rect.right() < area.right())
           done.rect.width += done.rect.right() % 2;
       })},
      {"F19", "A clear of only depth or only stencil also clears the other, to its last value",
       OnEach<Clear>(ClearsBoth{})},
      {"F20", "A clear of depth and stencil together leaves the stencil as it was",
       OnStencilClear([](StencilClear& done, const Clear& clear, const Rect&) {
         if (clear.depth) done.mask = 0;
       })},
      {"F21", "A clear of stencil without depth leaves the stencil as it was",
       OnStencilClear([](StencilClear& done, const Clear& clear, const Rect&) {
         if (!clear.depth) done.mask = 0;
       })},
      {"F22", "A stencil clear writes 0 whatever value was asked for",
       OnStencilClear([](StencilClear& done, const Clear&, const Rect&) { done.value = 0; })},
      {"F23", "The target has no stencil buffer: the test always passes and writes vanish",
       WithoutStencil, "It reads back as 0, and other surfaces keep theirs."},
      {"F24", "The stencil buffer is reset to 0 when a pass is interrupted", LosingStencil,
       "A pass break, a frame's end and a capture interrupt; only the target loses it."},
  };
}

}  // namespace gnomon

#include "reference/frame/api_rules.h"

#include <algorithm>

namespace gnomon {

ClearExtent ExtentOf(const Clear& clear, const State& state, const Frame& frame) {
  ClearExtent extent{.rect = clear.rect.value_or(frame.target.bounds()),
                     .color_mask = ColorMask::kAll,
                     .depth = true,
                     .stencil_mask = clear.stencil_mask};
  if (clear.native && frame.api == Api::kOpenGl) {
    extent = {.rect = state.scissor_test ? state.scissor : frame.target.bounds(),
              .color_mask = state.color_mask,
              .depth = state.depth.write,
              .stencil_mask = state.stencil.front.write_mask};
  }
  if (clear.native && frame.api == Api::kDirect3d9) extent.rect = DrawableRect(state, frame.target);
  if (!clear.color) extent.color_mask = ColorMask::kNone;
  if (!clear.depth) extent.depth = false;
  if (!clear.stencil) extent.stencil_mask = 0;
  return extent;
}

bool ObeysState(const Command& command) {
  const auto* clear = std::get_if<Clear>(&command);
  return clear != nullptr ? clear->native : std::holds_alternative<Draw>(command);
}

StencilFace EffectiveFace(const StencilState& stencil, bool front, std::optional<Api> api) {
  if (!stencil.test) return {};
  StencilFace face = front || !stencil.two_sided ? stencil.front : stencil.back;
  face.reference = api == Api::kOpenGl ? std::min(face.reference, 255U) : face.reference & 255U;
  return face;
}

Rect ViewportOf(const State& state, const Target& target) {
  return state.viewport.value_or(target.bounds());
}

Rect DrawableRect(const State& state, const Target& target) {
  const Rect viewport = ViewportOf(state, target);
  return state.scissor_test ? Intersect(viewport, state.scissor) : viewport;
}

}  // namespace gnomon

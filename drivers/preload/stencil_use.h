// What a draw does with the stencil buffer.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "reference/frame/state.h"

namespace gnomon::preload {

struct StencilUse {
  bool tests = false;
  bool writes = false;
  bool counts = false;  // It increments, decrements or inverts, and does not read.
  bool reads = false;   // It tests, other than only to limit its own counting.
};

inline StencilUse StencilUseOf(const State& state) {
  StencilUse use;
  const StencilState& stencil = state.stencil;
  if (!stencil.test) return use;
  for (const StencilFace& face :
       {stencil.front, stencil.two_sided ? stencil.back : stencil.front}) {
    use.tests |= face.compare != Compare::kAlways;
    if (face.write_mask == 0) continue;
    for (const StencilOp op : {face.on_stencil_fail, face.on_depth_fail, face.on_pass}) {
      use.writes |= op != StencilOp::kKeep;
      use.counts |= op != StencilOp::kKeep && op != StencilOp::kZero && op != StencilOp::kReplace;
    }
  }
  // Quake III darkens its shadows with the volumes' last operation still set.
  use.reads = use.tests && (!use.counts || state.color_mask != ColorMask::kNone);
  use.counts &= !use.reads;
  return use;
}

inline bool WritesDepth(const State& state) { return state.depth.test && state.depth.write; }

}  // namespace gnomon::preload

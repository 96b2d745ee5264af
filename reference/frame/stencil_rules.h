// The exact integer rules that every API shares (OpenGL 4.6, section 17.3.3).
#pragma once

#include <cassert>
#include <cstdint>

#include "reference/frame/state.h"

namespace gnomon {

template <class Value>
constexpr bool Passes(Compare compare, Value incoming, Value stored) {
  const int bit = static_cast<int>(incoming >= stored) + static_cast<int>(incoming > stored);
  return ((static_cast<int>(compare) >> bit) & 1) != 0;
}

// The face is an EffectiveFace, here and below.
constexpr bool PassesStencilTest(const StencilFace& face, std::uint8_t stored) {
  assert(face.reference <= 255);
  return Passes<unsigned>(face.compare, face.reference & face.read_mask, stored & face.read_mask);
}

// The operation acts on the whole stored value, and the write mask then picks the bits that change.
constexpr std::uint8_t ApplyStencilOp(const StencilFace& face, StencilOp op, std::uint8_t stored) {
  unsigned result = stored;
  switch (op) {
    case StencilOp::kKeep: break;
    case StencilOp::kZero: result = 0; break;
    case StencilOp::kReplace: result = face.reference; break;
    case StencilOp::kIncrementSaturate: result = stored == 255 ? 255 : stored + 1; break;
    case StencilOp::kDecrementSaturate: result = stored == 0 ? 0 : stored - 1; break;
    case StencilOp::kInvert: result = ~result; break;
    case StencilOp::kIncrementWrap: ++result; break;
    case StencilOp::kDecrementWrap: --result; break;
  }
  return static_cast<std::uint8_t>((stored & ~face.write_mask) | (result & face.write_mask));
}

// What the operation adds away from the ends of the range; 0 for one that does not count.
constexpr int StepOf(StencilOp op) {
  if (op == StencilOp::kIncrementWrap || op == StencilOp::kIncrementSaturate) return 1;
  return op == StencilOp::kDecrementWrap || op == StencilOp::kDecrementSaturate ? -1 : 0;
}

constexpr bool KeepsOrWraps(StencilOp op) {
  return op == StencilOp::kKeep || op == StencilOp::kIncrementWrap ||
         op == StencilOp::kDecrementWrap;
}

constexpr bool IsCulled(CullMode cull, bool front) {
  return cull == (front ? CullMode::kFront : CullMode::kBack);
}

}  // namespace gnomon

#include "drivers/d3d9/fixed_state.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cmath>

#include "drivers/common/replayer.h"
#include "reference/frame/api_rules.h"

namespace gnomon::d3d9 {
namespace {

DWORD ToD3d(bool on) { return on ? TRUE : FALSE; }

// Direct3D numbers the comparisons and the operations in the same order, from 1.
DWORD ToD3d(Compare compare) { return D3DCMP_NEVER + static_cast<DWORD>(compare); }
DWORD ToD3d(StencilOp op) { return D3DSTENCILOP_KEEP + static_cast<DWORD>(op); }

// Direct3D has no front face, and names windings instead.
DWORD CullModeOf(const State& state) {
  if (state.cull == CullMode::kNone) return D3DCULL_NONE;
  const bool front_is_clockwise = state.front_face == Winding::kClockwise;
  return (state.cull == CullMode::kFront) == front_is_clockwise ? D3DCULL_CW : D3DCULL_CCW;
}

// Two-sided mode is documented only without culling, so the face that is left gets the plain
// states.
const StencilFace& FaceOf(const State& state, Winding winding) {
  const StencilState& stencil = state.stencil;
  const bool back =
      state.cull == CullMode::kNone ? winding != state.front_face : state.cull == CullMode::kFront;
  return stencil.two_sided && back ? stencil.back : stencil.front;
}

std::array<D3DBLEND, 2> FactorsOf(Blend blend) {
  if (blend == Blend::kAdd) return {D3DBLEND_ONE, D3DBLEND_ONE};
  if (blend == Blend::kAlpha) return {D3DBLEND_SRCALPHA, D3DBLEND_INVSRCALPHA};
  return {D3DBLEND_DESTCOLOR, D3DBLEND_ZERO};
}

}  // namespace

void FixedState::Apply(const State& state) {
  Set(D3DRS_CULLMODE, CullModeOf(state));
  Set(D3DRS_ZENABLE, state.depth.test ? D3DZB_TRUE : D3DZB_FALSE);
  Set(D3DRS_ZFUNC, ToD3d(state.depth.compare));
  Set(D3DRS_ZWRITEENABLE, ToD3d(state.depth.write));
  ApplyStencil(state);
  ApplyColor(state);
  ApplyViewport(state);
  ApplyNewerStates(state);
  applied_ = state;
}

void FixedState::Execute(const Clear& clear) {
  assert(!MaskedPartOf(clear));
  if (clear.native) {
    CallClear(clear);
    return;
  }
  if (clear.rect && clear.rect->empty()) return;
  const State saved = applied_;
  State open = saved;
  open.viewport.reset();
  open.scissor_test = false;
  // No document says that a clear ignores the masks, so only a native one relies on it.
  if (clear.color) open.color_mask = ColorMask::kAll;
  if (clear.depth) open.depth.write = true;
  if (clear.stencil) open.stencil.front.write_mask = 0xff;
  Apply(open);
  CallClear(clear);
  Apply(saved);
}

void FixedState::ForgetRectangles() {
  viewport_.reset();
  scissor_.reset();
}

void FixedState::Set(D3DRENDERSTATETYPE name, DWORD value) {
  if (Changes(sent_[name], value)) Check(device_.SetRenderState(name, value), "SetRenderState");
}

void FixedState::ApplyStencil(const State& state) {
  const StencilFace& face = FaceOf(state, Winding::kClockwise);
  Set(D3DRS_STENCILENABLE, ToD3d(state.stencil.test));
  Set(D3DRS_STENCILFUNC, ToD3d(face.compare));
  Set(D3DRS_STENCILFAIL, ToD3d(face.on_stencil_fail));
  Set(D3DRS_STENCILZFAIL, ToD3d(face.on_depth_fail));
  Set(D3DRS_STENCILPASS, ToD3d(face.on_pass));
  Set(D3DRS_STENCILREF, state.stencil.front.reference);
  Set(D3DRS_STENCILMASK, state.stencil.front.read_mask);
  Set(D3DRS_STENCILWRITEMASK, state.stencil.front.write_mask);
}

void FixedState::ApplyColor(const State& state) {
  const bool tests = state.alpha.compare != Compare::kAlways;
  Set(D3DRS_ALPHATESTENABLE, ToD3d(tests));
  if (tests) Set(D3DRS_ALPHAFUNC, ToD3d(state.alpha.compare));
  Set(D3DRS_ALPHAREF, LevelOf(state.alpha.reference));
  Set(D3DRS_COLORWRITEENABLE, static_cast<DWORD>(state.color_mask));
  Set(D3DRS_ALPHABLENDENABLE, ToD3d(state.blend != Blend::kOff));
  if (state.blend == Blend::kOff) return;
  const auto [source, destination] = FactorsOf(state.blend);
  Set(D3DRS_SRCBLEND, source);
  Set(D3DRS_DESTBLEND, destination);
}

// Direct3D rejects a viewport that leaves the render target. It can only be meant for another.
void FixedState::ApplyViewport(const State& state) {
  Rect rect = ViewportOf(state, bound_);
  if (Intersect(rect, bound_.bounds()) != rect) rect = bound_.bounds();
  if (!Changes(viewport_, std::tuple(rect, state.depth.range_min, state.depth.range_max))) return;
  const Viewport viewport{.X = static_cast<DWORD>(rect.x),
                          .Y = static_cast<DWORD>(rect.y),
                          .Width = static_cast<DWORD>(rect.width),
                          .Height = static_cast<DWORD>(rect.height),
                          .MinZ = state.depth.range_min,
                          .MaxZ = state.depth.range_max};
  Check(device_.SetViewport(&viewport), "SetViewport");
}

#if GNOMON_DIRECT3D == 8
void FixedState::ApplyNewerStates(const State& /*state*/) {}
#else
void FixedState::ApplyNewerStates(const State& state) {
  const bool two_sided = state.stencil.two_sided && state.cull == CullMode::kNone;
  Set(D3DRS_TWOSIDEDSTENCILMODE, ToD3d(two_sided));
  if (two_sided) {
    const StencilFace& face = FaceOf(state, Winding::kCounterClockwise);
    Set(D3DRS_CCW_STENCILFUNC, ToD3d(face.compare));
    Set(D3DRS_CCW_STENCILFAIL, ToD3d(face.on_stencil_fail));
    Set(D3DRS_CCW_STENCILZFAIL, ToD3d(face.on_depth_fail));
    Set(D3DRS_CCW_STENCILPASS, ToD3d(face.on_pass));
  }

  // The bias is a depth, not a count. A frame's step is from one unit of the format to two, and the
  // middle leaves the device room to round either way. A float has 24 bits, just below 1.
  const int bits = std::min(InfoOf(bound_.depth_format.value_or(kOwnDepthFormat)).depth_bits, 24);
  const float bias = static_cast<float>(state.depth.bias_constant) * std::ldexp(1.5F, -bits);
  Set(D3DRS_DEPTHBIAS, std::bit_cast<DWORD>(bias));
  Set(D3DRS_SLOPESCALEDEPTHBIAS, std::bit_cast<DWORD>(state.depth.bias_slope));

  Set(D3DRS_SCISSORTESTENABLE, ToD3d(state.scissor_test));
  if (state.scissor_test && Changes(scissor_, state.scissor)) {
    const RECT rect = CornersOf(state.scissor);
    Check(device_.SetScissorRect(&rect), "SetScissorRect");
  }
}
#endif

void FixedState::CallClear(const Clear& clear) {
  const DWORD planes = (clear.color ? D3DCLEAR_TARGET : 0) | (clear.depth ? D3DCLEAR_ZBUFFER : 0) |
                       (clear.stencil ? D3DCLEAR_STENCIL : 0);
  const Rect rect = clear.rect.value_or(Rect{});
  const D3DRECT corners{rect.x, rect.y, rect.right(), rect.bottom()};
  Check(device_.Clear(clear.rect ? 1 : 0, clear.rect ? &corners : nullptr, planes,
                      PackedColor(clear.color.value_or(Float4{})), clear.depth.value_or(0),
                      clear.stencil.value_or(0)),
        "Clear");
}

}  // namespace gnomon::d3d9

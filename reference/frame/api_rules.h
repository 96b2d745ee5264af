// What a command means once the switches and the rules that differ between APIs are applied.
#pragma once

#include <cstdint>
#include <optional>

#include "reference/frame/frame.h"

namespace gnomon {

// The pixels and bits that a clear changes.
struct ClearExtent {
  Rect rect{};
  ColorMask color_mask = ColorMask::kNone;
  bool depth = false;
  std::uint8_t stencil_mask = 0;
  friend bool operator==(const ClearExtent&, const ClearExtent&) = default;
};

// A native clear obeys the write masks and the scissor on OpenGL (4.6, section 17.4.3), the scissor
// and the viewport on Direct3D 9 (IDirect3DDevice9::Clear), and nothing on Vulkan and Direct3D 11.
ClearExtent ExtentOf(const Clear& clear, const State& state, const Frame& frame);

// A draw does, and so does a native clear.
bool ObeysState(const Command& command);

// The stencil state that a front or a back face gets; one that does nothing if the test is off.
// OpenGL clamps a reference to 255 (4.6, section 17.3.3), and Direct3D keeps its low eight bits.
StencilFace EffectiveFace(const StencilState& stencil, bool front, std::optional<Api> api);

Rect ViewportOf(const State& state, const Target& target);

// The pixels that a draw can reach: the viewport, cut by the scissor.
Rect DrawableRect(const State& state, const Target& target);

}  // namespace gnomon

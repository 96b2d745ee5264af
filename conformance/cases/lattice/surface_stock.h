// Pieces that the cases of surfaces are made of. All are 32 pixels square unless they say
// otherwise.
#pragma once

#include <string>

#include "conformance/cases/lattice/case_list.h"

namespace gnomon {

inline constexpr int kSide = 32;
inline constexpr TargetSize kSmall{kSide, kSide};
inline constexpr Rect kWhole{0, 0, kSide, kSide};
inline constexpr Rect kOddPart{3, 5, 19, 14};
inline constexpr SurfaceView kColorView{kTargetColor};
inline constexpr SurfaceView kDepthView{kTargetDepthStencil};
inline constexpr Planes kDepthPlane{.depth = true};
inline constexpr Planes kColorPlane{.color = true};
inline constexpr Planes kBothAspects{.depth = true, .stencil = true};

struct NamedPlanes {
  const char* name;
  Planes planes;
};
inline constexpr std::array kAspects{NamedPlanes{"depth", kDepthPlane},
                                     NamedPlanes{"stencil", kStencilPlane}};

constexpr Planes OtherAspect(const Planes& aspect) {
  return {.depth = aspect.stencil, .stencil = aspect.depth};
}

// A new surface, with the target's samples unless it is given others.
SurfaceView NewDepthStencil(FrameBuilder& b, std::optional<DepthFormat> format = {},
                            int samples = 0);
SurfaceView NewColor(FrameBuilder& b, int samples = 0);

// A pass with those of the planes that the views have. Its clear values differ with `number`.
BeginPass PassOn(FrameBuilder& b, std::optional<SurfaceView> color,
                 std::optional<SurfaceView> depth_stencil, LoadOp load = LoadOp::kLoad,
                 int number = 0, const Planes& planes = kAllPlanes);

void InPass(FrameBuilder& b, const BeginPass& pass, const CaseList::Script& script = {});

// A triangle in the top left 32 pixels whose edges meet no point of the 1/16 grid, and so no sample
// of any device. Its depth slopes through those of LayPatches. Odd numbers are wound clockwise.
Corners Wedge(int number);

// These leave the builder's state as they found it.

// LayPatches, and a wedge that writes all planes. The result differs with `number`.
void Paint(FrameBuilder& b, int number = 0);
// Paint, in a pass of its own.
void PaintSurface(FrameBuilder& b, const SurfaceView& view, int number);
// Counts the depth test's outcome on a wedge, and adds colour where a stencil bit is set, so that
// it shows what it finds in both aspects. It writes only the aspects that are named.
void Exercise(FrameBuilder& b, const Planes& written = kBothAspects);

// Write masks and tests under which a transfer that was drawn would go wrong.
State Obstructive();

// Captures each sample of those of the planes that the view has.
void CaptureView(FrameBuilder& b, const std::string& name, const SurfaceView& view,
                 const Planes& planes = kAllPlanes);

}  // namespace gnomon

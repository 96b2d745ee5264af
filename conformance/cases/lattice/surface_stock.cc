#include "conformance/cases/lattice/surface_stock.h"

#include <utility>

namespace gnomon {

SurfaceView NewDepthStencil(FrameBuilder& b, std::optional<DepthFormat> format, int samples) {
  const Target& target = b.frame().target;
  return {b.AddSurface({target.width, target.height, SurfaceKind::kDepthStencil, format,
                        samples > 0 ? samples : target.samples})};
}

SurfaceView NewColor(FrameBuilder& b, int samples) {
  const Target& target = b.frame().target;
  return {b.AddSurface({target.width,
                        target.height,
                        SurfaceKind::kColor,
                        {},
                        samples > 0 ? samples : target.samples})};
}

BeginPass PassOn(FrameBuilder& b, std::optional<SurfaceView> color,
                 std::optional<SurfaceView> depth_stencil, LoadOp load, int number,
                 const Planes& planes) {
  BeginPass pass{.clear_color = Tint(6 + number),
                 .clear_depth = static_cast<float>(3 + number % 4) / 8 + 0.03125F,
                 .clear_stencil = static_cast<std::uint8_t>(0x56 + 0x25 * number)};
  if (color && planes.color) pass.color = Attachment{*color, load};
  if (!depth_stencil) return pass;
  const Planes held = SurfaceOf(b.frame(), depth_stencil->surface).planes();
  if (held.depth && planes.depth) pass.depth = Attachment{*depth_stencil, load};
  if (held.stencil && planes.stencil) pass.stencil = Attachment{*depth_stencil, load};
  return pass;
}

void InPass(FrameBuilder& b, const BeginPass& pass, const CaseList::Script& script) {
  b.Add(pass);
  if (script) script(b);
  b.Add(EndPass{});
}

Corners Wedge(int number) {
  // In sixteenths, the two components of each edge have no common factor.
  Corners corners{{3, 2, 0.1484375F}, {9.0625F, 29, 0.9453125F}, {30, 11.0625F, 0.4140625F}};
  for (Corner& corner : corners) {
    if ((number & 1) != 0) corner.x = kSide - corner.x;
    if ((number & 2) != 0) corner = {kSide - corner.x, kSide - corner.y, corner.z};
    if ((number & 4) != 0) corner = {corner.y, kSide - corner.x, corner.z};
  }
  return corners;
}

void Paint(FrameBuilder& b, int number) {
  const State saved = std::exchange(b.state, {.depth = kWriteDepth, .layout = kBuilderLayout});
  LayPatches(b);
  b.state.color = Tint(4 + number);
  b.state.stencil = Stamp((0x17 + 0x3d * number) % 256);
  b.Quad({number % 8, 0, std::min(3, b.bounds().width - number % 8), b.bounds().height},
         0.125F * static_cast<float>(1 + number % 7));
  if (b.bounds().width >= kSide && b.bounds().height >= kSide) b.Triangles(Wedge(number));
  b.state = saved;
}

void PaintSurface(FrameBuilder& b, const SurfaceView& view, int number) {
  const bool color = SurfaceOf(b.frame(), view.surface).planes().color;
  InPass(b, color ? PassOn(b, view, {}) : PassOn(b, {}, view),
         [&](FrameBuilder& /*b*/) { Paint(b, number); });
}

void Exercise(FrameBuilder& b, const Planes& written) {
  const State saved = b.state;
  b.state.depth = {.test = true, .write = written.depth};
  b.state.stencil = written.stencil ? kCountOutcome : StencilState{};
  b.state.blend = Blend::kAdd;
  b.state.color = {0.25F, 0, 0, 0};
  Corners wedge = Wedge(6);
  for (Corner& corner : wedge) corner.z -= 0.046875F;
  b.Triangles(wedge);
  b.state.depth = {};
  b.state.stencil = {.test = true,
                     .front = {.compare = Compare::kEqual, .reference = 2, .read_mask = 2}};
  b.state.color = {0, 0, 0.125F, 0};
  b.Quad(b.bounds());
  b.state = saved;
}

State Obstructive() {
  State state{.cull = CullMode::kBack,
              .depth = kTestDepth,
              .stencil = Stamp(0xff),
              .layout = kBuilderLayout};
  state.stencil.front.write_mask = 0x0c;
  return state;
}

void CaptureView(FrameBuilder& b, const std::string& name, const SurfaceView& view,
                 const Planes& planes) {
  const Planes held = SurfaceOf(b.frame(), view.surface).planes();
  b.CaptureSamples({.name = name,
                    .planes = {held.color && planes.color, held.depth && planes.depth,
                               held.stencil && planes.stencil},
                    .from = view});
}

}  // namespace gnomon

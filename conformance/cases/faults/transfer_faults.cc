// Faults in resolves, copies and uploads.
#include "conformance/cases/faults/listed.h"

namespace gnomon {
namespace {

void StencilTakesDepthsMode(BeginPass& pass) {
  if (!pass.depth || !pass.stencil || !pass.depth->resolve || !pass.stencil->resolve) return;
  const ResolveMode mode = pass.depth->resolve_mode;
  pass.stencil->resolve_mode = mode == ResolveMode::kAverage ? ResolveMode::kSampleZero : mode;
}

void ExtremesTakeSampleZero(BeginPass& pass) {
  for (std::optional<Attachment>* each : AttachmentsOf(pass)) {
    if (!*each) continue;
    ResolveMode& mode = (*each)->resolve_mode;
    if (mode == ResolveMode::kMin || mode == ResolveMode::kMax) mode = ResolveMode::kSampleZero;
  }
}

template <class Pixel>
void KeepTopRows(Image<Pixel>& image, int rows) {
  if (image.empty()) return;
  image.height = rows;
  image.pixels.resize(static_cast<std::size_t>(image.width) * rows);
}

Frame MovingFirstLayer(const Frame& frame) {
  return Rewriter::Rewrite(frame, [](Rewriter& r, Command command) {
    if (auto* copy = std::get_if<CopySurface>(&command)) copy->from.layers = copy->to.layers = 1;
    if (auto* update = std::get_if<UpdateSurface>(&command)) {
      const int rows = update->rect().height;
      KeepTopRows(update->texels.color, rows);
      KeepTopRows(update->texels.depth, rows);
      KeepTopRows(update->texels.stencil, rows);
      update->to.layers = 1;
    }
    r.Add(command);
  });
}

Frame WithoutFirstTexels(Frame frame) {
  for (Surface& surface : frame.surfaces) {
    if (surface.kind == SurfaceKind::kDepthStencil) surface.texels = {};
  }
  return frame;
}

}  // namespace

std::vector<Fault> TransferFaults() {
  return {
      {"F49", "Stencil is resolved in the mode that was given for depth",
       Changing<BeginPass>(StencilTakesDepthsMode), "In place of an average it takes sample 0."},
      {"F50", "A resolve to the least or the greatest sample takes sample 0",
       Changing<BeginPass>(ExtremesTakeSampleZero)},
      {"F51", "A copy of depth and stencil together leaves the stencil as it was",
       Changing<CopySurface>([](CopySurface& copy) { copy.planes.stencil &= !copy.planes.depth; })},
      {"F52", "A copy reads from the top left corner whatever offset was asked for",
       Changing<CopySurface>([](CopySurface& copy) { copy.from_rect.x = copy.from_rect.y = 0; })},
      {"F53", "A blit does not mirror",
       Changing<CopySurface>([](CopySurface& copy) { copy.mirror_x = copy.mirror_y = false; })},
      {"F54", "A copy or an upload of several layers moves only the first", MovingFirstLayer},
      {"F55", "A depth or stencil surface does not get the texels that it is made with",
       WithoutFirstTexels},
  };
}

}  // namespace gnomon

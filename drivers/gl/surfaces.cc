#include "drivers/gl/surfaces.h"

#include <algorithm>
#include <set>

#include "drivers/common/device.h"
#include "reference/base/overloaded.h"
#include "reference/frame/effects.h"

namespace gnomon::gl {
namespace {

// Those that a command can use only as textures.
std::set<SurfaceId> UsedAsTextures(const Frame& frame) {
  std::set<SurfaceId> used;
  const Overloaded note{[&](const SetState& set) {
                          if (set.state.fetch) used.insert(set.state.fetch->from.surface);
                        },
                        [&](const UpdateSurface& update) { used.insert(update.to.surface); },
                        [&](const BeginPass& pass) {
                          for (const Plane plane : ValuesOf<Plane>()) {
                            if (pass[plane] && pass.implicit_samples > 1)
                              used.insert(pass[plane]->view.surface);
                          }
                        },
                        [&](const Capture& capture) {
                          for (const Plane plane : ValuesOf<Plane>()) {
                            if (capture.planes.Has(plane) && (capture.way == Readback::kTexture ||
                                                              IsMultisampled(frame, capture))) {
                              used.insert(capture.ViewOf(plane).surface);
                            }
                          }
                        },
                        [](const auto& /*takes either*/) {}};
  for (const Command& command : frame.commands) std::visit(note, command);
  return used;
}

}  // namespace

Surfaces::Surfaces(Objects& objects, const Frame& frame, const DeviceProfile& profile)
    : objects_(objects), frame_(frame), profile_(profile) {
  const std::set<SurfaceId> textures = UsedAsTextures(frame);
  for (int index = kTargetDepthStencil; index < std::ssize(frame.surfaces); ++index) {
    const SurfaceId id{index};
    Surface surface = SurfaceOf(frame, id);
    if (surface.kind == SurfaceKind::kDepthStencil && !surface.depth_format) {
      surface.depth_format = profile.depth_format;
    }
    const bool has_texels = id >= 0 && frame.surfaces[id].texels.planes() != Planes{};
    StorageKind kind = StorageKind::kRenderbuffer;
    if (textures.contains(id) || has_texels || surface.levels > 1 || surface.layers > 1) {
      kind = StorageKind::kTexture;
    }
    if (id < 0 && frame.target.window) kind = StorageKind::kWindow;
    const Storage& storage = storage_.emplace_back(objects, surface, kind);
    if (has_texels) storage.Upload({id}, surface.bounds(), frame.surfaces[id].texels);
  }
}

Storage& Surfaces::Scratch(const Surface& surface, StorageKind kind) {
  for (const auto& [its_surface, its_kind, storage] : scratch_) {
    if (its_surface == surface && its_kind == kind) return *storage;
  }
  scratch_.emplace_back(surface, kind, &storage_.emplace_back(objects_, surface, kind));
  return storage_.back();
}

const Framebuffer& Surfaces::FramebufferOf(const Attachments& attachments) {
  const auto found = std::ranges::find(framebuffers_, attachments, &Framebuffer::attachments);
  // Implicit samples may last as long as their attachment does, and a pass must load them anew.
  if (found != framebuffers_.end() && attachments.implicit_samples == 1) return *found;
  const Framebuffer& made = framebuffers_.emplace_back(objects_, attachments);
  if (!made.has_exact_bits()) throw Unsupported("the framebuffer has other bits than its formats");
  if (made.samples() > 1) {
    const auto positions = made.SamplePositions();
    if (!positions || std::ranges::count(profile_.sample_positions, *positions) == 0) {
      throw Unsupported("these formats have other samples than the device's own");
    }
  }
  return made;
}

const Framebuffer& Surfaces::FramebufferOf(const BeginPass& pass) {
  Attachments attachments{.implicit_samples = pass.implicit_samples};
  for (const Plane plane : ValuesOf<Plane>()) {
    if (!pass[plane]) continue;
    if (pass.implicit_samples > 1 && plane != Plane::kColor && pass[plane]->load == LoadOp::kLoad) {
      throw Unsupported("OpenGL ES loads only colour into implicit samples");
    }
    const SurfaceView& view = pass[plane]->view;
    attachments[plane] = {&(*this)[view.surface], view.level, view.layer, view.layers};
  }
  return FramebufferOf(attachments);
}

const Framebuffer& Surfaces::FramebufferOf(const SurfaceView& view, int layer) {
  const Storage& storage = (*this)[view.surface];
  if (storage.kind() == StorageKind::kWindow) return FramebufferOf(TargetPass(frame_.target));
  return FramebufferOf(Attachments().Add({&storage, view.level, view.layer + layer}));
}

// Depth and stencil go in one call where they have the same two ends.
void Surfaces::Resolve(const BeginPass& pass) {
  const bool together = pass.depth && pass.stencil && pass.depth->view == pass.stencil->view &&
                        pass.depth->resolve == pass.stencil->resolve;
  for (const Plane plane : ValuesOf<Plane>()) {
    const std::optional<Attachment>& each = pass[plane];
    if (!each || !each->resolve || (together && plane == Plane::kStencil)) continue;
    Planes planes{.stencil = together && plane == Plane::kDepth};
    planes[plane] = true;
    const Rect area = pass.area.value_or(BoundsOf(frame_, each->view));
    Blit({CopyCall::kResolve, planes, each->view, *each->resolve, area, area});
  }
}

void Surfaces::Discard(const DiscardSurface& discard) {
  for (int layer = 0; layer < discard.view.layers; ++layer) {
    const Framebuffer& framebuffer = FramebufferOf(discard.view, layer);
    framebuffer.Bind();
    framebuffer.Invalidate(discard.planes, std::nullopt);
  }
}

void Surfaces::CopyImage(const CopySurface& copy) {
  const Storage& from = (*this)[copy.from.surface];
  const Storage& to = (*this)[copy.to.surface];
  if (copy.planes != from.surface().planes()) {
    throw Unsupported("OpenGL copies the depth and stencil of a surface only together");
  }
  const Rect source = FromBottom(copy.from_rect, BoundsOf(frame_, copy.from).height);
  const Rect target = FromBottom(copy.to_rect, BoundsOf(frame_, copy.to).height);
  objects_.gl().CopyImageSubData(from.name(), from.target(), copy.from.level, source.x, source.y,
                                 copy.from.layer, to.name(), to.target(), copy.to.level, target.x,
                                 target.y, copy.to.layer, source.width, source.height,
                                 copy.from.layers);
}

void Surfaces::Blit(const CopySurface& copy) {
  for (int layer = 0; layer < copy.from.layers; ++layer) {
    const Framebuffer& from = FramebufferOf(copy.from, layer);
    FramebufferOf(copy.to, layer).BlitFrom(from, copy);
  }
}

}  // namespace gnomon::gl

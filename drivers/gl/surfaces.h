#pragma once

#include <deque>
#include <tuple>
#include <vector>

#include "drivers/gl/framebuffer.h"
#include "reference/frame/capabilities.h"

namespace gnomon::gl {

// The storage of a frame's surfaces, and the framebuffers over it. Any call may change which
// framebuffer is bound.
class Surfaces {
 public:
  // A surface is a renderbuffer unless something in the frame needs a texture.
  Surfaces(Objects& objects, const Frame& frame, const DeviceProfile& profile);

  Storage& operator[](SurfaceId id) { return storage_[id - kTargetDepthStencil]; }

  // Storage that is not the frame's. All who ask for the same get the same.
  Storage& Scratch(const Surface& surface, StorageKind kind);

  // Each is made on first use. Throws Unsupported unless its bits and samples are as the profile
  // says.
  const Framebuffer& FramebufferOf(const Attachments& attachments);
  const Framebuffer& FramebufferOf(const BeginPass& pass);
  // With every plane of the surface. `layer` counts from the view's first.
  const Framebuffer& FramebufferOf(const SurfaceView& view, int layer = 0);

  // A blit obeys the scissor test, which must be off for these two.
  void Blit(const CopySurface& copy);
  void Resolve(const BeginPass& pass);

  void CopyImage(const CopySurface& copy);
  void Discard(const DiscardSurface& discard);

 private:
  Objects& objects_;
  const Frame& frame_;
  const DeviceProfile& profile_;
  std::deque<Storage> storage_;
  std::vector<std::tuple<Surface, StorageKind, Storage*>> scratch_;
  std::deque<Framebuffer> framebuffers_;
};

inline bool IsMultisampled(const Frame& frame, const Capture& capture) {
  return SurfaceOf(frame, capture.ViewOf(Plane::kColor).surface).samples > 1;
}

}  // namespace gnomon::gl

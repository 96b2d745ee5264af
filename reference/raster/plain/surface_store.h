#pragma once

#include <map>

#include "reference/frame/captures.h"
#include "reference/frame/effects.h"
#include "reference/raster/plain/framebuffer.h"

namespace gnomon {

// The contents of a frame's surfaces. A slice is made when it is first used, and then stays where
// it is. The frame must outlive the store.
class SurfaceStore {
 public:
  // `own_format` is for a surface that names none.
  SurfaceStore(const Frame& frame, DepthFormat own_format)
      : frame_(&frame), own_format_(own_format) {}

  // An absent plane gets a stand-in, which EffectiveState keeps draws from reading or writing.
  Framebuffer FramebufferOf(const Binding& binding, const Sheet& sheet);

  void Apply(const Transfer& transfer);
  CapturedPlanes Read(const Capture& capture);

  // The one of these that holds the slice's plane has rows padded as a Framebuffer's.
  Texels& TexelsOf(const Slice& slice) { return Held(slice); }
  DepthFormat FormatOf(const Slice& slice) const;

 private:
  Texels& Held(const Slice& slice);
  void Move(const Moving& moving);

  const Frame* frame_;
  DepthFormat own_format_;
  std::map<Slice, Texels> slices_;
  std::map<std::pair<int, int>, Texels> stand_ins_;  // By size.
};

}  // namespace gnomon

// The part of validation that is about surfaces. Each check throws InputError with the cause.
#pragma once

#include "reference/base/input_error.h"
#include "reference/frame/playback.h"

namespace gnomon {

inline void Require(bool condition, const char* complaint) {
  if (!condition) throw InputError(complaint);
}

inline bool InUnitRange(float value) { return value >= 0 && value <= 1; }

inline bool IsInside(const Rect& rect, const Rect& outer) {
  return rect.x >= outer.x && rect.y >= outer.y && rect.width >= 0 && rect.height >= 0 &&
         rect.width <= outer.right() - rect.x && rect.height <= outer.bottom() - rect.y;
}

void CheckSize(int width, int height);

template <class Pixel>
void CheckTexels(const Image<Pixel>& image) {
  CheckSize(image.width, image.height);
  Require(image.pixels.size() == static_cast<std::size_t>(image.width) * image.height,
          "the number of texels is not width times height");
}

void CheckSurface(const Surface& surface);

// The frame's surfaces have been checked.
void CheckUse(const Frame& frame, const BeginPass& pass);
void CheckUse(const Frame& frame, const CopySurface& copy);
void CheckUse(const Frame& frame, const UpdateSurface& update);
void CheckUse(const Frame& frame, const DiscardSurface& discard);
void CheckUse(const Frame& frame, const Capture& capture);
void CheckUse(const Frame& frame, const Fetch& fetch);

// Against the pass that is open.
void CheckClearInPass(const Playback& playback, const Clear& clear);
void CheckDrawInPass(const Playback& playback);

}  // namespace gnomon

#pragma once

#include <functional>
#include <utility>

#include "drivers/gl/surfaces.h"
#include "reference/frame/captures.h"

namespace gnomon::gl {

// Reads one of several samples, which OpenGL has no call for, by fetching it in a shader.
class SampleReader {
 public:
  // Draws over the whole framebuffer in a state that has nothing but the fetch.
  using Cover = std::function<void(const Framebuffer&, Storage& source, const Fetch&)>;

  SampleReader(Objects& objects, Surfaces& surfaces, Cover cover)
      : objects_(objects), surfaces_(surfaces), cover_(std::move(cover)) {}

  void Read(const Capture& capture, Plane plane, CapturedPlanes& into);

 private:
  Image<std::uint32_t> Words(Storage& source, const Fetch& fetch);
  Image<StoredDepth> Exact24(const Image<std::uint32_t>& fetched, Image<StoredDepth> guess);

  Objects& objects_;
  Surfaces& surfaces_;
  Cover cover_;
};

}  // namespace gnomon::gl

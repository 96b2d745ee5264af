#include "drivers/dxgi/transfers.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "drivers/dxgi/formats.h"

#include "reference/frame/planes.h"

namespace gnomon::dxgi {
namespace {

template <class To, class Convert>
Image<To> Converted(const Image<Rgba8>& image, const Convert& convert) {
  auto converted = Image<To>::Filled(image.width, image.height);
  std::ranges::transform(image.pixels, converted.pixels.begin(), convert);
  return converted;
}

// From the bytes of a float.
StoredDepth StoredDepthOf(const Rgba8& bytes, DepthFormat format) {
  if (IsFloat(format)) return std::bit_cast<StoredDepth>(bytes);
  return std::lround(static_cast<double>(std::bit_cast<float>(bytes)) * FarthestDepth(format));
}

}  // namespace

bool CopiesWholeLevels(const Frame& frame, const CopySurface& copy) {
  return copy.from_rect == BoundsOf(frame, copy.from) && copy.to_rect == BoundsOf(frame, copy.to);
}

CopySurface ResolveOf(const Frame& frame, const BeginPass& pass, Plane plane) {
  const Attachment& attached = *pass[plane];
  const Rect area = pass.area.value_or(BoundsOf(frame, attached.view));
  return {CopyCall::kResolve, PlaneAlone(plane), attached.view, *attached.resolve, area, area};
}

bool IsFetched(const Frame& frame, SurfaceId id) {
  return SurfaceOf(frame, id).samples > 1 ||
         std::ranges::any_of(frame.commands, [&](const Command& command) {
           const auto* set = std::get_if<SetState>(&command);
           return set != nullptr && set->state.fetch && set->state.fetch->from.surface == id;
         });
}

CapturedPlanes ReadSample(const Frame& frame, const Capture& capture,
                          const std::function<Image<Rgba8>(DXGI_FORMAT, const State&)>& cover) {
  const auto fetch = [&](Plane plane, DXGI_FORMAT format) {
    return cover(format, {.fetch = Fetch{capture.ViewOf(plane), plane, capture.sample}});
  };
  CapturedPlanes read;
  if (capture.planes.color) read.color = fetch(Plane::kColor, kColorFormat);
  if (capture.planes.depth) {
    const DepthFormat format = SurfaceOf(frame, capture.ViewOf(Plane::kDepth).surface)
                                   .depth_format.value_or(kOwnDepthFormat);
    read.depth =
        Converted<StoredDepth>(fetch(Plane::kDepth, DXGI_FORMAT_R32_FLOAT),
                               [&](const Rgba8& bytes) { return StoredDepthOf(bytes, format); });
  }
  if (capture.planes.stencil) {
    read.stencil = Converted<std::uint8_t>(fetch(Plane::kStencil, kColorFormat),
                                           [](const Rgba8& color) { return color[0]; });
  }
  return read;
}

}  // namespace gnomon::dxgi

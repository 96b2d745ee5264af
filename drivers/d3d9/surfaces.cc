#include "drivers/d3d9/surfaces.h"

#include <algorithm>
#include <cstddef>

#include "drivers/d3d9/version.h"

namespace gnomon::d3d9 {
namespace {

ComPtr<ISurface> NewSurface(IDevice& device, const Surface& surface) {
  if (surface.kind == SurfaceKind::kColor) {
    return NewColorSurface(device, surface.width, surface.height);
  }
  return NewDepthSurface(device, surface.width, surface.height, ToD3dFormat(surface.depth_format));
}

}  // namespace

// The limits are those of the call's reference page.
void RequireCallsFor(const Frame& frame) {
  for (const Command& command : frame.commands) {
    const auto* blit = std::get_if<CopySurface>(&command);
    if (blit == nullptr) continue;
    if (blit->mirror_x || blit->mirror_y) throw Unsupported("StretchRect does not mirror");
    const Surface from = SurfaceOf(frame, blit->from.surface);
    const bool whole = blit->planes == from.planes() && blit->from_rect == from.bounds() &&
                       blit->to_rect == from.bounds() && BoundsOf(frame, blit->to) == from.bounds();
    if (!blit->planes.color && !whole) {
      throw Unsupported("StretchRect copies depth and stencil only whole and unscaled");
    }
  }
}

Surfaces::Surfaces(IDevice& device, const Frame& frame) : device_(device) {
  if (frame.target.window) {
    surfaces_[kTargetColor] = BackBufferOf(device);
    Check(device.GetDepthStencilSurface(surfaces_[kTargetDepthStencil].GetAddressOf()),
          "GetDepthStencilSurface");
  }
  for (int id = frame.target.window ? 0 : kTargetDepthStencil; id < std::ssize(frame.surfaces);
       ++id) {
    surfaces_[SurfaceId{id}] = NewSurface(device, SurfaceOf(frame, SurfaceId{id}));
  }
}

ISurface& Surfaces::Spare(const Rect& bounds) {
  ComPtr<ISurface>& spare = spares_[{bounds.width, bounds.height}];
  if (!spare) spare = NewColorSurface(device_, bounds.width, bounds.height);
  return *spare.Get();
}

Image<Rgba8> Surfaces::Read(ISurface& color, const Rect& bounds) const {
  auto image = Image<Rgba8>::Filled(bounds.width, bounds.height);
  const ComPtr<ISurface> copy = CopyToSystemMemory(device_, color, image.width, image.height);
  D3DLOCKED_RECT locked{};
  Check(copy->LockRect(&locked, nullptr, D3DLOCK_READONLY), "LockRect");
  const auto* row = static_cast<const std::byte*>(locked.pBits);
  for (int y = 0; y < image.height; ++y, row += locked.Pitch) {
    const auto* pixels = reinterpret_cast<const Rgba8*>(row);
    std::transform(pixels, pixels + image.width, &image.at(0, y), WithRedAndBlueSwapped);
  }
  Check(copy->UnlockRect(), "UnlockRect");
  return image;
}

}  // namespace gnomon::d3d9

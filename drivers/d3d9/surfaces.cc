#include "drivers/d3d9/surfaces.h"

#include <algorithm>
#include <cstddef>

#include "drivers/d3d9/color.h"
#include "drivers/d3d9/version.h"

namespace gnomon::d3d9 {

Surfaces::Surfaces(IDevice& device, const Target& target)
    : device_(device),
      target_(target),
      color_(NewColorSurface(device, target.width, target.height)),
      spare_(NewColorSurface(device, target.width, target.height)),
      depth_(NewDepthSurface(device, target.width, target.height)) {
  Bind(Canvas::kTarget);
}

void Surfaces::Bind(Canvas canvas) {
  bound_ = canvas == Canvas::kTarget ? color_.Get() : spare_.Get();
  SetSurfaces(device_, *bound_, canvas == Canvas::kElsewhere ? nullptr : depth_.Get());
}

Image<Rgba8> Surfaces::ReadColor() const {
  auto image = Image<Rgba8>::Filled(target_.width, target_.height);
  const ComPtr<ISurface> copy = CopyToSystemMemory(device_, *bound_, image.width, image.height);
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

void Surfaces::Finish() const { WaitUntilIdle(device_, *bound_); }

}  // namespace gnomon::d3d9

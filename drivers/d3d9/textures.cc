#include "drivers/d3d9/textures.h"

#include <algorithm>
#include <cstddef>

#include "drivers/d3d9/color.h"
#include "drivers/d3d9/version.h"

namespace gnomon::d3d9 {

Textures::Textures(IDevice& device, const Frame& frame) : frame_(frame) {
  for (const Texture& texture : frame.textures) {
    textures_.push_back(NewManagedTexture(device, texture.width, texture.height));
  }
  Upload();
}

void Textures::Upload() {
  for (int index = 0; const Texture& texture : frame_.textures) Write(index++, 0, 0, texture);
}

void Textures::Update(const UpdateTexture& update) {
  Write(update.texture, update.x, update.y, update.texels);
}

void Textures::Write(int index, int x, int y, const Image<Rgba8>& texels) const {
  const RECT rect{x, y, x + texels.width, y + texels.height};
  D3DLOCKED_RECT locked{};
  Check(at(index)->LockRect(0, &locked, &rect, 0), "LockRect");
  auto* out = static_cast<std::byte*>(locked.pBits);
  for (int row = 0; row < texels.height; ++row, out += locked.Pitch) {
    const Rgba8* in = &texels.at(0, row);
    std::transform(in, in + texels.width, reinterpret_cast<Rgba8*>(out), WithRedAndBlueSwapped);
  }
  Check(at(index)->UnlockRect(0), "UnlockRect");
}

}  // namespace gnomon::d3d9

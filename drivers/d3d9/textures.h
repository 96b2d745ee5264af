#pragma once

#include <vector>

#include "drivers/d3d9/api.h"
#include "reference/frame/frame.h"

namespace gnomon::d3d9 {

// A frame's textures. They are in the managed pool, so Direct3D keeps them through a reset.
class Textures {
 public:
  Textures(IDevice& device, const Frame& frame);

  // Gives every texture the contents that it starts with.
  void Upload();

  void Update(const UpdateTexture& update);

  ITexture* at(int index) const { return textures_[index].Get(); }

 private:
  void Write(int index, int x, int y, const Image<Rgba8>& texels) const;

  const Frame& frame_;
  std::vector<ComPtr<ITexture>> textures_;
};

}  // namespace gnomon::d3d9

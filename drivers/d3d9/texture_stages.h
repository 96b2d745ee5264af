#pragma once

#include <array>
#include <map>
#include <optional>

#include "drivers/d3d9/textures.h"

namespace gnomon::d3d9 {

// Colours fragments with the fixed-function stages, which every board has, and sends only what has
// changed. A frame's shaders do no more than multiply, so they need no pixel shader.
class TextureStages {
 public:
  TextureStages(IDevice& device, const Textures& textures) : device_(device), textures_(textures) {}

  void Use(const State& state);

 private:
  struct Stage {
    ITexture* texture = nullptr;
    std::optional<Filter> filter{};
    std::optional<Wrap> wrap{};
    std::map<D3DTEXTURESTAGESTATETYPE, std::optional<DWORD>> states{};
  };

  void Combine(DWORD stage, D3DTEXTUREOP operation, DWORD first, DWORD second);
  void Sample(DWORD stage, const Sampler& sampler);

  IDevice& device_;
  const Textures& textures_;
  std::array<Stage, 2> stages_{};
  std::optional<D3DCOLOR> factor_;
};

}  // namespace gnomon::d3d9

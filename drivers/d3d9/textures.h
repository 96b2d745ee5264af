#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "drivers/d3d9/api.h"
#include "reference/frame/playback.h"

namespace gnomon::d3d9 {

// A frame's textures. They are in the managed pool, so Direct3D keeps them through a reset.
class Textures {
 public:
  Textures(IDevice& device, const Playback& playback);

  // Gives every texture the contents that it has in the playback.
  void Upload(const Playback& playback);

  void Update(const UpdateTexture& update);

  ITexture* at(int index) const { return textures_[index].Get(); }

 private:
  void Write(int index, int x, int y, const Image<Rgba8>& texels) const;

  std::vector<ComPtr<ITexture>> textures_;
};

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

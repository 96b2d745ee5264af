#pragma once

#include <array>
#include <utility>
#include <vector>

#include "drivers/d3d11/gpu.h"
#include "reference/frame/playback.h"

namespace gnomon::d3d11 {

// A frame's textures, and the samplers that read them.
class Textures {
 public:
  Textures(const Gpu& gpu, const Frame& frame);

  // Gives every texture the contents that it has in the playback.
  void Upload(const Playback& playback) const;

  void Update(const UpdateTexture& update) const;

  // Binds what the state's shader reads, where it is not already.
  void Use(const State& state);

  // Binds the surface that a shader fetches, or none.
  void Fetch(ID3D11ShaderResourceView* view);

 private:
  struct Object {
    ComPtr<ID3D11Texture2D> texture{};
    ComPtr<ID3D11ShaderResourceView> view{};
  };

  struct Unit {
    ID3D11ShaderResourceView* view = nullptr;
    ObjectCache<std::pair<Filter, Wrap>, ID3D11SamplerState> samplers{};
  };

  void Write(int texture, int x, int y, const Image<Rgba8>& texels) const;

  const Gpu& gpu_;
  std::vector<Object> objects_;
  std::array<Unit, 2> units_{};
  ID3D11ShaderResourceView* fetched_ = nullptr;
};

}  // namespace gnomon::d3d11

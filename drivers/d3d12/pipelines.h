#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "drivers/d3d12/library.h"
#include "drivers/d3d12/output.h"
#include "drivers/dxgi/descriptions.h"

namespace gnomon::d3d12 {

// The root signature's parameters. Each view and each sampler has a table of its own.
inline constexpr UINT kVertexConstantsAt = 0;
inline constexpr UINT kPixelConstantsAt = 1;
inline constexpr UINT kFirstViewAt = 2;
inline constexpr UINT kViewCount = dxgi::kFetchSlot + 1;
inline constexpr UINT kFirstSamplerAt = kFirstViewAt + kViewCount;
inline constexpr UINT kSamplerCount = 2;

// The pipelines, each made when first used, and the state that the list takes beside them.
class Pipelines {
 public:
  Pipelines(Gpu& gpu, const Library& library);

  // While the list is empty.
  void Trim();

  // The part of the state that is in no pipeline. The next draw sends it.
  void Apply(const State& state, const Target& bound);

  // Sends what differs from the draw before. On a new list it sets the root signature.
  void Use(const State& state, const Frame& frame, const Attachments& attached);

 private:
  using Key = std::tuple<dxgi::RasterizerKey, dxgi::DepthStencilKey, bool, dxgi::BlendKey, UINT,
                         dxgi::LayoutKey, dxgi::PixelProgram, DXGI_FORMAT, DXGI_FORMAT, int>;

  struct Dynamic {
    dxgi::ViewportKey viewport{};
    Rect scissor{};
    std::pair<UINT, UINT> references{};          // Of the front and the back.
    std::pair<float, float> depth_bounds{0, 1};  // A new list starts with these.
  };

  // What the list has been told.
  struct Sent {
    UINT64 list = 0;
    ID3D12PipelineState* pipeline = nullptr;
    std::optional<Dynamic> dynamic{};
    std::optional<dxgi::VertexConstants> vertex_constants{};
    std::optional<dxgi::PixelConstants> pixel_constants{};
  };

  ComPtr<ID3D12PipelineState> NewPipeline(const State& state, const dxgi::PixelProgram& program,
                                          const Attachments& attached) const;
  void SendDynamic();

  template <class Constants>
  void Send(UINT parameter, std::optional<Constants>& sent, const Constants& constants);

  Gpu& gpu_;
  ComPtr<ID3D12RootSignature> signature_;
  std::map<Key, ComPtr<ID3D12PipelineState>> pipelines_;
  Dynamic applied_;
  Sent sent_;
};

}  // namespace gnomon::d3d12

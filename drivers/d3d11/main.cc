#include <fmt/format.h>

#include <cmath>
#include <optional>
#include <stdexcept>

#include "drivers/common/driver_main.h"
#include "drivers/common/replayer.h"
#include "drivers/d3d11/adapter.h"
#include "drivers/d3d11/attachments.h"
#include "drivers/d3d11/fixed_state.h"
#include "drivers/d3d11/geometry.h"
#include "drivers/d3d11/programs.h"
#include "drivers/d3d11/textures.h"

namespace gnomon::d3d11 {
namespace {

ComPtr<ID3D11Query> NewQuery(const Gpu& gpu, D3D11_QUERY kind) {
  const D3D11_QUERY_DESC description{.Query = kind, .MiscFlags = 0};
  ComPtr<ID3D11Query> query;
  gpu.Check(gpu.device().CreateQuery(&description, &query), "CreateQuery");
  return query;
}

class Timestamps final : public TimerQuery {
 public:
  explicit Timestamps(const Gpu& gpu) : gpu_(gpu) {}

  void Start() override {
    gpu_.context().Begin(clock_.Get());
    gpu_.context().End(start_.Get());
  }

  std::optional<double> StopSeconds() override {
    gpu_.context().End(stop_.Get());
    gpu_.context().End(clock_.Get());
    const auto clock = ResultOf<D3D11_QUERY_DATA_TIMESTAMP_DISJOINT>(clock_);
    const UINT64 ticks = ResultOf<UINT64>(stop_) - ResultOf<UINT64>(start_);
    if (clock.Disjoint != FALSE) return std::nullopt;
    return static_cast<double>(ticks) / static_cast<double>(clock.Frequency);
  }

 private:
  template <class Result>
  Result ResultOf(const ComPtr<ID3D11Query>& query) const {
    Result result{};
    gpu_.Await(*query.Get(), &result, sizeof result);
    return result;
  }

  const Gpu& gpu_;
  ComPtr<ID3D11Query> clock_ = NewQuery(gpu_, D3D11_QUERY_TIMESTAMP_DISJOINT);
  ComPtr<ID3D11Query> start_ = NewQuery(gpu_, D3D11_QUERY_TIMESTAMP);
  ComPtr<ID3D11Query> stop_ = NewQuery(gpu_, D3D11_QUERY_TIMESTAMP);
};

// A device with all that lives in it.
class D3d11Backend final : public Backend {
 public:
  D3d11Backend(const Adapter& adapter, const Playback& playback, DepthFormat format)
      : playback_(playback),
        target_(playback.frame().target),
        gpu_(adapter.NewDevice()),
        color_(gpu_, target_.width, target_.height),
        depth_stencil_(gpu_, target_.width, target_.height, format),
        color_elsewhere_(gpu_, 1, 1),
        depth_stencil_elsewhere_(gpu_, 1, 1, format),
        fixed_state_(gpu_, target_),
        programs_(gpu_),
        geometry_(gpu_, playback.frame()),
        textures_(gpu_, playback.frame()) {
    Upload();
  }

  void Bind(Canvas canvas) override {
    switch (canvas) {
      case Canvas::kTarget: bound_ = &color_; break;
      case Canvas::kBitPlanes: bound_ = &spare_.emplace(gpu_, target_.width, target_.height); break;
      case Canvas::kElsewhere: bound_ = &color_elsewhere_; break;
    }
    bound_depth_stencil().BindWith(*bound_);
  }

  void Apply(const State& state) override { fixed_state_.Apply(state); }

  // The API clears only whole planes (Direct3D 11.3, section 5.2.3.1).
  std::optional<Clear> Erase(const Clear& clear) override {
    if (clear.rect.value_or(target_.bounds()) != target_.bounds()) return clear;
    std::optional<Clear> masked = MaskedPartOf(clear);
    if (clear.color) bound_->Clear(*clear.color);
    bound_depth_stencil().Clear(clear.depth, masked ? std::nullopt : clear.stencil);
    if (masked) masked->rect.reset();
    return masked;
  }

  void Submit(const Draw& draw) override { DrawIn(playback_.state(), draw); }

  void Cover(State state) override {
    state.vertex_buffer = geometry_.covering_triangle();
    Apply(state);
    DrawIn(state, {.count = 3});
  }

  void Update(const UpdateBuffer& update) override { geometry_.Update(update); }
  void Update(const UpdateTexture& update) override { textures_.Update(update); }

  void Upload() override {
    geometry_.Upload(playback_);
    textures_.Upload(playback_);
  }

  CapturedPlanes Read(const Planes& planes) override {
    CapturedPlanes read;
    if (planes.color) read.color = bound_->Read();
    if (planes.depth) read.depth = bound_depth_stencil().ReadDepth();
    if (planes.stencil) read.stencil = bound_depth_stencil().ReadStencil();
    return read;
  }

  void Finish() override { gpu_.Finish(); }

  // A clear here uses no binding, so it takes a draw. The frame's fixed state stays, so that none
  // of it is sent again.
  void Interrupt() override {
    Bind(Canvas::kElsewhere);
    Erase({.color = kColorElsewhere});
    DrawIn({.vertex_buffer = geometry_.covering_triangle()}, {.count = 3});
    Bind(Canvas::kTarget);
  }

  void CheckErrors() override { gpu_.CheckErrors(); }

  std::unique_ptr<TimerQuery> NewTimerQuery() override {
    const D3D11_QUERY_DESC timestamp{.Query = D3D11_QUERY_TIMESTAMP, .MiscFlags = 0};
    if (FAILED(gpu_.device().CreateQuery(&timestamp, nullptr))) return nullptr;
    return std::make_unique<Timestamps>(gpu_);
  }

 private:
  const DepthStencilBuffer& bound_depth_stencil() const {
    return bound_ == &color_elsewhere_ ? depth_stencil_elsewhere_ : depth_stencil_;
  }

  void DrawIn(const State& state, const Draw& draw) {
    programs_.Use(state);
    textures_.Use(state);
    geometry_.Submit(draw, state);
  }

  const Playback& playback_;
  Target target_;
  Gpu gpu_;
  ColorBuffer color_;
  DepthStencilBuffer depth_stencil_;
  ColorBuffer color_elsewhere_;
  DepthStencilBuffer depth_stencil_elsewhere_;
  std::optional<ColorBuffer> spare_;
  const ColorBuffer* bound_ = &color_;
  FixedState fixed_state_;
  Programs programs_;
  Geometry geometry_;
  Textures textures_;
};

// Only the layout is on trial: a depth that is a little off is left for the cases to find.
bool ReadsDepth(const Gpu& gpu, DepthFormat format) {
  constexpr float kDepth = 0.3F;
  try {
    const DepthStencilBuffer buffer(gpu, 5, 3, format);
    buffer.Clear(kDepth, 0x96);
    for (const StoredDepth stored : buffer.ReadDepth().pixels) {
      const double depth = DepthValue(stored, format);
      if (std::abs(depth - kDepth) < 0.01) continue;
      throw std::runtime_error(fmt::format("{} comes back as {:.4}", kDepth, depth));
    }
    return true;
  } catch (const std::runtime_error& error) {
    fmt::print(stderr, "depth cannot be read from {}: {}\n", NameOf(format), error.what());
    return false;
  }
}

// Feature level 10_0 requires all of these, and images of kMaxImageSize.
DeviceProfile ProfileOf(const Gpu& gpu) {
  DeviceProfile profile{
      .api = Api::kDirect3d11,
      .subpixel_bits = 8,  // Direct3D 11.3, section 3.4.1.
      .depth_format = DepthFormat::kD24S8,
      .capabilities = {Capability::kTwoSidedStencil, Capability::kScissor, Capability::kDepthClamp,
                       Capability::kDepthBias, Capability::kIndex32, Capability::kD24S8,
                       Capability::kD32FS8}};
  // Below 10_1, CopyResource need not take a depth-stencil buffer.
  if (gpu.device().GetFeatureLevel() < D3D_FEATURE_LEVEL_10_1) return profile;
  profile.capabilities.insert(Capability::kStencilReadback);
  if (ReadsDepth(gpu, DepthFormat::kD24S8) && ReadsDepth(gpu, DepthFormat::kD32FS8)) {
    profile.capabilities.insert(Capability::kDepthReadback);
  }
  return profile;
}

DeviceInfo Probe(const Adapter& adapter) {
  DeviceInfo info = adapter.Identify();
  const Gpu gpu(adapter.NewDevice());
  const int level = gpu.device().GetFeatureLevel();
  info.driver_version += fmt::format(", feature level {}_{}", level >> 12, level >> 8 & 15);
  info.profile = ProfileOf(gpu);
  return info;
}

std::unique_ptr<Device> Open(const std::string& name) {
  const auto adapter = std::make_shared<const Adapter>(name);
  const DeviceInfo info = Probe(*adapter);
  return NewReplayingDevice(info, [=](const Playback& playback) {
    return std::make_unique<D3d11Backend>(*adapter, playback,
                                          DepthFormatOf(playback.frame().target, info.profile));
  });
}

}  // namespace
}  // namespace gnomon::d3d11

int main(int argc, char** argv) { return gnomon::DriverMain(argc, argv, gnomon::d3d11::Open); }

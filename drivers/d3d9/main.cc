#include <algorithm>
#include <cassert>
#include <cstddef>
#include <optional>

#include "drivers/common/driver_main.h"
#include "drivers/common/replayer.h"
#include "drivers/d3d9/fixed_state.h"
#include "drivers/d3d9/geometry.h"
#include "drivers/d3d9/subpixel_bits.h"
#include "drivers/d3d9/textures.h"
#include "drivers/d3d9/version.h"
#include "drivers/d3d9/window_device.h"

namespace gnomon::d3d9 {
namespace {

bool LosesDevice(const Frame& frame) {
  return std::ranges::any_of(frame.commands, [](const Command& command) {
    const auto* reset = std::get_if<ResetDevice>(&command);
    return reset != nullptr && reset->lost;
  });
}

Image<Rgba8> ReadSurface(IDevice& device, ISurface& surface, const Target& target) {
  auto image = Image<Rgba8>::Filled(target.width, target.height);
  const ComPtr<ISurface> copy = CopyToSystemMemory(device, surface, image.width, image.height);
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

// What a reset destroys, apart from buffers: surfaces, shaders and all state.
struct Session {
  Session(IDevice& device, const Adapter& adapter, const Target& target, Buffers& buffers,
          const Textures& textures)
      : color(NewColorSurface(device, target.width, target.height)),
        spare(NewColorSurface(device, target.width, target.height)),
        depth(NewDepthSurface(device, target.width, target.height,
                              ToD3dFormat(target.depth_format.value_or(kOwnDepthFormat)))),
        fixed_state(device, target),
        stages(device, textures),
        geometry(device, adapter, target, buffers) {}

  ISurface& bound_color() const { return *(bound == Canvas::kTarget ? color : spare).Get(); }

  ComPtr<ISurface> color;
  ComPtr<ISurface> spare;
  ComPtr<ISurface> depth;
  std::optional<Canvas> bound;
  FixedState fixed_state;
  TextureStages stages;
  Geometry geometry;
};

class D3dBackend final : public Backend {
 public:
  D3dBackend(const Adapter& adapter, const Playback& playback)
      : adapter_(adapter),
        playback_(playback),
        device_(adapter, LosesDevice(playback.frame())),
        buffers_(device_.get(), adapter, playback),
        textures_(device_.get(), playback) {
    StartSession();
  }

  void Bind(Canvas canvas) override {
    if (!Changes(session_->bound, canvas)) return;
    SetSurfaces(device_.get(), session_->bound_color(),
                canvas == Canvas::kElsewhere ? nullptr : session_->depth.Get());
    session_->fixed_state.ForgetRectangles();
    Apply(playback_.state());
  }

  void Apply(const State& state) override { session_->fixed_state.Apply(state); }

  std::optional<Clear> Erase(const Clear& clear) override {
    if (clear.rect && clear.rect->empty()) return std::nullopt;
    const std::optional<Clear> masked = MaskedPartOf(clear);
    if (!masked) {
      session_->fixed_state.Execute(clear);
    } else if (clear.color || clear.depth) {
      session_->fixed_state.Execute(
          {.color = clear.color, .depth = clear.depth, .rect = clear.rect});
    }
    return masked;
  }

  void Submit(const Draw& draw) override {
    device_.EnterScene();
    session_->stages.Use(playback_.state());
    session_->geometry.Submit(draw, playback_);
  }

  void Cover(State state) override {
    // Direct3D 8 has no scissor, and the triangle covers any viewport.
    if (std::exchange(state.scissor_test, false)) state.viewport = state.scissor;
    device_.EnterScene();
    Apply(state);
    session_->stages.Use(state);
    session_->geometry.Cover(state);
  }

  void Update(const UpdateBuffer& update) override { buffers_.Update(update); }
  void Update(const UpdateTexture& update) override { textures_.Update(update); }

  void Upload() override {
    buffers_.Upload();
    textures_.Upload(playback_);
  }

  CapturedPlanes Read(const Planes& planes) override {
    assert(!planes.depth && !planes.stencil);
    if (!planes.color) return {};
    device_.LeaveScene();
    CapturedPlanes read{
        .color = ReadSurface(device_.get(), session_->bound_color(), playback_.frame().target)};
    device_.RequireOperational();
    return read;
  }

  void Finish() override {
    device_.LeaveScene();
    WaitUntilIdle(device_.get(), session_->bound_color());
    device_.RequireOperational();
  }

  void Present() override {
    device_.Present();
    Finish();
  }

  // The loss comes first, while the resources are alive, as it does to a game.
  bool Reset(const ResetDevice& reset) override {
    device_.LeaveScene();
    if (reset.lost) device_.Lose();
    session_.reset();
    buffers_.ReleaseDefaultPool();
    device_.Reset();
    buffers_.CreateMissing();
    StartSession();
    return true;
  }

  std::unique_ptr<TimerQuery> NewTimerQuery() override { return NewTimer(device_.get()); }

 private:
  void StartSession() {
    session_.emplace(device_.get(), adapter_, playback_.frame().target, buffers_, textures_);
    Bind(Canvas::kTarget);
  }

  const Adapter& adapter_;
  const Playback& playback_;
  WindowDevice device_;
  Buffers buffers_;
  Textures textures_;
  std::optional<Session> session_;
};

std::unique_ptr<Device> Open(const std::string& name) {
  const auto adapter = std::make_shared<const Adapter>(name);
  const BackendFactory new_backend = [=](const Playback& playback) {
    return std::make_unique<D3dBackend>(*adapter, playback);
  };
  DeviceInfo info = adapter->Describe();
  // A measurement would take a shifted viewport for a coarse grid, and so excuse it.
  const std::optional<int> stated = adapter->StatedSubpixelBits();
  info.profile.subpixel_bits = stated ? std::min(*stated, kMostSubpixelBits)
                                      : MeasureSubpixelBits(*NewReplayingDevice(info, new_backend));
  return NewReplayingDevice(info, new_backend);
}

}  // namespace
}  // namespace gnomon::d3d9

int main(int argc, char** argv) { return gnomon::DriverMain(argc, argv, gnomon::d3d9::Open); }

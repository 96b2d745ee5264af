#include "drivers/common/replayer.h"

#include <algorithm>
#include <cassert>
#include <cstdio>
#include <stdexcept>

#include "drivers/common/run_frame.h"
#include "reference/base/overloaded.h"

namespace gnomon {
namespace {

// The state in which the covering triangle does the work of a clear.
State StateThatClears(const Clear& clear) {
  State state{.stencil = {.test = clear.stencil.has_value(),
                          .front = {.on_pass = StencilOp::kReplace,
                                    .reference = clear.stencil.value_or(0),
                                    .write_mask = clear.stencil_mask}},
              .scissor_test = clear.rect.has_value(),
              .scissor = clear.rect.value_or(Rect{}),
              .color_mask = clear.color ? ColorMask::kAll : ColorMask::kNone};
  if (clear.color) state.color = *clear.color;
  if (clear.depth) {
    // With z made 0 and the range a single value, no interpolation rounds the depth.
    state.depth = {.test = true,
                   .compare = Compare::kAlways,
                   .range_min = *clear.depth,
                   .range_max = *clear.depth};
    state.matrix = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};
  }
  return state;
}

// A channel holds two bits of stencil, in steps so large that no rounding in the blender matters.
constexpr int kBitStep = 64;

// Adds to the colour where the bit is set, and writes neither depth nor stencil.
State StateThatShowsBit(int bit) {
  const auto mask = static_cast<std::uint8_t>(1 << bit);
  State state{
      .stencil = {.test = true,
                  .front = {.compare = Compare::kEqual, .reference = mask, .read_mask = mask}},
      .blend = Blend::kAdd,
      .color = {}};
  state.color[bit / 2] = static_cast<float>(kBitStep << (bit % 2)) / 255;
  return state;
}

std::uint8_t StencilShownBy(const Rgba8& color) {
  int value = 0;
  for (int channel = 0; channel < 4; ++channel) {
    value |= std::min((color[channel] + kBitStep / 2) / kBitStep, 3) << (2 * channel);
  }
  return static_cast<std::uint8_t>(value);
}

BeginPass PassThatRestores(const SurfaceView& view, const Planes& planes) {
  BeginPass pass{.clear_color = *kInitialContents.color,
                 .clear_depth = *kInitialContents.depth,
                 .clear_stencil = *kInitialContents.stencil};
  const Attachment cleared{view, LoadOp::kClear};
  if (planes.color) pass.color = cleared;
  if (planes.depth) pass.depth = cleared;
  if (planes.stencil) pass.stencil = cleared;
  return pass;
}

bool ReadsPlainTarget(const Capture& capture, const Target& target) {
  return !capture.from && capture.way == Readback::kUsual && target.samples == 1 &&
         !target.window &&
         (!target.depth_format || std::ranges::count(kUsualFormats, *target.depth_format) > 0);
}

[[noreturn]] void Decline(const char* what) {
  throw Unsupported(std::string("the driver has no call for ") + what);
}

class Replayer final : public Replay {
 public:
  Replayer(const Frame& frame, const DeviceInfo& info, BackendFactory new_backend)
      : new_backend_(std::move(new_backend)),
        reads_depth_(info.profile.capabilities.contains(Capability::kDepthReadback)),
        prefers_bit_planes_(info.bit_planes),
        playback_(frame),
        backend_(new_backend_(playback_)) {
    RestoreSurfaces();
    RestoreTarget();
  }

  void Execute(const Command& command) override {
    playback_.Apply(command);
    // There is no catch-all, so that a new command does not compile until it is replayed.
    std::visit(Overloaded{
                   [&](const Clear& clear) { Erase(clear); },
                   [&](const SetState& set) { backend_->Apply(set.state); },
                   // The offsets of an empty draw may be anything, and APIs reject some.
                   [&](const Draw& draw) { backend_->Submit(draw.count == 0 ? Draw{} : draw); },
                   [&](const UpdateBuffer& update) { backend_->Update(update); },
                   [&](const UpdateTexture& update) { backend_->Update(update); },
                   [&](const BreakPass&) { backend_->Interrupt(); },
                   [&](const EndFrame&) { backend_->Present(); },
                   [&](const ResetDevice& reset) { Reset(reset); },
                   [&](const BeginPass& pass) { Begin(pass); },
                   [&](const EndPass&) { End(); },
                   [&](const OneOf<CopySurface, UpdateSurface, DiscardSurface> auto& transfer) {
                     backend_->Transfer(transfer);
                   },
                   [](const Marker&) {},
                   [](const Capture&) { assert(false && "a capture goes to Read"); },
               },
               command);
    backend_->CheckErrors();
  }

  CapturedPlanes Read(const Capture& capture) override {
    if (!ReadsPlainTarget(capture, playback_.frame().target)) return ReadSurface(capture);
    const Planes& wanted = capture.planes;
    const bool direct = capture.direct || !prefers_bit_planes_;
    CapturedPlanes planes = backend_->Read({.color = wanted.color,
                                            .depth = wanted.depth && reads_depth_,
                                            .stencil = wanted.stencil && direct});
    planes.name = capture.name;
    if (wanted.stencil && !direct) planes.stencil = ReadBitPlanes();
    backend_->CheckErrors();
    return planes;
  }

  void Finish() override {
    backend_->Finish();
    backend_->CheckErrors();
  }

  void Rewind() override {
    playback_ = Playback(playback_.frame());
    backend_->Upload();
    const std::vector<Surface>& surfaces = playback_.frame().surfaces;
    for (int id = 0; id < std::ssize(surfaces); ++id) {
      if (surfaces[id].texels.planes() == Planes{}) continue;
      Execute(UpdateSurface{.to = {SurfaceId{id}}, .texels = surfaces[id].texels});
    }
    RestoreSurfaces();
    RestoreTarget();
  }

  std::unique_ptr<TimerQuery> NewTimerQuery() override { return backend_->NewTimerQuery(); }

 private:
  void Reset(const ResetDevice& reset) {
    if (!backend_->Reset(reset)) {
      backend_.reset();  // Only one OpenGL context may exist at a time.
      backend_ = new_backend_(playback_);
    }
    RestoreTarget();
  }

  void Begin(const BeginPass& pass) {
    open_ = pass;
    backend_->Begin(open_);
    backend_->Apply(playback_.state());
  }

  void End() {
    backend_->End(open_);
    backend_->Apply(playback_.state());
  }

  CapturedPlanes ReadSurface(Capture capture) {
    capture.planes.depth &= reads_depth_;
    const Surface surface = SurfaceOf(playback_.frame(), capture.ViewOf(Plane::kStencil).surface);
    capture.direct |= surface.samples == 1 && !prefers_bit_planes_;
    CapturedPlanes planes = backend_->ReadSurface(capture);
    planes.name = capture.name;
    backend_->CheckErrors();
    return planes;
  }

  // Memory that is used again must not show an earlier frame.
  void RestoreSurfaces() {
    const std::vector<Surface>& surfaces = playback_.frame().surfaces;
    for (int id = 0; id < std::ssize(surfaces); ++id) {
      if (surfaces[id].texels.planes() != Planes{}) continue;
      for (int level = 0; level < surfaces[id].levels; ++level) {
        for (int layer = 0; layer < surfaces[id].layers; ++layer) {
          Execute(PassThatRestores({SurfaceId{id}, level, layer}, surfaces[id].planes()));
          Execute(EndPass{});
        }
      }
    }
  }

  void RestoreTarget() {
    Clear clear = kInitialContents;
    if (!playback_.binding().planes.depth) clear.depth.reset();
    if (!playback_.binding().planes.stencil) clear.stencil.reset();
    Erase(clear);
    ReturnToFrame();
    backend_->CheckErrors();
  }

  void ReturnToFrame() {
    backend_->Bind(Canvas::kTarget);
    backend_->Apply(playback_.state());
  }

  void Erase(const Clear& clear) {
    if (EraseOrCover(*backend_, clear)) backend_->Apply(playback_.state());
  }

  // For an API that has no call to read stencil.
  Image<std::uint8_t> ReadBitPlanes() {
    backend_->Bind(Canvas::kBitPlanes);
    Image<std::uint8_t> stencil = DrawBitPlanes(*backend_);
    ReturnToFrame();
    return stencil;
  }

  BackendFactory new_backend_;
  bool reads_depth_;
  bool prefers_bit_planes_;
  Playback playback_;
  BeginPass open_;
  std::unique_ptr<Backend> backend_;
};

// The odd width shows a wrong row pitch, and the patch a flipped or shifted image.
bool MisreadsStencil(Device& device, DepthFormat format) {
  constexpr Rect kPatch{1, 0, 2, 1};
  const Frame frame{
      .target = {5, 3, format},
      .commands = {Clear{.depth = 0.75F, .stencil = 0x96}, Clear{.stencil = 0x69, .rect = kPatch},
                   Capture{"trial", {.stencil = true}, /*direct=*/true}}};
  if (WhyUnsupported(frame, device.Describe().profile)) return false;  // It lacks the format.
  auto expected = Image<std::uint8_t>::Filled(5, 3, 0x96);
  for (int x = kPatch.x; x < kPatch.right(); ++x) expected.at(x, 0) = 0x69;
  try {
    return RunFrame(device, frame).front().stencil != expected;
  } catch (const std::runtime_error& error) {
    std::fprintf(stderr, "stencil cannot be read directly: %s\n", error.what());
    return true;
  }
}

class ReplayingDevice final : public Device {
 public:
  ReplayingDevice(DeviceInfo info, BackendFactory new_backend)
      : info_(std::move(info)), new_backend_(std::move(new_backend)) {
    info_.bit_planes = !info_.profile.capabilities.contains(Capability::kStencilReadback) ||
                       std::ranges::any_of(kUsualFormats, [&](DepthFormat format) {
                         return MisreadsStencil(*this, format);
                       });
  }

  DeviceInfo Describe() const override { return info_; }

  std::unique_ptr<Replay> Load(const Frame& frame) override {
    return std::make_unique<Replayer>(frame, info_, new_backend_);
  }

 private:
  DeviceInfo info_;
  BackendFactory new_backend_;
};

}  // namespace

bool EraseOrCover(Backend& backend, const Clear& clear) {
  const std::optional<Clear> rest = backend.Erase(clear);
  if (rest) backend.Cover(StateThatClears(*rest));
  return rest.has_value();
}

Image<std::uint8_t> DrawBitPlanes(Backend& backend) {
  EraseOrCover(backend, {.color = Float4{}});
  for (int bit = 0; bit < 8; ++bit) backend.Cover(StateThatShowsBit(bit));
  const Image<Rgba8> drawn = backend.Read({.color = true}).color;
  auto stencil = Image<std::uint8_t>::Filled(drawn.width, drawn.height);
  std::ranges::transform(drawn.pixels, stencil.pixels.begin(), StencilShownBy);
  return stencil;
}

void Backend::Begin(const BeginPass& /*pass*/) { Decline("a pass"); }
void Backend::End(const BeginPass& /*pass*/) { Decline("a pass"); }
void Backend::Transfer(const CopySurface& /*copy*/) { Decline("a copy"); }
void Backend::Transfer(const UpdateSurface& /*update*/) { Decline("an upload"); }
void Backend::Transfer(const DiscardSurface& /*discard*/) { Decline("a discard"); }
CapturedPlanes Backend::ReadSurface(const Capture& /*capture*/) { Decline("this capture"); }

void Backend::Interrupt() {
  Bind(Canvas::kElsewhere);
  Erase({.color = kColorElsewhere});
  Bind(Canvas::kTarget);
}

std::unique_ptr<Device> NewReplayingDevice(DeviceInfo info, BackendFactory new_backend) {
  return std::make_unique<ReplayingDevice>(std::move(info), std::move(new_backend));
}

}  // namespace gnomon

// The one replayer of frames, and the back end that each graphics API gives it.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include "drivers/common/device.h"
#include "reference/frame/playback.h"

namespace gnomon {

// What a back end draws to.
enum class Canvas : std::uint8_t {
  kTarget,     // The frame's colour, depth and stencil.
  kBitPlanes,  // A spare colour buffer, with the frame's depth and stencil.
  kElsewhere,  // Nothing of the frame's.
};

// Three vertices of the default VertexLayout.
inline constexpr std::array<float, 12> kCoveringTriangle{-2,   -2, 0.5F, 1, 6,    -2,
                                                         0.5F, 1,  -2,   6, 0.5F, 1};

// One frame's objects on a device of its own, so that a result never depends on the frames before.
// A new one has its playback's buffers and textures, and its surfaces with their own texels, if
// they have any. The replayer clears the others. Like an engine, it sends the API only what has
// changed: sending everything again would hide a device that keeps stale state.
class Backend {
 public:
  virtual ~Backend() = default;

  // Clears, draws and reads act on the bound canvas, which at first is the target.
  virtual void Bind(Canvas canvas) = 0;

  // A state may name buffers and textures that do not exist, so only a draw binds them.
  virtual void Apply(const State& state) = 0;

  // Clears what the API has a call for. Returns the rest, which the replayer draws.
  virtual std::optional<Clear> Erase(const Clear& clear) = 0;

  // Draws in the playback's state, which has been applied.
  virtual void Submit(const Draw& draw) = 0;

  // Applies the state and draws kCoveringTriangle, whatever vertex buffer it names.
  virtual void Cover(State state) = 0;

  virtual void Update(const UpdateBuffer& update) = 0;
  virtual void Update(const UpdateTexture& update) = 0;

  // Gives the buffers and textures the contents that they have in the playback.
  virtual void Upload() = 0;

  // By the API's own calls. It is asked only for planes that the profile says it can read.
  virtual CapturedPlanes Read(const Planes& planes) = 0;

  // The rest of this group is for capabilities, and throws Unsupported unless it is overridden.

  // Binds the playback's pass and does its loads. The replayer then applies the state again.
  virtual void Begin(const BeginPass& pass);
  // Does the pass's resolves and stores, and binds the target. The state is applied again here too.
  virtual void End(const BeginPass& pass);
  // These three leave the binding and the state as they find them.
  virtual void Transfer(const CopySurface& copy);
  virtual void Transfer(const UpdateSurface& update);
  virtual void Transfer(const DiscardSurface& discard);
  // For a capture that names a view or a way, or reads a target that is multisampled, a window or
  // of none of kUsualFormats. It asks for depth only if the profile says that it can be read. With
  // one sample it is `direct`, unless the direct readback is known to be wrong.
  virtual CapturedPlanes ReadSurface(const Capture& capture);

  // Returns when all work so far is done.
  virtual void Finish() = 0;
  virtual void Present() { Finish(); }

  // Leaves the target and comes back. A device ignores a binding that nothing uses, so colour is
  // cleared meanwhile: only colour, so that no depth or stencil state is sent again.
  virtual void Interrupt();

  // False if the API has no call for it. The replayer then replaces the back end with a new one.
  virtual bool Reset(const ResetDevice& /*reset*/) { return false; }

  // Throws if a call that returns no result has failed.
  virtual void CheckErrors() {}

  virtual std::unique_ptr<TimerQuery> NewTimerQuery() = 0;  // As Replay's.

 protected:
  static constexpr Float4 kColorElsewhere{1, 0, 1, 0};
};

// The playback outlives the back end, and takes in each command before the back end hears of it.
using BackendFactory = std::function<std::unique_ptr<Backend>(const Playback& playback)>;

// Tries the direct stencil readback once. If it is right, every capture becomes direct. If not,
// only those that ask for it are, so a broken readback fails its own case and no other.
std::unique_ptr<Device> NewReplayingDevice(DeviceInfo info, BackendFactory new_backend);

// Erases, and draws what is left. True if it drew, and so changed the back end's state.
bool EraseOrCover(Backend& backend, const Clear& clear);

// Reads the bound stencil by drawing each bit into the bound colour. It changes the state too.
Image<std::uint8_t> DrawBitPlanes(Backend& backend);

// Whether a call is needed to turn `held`, our copy of something in the API, into `wanted`. The
// copy is brought up to date.
template <class Held, class Wanted>
bool Changes(Held& held, const Wanted& wanted) {
  return std::exchange(held, wanted) != wanted;
}

// In bytes.
inline std::size_t ElementSize(const BufferData& data) {
  return std::visit([](const auto& elements) { return sizeof elements[0]; }, data);
}

// The clear of stencil alone, if it has a mask. Only OpenGL has a call for that.
inline std::optional<Clear> MaskedPartOf(const Clear& clear) {
  if (!clear.stencil || clear.stencil_mask == 0xff) return std::nullopt;
  return Clear{.stencil = clear.stencil, .rect = clear.rect, .stencil_mask = clear.stencil_mask};
}

}  // namespace gnomon

// A Frame is the contract between all parts: the renderer and the cases make one; the oracle, the
// drivers and the judge consume it.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "reference/base/enum_names.h"
#include "reference/frame/capability.h"
#include "reference/frame/formats.h"
#include "reference/frame/image.h"
#include "reference/frame/state.h"
#include "reference/frame/surface_commands.h"

namespace gnomon {

inline constexpr int kMaxImageSize = 8192;

// Families of APIs with the same rules: OpenGL with GLES, Direct3D 9 with 8, and 11 with 12.
enum class Api : std::uint8_t { kOpenGl, kVulkan, kDirect3d9, kDirect3d11 };
constexpr auto NamesOf(Api /*tag*/) { return Names("opengl", "vulkan", "d3d9", "d3d11"); }

// The short way to write two surfaces, and the pass that is open when no other is: an RGBA8 colour
// buffer with depth, stencil or both.
struct Target {
  int width = 0;
  int height = 0;
  std::optional<DepthFormat> depth_format{};  // None is the device's own; the oracle's is D24S8.
  int samples = 1;                            // 1, 2, 4 or 8.
  // The default framebuffer, or a swap chain with a depth buffer beside it. It has one sample. A
  // pass attaches all of it or none, only a blit or a resolve copies it, and no shader fetches it.
  bool window = false;

  constexpr Rect bounds() const { return {0, 0, width, height}; }
  constexpr Planes planes() const {
    Planes planes = PlanesOf(depth_format.value_or(DepthFormat::kD24S8));
    planes.color = true;
    return planes;
  }
  friend bool operator==(const Target&, const Target&) = default;
};

// Vertices, 16-bit indices or 32-bit indices. Offsets into a buffer count these elements.
using BufferData =
    std::variant<std::vector<float>, std::vector<std::uint16_t>, std::vector<std::uint32_t>>;

enum class BufferUsage : std::uint8_t {
  kStatic,
  kDynamic,
  kSystemMemory,  // Dynamic, and in the system-memory pool where the API has pools.
};
constexpr auto NamesOf(BufferUsage /*tag*/) { return Names("static", "dynamic", "system_memory"); }

struct Buffer {
  BufferData data{};
  BufferUsage usage = BufferUsage::kStatic;  // A static buffer may not be updated.
  friend bool operator==(const Buffer&, const Buffer&) = default;
};

using Texture = Image<Rgba8>;

// Clears the planes that have a value, which must be attached and not read-only. It ignores the
// state and leaves it as it was.
struct Clear {
  std::optional<Float4> color{};
  std::optional<float> depth{};
  std::optional<std::uint8_t> stencil{};
  std::optional<Rect> rect{};  // Inside the target; none is all of it.
  std::uint8_t stencil_mask = 0xff;
  // The API's own clear call, made with the state as it stands: see api_rules.h. It takes no
  // rectangle and no mask.
  bool native = false;
  friend bool operator==(const Clear&, const Clear&) = default;
};

// Holds until the next SetState. A frame starts with State{}.
struct SetState {
  State state{};
  friend bool operator==(const SetState&, const SetState&) = default;
};

// Has an entry of the shader table (shader_table.h) rework the colour that State::shader gives.
struct ShaderCall {
  static constexpr int kMaxVaryings = 32;

  std::string name{};
  int first_varying = 0;  // In floats from the vertex's start.
  int varyings = 0;
  std::vector<float> constants{};
  friend bool operator==(const ShaderCall&, const ShaderCall&) = default;
};

// A list of triangles. Corner i is vertex base_vertex + indices[first + i], or without an index
// buffer base_vertex + first + i. Vertex v starts at float vertex_offset + v * stride.
struct Draw {
  std::uint32_t first = 0;
  std::uint32_t count = 0;  // Corners, a multiple of 3.
  std::uint32_t base_vertex = 0;
  std::uint32_t vertex_offset = 0;
  std::optional<ShaderCall> shader{};
  friend bool operator==(const Draw&, const Draw&) = default;
};

enum class UpdateMode : std::uint8_t {
  kDiscard,      // The rest of the buffer is lost, and no draw may read it until it is written.
  kNoOverwrite,  // No draw since the last discard has read the range.
};
constexpr auto NamesOf(UpdateMode /*tag*/) { return Names("discard", "no_overwrite"); }

struct UpdateBuffer {
  BufferId buffer{};
  std::uint32_t offset = 0;
  BufferData data{};  // Of the buffer's own type.
  UpdateMode mode = UpdateMode::kDiscard;
  friend bool operator==(const UpdateBuffer&, const UpdateBuffer&) = default;
};

struct UpdateTexture {
  TextureId texture{};
  int x = 0;
  int y = 0;
  Image<Rgba8> texels{};
  friend bool operator==(const UpdateTexture&, const UpdateTexture&) = default;
};

// Leaves the target and comes back to it. Contents and state survive.
struct BreakPass {
  friend bool operator==(const BreakPass&, const BreakPass&) = default;
};

// Submits all work and waits for it, as at a frame's end. Contents and state survive, but a
// window is presented, which discards its contents.
struct EndFrame {
  friend bool operator==(const EndFrame&, const EndFrame&) = default;
};

// Destroys and rebuilds the device's objects. The driver restores buffers, textures and state; the
// target holds kInitialContents again. A frame with it has no other surface, and no window.
struct ResetDevice {
  bool lost = false;  // The device is really lost first. Only Direct3D 9 frames may ask for that.
  friend bool operator==(const ResetDevice&, const ResetDevice&) = default;
};

// Names the commands from here to the next Marker. Spans may share a name.
struct Marker {
  std::string name{};
  friend bool operator==(const Marker&, const Marker&) = default;
};

// The further ways that OpenGL has to read a surface of one sample.
enum class Readback : std::uint8_t {
  kUsual,
  kTexture,  // glGetTexImage
  kBuffer,   // Through a pixel buffer.
  kPacked,   // Depth and stencil in one call.
};
constexpr auto NamesOf(Readback /*tag*/) { return Names("usual", "texture", "buffer", "packed"); }

// Reads one sample of each pixel back. Contents and state survive.
struct Capture {
  std::string name{};  // Unique in the frame; letters, digits, '_' and '-', as it names files.
  Planes planes{};
  bool direct = false;  // Stencil is read by the API's own call, even if that is known to be wrong.
  std::optional<SurfaceView> from{};  // Of one layer. None is the target.
  int sample = 0;
  Readback way = Readback::kUsual;

  SurfaceView ViewOf(Plane plane) const {
    return from.value_or(SurfaceView{TargetSurfaceOf(plane)});
  }
  friend bool operator==(const Capture&, const Capture&) = default;
};

using Command = std::variant<Clear, SetState, Draw, UpdateBuffer, UpdateTexture, BreakPass,
                             EndFrame, ResetDevice, Marker, Capture, BeginPass, EndPass,
                             CopySurface, UpdateSurface, DiscardSurface>;

// Null unless the command is a draw that makes one.
inline const ShaderCall* ShaderCallOf(const Command& command) {
  const auto* draw = std::get_if<Draw>(&command);
  return draw != nullptr && draw->shader ? &*draw->shader : nullptr;
}

// What each surface holds before the first command: values that no clear asks for, so that a
// skipped clear shows.
inline constexpr Clear kInitialContents{
    .color = Float4{0.8F, 0.2F, 0.6F, 0.4F}, .depth = 0.625F, .stencil = 0xa5};

struct Frame {
  Target target{};
  // Set only if the frame is about one API's own rule. Devices of other APIs do not run it.
  std::optional<Api> api{};
  std::vector<Buffer> buffers{};
  std::vector<Texture> textures{};
  std::vector<Command> commands{};
  std::vector<Surface> surfaces{};
  std::set<Capability> paths{};  // The ways through its API that a driver must take.
  friend bool operator==(const Frame&, const Frame&) = default;
};

// All but the texels of a surface that exists.
inline Surface SurfaceOf(const Frame& frame, SurfaceId id) {
  if (id >= 0) {
    const Surface& each = frame.surfaces[id];
    return {each.width,   each.height, each.kind,  each.depth_format,
            each.samples, each.levels, each.layers};
  }
  const Target& target = frame.target;
  if (id == kTargetColor)
    return {target.width, target.height, SurfaceKind::kColor, {}, target.samples};
  return {target.width, target.height, SurfaceKind::kDepthStencil, target.depth_format,
          target.samples};
}

inline Rect BoundsOf(const Frame& frame, const SurfaceView& view) {
  return SurfaceOf(frame, view.surface).bounds(view.level);
}

inline Rect BoundsOf(const Frame& frame, const Capture& capture) {
  return BoundsOf(frame, capture.ViewOf(Plane::kColor));
}

// The frame's Capture commands, in order.
inline std::vector<const Capture*> CapturesIn(const Frame& frame) {
  std::vector<const Capture*> captures;
  for (const Command& command : frame.commands) {
    if (const auto* capture = std::get_if<Capture>(&command)) captures.push_back(capture);
  }
  return captures;
}

// All of the frame but its commands.
inline Frame WithoutCommands(const Frame& frame) {
  return {frame.target, frame.api, frame.buffers, frame.textures, {}, frame.surfaces, frame.paths};
}

}  // namespace gnomon

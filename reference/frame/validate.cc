#include "reference/frame/validate.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "reference/base/input_error.h"
#include "reference/base/overloaded.h"
#include "reference/frame/api_rules.h"
#include "reference/frame/captures.h"
#include "reference/frame/playback.h"
#include "reference/frame/shader_table.h"
#include "reference/frame/validate_surfaces.h"

namespace gnomon {
namespace {

constexpr std::uint64_t kMaxDrawnTriangles = std::uint64_t{1} << 32;
constexpr std::uint64_t kMaxCapturedBytes = std::uint64_t{4} << 30;

constexpr std::uint64_t kMaxSurfaces = 4096;
// Twice as many as the two surfaces of the largest target of one sample.
constexpr std::uint64_t kMaxSamplesHeld = std::uint64_t{4} * kMaxImageSize * kMaxImageSize;

std::uint64_t SamplesHeld(const Frame& frame) {
  int implicit = 0;
  for (const Command& command : frame.commands) {
    const auto* pass = std::get_if<BeginPass>(&command);
    if (pass != nullptr && pass->implicit_samples > 1)
      implicit = std::max(implicit, pass->implicit_samples);
  }
  std::uint64_t count = 0;
  for (int id = kTargetDepthStencil; id < std::ssize(frame.surfaces); ++id) {
    const Surface surface = SurfaceOf(frame, SurfaceId{id});
    const std::uint64_t per_pixel = surface.samples == 1 ? 1 + implicit : surface.samples;
    for (int level = 0; level < surface.levels; ++level) {
      count +=
          per_pixel * surface.layers * surface.bounds(level).width * surface.bounds(level).height;
    }
  }
  return count;
}

void RequireAtMost(std::uint64_t most, std::uint64_t count, const std::string& what) {
  if (count <= most) return;
  throw InputError("the frame has " + std::to_string(count) + " " + what + ", and the limit is " +
                   std::to_string(most));
}

}  // namespace

std::uint64_t CapturedBytes(const Frame& frame) {
  std::uint64_t bytes = 0;
  for (const Capture* capture : CapturesIn(frame)) {
    const auto [color, depth, stencil] = capture->planes;
    const Rect bounds = BoundsOf(frame, *capture);
    bytes += ((color ? sizeof(Rgba8) : 0) + (depth ? sizeof(StoredDepth) : 0) + (stencil ? 1 : 0)) *
             bounds.width * bounds.height;
  }
  return bytes;
}

void CheckLimits(const Frame& frame) {
  RequireAtMost(kMaxCommands, frame.commands.size(), "commands");
  std::uint64_t triangles = 0;
  for (const Command& command : frame.commands) {
    if (const auto* draw = std::get_if<Draw>(&command)) triangles += draw->count / 3;
  }
  RequireAtMost(kMaxDrawnTriangles, triangles, "triangles in its draws");
  RequireAtMost(kMaxCapturedBytes, CapturedBytes(frame), "bytes of captured images");
  RequireAtMost(kMaxSurfaces, frame.surfaces.size(), "surfaces");
  RequireAtMost(kMaxSamplesHeld, SamplesHeld(frame), "samples in its surfaces");
}

namespace {

// Direct3D 9 devices commonly stop at 255 bytes.
constexpr int kMaxStride = 63;

bool AllFinite(std::span<const float> values) {
  // With no early exit, the compiler takes many at once.
  int bad = 0;
  for (const float value : values) bad |= static_cast<int>(!std::isfinite(value));
  return bad == 0;
}

void CheckElements(const BufferData& data) {
  Require(ElementCount(data) > 0, "it has no data");
  const auto* floats = std::get_if<std::vector<float>>(&data);
  Require(floats == nullptr || AllFinite(*floats), "a vertex holds a number that is not finite");
}

void CheckDepth(const DepthState& depth) {
  Require(InUnitRange(depth.range_min) && InUnitRange(depth.range_max) &&
              depth.range_min <= depth.range_max,
          "the depth range must rise within 0 to 1");
  Require(InUnitRange(depth.bounds_min) && InUnitRange(depth.bounds_max) &&
              depth.bounds_min <= depth.bounds_max,
          "the depth bounds must rise within 0 to 1");
  Require(std::isfinite(depth.bias_slope), "the depth bias is not finite");
}

struct Attribute {
  int offset = 0;
  int size = 0;
};

std::vector<Attribute> AttributesRead(const State& state) {
  std::vector<Attribute> read{{state.layout.position, state.layout.position_size}};
  if (UsesVertexColor(state.shader)) read.push_back({state.layout.color, 4});
  if (TextureCount(state.shader) > 0) read.push_back({state.layout.uv0, 2});
  if (TextureCount(state.shader) > 1) read.push_back({state.layout.uv1, 2});
  return read;
}

bool IsName(std::string_view name) {
  constexpr std::string_view kAllowed =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
  return !name.empty() && name.size() <= 64 &&
         name.find_first_not_of(kAllowed) == std::string_view::npos;
}

void CheckCall(const ShaderCall& call, const VertexLayout& layout) {
  Require(IsName(call.name), "a shader's name is 1 to 64 letters, digits, '_' and '-'");
  Require(call.varyings >= 0 && call.varyings <= ShaderCall::kMaxVaryings,
          "a shader takes from 0 to 32 varyings");
  Require(call.first_varying >= 0 && call.first_varying <= layout.stride - call.varyings,
          "a varying lies outside the vertex");
  Require(AllFinite(call.constants), "a shader's constant is not finite");
  if (BuiltInShaders().Find(call.name) != nullptr) BuiltInShaders().EntryFor(call);
}

class Validator {
 public:
  explicit Validator(const Frame& frame)
      : frame_(frame), playback_(frame), largest_(frame.target.bounds()) {
    for (const Surface& surface : frame.surfaces) {
      largest_.width = std::max(largest_.width, surface.width);
      largest_.height = std::max(largest_.height, surface.height);
    }
  }

  void Check(const Command& command) {
    std::visit(
        [this]<class Each>(const Each& each) {
          Require(!in_pass_ || OneOf<Each, Clear, SetState, Draw, Marker, EndPass>,
                  "a pass holds only clears, states, draws and markers");
          this->CheckOne(each);
        },
        command);
    playback_.Apply(command);
  }

  // Bars draws from those elements from `first` to `end` that a no_overwrite update among `later`
  // writes before the buffer is next discarded. The draw is then blamed, and not the update.
  void Reserve(int buffer, std::size_t first, std::size_t end, std::span<const Command> later) {
    for (const Command& command : later) {
      const auto* update = std::get_if<UpdateBuffer>(&command);
      if (update == nullptr || update->buffer != buffer) continue;
      if (update->mode == UpdateMode::kDiscard) return;
      std::vector<Use>& uses = UsesOf(buffer);
      const std::size_t stop = std::min(end, update->offset + ElementCount(update->data));
      for (std::size_t i = std::max<std::size_t>(first, update->offset); i < stop; ++i) {
        uses[i] = Use::kDiscarded;
      }
    }
  }

  bool in_pass() const { return in_pass_; }
  bool captured() const { return !capture_names_.empty(); }

 private:
  enum class Use : std::uint8_t { kWritten, kRead, kDiscarded };

  bool InTarget(const Rect& rect) const { return IsInside(rect, playback_.bound().bounds()); }

  // A state may outlast a pass, so what is bound matters only once it is obeyed.
  static void CheckRects(const State& state, const Rect& bounds) {
    Require(!state.viewport || (IsInside(*state.viewport, bounds) && !state.viewport->empty()),
            "the viewport is empty or leaves the target");
    Require(IsInside(state.scissor, bounds), "the scissor leaves the target");
  }

  bool HasBuffer(int index) const {
    return index >= 0 && static_cast<std::size_t>(index) < frame_.buffers.size();
  }

  bool HasTexture(int index) const {
    return index >= 0 && static_cast<std::size_t>(index) < frame_.textures.size();
  }

  bool HoldsVertices(int buffer) const {
    return std::holds_alternative<std::vector<float>>(frame_.buffers[buffer].data);
  }

  std::vector<Use>& UsesOf(int buffer) {
    const std::size_t count = ElementCount(frame_.buffers[buffer].data);
    return uses_.try_emplace(buffer, count, Use::kWritten).first->second;
  }

  void Read(int buffer, std::size_t first, std::size_t count) {
    Require(first + count <= ElementCount(frame_.buffers[buffer].data),
            "the draw reads past the end of a buffer");
    if (frame_.buffers[buffer].usage == BufferUsage::kStatic) return;
    for (Use& use : std::span(UsesOf(buffer)).subspan(first, count)) {
      Require(use != Use::kDiscarded, "the draw reads a part of a buffer that was discarded");
      use = Use::kRead;
    }
  }

  static void CheckOne(const OneOf<BreakPass, EndFrame, Marker> auto& /*always valid*/) {}

  void CheckOne(const ResetDevice& reset) const {
    Require(!reset.lost || RulesOf(frame_.api).can_lose_device,
            "a lost device needs a frame that names Direct3D 9");
    Require(frame_.surfaces.empty() && !frame_.target.window,
            "a frame with surfaces or a window cannot reset the device");
  }

  void CheckOne(const BeginPass& /*checked before the limits*/) { in_pass_ = true; }

  void CheckOne(const EndPass& /*end*/) {
    Require(std::exchange(in_pass_, false), "no pass has begun");
  }

  void CheckOne(const OneOf<CopySurface, UpdateSurface, DiscardSurface> auto& transfer) const {
    CheckUse(frame_, transfer);
  }

  void CheckOne(const Clear& clear) const {
    Require(clear.color || clear.depth || clear.stencil, "the clear names no plane");
    Require(std::ranges::all_of(clear.color.value_or(Float4{}), InUnitRange) &&
                InUnitRange(clear.depth.value_or(0)),
            "a clear's colour and depth must be from 0 to 1");
    Require(!clear.rect || InTarget(*clear.rect), "the clear's rectangle leaves the target");
    Require(!clear.native || frame_.api, "a native clear needs a frame that names its API");
    Require(!clear.native || (!clear.rect && clear.stencil_mask == 0xff),
            "a native clear takes no rectangle and no mask");
    if (clear.native) CheckRects(playback_.state(), playback_.bound().bounds());
    CheckClearInPass(playback_, clear);
  }

  void CheckOne(const SetState& set) const {
    const State& state = set.state;
    CheckDepth(state.depth);
    for (const StencilFace& face : {state.stencil.front, state.stencil.back}) {
      Require(face.reference <= 255 ||
                  RulesOf(frame_.api).reference_above_255 != LargeReference::kInvalid,
              "a stencil reference above 255 needs a frame that names OpenGL or Direct3D");
      Require(face.reference < 1U << 31, "a stencil reference must be below 2^31");
    }
    CheckRects(state, largest_);
    Require(InUnitRange(state.depth_output.value_or(0)), "the depth output must be from 0 to 1");
    if (state.fetch) CheckUse(frame_, *state.fetch);
    Require(!(state.depth_output && OutputsFetched(state, Plane::kDepth)) &&
                !(state.stencil_output && OutputsFetched(state, Plane::kStencil)),
            "an output is both a constant and fetched");
    Require(state.color_mask <= ColorMask::kAll, "the colour mask must be from 0 to 15");
    Require(std::ranges::all_of(state.color, InUnitRange) && InUnitRange(state.alpha.reference),
            "the colour and the alpha reference must be from 0 to 1");
    Require(AllFinite(state.matrix) && AllFinite(state.light),
            "the matrix or the light holds a number that is not finite");
    Require(state.light[3] == 0 || state.light[3] == 1, "the light's w must be 0 or 1");
  }

  void CheckBindings(const State& state) const {
    Require(HasBuffer(state.vertex_buffer) && HoldsVertices(state.vertex_buffer),
            "vertex_buffer names no buffer of vertices");
    Require(!state.index_buffer ||
                (HasBuffer(*state.index_buffer) && !HoldsVertices(*state.index_buffer)),
            "index_buffer names no buffer of indices");
    for (int unit = 0; unit < TextureCount(state.shader); ++unit) {
      Require(HasTexture(state.samplers[unit].texture), "a sampler names no texture");
    }
    const VertexLayout& layout = state.layout;
    Require(layout.position_size == 3 || layout.position_size == 4,
            "a position has 3 or 4 components");
    Require(layout.stride >= 3 && layout.stride <= kMaxStride, "the stride must be from 3 to 63");
    for (const Attribute& read : AttributesRead(state)) {
      Require(read.offset >= 0 && read.offset <= layout.stride - read.size,
              "an attribute lies outside the vertex");
    }
  }

  void CheckOne(const Draw& draw) {
    const State& state = playback_.state();
    Require(draw.count % 3 == 0, "a draw's count must be a multiple of 3");
    CheckBindings(state);
    CheckRects(state, playback_.bound().bounds());
    CheckDrawInPass(playback_);
    if (draw.shader) CheckCall(*draw.shader, state.layout);
    if (state.index_buffer) Read(*state.index_buffer, draw.first, draw.count);
    const VertexFetch fetch(playback_, draw);
    // A mesh names each vertex some six times, mostly close together.
    std::vector<std::size_t> checked(std::bit_ceil(std::min(draw.count, 2048U)), SIZE_MAX);
    for (std::size_t corner = 0; corner < draw.count; ++corner) {
      const std::size_t vertex = fetch.VertexAt(corner);
      if (std::exchange(checked[vertex & (checked.size() - 1)], vertex) == vertex) continue;
      Read(state.vertex_buffer, fetch.StartOf(vertex), state.layout.stride);
      Require(AllFinite(fetch.Position(vertex)), "an extruded position is not finite");
      const Attributes attributes = fetch.AttributesOf(vertex);
      Require(std::all_of(attributes.begin(), attributes.begin() + 4, InUnitRange),
              "a vertex colour must be from 0 to 1");
    }
  }

  void CheckOne(const UpdateBuffer& update) {
    Require(HasBuffer(update.buffer), "the update names no buffer");
    const Buffer& buffer = frame_.buffers[update.buffer];
    Require(buffer.usage != BufferUsage::kStatic, "the buffer is not dynamic");
    Require(buffer.data.index() == update.data.index(), "the data is not of the buffer's type");
    CheckElements(update.data);
    const std::size_t count = ElementCount(update.data);
    Require(update.offset + count <= ElementCount(buffer.data), "the update leaves the buffer");
    std::vector<Use>& uses = UsesOf(update.buffer);
    if (update.mode == UpdateMode::kDiscard) std::ranges::fill(uses, Use::kDiscarded);
    for (Use& use : std::span(uses).subspan(update.offset, count)) {
      Require(use != Use::kRead, "a no_overwrite update overwrites what a draw has read");
      use = Use::kWritten;
    }
  }

  void CheckOne(const UpdateTexture& update) const {
    Require(HasTexture(update.texture), "the update names no texture");
    CheckTexels(update.texels);
    const Texture& texture = frame_.textures[update.texture];
    Require(IsInside({update.x, update.y, update.texels.width, update.texels.height},
                     {0, 0, texture.width, texture.height}),
            "the update leaves the texture");
  }

  void CheckOne(const Capture& capture) {
    Require(IsName(capture.name), "a capture's name is 1 to 64 letters, digits, '_' and '-'");
    Require(capture_names_.insert(capture.name).second, "an earlier capture has the same name");
  }

  const Frame& frame_;
  Playback playback_;
  Rect largest_;  // Holds every surface.
  bool in_pass_ = false;
  std::map<int, std::vector<Use>> uses_;  // Of each dynamic buffer's elements.
  std::set<std::string> capture_names_;
};

template <class Items, class Check>
void CheckEach(const char* list, const Items& items, const Check& check) {
  for (std::size_t i = 0; i < items.size(); ++i) {
    try {
      check(items[i]);
    } catch (const InputError& error) {
      throw InputError(std::string(list) + "[" + std::to_string(i) + "]: " + error.what());
    }
  }
}

}  // namespace

void Validate(const Frame& frame) {
  try {
    CheckSurface(SurfaceOf(frame, kTargetDepthStencil));
    Require(!frame.target.window || frame.target.samples == 1, "a window has one sample");
  } catch (const InputError& error) {
    throw InputError(std::string("target: ") + error.what());
  }
  Require(std::ranges::all_of(frame.paths, IsPath),
          "paths: only dynamic_rendering, dynamic_state and core_profile are paths");
  CheckEach("surfaces", frame.surfaces, CheckSurface);
  // The limits rest on what these two name.
  CheckEach("commands", frame.commands, [&](const Command& command) {
    if (const auto* pass = std::get_if<BeginPass>(&command)) CheckUse(frame, *pass);
    if (const auto* capture = std::get_if<Capture>(&command)) {
      Require(capture->planes != Planes{}, "the capture names no plane");
      CheckUse(frame, *capture);
    }
  });
  CheckLimits(frame);
  CheckEach("buffers", frame.buffers, [](const Buffer& buffer) { CheckElements(buffer.data); });
  CheckEach("textures", frame.textures, CheckTexels<Rgba8>);
  Validator validator(frame);
  CheckEach("commands", frame.commands, [&](const Command& command) { validator.Check(command); });
  Require(!validator.in_pass(), "the last pass does not end");
  Require(validator.captured(), "the frame captures nothing");
}

std::vector<std::size_t> InvalidDraws(const Frame& frame) {
  std::vector<std::size_t> invalid;
  Validator validator(frame);
  const std::span commands(frame.commands);
  for (int buffer = 0; buffer < std::ssize(frame.buffers); ++buffer) {
    if (frame.buffers[buffer].usage == BufferUsage::kStatic) continue;
    validator.Reserve(buffer, 0, ElementCount(frame.buffers[buffer].data), commands);
  }
  for (std::size_t i = 0; i < frame.commands.size(); ++i) {
    try {
      validator.Check(frame.commands[i]);
    } catch (const InputError&) {
      if (!std::holds_alternative<Draw>(frame.commands[i])) throw;
      invalid.push_back(i);
    }
    if (const auto* update = std::get_if<UpdateBuffer>(&commands[i])) {
      validator.Reserve(update->buffer, update->offset, update->offset + ElementCount(update->data),
                        commands.subspan(i + 1));
    }
  }
  return invalid;
}

}  // namespace gnomon

#include "reference/frame/validate.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "reference/base/input_error.h"
#include "reference/base/overloaded.h"
#include "reference/frame/api_rules.h"
#include "reference/frame/captures.h"
#include "reference/frame/playback.h"
#include "reference/frame/shader_table.h"

namespace gnomon {
namespace {

constexpr std::uint64_t kMaxDrawnTriangles = std::uint64_t{1} << 32;
constexpr std::uint64_t kMaxCapturedBytes = std::uint64_t{4} << 30;

void RequireAtMost(std::uint64_t most, std::uint64_t count, const std::string& what) {
  if (count <= most) return;
  throw InputError("the frame has " + std::to_string(count) + " " + what + ", and the limit is " +
                   std::to_string(most));
}

}  // namespace

std::uint64_t CapturedBytes(const Frame& frame) {
  std::uint64_t per_pixel = 0;
  for (const Command& command : frame.commands) {
    const auto* capture = std::get_if<Capture>(&command);
    if (capture == nullptr) continue;
    if (capture->planes.color) per_pixel += sizeof(Rgba8);
    if (capture->planes.depth) per_pixel += sizeof(StoredDepth);
    if (capture->planes.stencil) per_pixel += 1;
  }
  return per_pixel * frame.target.width * frame.target.height;
}

void CheckLimits(const Frame& frame) {
  RequireAtMost(kMaxCommands, frame.commands.size(), "commands");
  std::uint64_t triangles = 0;
  for (const Command& command : frame.commands) {
    if (const auto* draw = std::get_if<Draw>(&command)) triangles += draw->count / 3;
  }
  RequireAtMost(kMaxDrawnTriangles, triangles, "triangles in its draws");
  RequireAtMost(kMaxCapturedBytes, CapturedBytes(frame), "bytes of captured images");
}

namespace {

static_assert(kEveryFormatHasBothAspects, "refuse the use of an aspect that the target lacks");

// Direct3D 9 devices commonly stop at 255 bytes.
constexpr int kMaxStride = 63;

void Require(bool condition, const char* complaint) {
  if (!condition) throw InputError(complaint);
}

bool AllFinite(std::span<const float> values) {
  return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

bool InUnitRange(float value) { return value >= 0 && value <= 1; }

bool IsInside(const Rect& rect, int width, int height) {
  return rect.x >= 0 && rect.y >= 0 && rect.width >= 0 && rect.height >= 0 &&
         rect.width <= width - rect.x && rect.height <= height - rect.y;
}

void CheckSize(int width, int height) {
  if (std::min(width, height) < 1 || std::max(width, height) > kMaxImageSize) {
    throw InputError("width and height must be from 1 to " + std::to_string(kMaxImageSize));
  }
}

void CheckTexels(const Image<Rgba8>& image) {
  CheckSize(image.width, image.height);
  Require(image.pixels.size() == static_cast<std::size_t>(image.width) * image.height,
          "the number of texels is not width times height");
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
  explicit Validator(const Frame& frame) : frame_(frame), playback_(frame) {}

  void Check(const Command& command) {
    std::visit([this](const auto& each) { this->CheckOne(each); }, command);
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

  bool captured() const { return !capture_names_.empty(); }

 private:
  enum class Use : std::uint8_t { kWritten, kRead, kDiscarded };

  bool InTarget(const Rect& rect) const {
    return IsInside(rect, frame_.target.width, frame_.target.height);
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
    Require(!state.viewport || (InTarget(*state.viewport) && !state.viewport->empty()),
            "the viewport is empty or leaves the target");
    Require(InTarget(state.scissor), "the scissor leaves the target");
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
    if (draw.shader) CheckCall(*draw.shader, state.layout);
    if (state.index_buffer) Read(*state.index_buffer, draw.first, draw.count);
    const VertexFetch fetch(playback_, draw);
    for (std::size_t corner = 0; corner < draw.count; ++corner) {
      const std::size_t vertex = fetch.VertexAt(corner);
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
    Require(IsInside({update.x, update.y, update.texels.width, update.texels.height}, texture.width,
                     texture.height),
            "the update leaves the texture");
  }

  void CheckOne(const Capture& capture) {
    Require(IsName(capture.name), "a capture's name is 1 to 64 letters, digits, '_' and '-'");
    Require(capture.planes != Planes{}, "the capture names no plane");
    Require(capture_names_.insert(capture.name).second, "an earlier capture has the same name");
  }

  const Frame& frame_;
  Playback playback_;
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
    CheckSize(frame.target.width, frame.target.height);
    Require(frame.target.samples == 1, "multisampling is not supported: samples must be 1");
  } catch (const InputError& error) {
    throw InputError(std::string("target: ") + error.what());
  }
  CheckLimits(frame);
  CheckEach("buffers", frame.buffers, [](const Buffer& buffer) { CheckElements(buffer.data); });
  CheckEach("textures", frame.textures, CheckTexels);
  Validator validator(frame);
  CheckEach("commands", frame.commands, [&](const Command& command) { validator.Check(command); });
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

#include "reference/lattice/builder.h"

#include <algorithm>
#include <bit>
#include <type_traits>
#include <utility>

#include "reference/frame/api_rules.h"
#include "reference/frame/playback.h"

namespace gnomon {

Corners QuadCorners(const Rect& rect, float z, Winding winding) {
  // A diagonal meets centres if its slope is a ratio of odd numbers. From 1/16 pixel to the right
  // it meets none, and the same pixels are covered.
  const auto twos = [](int side) { return std::countr_zero(static_cast<unsigned>(side)); };
  const float nudge = twos(rect.width) == twos(rect.height) ? 1.0F / 16 : 0;
  const auto corner = [&](int right, int bottom) {
    const std::array uv{static_cast<float>(right), static_cast<float>(bottom)};
    return Corner{
        .x = static_cast<float>(rect.x + right * rect.width) + (right + bottom == 0 ? nudge : 0),
        .y = static_cast<float>(rect.y + bottom * rect.height),
        .z = z,
        .uv0 = uv,
        .uv1 = uv};
  };
  const Corners corners{corner(0, 0), corner(0, 1), corner(1, 1),
                        corner(0, 0), corner(1, 1), corner(1, 0)};
  return winding == Winding::kCounterClockwise ? corners : Reversed(corners);
}

Corners Reversed(Corners corners) {
  for (std::size_t i = 0; i < corners.size(); i += 3) std::swap(corners[i + 1], corners[i + 2]);
  return corners;
}

Corners operator+(Corners first, const Corners& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

FrameBuilder::FrameBuilder(int width, int height)
    : frame_{.target = {width, height}, .buffers = {Buffer{}}} {}

void FrameBuilder::Add(Command command) {
  if (state != sent_) frame_.commands.emplace_back(SetState{sent_ = state});
  if (const auto* pass = std::get_if<BeginPass>(&command)) pass_ = *pass;
  if (std::holds_alternative<EndPass>(command)) pass_.reset();
  frame_.commands.push_back(std::move(command));
}

Target FrameBuilder::bound() const {
  return pass_ ? BindingOf(frame_, *pass_).target : frame_.target;
}

SurfaceId FrameBuilder::AddSurface(Surface surface) {
  frame_.surfaces.push_back(std::move(surface));
  return static_cast<SurfaceId>(frame_.surfaces.size() - 1);
}

void FrameBuilder::CaptureSamples(Capture capture) {
  const int samples = SurfaceOf(frame_, capture.ViewOf(Plane::kColor).surface).samples;
  const std::string name = capture.name;
  for (capture.sample = 0; capture.sample < samples; ++capture.sample) {
    if (samples > 1) capture.name = name + "-s" + std::to_string(capture.sample);
    Add(capture);
  }
}

BufferId FrameBuilder::AddBuffer(Buffer buffer) {
  frame_.buffers.push_back(std::move(buffer));
  return static_cast<BufferId>(frame_.buffers.size() - 1);
}

TextureId FrameBuilder::AddTexture(Texture texture) {
  frame_.textures.push_back(std::move(texture));
  return static_cast<TextureId>(frame_.textures.size() - 1);
}

std::vector<float> FrameBuilder::Vertices(std::span<const Corner> corners) const {
  const Rect viewport = ViewportOf(state, bound());
  const VertexLayout& layout = state.layout;
  std::vector<float> floats(corners.size() * layout.stride);
  auto vertex = floats.begin();
  const auto put = [&](int offset, std::span<const float> values) {
    if (offset + std::ssize(values) <= layout.stride) std::ranges::copy(values, vertex + offset);
  };
  for (const Corner& corner : corners) {
    const double x = 2.0 * (double{corner.x} - viewport.x) / viewport.width - 1;
    const double y = 1 - 2.0 * (double{corner.y} - viewport.y) / viewport.height;
    const Float4 position{static_cast<float>(x * corner.w), static_cast<float>(y * corner.w),
                          corner.z * corner.w, corner.w};
    put(layout.uv1, corner.uv1);
    put(layout.uv0, corner.uv0);
    put(layout.color, corner.color);
    put(layout.position, std::span(position).first(layout.position_size));
    vertex += layout.stride;
  }
  return floats;
}

Draw FrameBuilder::Store(std::span<const float> vertices) {
  auto& floats = std::get<std::vector<float>>(frame_.buffers[state.vertex_buffer].data);
  const std::size_t stride = state.layout.stride;
  const auto first = static_cast<std::uint32_t>((floats.size() + stride - 1) / stride);
  const auto count = static_cast<std::uint32_t>(vertices.size() / stride);
  floats.resize(first * stride);
  floats.insert(floats.end(), vertices.begin(), vertices.end());
  if (!state.index_buffer) return {.first = first, .count = count};

  BufferData& indices = frame_.buffers[*state.index_buffer].data;
  const Draw draw{.first = static_cast<std::uint32_t>(ElementCount(indices)), .count = count};
  std::visit(
      [&]<class Index>(std::vector<Index>& list) {
        for (std::uint32_t i = 0; i < count; ++i) list.push_back(static_cast<Index>(first + i));
      },
      indices);
  return draw;
}

Frame FrameBuilder::Finish(Planes planes) {
  planes.depth &= frame_.target.planes().depth;
  planes.stencil &= frame_.target.planes().stencil;
  if (planes != Planes{}) CaptureSamples({"end", planes});
  // A valid buffer is never empty, and a frame of clears alone stores nothing.
  for (Buffer& buffer : frame_.buffers) {
    std::visit([](auto& list) { list.resize(std::max<std::size_t>(list.size(), 1)); }, buffer.data);
  }
  return std::move(frame_);
}

}  // namespace gnomon

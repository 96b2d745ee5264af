#include "conformance/tools/record/recorded_frames.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <span>
#include <utility>

#include "drivers/preload/stencil_use.h"
#include "reference/base/overloaded.h"
#include "reference/render/surface_routing.h"

namespace gnomon {
namespace {

using preload::RecordedCapture;
using preload::RecordedDraw;
using preload::RecordedFrame;
using preload::RecordedStep;

constexpr BufferId kRecordedVertices{0};
constexpr BufferId kRecordedIndices{1};

// Corners with the same bits share a vertex.
std::vector<Buffer> BuffersOf(std::span<const Float4> corners) {
  std::map<std::array<std::uint32_t, 4>, std::uint32_t> index_of;
  std::vector<float> vertices;
  std::vector<std::uint32_t> indices;
  indices.reserve(corners.size());
  for (const Float4& corner : corners) {
    const auto [place, added] =
        index_of.try_emplace(std::bit_cast<std::array<std::uint32_t, 4>>(corner), index_of.size());
    if (added) vertices.insert(vertices.end(), corner.begin(), corner.end());
    indices.push_back(place->second);
  }
  if (index_of.size() > std::numeric_limits<std::uint16_t>::max()) {
    return {{std::move(vertices)}, {std::move(indices)}};
  }
  return {{std::move(vertices)}, {std::vector<std::uint16_t>(indices.begin(), indices.end())}};
}

// The spans of gnomon's own scenes, of which gnomon-bench times "stencil" as the fill.
const char* SpanOfDraw(const preload::StencilUse& use) {
  if (use.writes && !use.reads) return "stencil";
  return use.tests ? "light" : "ambient";
}

// Greys tell the surfaces apart, and blue shows where a test of stencil passed.
Float4 ColorOfDraw(const preload::StencilUse& use, std::size_t number) {
  if (use.writes && !use.reads) return {1, 0.5F, 0, 1};
  const float level = static_cast<float>(96 + number * 47 % 144) / 255;
  return use.tests ? Float4{level / 4, level / 2, level, 1} : Float4{level, level, level, 1};
}

// The steps that a frame to replay and a frame as read take in different ways.
using AddCapture = std::function<void(Capture capture, Frame& frame)>;
using AddBlit = std::function<void(Frame& frame)>;

Frame Assembled(const RecordedFrame& recorded, const AddCapture& add_capture,
                const AddBlit& add_blit) {
  Frame frame{.target = recorded.target, .commands = {Clear{.color = Float4{0, 0, 0, 1}}}};
  std::uint32_t corners = 0;
  std::size_t draws = 0;
  std::size_t captures = 0;
  State state;
  std::string_view span;
  const auto add_draw = [&](RecordedDraw draw) {
    const preload::StencilUse use = preload::StencilUseOf(draw.state);
    if (std::exchange(span, SpanOfDraw(use)) != SpanOfDraw(use)) {
      frame.commands.emplace_back(Marker{std::string(span)});
    }
    draw.state.vertex_buffer = kRecordedVertices;
    draw.state.index_buffer = kRecordedIndices;
    if (draw.state.color_mask != ColorMask::kNone) draw.state.color = ColorOfDraw(use, draws++);
    if (std::exchange(state, draw.state) != draw.state)
      frame.commands.emplace_back(SetState{state});
    frame.commands.emplace_back(Draw{.first = corners, .count = draw.corners});
    corners += draw.corners;
  };
  const auto add_readout = [&](const RecordedCapture& capture) {
    const std::string name = fmt::format("count-{}", captures++);
    add_capture({name, {.depth = capture.with_depth, .stencil = true}}, frame);
  };
  for (const RecordedStep& step : recorded.steps) {
    std::visit(Overloaded{[&](const Clear& clear) { frame.commands.emplace_back(clear); }, add_draw,
                          add_readout, [&](preload::RecordedBlit /*blit*/) { add_blit(frame); }},
               step);
  }
  frame.buffers = BuffersOf(recorded.corners);
  return frame;
}

// Of two triangles that share an edge.
void TurnDiagonal(std::span<Float4, 6> pair) {
  for (std::size_t first = 0; first < 3; ++first) {
    for (std::size_t second = 0; second < 3; ++second) {
      const auto one = [&](std::size_t step) { return pair[(first + step) % 3]; };
      const auto other = [&](std::size_t step) { return pair[3 + (second + step) % 3]; };
      if (one(0) != other(1) || one(1) != other(0)) continue;
      std::ranges::copy(std::array{one(2), one(0), other(2), other(2), one(1), one(2)},
                        pair.begin());
      return;
    }
  }
}

}  // namespace

std::optional<RecordedFrame> WithOtherDiagonals(const RecordedFrame& recorded) {
  RecordedFrame turned{
      .target = recorded.target, .steps = recorded.steps, .corners = recorded.corners};
  std::span<Float4> rest = turned.corners;
  for (const RecordedStep& step : recorded.steps) {
    const auto* draw = std::get_if<RecordedDraw>(&step);
    if (draw == nullptr) continue;
    for (std::size_t start = 0; draw->of_quads && start + 6 <= draw->corners; start += 6) {
      TurnDiagonal(rest.subspan(start).first<6>());
    }
    rest = rest.subspan(draw->corners);
  }
  if (turned.corners == recorded.corners) return std::nullopt;
  return turned;
}

Frame FrameToReplay(const RecordedFrame& recorded) {
  const auto add_samples = [](const Capture& capture, Frame& frame) {
    for (int sample = 0; sample < frame.target.samples; ++sample) {
      frame.commands.emplace_back(
          Capture{.name = NameOfSample(capture.name, sample, frame.target.samples),
                  .planes = capture.planes,
                  .sample = sample});
    }
  };
  Frame frame = Assembled(recorded, add_samples, [](Frame& /*frame*/) {});
  add_samples({"color", {.color = true}}, frame);
  // A device that lacks D24S8 can still show the shadows.
  if (frame.target.depth_format == DepthFormat::kD24S8) frame.target.depth_format.reset();
  return frame;
}

Frame FrameAsRead(const RecordedFrame& recorded) {
  const Target& target = recorded.target;
  const auto copy = [&](CopyCall call, const SurfaceView& from, const SurfaceView& to) {
    return CopySurface{call,           PlanesOf(*target.depth_format), from, to, target.bounds(),
                       target.bounds()};
  };
  const auto spare_with = [&](int samples, Frame& frame) {
    const Surface spare{target.width, target.height, SurfaceKind::kDepthStencil,
                        target.depth_format, samples};
    auto found = std::ranges::find(frame.surfaces, spare);
    if (found == frame.surfaces.end()) found = frame.surfaces.insert(found, spare);
    return SurfaceView{static_cast<SurfaceId>(found - frame.surfaces.begin())};
  };
  const auto add_capture = [&](Capture capture, Frame& frame) {
    if (target.samples > 1) {
      capture.from = spare_with(1, frame);
      frame.commands.emplace_back(copy(CopyCall::kResolve, {}, *capture.from));
    }
    frame.commands.emplace_back(std::move(capture));
  };
  // A blit may move a depth by one step.
  const auto add_blit = [&](Frame& frame) {
    const SurfaceView spare = spare_with(target.samples, frame);
    frame.commands.insert(frame.commands.end(),
                          {copy(CopyCall::kBlit, {}, spare), copy(CopyCall::kCopy, spare, {})});
  };
  return Assembled(recorded, add_capture, add_blit);
}

}  // namespace gnomon

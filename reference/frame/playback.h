#pragma once

#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <variant>

#include "reference/base/overloaded.h"
#include "reference/frame/api_rules.h"
#include "reference/frame/effects.h"
#include "reference/frame/frame.h"

namespace gnomon {

inline std::size_t ElementCount(const BufferData& data) {
  return std::visit([](const auto& elements) { return elements.size(); }, data);
}

inline std::span<const std::byte> BytesOf(const BufferData& data) {
  return std::visit([](const auto& elements) { return std::as_bytes(std::span(elements)); }, data);
}

// The state, binding, buffers and textures of a frame as they stand after the commands applied so
// far. The frame must outlive it; only what is updated is copied.
class Playback {
 public:
  explicit Playback(const Frame& frame);

  // Takes in a SetState, a pass's two ends and the updates of buffers and textures, and passes over
  // other commands.
  void Apply(const Command& command);

  // What each command means. It applies the command, and tells the visitor what that does to the
  // surfaces: a new Binding, a Clearing or a Draw on the last one, a Transfer, or a Capture.
  // Neither this nor a visitor has a catch-all, so a new command or effect does not compile until
  // all who follow a frame handle it.
  template <class Visitor>
  void Play(const Command& command, Visitor& visitor) {
    const auto transfer = [&](const std::vector<Transfer>& transfers) {
      for (const Transfer& each : transfers) visitor(each);
    };
    const auto clear = [&](const Clear& values) {
      visitor(Clearing{values, ExtentOf(values, state_, bound(), frame_->api)});
    };
    if (std::holds_alternative<EndPass>(command)) transfer(StoresOf(*frame_, pass_));
    Apply(command);
    std::visit(
        Overloaded{
            clear, [&](const ResetDevice& /*reset*/) { clear(kInitialContents); },
            [&](const OneOf<Draw, Capture> auto& effect) { visitor(effect); },
            [&](const BeginPass& pass) {
              transfer(LoadsOf(*frame_, pass));
              visitor(binding_);
              if (const std::optional<Clear> values = LoadClearOf(pass)) clear(*values);
            },
            [&](const EndPass& /*end*/) { visitor(binding_); },
            [&](const OneOf<CopySurface, UpdateSurface, DiscardSurface, EndFrame> auto& each) {
              transfer(TransfersOf(*frame_, each));
            },
            [](const OneOf<SetState, UpdateBuffer, UpdateTexture, BreakPass,
                           Marker> auto& /*leaves the surfaces as they are*/) {}},
        command);
  }

  // What comes before the first command. A slice holds kInitialContents until an effect changes it.
  template <class Visitor>
  void Start(Visitor& visitor) {
    for (const Transfer& each : InitialTransfers(*frame_)) visitor(each);
    visitor(binding_);
  }

  template <class Visitor>
  void PlayAll(Visitor& visitor) {
    Start(visitor);
    for (const Command& command : frame_->commands) Play(command, visitor);
  }

  const Frame& frame() const { return *frame_; }
  const State& state() const { return state_; }
  const BeginPass& pass() const { return pass_; }  // TargetPass outside any other.
  const Binding& binding() const { return binding_; }
  const Target& bound() const { return binding_.target; }
  const BufferData& buffer(int index) const;
  const Texture& texture(int index) const;

 private:
  const Frame* frame_;
  State state_;
  BeginPass pass_;
  Binding binding_;
  std::map<int, BufferData> updated_buffers_;
  std::map<int, Texture> updated_textures_;
};

// What the shader interpolates: red, green, blue, alpha, u0, v0, u1, v1.
using Attributes = std::array<float, 8>;

// Reads one draw's vertices. It is valid until the playback updates a buffer.
class VertexFetch {
 public:
  VertexFetch(const Playback& playback, const Draw& draw);

  // The vertex at a corner of the draw.
  std::size_t VertexAt(std::size_t corner) const {
    assert(corner < draw_.count);
    const std::size_t at = draw_.first + corner;
    if (!indices16_.empty()) return std::size_t{draw_.base_vertex} + indices16_[at];
    return draw_.base_vertex + (indices32_.empty() ? at : indices32_[at]);
  }

  std::size_t StartOf(std::size_t vertex) const {
    return draw_.vertex_offset + vertex * layout_.stride;
  }

  // The position that the matrix is applied to: after extrusion, where the shader does that.
  Float4 Position(std::size_t vertex) const {
    const float* in = &floats_[StartOf(vertex) + layout_.position];
    const float w = layout_.position_size == 4 ? in[3] : 1;
    if (w != 0 || shader_ != Shader::kExtrude) return {in[0], in[1], in[2], w};
    return {in[0] * light_[3] - light_[0], in[1] * light_[3] - light_[1],
            in[2] * light_[3] - light_[2], 0};
  }

  // For a shader that uses the vertex colour.
  std::span<const float, 4> ColorOf(std::size_t vertex) const {
    return floats_.subspan(StartOf(vertex) + layout_.color).first<4>();
  }

  // Those that the shader does not read are 0, and a flat shader's colour is State::color.
  Attributes AttributesOf(std::size_t vertex) const;

  const std::optional<ShaderCall>& call() const { return draw_.shader; }
  // Empty unless the draw calls a shader of the table.
  std::span<const float> VaryingsOf(std::size_t vertex) const {
    if (!draw_.shader) return {};
    return floats_.subspan(StartOf(vertex) + draw_.shader->first_varying, draw_.shader->varyings);
  }

 private:
  VertexLayout layout_;
  Shader shader_;
  Float4 color_;
  Float4 light_;
  Draw draw_;
  std::span<const float> floats_;
  std::span<const std::uint16_t> indices16_;
  std::span<const std::uint32_t> indices32_;
};

}  // namespace gnomon

#include "reference/frame/playback.h"

#include <algorithm>
#include <type_traits>

namespace gnomon {
namespace {

void Write(const UpdateBuffer& update, BufferData& buffer) {
  std::visit(
      [&]<class Elements>(Elements& elements) {
        std::ranges::copy(std::get<Elements>(update.data), elements.begin() + update.offset);
      },
      buffer);
}

void Write(const UpdateTexture& update, Texture& texture) {
  for (int y = 0; y < update.texels.height; ++y) {
    std::copy_n(&update.texels.at(0, y), update.texels.width, &texture.at(update.x, update.y + y));
  }
}

}  // namespace

Playback::Playback(const Frame& frame)
    : frame_(&frame), pass_(TargetPass(frame.target)), binding_(BindingOf(frame, pass_)) {}

void Playback::Apply(const Command& command) {
  const auto* pass = std::get_if<BeginPass>(&command);
  if (pass != nullptr || std::holds_alternative<EndPass>(command)) {
    pass_ = pass != nullptr ? *pass : TargetPass(frame_->target);
    binding_ = BindingOf(*frame_, pass_);
  }
  if (const auto* set = std::get_if<SetState>(&command)) state_ = set->state;
  if (const auto* update = std::get_if<UpdateBuffer>(&command)) {
    const int index = update->buffer;
    Write(*update, updated_buffers_.try_emplace(index, frame_->buffers[index].data).first->second);
  }
  if (const auto* update = std::get_if<UpdateTexture>(&command)) {
    const int index = update->texture;
    Write(*update, updated_textures_.try_emplace(index, frame_->textures[index]).first->second);
  }
}

const BufferData& Playback::buffer(int index) const {
  const auto updated = updated_buffers_.find(index);
  return updated == updated_buffers_.end() ? frame_->buffers[index].data : updated->second;
}

const Texture& Playback::texture(int index) const {
  const auto updated = updated_textures_.find(index);
  return updated == updated_textures_.end() ? frame_->textures[index] : updated->second;
}

// NOLINTNEXTLINE(modernize-pass-by-value): a frame keeps its draws, so none can be moved.
VertexFetch::VertexFetch(const Playback& playback, const Draw& draw)
    : layout_(playback.state().layout),
      shader_(playback.state().shader),
      color_(playback.state().color),
      light_(playback.state().light),
      draw_(draw),
      floats_(std::get<std::vector<float>>(playback.buffer(playback.state().vertex_buffer))) {
  if (!playback.state().index_buffer) return;
  const BufferData& indices = playback.buffer(*playback.state().index_buffer);
  if (const auto* narrow = std::get_if<std::vector<std::uint16_t>>(&indices)) {
    indices16_ = *narrow;
  } else {
    indices32_ = std::get<std::vector<std::uint32_t>>(indices);
  }
}

Attributes VertexFetch::AttributesOf(std::size_t vertex) const {
  const float* in = &floats_[StartOf(vertex)];
  Attributes out{};
  std::copy_n(UsesVertexColor(shader_) ? in + layout_.color : color_.data(), 4, out.data());
  if (TextureCount(shader_) > 0) std::copy_n(in + layout_.uv0, 2, &out[4]);
  if (TextureCount(shader_) > 1) std::copy_n(in + layout_.uv1, 2, &out[6]);
  return out;
}

}  // namespace gnomon

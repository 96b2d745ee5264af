#include "drivers/gl/geometry.h"

#include "drivers/common/replayer.h"

namespace gnomon::gl {
namespace {

// OpenGL takes an offset into the bound buffer in the place of a pointer.
const void* AsPointer(std::size_t offset) {
  return reinterpret_cast<const void*>(offset);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

Geometry::Geometry(Objects& objects, const Frame& frame)
    : objects_(objects), gl_(objects.gl()), frame_(frame), names_(frame.buffers.size()) {
  for (GLuint& name : names_) name = objects.NewBuffer();
}

Geometry::~Geometry() {
  for (GLuint location = 0; location < kAttributeCount; ++location) {
    SetAttribute(location, false, {});
  }
}

void Geometry::Upload(const Playback& playback) {
  for (int buffer = 0; IsOfFrame(buffer); ++buffer) {
    Allocate(buffer, BytesOf(playback.buffer(buffer)).data());
  }
}

void Geometry::Update(const UpdateBuffer& update) {
  // Storage without contents orphans the old, which earlier draws go on reading.
  if (update.mode == UpdateMode::kDiscard) Allocate(update.buffer, nullptr);
  const std::span<const std::byte> bytes = BytesOf(update.data);
  gl_.BufferSubData(Bind(update.buffer),
                    static_cast<GLintptr>(update.offset * ElementSize(update.data)),
                    static_cast<GLsizeiptr>(bytes.size()), bytes.data());
}

void Geometry::Submit(const Draw& draw, const State& state) {
  const VertexLayout& layout = state.layout;
  // GLES 2.0 and OpenGL 2.1 have no base vertex, so it goes into the pointers.
  const std::size_t start = draw.vertex_offset + std::size_t{draw.base_vertex} * layout.stride;
  const auto at = [&](int offset, int components) {
    return Pointer{state.vertex_buffer, components, layout.stride, start + offset};
  };
  SetAttribute(kPositionAttribute, true, at(layout.position, layout.position_size));
  SetAttribute(kColorAttribute, UsesVertexColor(state.shader), at(layout.color, 4));
  SetAttribute(kUv0Attribute, TextureCount(state.shader) > 0, at(layout.uv0, 2));
  SetAttribute(kUv1Attribute, TextureCount(state.shader) > 1, at(layout.uv1, 2));

  const auto count = static_cast<GLsizei>(draw.count);
  if (!state.index_buffer) {
    gl_.DrawArrays(GL_TRIANGLES, static_cast<GLint>(draw.first), count);
    return;
  }
  Bind(*state.index_buffer);
  const std::size_t size = ElementSize(frame_.buffers[*state.index_buffer].data);
  gl_.DrawElements(GL_TRIANGLES, count, size == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                   AsPointer(draw.first * size));
}

BufferId Geometry::CoveringTriangle() {
  const auto buffer = static_cast<BufferId>(frame_.buffers.size());
  if (names_.size() == frame_.buffers.size()) {
    names_.push_back(objects_.NewBuffer());
    gl_.BufferData(Bind(buffer), sizeof kCoveringTriangle, kCoveringTriangle.data(),
                   GL_STATIC_DRAW);
  }
  return buffer;
}

bool Geometry::IsOfFrame(int buffer) const { return std::cmp_less(buffer, frame_.buffers.size()); }

GLenum Geometry::Bind(int buffer) {
  const bool vertices =
      !IsOfFrame(buffer) || std::holds_alternative<std::vector<float>>(frame_.buffers[buffer].data);
  const GLenum binding = vertices ? GL_ARRAY_BUFFER : GL_ELEMENT_ARRAY_BUFFER;
  if (Changes(vertices ? bound_vertices_ : bound_indices_, names_[buffer])) {
    gl_.BindBuffer(binding, names_[buffer]);
  }
  return binding;
}

void Geometry::Allocate(int buffer, const void* contents) {
  const auto& [data, usage] = frame_.buffers[buffer];
  gl_.BufferData(Bind(buffer), static_cast<GLsizeiptr>(BytesOf(data).size()), contents,
                 usage == BufferUsage::kStatic ? GL_STATIC_DRAW : GL_DYNAMIC_DRAW);
}

void Geometry::SetAttribute(GLuint location, bool enabled, const Pointer& pointer) {
  Attribute& attribute = attributes_[location];
  if (Changes(attribute.enabled, enabled)) {
    (enabled ? gl_.EnableVertexAttribArray : gl_.DisableVertexAttribArray)(location);
  }
  if (!enabled || !Changes(attribute.pointer, pointer)) return;
  Bind(pointer.buffer);
  gl_.VertexAttribPointer(location, pointer.components, GL_FLOAT, GL_FALSE,
                          static_cast<GLsizei>(pointer.stride * sizeof(float)),
                          AsPointer(pointer.first_float * sizeof(float)));
}

}  // namespace gnomon::gl

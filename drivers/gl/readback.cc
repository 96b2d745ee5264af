#include "drivers/gl/readback.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <span>
#include <stdexcept>

#include "drivers/common/device.h"

namespace gnomon::gl {
namespace {

class Reader {
 public:
  Reader(Objects& objects, const Framebuffer& from, Readback way)
      : objects_(objects), gl_(objects.gl()), from_(from), way_(way) {
    from.Bind();
  }

  template <class Word>
  Image<Word> Get(Plane plane, GLenum format, GLenum type) const {
    const int width = from_.bounds().width;
    const int height = from_.bounds().height;
    auto image = Image<Word>::Filled(width, height);
    const std::span<std::byte> bytes = std::as_writable_bytes(std::span(image.pixels));
    if (way_ == Readback::kTexture) {
      GetFromTexture(from_.attachments()[plane], format, type, bytes);
    } else if (way_ == Readback::kBuffer) {
      GetThroughBuffer(format, type, bytes);
    } else {
      gl_.ReadPixels(0, 0, width, height, format, type, bytes.data());
    }
    for (int y = 0; y < height / 2; ++y) {  // The bottom row came first.
      Word* row = &image.at(0, y);
      std::swap_ranges(row, row + width, &image.at(0, height - 1 - y));
    }
    return image;
  }

  Image<StoredDepth> Depth() const {
    const Storage& storage = *from_.attachments()[Plane::kDepth].storage;
    const DepthFormat format = *storage.surface().depth_format;
    if (format == DepthFormat::kD24S8 && storage.is_packed()) return Packed().depth;
    if (!gl_.features.reads_depth_alone) throw Unsupported("the context lacks GL_NV_read_depth");
    if (IsFloat(format)) return Get<StoredDepth>(Plane::kDepth, GL_DEPTH_COMPONENT, GL_FLOAT);
    if (InfoOf(format).depth_bits == 16) {
      return Converted<StoredDepth>(
          Get<std::uint16_t>(Plane::kDepth, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT),
          std::identity());
    }
    return Converted<StoredDepth>(
        Get<std::uint32_t>(Plane::kDepth, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT), High24);
  }

  Image<std::uint8_t> Stencil() const {
    if (!gl_.features.reads_stencil) throw Unsupported("the context lacks GL_NV_read_stencil");
    if (way_ == Readback::kTexture && !gl_.features.stencil8_textures) return Packed().stencil;
    return Get<std::uint8_t>(Plane::kStencil, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE);
  }

  Texels Packed() const {
    if (!IsFloat(*from_.attachments()[Plane::kDepth].storage->surface().depth_format)) {
      const auto words = Get<std::uint32_t>(Plane::kDepth, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8);
      return {.depth = Converted<StoredDepth>(words, High24),
              .stencil = Converted<std::uint8_t>(words, std::identity())};
    }
    if (gl_.features.may_refuse_float_depth) {
      throw Unsupported("the context lacks GL_NV_depth_buffer_float2");
    }
    using Pair = std::array<std::uint32_t, 2>;
    const auto pairs =
        Get<Pair>(Plane::kDepth, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV);
    return {.depth = Converted<StoredDepth>(pairs, [](const Pair& pair) { return pair[0]; }),
            .stencil = Converted<std::uint8_t>(pairs, [](const Pair& pair) { return pair[1]; })};
  }

 private:
  static std::uint32_t High24(std::uint32_t word) { return word >> 8; }

  // The call gives every layer.
  void GetFromTexture(const Attachments::Point& point, GLenum format, GLenum type,
                      std::span<std::byte> into) const {
    std::vector<std::byte> layers(into.size() * point.storage->surface().layers);
    point.storage->Select();
    gl_.GetTexImage(point.storage->target(), point.level, format, type, layers.data());
    std::memcpy(into.data(), &layers[into.size() * point.layer], into.size());
  }

  void GetThroughBuffer(GLenum format, GLenum type, std::span<std::byte> into) const {
    const auto size = static_cast<GLsizeiptr>(into.size());
    gl_.BindBuffer(GL_PIXEL_PACK_BUFFER, objects_.NewBuffer());
    gl_.BufferData(GL_PIXEL_PACK_BUFFER, size, nullptr, GL_STREAM_READ);
    gl_.ReadPixels(0, 0, from_.bounds().width, from_.bounds().height, format, type, nullptr);
    const void* mapped = gl_.MapBufferRange(GL_PIXEL_PACK_BUFFER, 0, size, GL_MAP_READ_BIT);
    CheckErrors(gl_);
    if (mapped == nullptr) throw std::runtime_error("a pixel buffer cannot be mapped");
    std::memcpy(into.data(), mapped, into.size());
    if (gl_.UnmapBuffer(GL_PIXEL_PACK_BUFFER) == GL_FALSE) {
      throw std::runtime_error("a pixel buffer lost its contents while it was mapped");
    }
    gl_.BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  }

  Objects& objects_;
  const Functions& gl_;
  const Framebuffer& from_;
  Readback way_;
};

}  // namespace

void ReadPlanes(Objects& objects, const Framebuffer& from, const Planes& planes, Readback way,
                CapturedPlanes& into) {
  const Reader reader(objects, from, way);
  if (planes.color) into.color = reader.Get<Rgba8>(Plane::kColor, GL_RGBA, GL_UNSIGNED_BYTE);
  if (way == Readback::kPacked && planes.depth) {
    Texels both = reader.Packed();
    into.depth = std::move(both.depth);
    into.stencil = std::move(both.stencil);
    return;
  }
  if (planes.depth) into.depth = reader.Depth();
  if (planes.stencil) into.stencil = reader.Stencil();
}

// OpenGL ES promises only this format for integers.
Image<std::uint32_t> ReadWords(Objects& objects, const Framebuffer& from) {
  using Four = std::array<std::uint32_t, 4>;
  const Reader reader(objects, from, Readback::kUsual);
  return Converted<std::uint32_t>(reader.Get<Four>(Plane::kColor, GL_RGBA_INTEGER, GL_UNSIGNED_INT),
                                  [](const Four& four) { return four[0]; });
}

}  // namespace gnomon::gl

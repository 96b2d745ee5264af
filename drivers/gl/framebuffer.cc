#include "drivers/gl/framebuffer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>
#include <utility>

#include "drivers/common/device.h"

namespace gnomon::gl {
namespace {

// How OpenGL names a plane.
struct PlaneNames {
  GLenum attachment;
  GLenum of_window;
  GLenum bits;  // The core profile has only the next.
  GLenum attachment_size;
};

PlaneNames GlNamesOf(Plane plane) {
  constexpr std::array<PlaneNames, 3> kNames{
      {{GL_COLOR_ATTACHMENT0, GL_COLOR, GL_RED_BITS, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE},
       {GL_DEPTH_ATTACHMENT, GL_DEPTH, GL_DEPTH_BITS, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE},
       {GL_STENCIL_ATTACHMENT, GL_STENCIL, GL_STENCIL_BITS,
        GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE}}};
  return kNames[static_cast<std::size_t>(plane)];
}

int WantedBits(const Storage& storage, Plane plane) {
  if (plane == Plane::kDepth) return InfoOf(*storage.surface().depth_format).depth_bits;
  return storage.kind() == StorageKind::kWords ? 32 : 8;
}

// Such as "d24s8" or "d16 and s8 in separate buffers".
std::string DepthAndStencilOf(const Attachments& attachments) {
  const Storage* depth = attachments[Plane::kDepth].storage;
  const Storage* stencil = attachments[Plane::kStencil].storage;
  const auto format = [](const Storage* each) { return NameOf(*each->surface().depth_format); };
  if (depth == nullptr && stencil == nullptr) return "colour alone";
  if (depth == nullptr) return fmt::format("the stencil of {}", format(stencil));
  if (stencil == nullptr) return fmt::format("the depth of {}", format(depth));
  if (depth != stencil) {
    return fmt::format("{} and {} in separate buffers", format(depth), format(stencil));
  }
  return fmt::format("{}{}", format(depth), depth->is_packed() ? "" : " in separate buffers");
}

GLbitfield BufferBitsOf(const Planes& planes) {
  return (planes.color ? GL_COLOR_BUFFER_BIT : 0) | (planes.depth ? GL_DEPTH_BUFFER_BIT : 0) |
         (planes.stencil ? GL_STENCIL_BUFFER_BIT : 0);
}

}  // namespace

Attachments& Attachments::Add(const Point& point) {
  for (const Plane plane : ValuesOf<Plane>()) {
    if (point.storage->surface().planes().Has(plane)) (*this)[plane] = point;
  }
  return *this;
}

const Attachments::Point& Attachments::first() const {
  return *std::ranges::find_if(points, [](const Point& each) { return each.storage != nullptr; });
}

Framebuffer::Framebuffer(Objects& objects, const Attachments& attachments)
    : objects_(&objects), attachments_(attachments) {
  const Functions& gl = objects.gl();
  if (attachments.first().storage->kind() != StorageKind::kWindow) name_ = objects.NewFramebuffer();
  Bind();
  if (name_ != 0) {
    for (const Plane plane : ValuesOf<Plane>()) {
      if (attachments[plane].storage != nullptr) Attach(plane);
    }
    if (attachments[Plane::kColor].storage == nullptr && !gl.features.es) {
      gl.DrawBuffer(GL_NONE);  // Before OpenGL 4.1 it is otherwise incomplete.
      gl.ReadBuffer(GL_NONE);
    }
    RequireComplete();
  }
  CheckBits();
}

int Framebuffer::samples() const {
  return std::max(attachments_.implicit_samples, attachments_.first().storage->surface().samples);
}

void Framebuffer::BlitFrom(const Framebuffer& from, const CopySurface& copy) const {
  const Functions& gl = objects_->gl();
  const Rect source = FromBottom(copy.from_rect, from.bounds().height);
  const Rect target = FromBottom(copy.to_rect, bounds().height);
  // OpenGL ES 3.0, section 4.3.3.
  if (gl.features.es && samples() > 1) throw Unsupported("OpenGL ES blits only to one sample");
  if (gl.features.es && from.samples() > 1 && source != target) {
    throw Unsupported("OpenGL ES resolves a rectangle only to the same place");
  }
  std::array x{target.x, target.right()};
  std::array y{target.y, target.bottom()};
  if (copy.mirror_x) std::swap(x[0], x[1]);
  if (copy.mirror_y) std::swap(y[0], y[1]);
  objects_->BindFramebuffers(name_, from.name());
  gl.BlitFramebuffer(source.x, source.y, source.right(), source.bottom(), x[0], y[0], x[1], y[1],
                     BufferBitsOf(copy.planes), GL_NEAREST);
}

int Framebuffer::BitsOf(Plane plane) const {
  const Functions& gl = objects_->gl();
  const PlaneNames names = GlNamesOf(plane);
  if (!gl.features.core) return IntegerOf(gl, names.bits);
  GLenum point = names.attachment;
  if (name_ == 0) point = plane == Plane::kColor ? IntegerOf(gl, GL_DRAW_BUFFER) : names.of_window;
  if (point == GL_BACK) point = GL_BACK_LEFT;
  if (point == GL_FRONT) point = GL_FRONT_LEFT;
  GLint value = 0;
  gl.GetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, point,
                                         GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &value);
  if (value == GL_NONE) return 0;
  gl.GetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, point, names.attachment_size, &value);
  return value;
}

std::optional<std::vector<SamplePosition>> Framebuffer::SamplePositions() const {
  const Functions& gl = objects_->gl();
  const GLint count = IntegerOf(gl, GL_SAMPLES);
  if (count < samples()) {
    throw std::runtime_error(
        fmt::format("the framebuffer has {} samples, not {}", count, samples()));
  }
  if (count > samples()) return std::nullopt;
  std::vector<SamplePosition> positions;
  for (int sample = 0; sample < samples(); ++sample) {
    std::array<GLfloat, 2> at{};
    gl.GetMultisamplefv(GL_SAMPLE_POSITION, sample, at.data());
    at = {16 * at[0], 16 * (1 - at[1])};
    const auto on_grid = [](float each) {
      return each >= 0 && each < 16 && each == std::floor(each);
    };
    if (!std::ranges::all_of(at, on_grid)) return std::nullopt;
    positions.push_back({static_cast<int>(at[0]), static_cast<int>(at[1])});
  }
  return positions;
}

void Framebuffer::Invalidate(const Planes& planes, const std::optional<Rect>& area) const {
  std::vector<GLenum> points;
  for (const Plane plane : ValuesOf<Plane>()) {
    const PlaneNames names = GlNamesOf(plane);
    if (planes.Has(plane)) points.push_back(name_ == 0 ? names.of_window : names.attachment);
  }
  if (points.empty()) return;
  const Functions& gl = objects_->gl();
  const auto count = static_cast<GLsizei>(points.size());
  if (!area) {
    gl.InvalidateFramebuffer(GL_FRAMEBUFFER, count, points.data());
    return;
  }
  if (!gl.InvalidateSubFramebuffer) throw Unsupported("the context discards only whole buffers");
  const auto [x, y, width, height] = FromBottom(*area, bounds().height);
  gl.InvalidateSubFramebuffer(GL_FRAMEBUFFER, count, points.data(), x, y, width, height);
}

void Framebuffer::Attach(Plane plane) const {
  const Functions& gl = objects_->gl();
  const auto& [storage, level, layer, layers] = attachments_[plane];
  const GLenum point = GlNamesOf(plane).attachment;
  const GLuint object = storage->name(plane);
  if (attachments_.implicit_samples > 1) {
    if (storage->target() != GL_TEXTURE_2D || level != 0) {
      throw Unsupported("implicit samples need the first level of a texture with no layers");
    }
    storage->RequireSamples(GL_RENDERBUFFER, attachments_.implicit_samples);
    gl.FramebufferTexture2DMultisampleEXT(GL_FRAMEBUFFER, point, GL_TEXTURE_2D, object, 0,
                                          attachments_.implicit_samples);
  } else if (layers > 1) {
    if (samples() > 1 || layers > IntegerOf(gl, GL_MAX_VIEWS_OVR)) {
      throw Unsupported(
          fmt::format("the context has no {} views of {} samples", layers, samples()));
    }
    gl.FramebufferTextureMultiviewOVR(GL_DRAW_FRAMEBUFFER, point, object, level, layer, layers);
  } else if (storage->surface().layers > 1) {
    gl.FramebufferTextureLayer(GL_FRAMEBUFFER, point, object, level, layer);
  } else if (storage->kind() == StorageKind::kTexture) {
    gl.FramebufferTexture2D(GL_FRAMEBUFFER, point, storage->target(), object, level);
  } else {
    gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, object);
  }
}

void Framebuffer::RequireComplete() const {
  const Functions& gl = objects_->gl();
  CheckErrors(gl);
  const GLenum status = gl.CheckFramebufferStatus(GL_FRAMEBUFFER);
  if (status == GL_FRAMEBUFFER_COMPLETE) return;
  const std::string message = fmt::format("a framebuffer with {} is incomplete: status {:#06x}",
                                          DepthAndStencilOf(attachments_), status);
  if (status == GL_FRAMEBUFFER_UNSUPPORTED) {
    TakeDebugMessages(gl);
    throw Unsupported(message);
  }
  CheckErrors(gl);
  throw std::runtime_error(message);
}

void Framebuffer::CheckBits() {
  for (const Plane plane : {Plane::kStencil, Plane::kDepth, Plane::kColor}) {
    const Storage* storage = attachments_[plane].storage;
    // A window may have a plane that was not asked for. A framebuffer object that counts one is
    // wrong, as a case will show.
    if (storage == nullptr && name_ != 0) continue;
    const int bits = BitsOf(plane);
    const int wanted = storage == nullptr ? 0 : WantedBits(*storage, plane);
    if (bits < wanted && name_ != 0) {
      throw std::runtime_error(
          fmt::format("the framebuffer has {} {} bits, not {}", bits, NameOf(plane), wanted));
    }
    has_exact_bits_ &= bits == wanted;
  }
}

}  // namespace gnomon::gl

#include "drivers/preload/bound_buffer.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "drivers/preload/contexts.h"

namespace gnomon::preload {
namespace {

struct TextureTarget {
  GLenum target;
  GLenum binding;
};

constexpr std::array<TextureTarget, 7> kTextureTargets{
    {{GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
     {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE},
     {GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE},
     {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
     {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP},
     {GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY},
     {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY}}};

// The recorder's lock guards these.
const void* sized_drawable = nullptr;
Rect drawable_bounds;

GLint OfAttachment(GLenum point, GLenum name) {
  GLint value = 0;
  Gl().GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, point, name, &value);
  return value;
}

AttachedImage ImageAt(GLenum point, const Current& current) {
  AttachedImage image{OfAttachment(point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)};
  if (image.type == GL_FRAMEBUFFER_DEFAULT) image.drawable = current.drawable;
  if (image.type == GL_FRAMEBUFFER_DEFAULT || !image) return image;
  image.share_group = ShareGroupOf(current.context);
  image.name = OfAttachment(point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
  if (image.type != GL_TEXTURE) return image;
  image.level = OfAttachment(point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL);
  image.face = OfAttachment(point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE);
  image.layer = OfAttachment(point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER);
  return image;
}

// Before OpenGL 4.5, a texture tells its target only by refusing the others.
Rect BoundsOfTexture(const AttachedImage& image) {
  Rect bounds;
  for (const auto& [target, binding] : kTextureTargets) {
    const GLint before = Integer(binding);
    CallsFailed();
    Gl().BindTexture(target, image.name);
    if (CallsFailed()) continue;
    const GLenum face = image.face != 0 ? image.face : target;
    Gl().GetTexLevelParameteriv(face, image.level, GL_TEXTURE_WIDTH, &bounds.width);
    Gl().GetTexLevelParameteriv(face, image.level, GL_TEXTURE_HEIGHT, &bounds.height);
    Gl().BindTexture(target, before);
    break;
  }
  return bounds;
}

Rect BoundsOfImage(const AttachedImage& image, const Current& current) {
  if (image.type == GL_TEXTURE) return BoundsOfTexture(image);
  if (image.type == GL_FRAMEBUFFER_DEFAULT) {
    if (std::exchange(sized_drawable, image.drawable) != image.drawable) {
      drawable_bounds = BoundsOfDrawable(current);
    }
    return drawable_bounds;
  }
  Rect bounds;
  const GLint before = Integer(GL_RENDERBUFFER_BINDING);
  Gl().BindRenderbuffer(GL_RENDERBUFFER, image.name);
  Gl().GetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_WIDTH, &bounds.width);
  Gl().GetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_HEIGHT, &bounds.height);
  Gl().BindRenderbuffer(GL_RENDERBUFFER, before);
  return bounds;
}

// Draws reach only the pixels that all attachments have (OpenGL 4.6, section 9.2).
Rect BoundsOfAll(const BoundBuffer& buffer, const Current& current) {
  Rect bounds = BoundsOfImage(buffer.depth ? buffer.depth : buffer.stencil, current);
  if (buffer.framebuffer == 0) return bounds;
  for (const AttachedImage& other : {buffer.stencil, ImageAt(GL_COLOR_ATTACHMENT0, current)}) {
    const Rect each = other && other != buffer.depth ? BoundsOfImage(other, current) : Rect{};
    if (!each.empty()) bounds = Intersect(bounds, each);
  }
  return bounds;
}

std::string ObstacleOf(const Target& target, GLenum point) {
  if (target.bounds().empty()) return "has a size that cannot be found";
  if (std::max(target.width, target.height) > kMaxImageSize) {
    return "has a side of more than " + std::to_string(kMaxImageSize) + " pixels";
  }
  if (target.samples > kMaxSamples || !std::has_single_bit<unsigned>(target.samples)) {
    return "has " + std::to_string(target.samples) + " samples";
  }
  if (OfAttachment(point, GL_FRAMEBUFFER_ATTACHMENT_LAYERED) != 0 ||
      OfAttachment(point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_NUM_VIEWS_OVR) > 1) {
    return "has several layers";
  }
  GLint flipped = 0;
  Gl().GetFramebufferParameteriv(GL_DRAW_FRAMEBUFFER, GL_FRAMEBUFFER_FLIP_Y_MESA, &flipped);
  return flipped != 0 ? "is turned over by MESA_framebuffer_flip_y" : "";
}

}  // namespace

std::optional<BoundBuffer> DescribeBoundBuffer(const Current& current) {
  if (Gl().CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) return {};
  const GLuint name = Integer(GL_DRAW_FRAMEBUFFER_BINDING);
  const GLenum depth_point = name == 0 ? GL_DEPTH : GL_DEPTH_ATTACHMENT;
  const GLenum stencil_point = name == 0 ? GL_STENCIL : GL_STENCIL_ATTACHMENT;
  const GLint depth_bits = OfAttachment(depth_point, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE);
  const GLint stencil_bits = OfAttachment(stencil_point, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE);
  if (depth_bits == 0 && stencil_bits == 0) return {};

  BoundBuffer buffer{.context = name == 0 ? nullptr : current.context, .framebuffer = name};
  if (depth_bits > 0) buffer.depth = ImageAt(depth_point, current);
  if (stencil_bits > 0) buffer.stencil = ImageAt(stencil_point, current);
  const Rect bounds = BoundsOfAll(buffer, current);
  buffer.target = {bounds.width, bounds.height, {}, std::max(1, Integer(GL_SAMPLES))};
  const bool is_float =
      OfAttachment(depth_point, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT;
  for (const DepthFormat format : ValuesOf<DepthFormat>()) {
    if (InfoOf(format).depth_bits == depth_bits && InfoOf(format).stencil_bits == stencil_bits &&
        IsFloat(format) == is_float) {
      buffer.target.depth_format = format;
    }
  }
  buffer.obstacle = buffer.target.depth_format
                        ? ObstacleOf(buffer.target, buffer.depth ? depth_point : stencil_point)
                        : "has " + std::to_string(depth_bits) + " bits of depth and " +
                              std::to_string(stencil_bits) + " of stencil";
  return buffer;
}

void ForgetWindowSize() { sized_drawable = nullptr; }

std::vector<SamplePosition> BoundSamplePositions(int samples) {
  std::vector<SamplePosition> positions;
  for (int sample = 0; sample < samples && samples > 1; ++sample) {
    std::array<GLfloat, 2> at{-1, -1};
    Gl().GetMultisamplefv(GL_SAMPLE_POSITION, sample, at.data());
    at = {16 * at[0], 16 * (1 - at[1])};
    for (const float each : at) {
      if (each < 0 || each >= 16 || each != std::floor(each)) return {};
    }
    positions.push_back({static_cast<int>(at[0]), static_cast<int>(at[1])});
  }
  return positions;
}

GLint BoundTexture(GLenum target) {
  if (target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z) {
    target = GL_TEXTURE_CUBE_MAP;
  }
  const auto* found = std::ranges::find(kTextureTargets, target, &TextureTarget::target);
  return found != kTextureTargets.end() ? Integer(found->binding) : 0;
}

}  // namespace gnomon::preload

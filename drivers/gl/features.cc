#include "drivers/gl/features.h"

#include <fmt/format.h>

#include <stdexcept>
#include <string>

namespace gnomon::gl {
namespace {

struct Offer {
  int version = 0;  // 21 is 2.1.
  std::string_view extensions{};

  bool Has(std::string_view name) const { return HasExtension(extensions, name); }
};

// The text is "4.5 (Compatibility Profile) ..." or "OpenGL ES 3.2 ...". Without a number it is 0.
int VersionNumber(std::string_view text) {
  const std::size_t dot = text.find('.');
  if (dot == std::string_view::npos || dot == 0 || dot + 1 == text.size()) return 0;
  return 10 * (text[dot - 1] - '0') + (text[dot + 1] - '0');
}

Features DesktopFeatures(const Offer& offer) {
  const bool core_framebuffer = offer.version >= 30 || offer.Has("GL_ARB_framebuffer_object");
  if (!core_framebuffer && !offer.Has("GL_EXT_framebuffer_object")) {
    throw std::runtime_error(
        "OpenGL lacks GL_ARB_framebuffer_object and GL_EXT_framebuffer_object");
  }
  Features features{
      .framebuffer_suffix = core_framebuffer ? "" : "EXT",
      .rgba8_renderbuffer = true,
      .packed_depth_stencil = core_framebuffer || offer.Has("GL_EXT_packed_depth_stencil"),
      .float_depth = offer.version >= 30 || offer.Has("GL_ARB_depth_buffer_float"),
      .depth_clamp =
          offer.version >= 32 || offer.Has("GL_ARB_depth_clamp") || offer.Has("GL_NV_depth_clamp"),
      .depth_bounds = offer.Has("GL_EXT_depth_bounds_test"),
      .index32 = true,
      .repeats_any_size = true,
      .reads_depth = true,
      .reads_stencil = true};
  if (offer.version >= 45 || offer.Has("GL_ARB_clip_control")) features.clip_control_suffix = "";
  if (offer.version >= 43 || offer.Has("GL_KHR_debug")) features.debug_suffix = "";
  if (offer.version >= 33 || offer.Has("GL_ARB_timer_query")) features.timer_suffix = "";
  return features;
}

Features EsFeatures(const Offer& offer) {
  const bool es3 = offer.version >= 30;
  const bool packed = es3 || offer.Has("GL_OES_packed_depth_stencil");
  if (!packed && !offer.Has("GL_OES_depth24")) {
    throw std::runtime_error(
        "OpenGL ES has no 24-bit depth: it lacks GL_OES_packed_depth_stencil and GL_OES_depth24");
  }
  Features features{
      .es = true,
      .rgba8_renderbuffer = es3 || offer.Has("GL_OES_rgb8_rgba8") || offer.Has("GL_ARM_rgba8"),
      .packed_depth_stencil = packed,
      .float_depth = es3,
      .depth_clamp = offer.Has("GL_EXT_depth_clamp"),
      .index32 = es3 || offer.Has("GL_OES_element_index_uint"),
      .repeats_any_size = es3 || offer.Has("GL_OES_texture_npot"),
      .reads_depth = packed && offer.Has("GL_NV_read_depth_stencil") &&
                     (!es3 || offer.Has("GL_NV_read_depth")),
      .reads_stencil = offer.Has("GL_NV_read_stencil"),
      // NV_read_depth promises GL_FLOAT only with this extension. Mesa takes it without.
      .may_refuse_float_depth = es3 && !offer.Has("GL_NV_depth_buffer_float2")};
  if (offer.Has("GL_EXT_clip_control")) features.clip_control_suffix = "EXT";
  if (offer.Has("GL_KHR_debug")) features.debug_suffix = "KHR";
  if (offer.Has("GL_EXT_disjoint_timer_query")) features.timer_suffix = "EXT";
  if (offer.version >= 32) features.debug_suffix = "";
  return features;
}

}  // namespace

Features FeaturesOf(std::string_view version, std::string_view extensions) {
  const bool es = version.starts_with("OpenGL ES");
  const Offer offer{VersionNumber(version), extensions};
  if (offer.version < (es ? 20 : 21)) {
    throw std::runtime_error(fmt::format("the version is {}, and the least is {}", version,
                                         es ? "OpenGL ES 2.0" : "OpenGL 2.1"));
  }
  return es ? EsFeatures(offer) : DesktopFeatures(offer);
}

bool HasExtension(std::string_view extensions, std::string_view name) {
  return fmt::format(" {} ", extensions).find(fmt::format(" {} ", name)) != std::string::npos;
}

}  // namespace gnomon::gl

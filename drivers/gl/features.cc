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
  bool Has(int since, std::string_view name) const { return version >= since || Has(name); }
};

// The text is "4.5 (Compatibility Profile) ..." or "OpenGL ES 3.2 ...". Without a number it is 0.
int VersionNumber(std::string_view text) {
  const std::size_t dot = text.find('.');
  if (dot == std::string_view::npos || dot == 0 || dot + 1 == text.size()) return 0;
  return 10 * (text[dot - 1] - '0') + (text[dot + 1] - '0');
}

Features DesktopFeatures(const Offer& offer) {
  const bool core_framebuffer = offer.Has(30, "GL_ARB_framebuffer_object");
  if (!core_framebuffer && !offer.Has("GL_EXT_framebuffer_object")) {
    throw std::runtime_error(
        "OpenGL lacks GL_ARB_framebuffer_object and GL_EXT_framebuffer_object");
  }
  Features features{
      .framebuffer_suffix = core_framebuffer ? "" : "EXT",
      .rgba8_renderbuffer = true,
      .packed_depth_stencil = core_framebuffer || offer.Has("GL_EXT_packed_depth_stencil"),
      .float_depth = offer.Has(30, "GL_ARB_depth_buffer_float"),
      .depth_clamp = offer.Has(32, "GL_ARB_depth_clamp") || offer.Has("GL_NV_depth_clamp"),
      .depth_bounds = offer.Has("GL_EXT_depth_bounds_test"),
      .index32 = true,
      .repeats_any_size = true,
      .reads_depth = true,
      .reads_depth_alone = true,
      .reads_stencil = true,
      .depth24 = true,
      .blit = core_framebuffer,
      .invalidate = offer.Has(43, "GL_ARB_invalidate_subdata"),
      .glsl3 = offer.version >= 33};
  features.surface_textures = features.glsl3 && offer.Has(42, "GL_ARB_texture_storage");
  features.stencil_texturing =
      features.surface_textures && offer.Has(43, "GL_ARB_stencil_texturing");
  features.stencil8_textures = offer.Has(44, "GL_ARB_texture_stencil8");
  features.multisample = features.stencil_texturing &&
                         offer.Has(43, "GL_ARB_texture_storage_multisample") &&
                         offer.Has(42, "GL_ARB_internalformat_query");
  features.stencil_export = features.glsl3 && offer.Has("GL_ARB_shader_stencil_export");
  if (features.multisample) features.multisample_array_suffix = "";
  if (offer.Has(43, "GL_ARB_copy_image")) features.copy_image_suffix = "";
  if (offer.Has("GL_NV_texture_barrier")) features.texture_barrier_suffix = "NV";
  if (offer.Has(45, "GL_ARB_texture_barrier")) features.texture_barrier_suffix = "";
  if (offer.Has(45, "GL_ARB_clip_control")) features.clip_control_suffix = "";
  if (offer.Has(43, "GL_KHR_debug")) features.debug_suffix = "";
  if (offer.Has(33, "GL_ARB_timer_query")) features.timer_suffix = "";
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
      .reads_depth_alone = offer.Has("GL_NV_read_depth"),
      .reads_stencil = offer.Has("GL_NV_read_stencil"),
      // NV_read_depth promises GL_FLOAT only with this extension. Mesa takes it without.
      .may_refuse_float_depth = es3 && !offer.Has("GL_NV_depth_buffer_float2"),
      .depth24 = offer.Has(30, "GL_OES_depth24"),
      .blit = es3,
      .invalidate = es3,
      .discard_framebuffer = offer.Has("GL_EXT_discard_framebuffer"),
      .glsl3 = es3,
      .surface_textures = es3,
      .stencil_texturing = offer.version >= 31,
      .stencil8_textures = offer.Has(32, "GL_OES_texture_stencil8"),
      .multisample = offer.version >= 31};
  if (offer.Has("GL_OES_texture_storage_multisample_2d_array")) {
    features.multisample_array_suffix = "OES";
  }
  if (offer.Has("GL_EXT_copy_image")) features.copy_image_suffix = "EXT";
  if (offer.Has("GL_OES_copy_image")) features.copy_image_suffix = "OES";
  if (offer.Has("GL_EXT_clip_control")) features.clip_control_suffix = "EXT";
  if (offer.Has("GL_KHR_debug")) features.debug_suffix = "KHR";
  if (offer.Has("GL_EXT_disjoint_timer_query")) features.timer_suffix = "EXT";
  if (offer.version >= 32) {
    features.debug_suffix = features.copy_image_suffix = features.multisample_array_suffix = "";
  }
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
  Features features = es ? EsFeatures(offer) : DesktopFeatures(offer);
  features.version = offer.version;
  features.multiview = features.surface_textures && offer.Has("GL_OVR_multiview");
  features.implicit_samples =
      features.multisample && offer.Has("GL_EXT_multisampled_render_to_texture2");
  return features;
}

std::set<Capability> CapabilitiesOf(const Features& features) {
  using enum Capability;
  std::set all{kTwoSidedStencil, kPerFaceStencilValues, kScissor, kDepthBias, kPasses};
  const auto add_if = [&](bool present, std::initializer_list<Capability> capabilities) {
    if (present) all.insert(capabilities);
  };
  add_if(features.depth_clamp, {kDepthClamp});
  add_if(features.depth_bounds, {kDepthBounds});
  add_if(features.index32, {kIndex32});
  add_if(features.float_depth, {kD32FS8});
  add_if(features.reads_stencil, {kStencilReadback});
  add_if(features.multisample, {kSampleMask, kAlphaToCoverage, kResolve, kResolveDepthStencil});
  add_if(features.surface_textures, {kLevels, kLayers, kUpload, kFetchDepth, kFetchSwizzle});
  add_if(features.stencil_texturing, {kFetchStencil});
  // Without the barrier, a texture that is attached may not be read at all (OpenGL 4.4 and
  // OpenGL ES 3.2, section 9.3.1).
  add_if(features.surface_textures && features.texture_barrier_suffix, {kReadOnly, kFetchAttached});
  add_if(features.multiview, {kMultiview});
  add_if(features.implicit_samples, {kImplicitSamples});
  add_if(features.invalidate || features.discard_framebuffer, {kDiscard});
  add_if(features.packed_depth_stencil && features.copy_image_suffix, {kCopy});
  add_if(features.blit, {kBlit});
  add_if(features.surface_textures && !features.es, {kTextureReadback});
  add_if(features.version >= 30, {kBufferReadback});
  add_if(features.packed_depth_stencil && features.reads_depth, {kPackedReadback});
  add_if(features.glsl3 || !features.es, {kDepthOutput});
  add_if(features.stencil_export, {kStencilOutput});
  return all;
}

bool HasExtension(std::string_view extensions, std::string_view name) {
  return fmt::format(" {} ", extensions).find(fmt::format(" {} ", name)) != std::string::npos;
}

}  // namespace gnomon::gl

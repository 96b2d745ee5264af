#pragma once

#include <optional>
#include <set>
#include <string_view>

#include "reference/frame/capability.h"

namespace gnomon::gl {

// What a context has beyond the floors, which are OpenGL 2.1 and OpenGL ES 2.0.
struct Features {
  bool es = false;
  int version = 0;  // 21 is 2.1.
  bool core = false;

  // What the names of each group's functions end in, or none where the group is missing.
  std::string_view framebuffer_suffix{};
  std::optional<std::string_view> clip_control_suffix{};
  std::optional<std::string_view> debug_suffix{};
  std::optional<std::string_view> timer_suffix{};
  std::optional<std::string_view> copy_image_suffix{};
  std::optional<std::string_view> texture_barrier_suffix{};
  std::optional<std::string_view> multisample_array_suffix{};

  bool rgba8_renderbuffer = false;
  bool packed_depth_stencil = false;
  bool float_depth = false;
  bool depth_clamp = false;
  bool depth_bounds = false;
  bool index32 = false;
  bool repeats_any_size = false;  // A texture that repeats need not have sides of 2^n.
  bool reads_depth = false;       // With glReadPixels, in every packed format that it has.
  bool reads_depth_alone = false;
  bool reads_stencil = false;
  bool may_refuse_float_depth = false;  // Then `reads_depth` holds only if a trial works.

  bool depth24 = false;  // Without stencil.
  bool blit = false;
  bool invalidate = false;
  bool discard_framebuffer = false;  // The older call, which takes no rectangle.
  bool glsl3 = false;                // GLSL 3.30 or GLSL ES 3.00.
  bool surface_textures = false;     // Immutable, with levels, layers and swizzles.
  bool stencil_texturing = false;
  bool stencil8_textures = false;
  bool multisample = false;  // With all that it takes to read each sample of each plane.
  bool stencil_export = false;
  bool multiview = false;
  bool implicit_samples = false;
};

// From GL_VERSION and GL_EXTENSIONS. Throws if the context is below the floor, or cannot draw off
// screen with 24 bits of depth.
Features FeaturesOf(std::string_view version, std::string_view extensions);

// Those that need no trial.
std::set<Capability> CapabilitiesOf(const Features& features);

// In a list that spaces separate, as OpenGL and EGL both give it.
bool HasExtension(std::string_view extensions, std::string_view name);

}  // namespace gnomon::gl

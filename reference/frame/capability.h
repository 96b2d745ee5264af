#pragma once

#include <cstdint>

#include "reference/base/enum_names.h"

namespace gnomon {

// What some devices lack. A driver reports only what its device does itself, and emulates none.
// Where that depends on a format or on several of these together, it may still decline a frame.
enum class Capability : std::uint8_t {
  kTwoSidedStencil,
  kPerFaceStencilValues,  // A reference and masks of its own for each face.
  kScissor,
  kDepthClamp,
  kDepthBias,
  kDepthBounds,
  kIndex32,
  kD24S8,
  kD32FS8,
  kDepthReadback,    // Without it, captures leave the depth plane empty and the rest is judged.
  kStencilReadback,  // The API has a call for it. Without one, a driver draws the bit planes.
  kTableShaders,     // It runs the built-in C++ shaders, as only the oracle does.

  kD16S8,
  kD16,
  kD24,
  kD32F,
  kS8,
  kSamples2,  // Exactly so many, at known positions, and each can be read.
  kSamples4,
  kSamples8,
  kSampleMask,
  kAlphaToCoverage,

  kPasses,                // Frame::surfaces, BeginPass and Capture::from.
  kOneAspect,             // Only the depth or only the stencil of a surface with both is attached.
  kSeparateDepthStencil,  // They are attached from two surfaces.
  kLevels,
  kLayers,
  kMultiview,
  kReadOnly,
  kDiscard,  // DiscardSurface, and the operations of a pass that discard.
  kImplicitSamples,

  kCopy,  // The three of CopyCall.
  kBlit,
  kResolve,
  kResolveDepthStencil,
  kResolveModes,     // Others than ResolveMode::kAny.
  kUpload,           // UpdateSurface and Surface::texels.
  kTextureReadback,  // The three of Readback.
  kBufferReadback,
  kPackedReadback,

  kFetchDepth,
  kFetchStencil,
  kFetchSwizzle,
  kFetchAttached,  // From a read-only attachment.
  kInputAttachment,
  kDepthOutput,
  kStencilOutput,

  kWindow,
  kDynamicRendering,  // This and the next are for Frame::paths.
  kDynamicState,      // Vulkan's extended dynamic state.
  kCoreProfile,       // Of OpenGL.
};

constexpr auto NamesOf(Capability /*tag*/) {
  return Names("two_sided_stencil", "per_face_stencil_values", "scissor", "depth_clamp",
               "depth_bias", "depth_bounds", "index32", "d24s8", "d32fs8", "depth_readback",
               "stencil_readback", "table_shaders", "d16s8", "d16", "d24", "d32f", "s8", "samples2",
               "samples4", "samples8", "sample_mask", "alpha_to_coverage", "passes", "one_aspect",
               "separate_depth_stencil", "levels", "layers", "multiview", "read_only", "discard",
               "implicit_samples", "copy", "blit", "resolve", "resolve_depth_stencil",
               "resolve_modes", "upload", "texture_readback", "buffer_readback", "packed_readback",
               "fetch_depth", "fetch_stencil", "fetch_swizzle", "fetch_attached",
               "input_attachment", "depth_output", "stencil_output", "window", "dynamic_rendering",
               "dynamic_state", "core_profile");
}
static_assert(NameOf(Capability::kCoreProfile) == "core_profile");

constexpr bool IsPath(Capability capability) { return capability >= Capability::kDynamicRendering; }

// For 2, 4 or 8.
constexpr Capability CapabilityOfSamples(int samples) {
  if (samples == 2) return Capability::kSamples2;
  return samples == 4 ? Capability::kSamples4 : Capability::kSamples8;
}

}  // namespace gnomon

#include "reference/frame/api_rules.h"

#include <algorithm>

namespace gnomon {
namespace {

// Sections are those of OpenGL 4.6.
constexpr ApiRules kOpenGlRules{
    .reference_above_255 = LargeReference::kClamped,  // 17.3.3
    .clear_obeys_write_masks = true,                  // 17.4.3
    .clear_obeys_scissor = true,                      // 17.4.3
    .clear_obeys_viewport = false,                    // 17.4.3
    .can_lose_device = false,
    .snap_error = 1,                           // Table 23.53 states no rounding.
    .top_left_ties = false,                    // 14.6.1
    .subtexel_bits = 0,                        // Not stated.
    .rounds_to_nearest = false,                // 2.3.5.2
    .bias_unit = BiasUnit::kDevicesChoice,     // 14.6.5 and 2.3.4.1
    .float_bias_follows_depth = true,          // 14.6.5
    .bias_keeps_apart = true,                  // 14.6.5
    .slope_may_be_length = true,               // 14.6.5
    .clamps_biased_corners = true,             // OpenGL 2.1, 3.5.5
    .always_clamps_to_range = false,           // 13.7
    .loses_depth_biased_out_of_range = false,  // 14.6.5
    .shades_at_center = false,                 // 14.3.1
    .read_only_drops_writes = false,           // It has only the write masks.
    .stores_implicit_depth_stencil = false,    // EXT_multisampled_render_to_texture2
    .uploads_depth_as_bits = false,            // 8.4.4.3
};

// The comments name sections and limits of the Vulkan specification.
constexpr ApiRules kVulkanRules{
    .reference_above_255 = LargeReference::kInvalid,
    .clear_obeys_write_masks = false,  // Clear Commands
    .clear_obeys_scissor = false,      // Clear Commands
    .clear_obeys_viewport = false,     // Clear Commands
    .can_lose_device = false,
    .snap_error = 1,                          // subPixelPrecisionBits states no rounding.
    .top_left_ties = false,                   // Basic Polygon Rasterization
    .subtexel_bits = 0,                       // subTexelPrecisionBits
    .rounds_to_nearest = false,               // Fixed-Point Data Conversions
    .bias_unit = BiasUnit::kOneOrTwoSteps,    // Depth Bias
    .float_bias_follows_depth = true,         // Depth Bias
    .bias_keeps_apart = true,                 // Depth Bias
    .slope_may_be_length = true,              // Depth Bias
    .clamps_biased_corners = false,           // Depth Bias
    .always_clamps_to_range = false,          // Depth Clamping and Range Adjustment
    .loses_depth_biased_out_of_range = true,  // The same.
    .shades_at_center = false,                // Interpolation Decorations
    .read_only_drops_writes = false,          // VUID-vkCmdDraw-None-06886
    .stores_implicit_depth_stencil = true,    // VK_EXT_multisampled_render_to_single_sampled
    .uploads_depth_as_bits = true,            // Copying Data Between Buffers and Images
};

// Direct3D 9 has no specification. Where its reference pages say nothing, a device is free.
constexpr ApiRules kDirect3d9Rules{
    .reference_above_255 = LargeReference::kLowBits,
    .clear_obeys_write_masks = false,  // IDirect3DDevice9::Clear
    .clear_obeys_scissor = true,       // The same.
    .clear_obeys_viewport = true,      // The same.
    .can_lose_device = true,           // Lost Devices
    .snap_error = 1,
    .top_left_ties = true,  // Rasterization Rules
    .subtexel_bits = 0,
    .rounds_to_nearest = false,
    .bias_unit = BiasUnit::kOneOrTwoSteps,  // It takes a float, which the driver scales.
    .float_bias_follows_depth = false,      // Depth Bias
    .bias_keeps_apart = false,
    .slope_may_be_length = true,
    .clamps_biased_corners = true,
    .always_clamps_to_range = false,
    .loses_depth_biased_out_of_range = false,
    .shades_at_center = false,
    .read_only_drops_writes = false,
    .stores_implicit_depth_stencil = false,
    .uploads_depth_as_bits = false,
};

// Sections are those of the Direct3D 11.3 Functional Specification. Direct3D 12 has these rules
// too: its specifications state only how it differs from 11, and change none of them.
constexpr ApiRules kDirect3d11Rules{
    .reference_above_255 = LargeReference::kLowBits,
    .clear_obeys_write_masks = false,  // ClearDepthStencilView reads no state.
    .clear_obeys_scissor = false,
    .clear_obeys_viewport = false,
    .can_lose_device = false,
    .snap_error = 0.6,                         // 3.2.4.1
    .top_left_ties = true,                     // 3.4.2.1
    .subtexel_bits = 8,                        // 7.18.16.1
    .rounds_to_nearest = true,                 // 3.2.3.6
    .bias_unit = BiasUnit::kOneStep,           // 15.10
    .float_bias_follows_depth = true,          // 15.10
    .bias_keeps_apart = false,                 // 15.10 adds it in float32, and promises no more.
    .slope_may_be_length = false,              // 15.10
    .clamps_biased_corners = false,            // 15.10
    .always_clamps_to_range = true,            // 15.6
    .loses_depth_biased_out_of_range = false,  // 15.6
    .shades_at_center = true,                  // 3.5.5
    .read_only_drops_writes = true,            // D3D11_DSV_FLAG
    .stores_implicit_depth_stencil = false,    // It has no such pass.
    .uploads_depth_as_bits = true,             // UpdateSubresource
};

// For the oracle, and for a frame that names no API.
constexpr ApiRules kNoApiRules{
    .reference_above_255 = LargeReference::kInvalid,
    .clear_obeys_write_masks = false,
    .clear_obeys_scissor = false,
    .clear_obeys_viewport = false,
    .can_lose_device = false,
    .snap_error = 1,
    .top_left_ties = true,
    .subtexel_bits = 0,
    .rounds_to_nearest = false,
    .bias_unit = BiasUnit::kOneOrTwoSteps,
    .float_bias_follows_depth = true,
    .bias_keeps_apart = true,
    .slope_may_be_length = true,
    .clamps_biased_corners = false,
    .always_clamps_to_range = false,
    .loses_depth_biased_out_of_range = false,
    .shades_at_center = false,
    .read_only_drops_writes = false,
    .stores_implicit_depth_stencil = false,
    .uploads_depth_as_bits = false,
};

}  // namespace

const ApiRules& RulesOf(std::optional<Api> api) {
  if (!api) return kNoApiRules;
  switch (*api) {
    case Api::kOpenGl: return kOpenGlRules;
    case Api::kVulkan: return kVulkanRules;
    case Api::kDirect3d9: return kDirect3d9Rules;
    case Api::kDirect3d11: return kDirect3d11Rules;
  }
  return kNoApiRules;
}

ClearExtent ExtentOf(const Clear& clear, const State& state, const Target& bound,
                     std::optional<Api> api) {
  ClearExtent extent{.rect = clear.rect.value_or(bound.bounds()),
                     .color_mask = ColorMask::kAll,
                     .depth = true,
                     .stencil_mask = clear.stencil_mask};
  const ApiRules& rules = RulesOf(clear.native ? api : std::nullopt);
  if (rules.clear_obeys_write_masks) {
    extent = {extent.rect, state.color_mask, state.depth.write, state.stencil.front.write_mask};
  }
  if (rules.clear_obeys_viewport) extent.rect = ViewportOf(state, bound);
  if (rules.clear_obeys_scissor && state.scissor_test) {
    extent.rect = Intersect(extent.rect, state.scissor);
  }
  if (!clear.color) extent.color_mask = ColorMask::kNone;
  if (!clear.depth) extent.depth = false;
  if (!clear.stencil) extent.stencil_mask = 0;
  return extent;
}

bool ObeysState(const Command& command) {
  const auto* clear = std::get_if<Clear>(&command);
  return clear != nullptr ? clear->native : std::holds_alternative<Draw>(command);
}

StencilFace EffectiveFace(const StencilState& stencil, bool front, std::optional<Api> api) {
  if (!stencil.test) return {};
  StencilFace face = front || !stencil.two_sided ? stencil.front : stencil.back;
  const bool clamps = RulesOf(api).reference_above_255 == LargeReference::kClamped;
  face.reference = clamps ? std::min(face.reference, 255U) : face.reference & 255U;
  return face;
}

bool WritesStencil(const StencilState& stencil) {
  const auto writes = [](const StencilFace& face) {
    return face.write_mask != 0 &&
           (face.on_stencil_fail != StencilOp::kKeep || face.on_depth_fail != StencilOp::kKeep ||
            face.on_pass != StencilOp::kKeep);
  };
  return stencil.test && (writes(stencil.front) || (stencil.two_sided && writes(stencil.back)));
}

Rect ViewportOf(const State& state, const Target& target) {
  return state.viewport.value_or(target.bounds());
}

Rect DrawableRect(const State& state, const Target& target) {
  const Rect viewport = ViewportOf(state, target);
  return state.scissor_test ? Intersect(viewport, state.scissor) : viewport;
}

}  // namespace gnomon

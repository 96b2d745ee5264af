// The rules that differ between APIs, and what a command means under them.
#pragma once

#include <cstdint>
#include <optional>

#include "reference/frame/frame.h"

namespace gnomon {

enum class LargeReference : std::uint8_t { kInvalid, kClamped, kLowBits };
enum class BiasUnit : std::uint8_t {
  kOneStep,  // Of the format.
  kOneOrTwoSteps,
  kDevicesChoice,  // Within the API's general precision of about one part in 10^5.
};

// All that differs between APIs. There are no defaults, so that a new API must state each rule.
struct ApiRules {
  LargeReference reference_above_255;
  bool clear_obeys_write_masks;  // This and the next two are about a native clear.
  bool clear_obeys_scissor;
  bool clear_obeys_viewport;
  bool can_lose_device;
  double snap_error;       // How far snapping may move a vertex, in sub-pixel steps.
  bool top_left_ties;      // Otherwise a centre on an edge goes to either side.
  int subtexel_bits;       // 0 if the profile gives them.
  bool rounds_to_nearest;  // Otherwise a conversion to fixed point gives either neighbour.
  BiasUnit bias_unit;
  bool float_bias_follows_depth;         // Its unit is then the last place of the deepest corner.
  bool bias_keeps_apart;                 // One unit must part a triangle from itself.
  bool slope_may_be_length;              // Of the gradient, in place of its larger component.
  bool clamps_biased_corners;            // To 0 and 1, in place of clamping each fragment.
  bool always_clamps_to_range;           // Otherwise only under depth clamp.
  bool loses_depth_biased_out_of_range;  // Unless depth clamp is on.

  bool shades_at_center;               // With several samples. Otherwise anywhere in the pixel.
  bool read_only_drops_writes;         // Otherwise no draw may ask to write a read-only attachment.
  bool stores_implicit_depth_stencil;  // Otherwise a pass with implicit samples must discard them.
  bool uploads_depth_as_bits;          // Otherwise fixed point may go by way of a float.
};

// With no API, those that the oracle keeps.
const ApiRules& RulesOf(std::optional<Api> api);

// The pixels and bits that a clear changes.
struct ClearExtent {
  Rect rect{};
  ColorMask color_mask = ColorMask::kNone;
  bool depth = false;
  std::uint8_t stencil_mask = 0;
  friend bool operator==(const ClearExtent&, const ClearExtent&) = default;
};

ClearExtent ExtentOf(const Clear& clear, const State& state, const Target& bound,
                     std::optional<Api> api);

// A draw does, and so does a native clear.
bool ObeysState(const Command& command);

// The stencil state that a front or a back face gets; one that does nothing if the test is off.
StencilFace EffectiveFace(const StencilState& stencil, bool front, std::optional<Api> api);

// Whether a draw in the state may change the stencil.
bool WritesStencil(const StencilState& stencil);

// Here and below, the target is what is bound: Playback::bound().
Rect ViewportOf(const State& state, const Target& target);

// The pixels that a draw can reach: the viewport, cut by the scissor.
Rect DrawableRect(const State& state, const Target& target);

}  // namespace gnomon

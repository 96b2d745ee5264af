// What the commands come down to, for the oracle and the judge. A sample is a plane of its own,
// shifted by the sample's position, so their kernels know nothing of samples, levels or layers.
#pragma once

#include <array>
#include <compare>
#include <optional>
#include <variant>
#include <vector>

#include "reference/frame/api_rules.h"
#include "reference/frame/frame.h"

namespace gnomon {

// One value for each pixel. The implicit samples of a surface follow its own.
struct Slice {
  SurfaceId surface = kTargetColor;
  Plane plane = Plane::kColor;
  int level = 0;
  int layer = 0;
  int sample = 0;

  friend auto operator<=>(const Slice&, const Slice&) = default;
};

// `layer` counts from the view's first.
inline Slice SliceOf(const SurfaceView& view, Plane plane, int sample, int layer = 0) {
  return {view.surface, plane, view.level, view.layer + layer, sample};
}

inline Slice SliceOf(const Fetch& fetch) { return SliceOf(fetch.from, fetch.plane, fetch.sample); }
inline Slice SliceOf(const Capture& capture, Plane plane) {
  return SliceOf(capture.ViewOf(plane), plane, capture.sample);
}

inline Rect BoundsOf(const Frame& frame, const Slice& slice) {
  return SurfaceOf(frame, slice.surface).bounds(slice.level);
}

// The slices that a fragment meets together: one sample of one view.
struct Sheet {
  std::array<std::optional<Slice>, 3> slices{};
  int sample = 0;

  const std::optional<Slice>& operator[](Plane plane) const {
    return slices[static_cast<int>(plane)];
  }
  bool IsCovered(const State& state) const { return ((state.sample_mask >> sample) & 1) != 0; }
};

// Where clears and draws go.
struct Binding {
  Target target{};  // It names no format that lacks depth.
  Planes planes{};
  Planes read_only{};
  std::vector<Sheet> sheets{};
};

// The pass that is open outside any other.
BeginPass TargetPass(const Target& target);
Binding BindingOf(const Frame& frame, const BeginPass& pass);

// The state with all that has no effect on the binding turned off. A constant stencil output
// becomes the references.
State EffectiveState(State state, const Binding& binding);

// A clear of every sheet, with what the state and the API's rules leave of it.
struct Clearing {
  Clear values{};
  ClearExtent extent{};
};

// A copy from one slice, or a resolve of several.
struct Moving {
  std::vector<Slice> from{};
  Slice to{};
  Rect from_rect{};
  Rect to_rect{};
  bool mirror_x = false;
  bool mirror_y = false;
  ResolveMode mode = ResolveMode::kSampleZero;
  bool by_way_of_floats =
      false;  // A blit may go that way, and so may a resolve that names no mode.

  // The nearest texel, for a pixel of `to_rect`.
  int SourceX(int x) const {
    return from_rect.x + Nearest(x - to_rect.x, to_rect.width, from_rect.width, mirror_x);
  }
  int SourceY(int y) const {
    return from_rect.y + Nearest(y - to_rect.y, to_rect.height, from_rect.height, mirror_y);
  }

 private:
  static int Nearest(int at, int size, int source_size, bool mirror) {
    return (2 * (mirror ? size - 1 - at : at) + 1) * source_size / (2 * size);
  }
};

// The texels are the frame's.
struct Filling {
  Slice to{};
  Rect rect{};
  const Texels* texels = nullptr;
  int first_row = 0;
};

struct Discarding {
  Slice to{};
  Rect rect{};
};

using Transfer = std::variant<Moving, Filling, Discarding>;

// Those before the first command, at the two ends of a pass, and of other commands.
std::vector<Transfer> InitialTransfers(const Frame& frame);
std::vector<Transfer> LoadsOf(const Frame& frame, const BeginPass& pass);
std::vector<Transfer> StoresOf(const Frame& frame, const BeginPass& pass);
std::vector<Transfer> TransfersOf(const Frame& frame, const CopySurface& copy);
std::vector<Transfer> TransfersOf(const Frame& frame, const UpdateSurface& update);
std::vector<Transfer> TransfersOf(const Frame& frame, const DiscardSurface& discard);
std::vector<Transfer> TransfersOf(const Frame& frame, const EndFrame& end);

// What LoadOp::kClear does, if any attachment has it.
std::optional<Clear> LoadClearOf(const BeginPass& pass);

}  // namespace gnomon

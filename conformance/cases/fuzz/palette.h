// What a run of random frames has in common; Groce et al. 2012, "Swarm Testing". Leaving most
// features out lets the others meet often, and a software device compiles few shader variants.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "reference/frame/frame.h"
#include "reference/lattice/random.h"

namespace gnomon {

enum class Feature : std::uint8_t {
  // Every device has these.
  kTextures,
  kAlphaTest,
  kViewports,
  kDepthRanges,
  kDynamicBuffers,
  kInterruptions,
  kTies,     // Corners on the half-pixel grid, so that edges pass through centres.
  kClipped,  // Corners outside the view volume.
  kOffGrid,  // Targets of any size, slivers, and corners at or behind the eye's plane.
  // Some devices lack these.
  kTwoSided,
  kPerFaceValues,
  kScissor,
  kDepthClamp,
  kDepthBias,
  kDepthBounds,
  kIndex32,
  kFloatDepth,
  kApiRules,  // Native clears, references above 255 and lost devices.
};
constexpr auto NamesOf(Feature /*tag*/) {
  return Names("textures", "alpha test", "viewports", "depth ranges", "dynamic buffers",
               "interruptions", "ties", "clipping", "corners off the grid", "two-sided stencil",
               "per-face values", "scissor", "depth clamp", "depth bias", "depth bounds",
               "32-bit indices", "float depth", "one API's rules");
}

struct Palette {
  std::set<Feature> features{};
  std::optional<Api> api{};  // Set with Feature::kApiRules.
  // Only what devices compile is chosen here. References, rectangles, ranges, colours, matrices and
  // buffers are left to each frame.
  std::vector<State> states{};
  std::uint8_t clear_mask = 0xff;  // A masked clear is a draw on most devices.

  bool Has(Feature feature) const { return features.contains(feature); }
};

Palette RandomPalette(Random random);

struct SurfacePalette {
  Palette draws{};
  std::set<Capability> uses{};  // Of those about surfaces, samples and shaders.
  int samples = 1;
  std::optional<DepthFormat> format{};  // Of the target, and of the surfaces that it is copied to.
  std::optional<DepthFormat> other_format{};

  bool Has(Capability capability) const { return uses.contains(capability); }
};

SurfacePalette RandomSurfacePalette(Random random);

}  // namespace gnomon

// What the judge permits in one captured plane, as plain data. With it a driver can tell a bug from
// a sound result alone.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "reference/frame/capabilities.h"
#include "reference/frame/captures.h"

namespace gnomon {

// The least and the greatest value. A depth is from 0 to 1; no two of one format share a float.
using ValueRange = std::array<float, 2>;

struct ExpectedRegion {
  Rect rect{};
  // A colour has one for each channel. A depth or a stencil value lies in any of them.
  std::vector<ValueRange> ranges{};
  friend bool operator==(const ExpectedRegion&, const ExpectedRegion&) = default;
};

struct ExpectedPlane {
  std::string capture{};
  Plane plane = Plane::kStencil;
  std::vector<ExpectedRegion> regions{};  // A pixel outside them may hold anything.

  // It holds for a device that has these, and at least so many bits.
  std::optional<Api> api{};
  std::optional<DepthFormat> depth_format{};
  SamplePatterns sample_positions{};
  int subpixel_bits = 4;
  int subtexel_bits = 4;

  bool HoldsFor(const DeviceProfile& profile) const;
  friend bool operator==(const ExpectedPlane&, const ExpectedPlane&) = default;
};

// Throws InputError unless the valid frame captures that plane, and the regions lie within it.
void Validate(const ExpectedPlane& expected, const Frame& frame);

// From here on, the expectation is valid for the frame.

// The place of its capture among the frame's captures.
std::size_t CaptureNumberOf(const ExpectedPlane& expected, const Frame& frame);

// What a device gave in one region.
struct RegionResult {
  int wrong_pixels = 0;
  int x = 0;  // The first wrong pixel, or else the first.
  int y = 0;
  std::vector<float> actual{};  // Its four channels, or its one value.
};

// One for each region. The captures are the frame's, and hold the plane.
std::vector<RegionResult> CompareRegions(const ExpectedPlane& expected, const Frame& frame,
                                         const DeviceProfile& profile, const Captures& captures);

int WrongPixelsIn(std::span<const RegionResult> results);

}  // namespace gnomon

// Captured planes as pictures for people. All are opaque.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "conformance/judge/judge.h"
#include "conformance/run/goldens/golden_folder.h"
#include "reference/base/enum_names.h"
#include "reference/frame/captures.h"

namespace gnomon {

enum class View : std::uint8_t { kExpected, kActual, kDifference };
constexpr auto NamesOf(View /*tag*/) { return Names("expected", "actual", "difference"); }

// Zero is black. No two values share a colour, and neighbours are far apart.
Rgba8 StencilColor(std::uint8_t value);

// A pixel that is right has none: it shows the expected picture in dim grey.
Rgba8 MarkColor(PixelMark mark);

// The views of the finding's plane, in their order. Depth is grey, near being bright, with the
// values of both planes spread evenly by rank.
std::array<Image<Rgba8>, 3> PicturesOf(const Finding& finding, const CapturedPlanes& expected,
                                       const CapturedPlanes& actual);

// Where a report keeps them, from its folder. A case's folder ends in a slash.
std::string PictureFolder(std::string_view case_name);
std::string PicturePath(std::string_view case_name, std::string_view capture, Plane plane,
                        View view);
std::string ValuesPath(std::string_view case_name, std::string_view capture, Plane plane);

// The pixels as they lie in memory: RGBA, a little-endian StoredDepth, or one byte of stencil.
std::span<const unsigned char> PlaneBytes(const CapturedPlanes& planes, Plane plane);

struct BeforeAndAfter {
  std::string summary{};  // Such as "12 of 4096 pixels moved".
  // From left to right: before, after, and the pixels that moved in red. Stencil is in false
  // colour.
  Image<Rgba8> picture{};
};

BeforeAndAfter Contrast(const ReplacedImage& image);

}  // namespace gnomon

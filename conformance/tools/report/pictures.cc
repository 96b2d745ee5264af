#include "conformance/tools/report/pictures.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "conformance/tools/report/text.h"

namespace gnomon {
namespace {

Rgba8 Opaque(int red, int green, int blue) {
  return {static_cast<std::uint8_t>(red), static_cast<std::uint8_t>(green),
          static_cast<std::uint8_t>(blue), 255};
}

Rgba8 Grey(int level) { return Opaque(level, level, level); }

template <class Pixel, class ColorOf>
Image<Rgba8> Paint(const Image<Pixel>& plane, const ColorOf& color_of) {
  auto picture = Image<Rgba8>::Filled(plane.width, plane.height);
  std::ranges::transform(plane.pixels, picture.pixels.begin(), color_of);
  return picture;
}

// Perspective crowds depths near 1, so a linear scale would show almost nothing.
class DepthScale {
 public:
  DepthScale(const Image<StoredDepth>& a, const Image<StoredDepth>& b) : values_(a.pixels) {
    values_.insert(values_.end(), b.pixels.begin(), b.pixels.end());
    std::ranges::sort(values_);
    values_.erase(std::ranges::unique(values_).begin(), values_.end());
  }

  Rgba8 operator()(StoredDepth depth) const {
    const std::int64_t rank = std::ranges::lower_bound(values_, depth) - values_.begin();
    const std::int64_t last = std::max<std::int64_t>(std::ssize(values_) - 1, 1);
    return Grey(static_cast<int>(240 - 220 * rank / last));
  }

 private:
  std::vector<StoredDepth> values_;
};

std::pair<Image<Rgba8>, Image<Rgba8>> PaintBoth(Plane plane, const CapturedPlanes& expected,
                                                const CapturedPlanes& actual) {
  if (plane == Plane::kStencil) {
    return {Paint(expected.stencil, StencilColor), Paint(actual.stencil, StencilColor)};
  }
  if (plane == Plane::kDepth) {
    const DepthScale scale(expected.depth, actual.depth);
    return {Paint(expected.depth, std::cref(scale)), Paint(actual.depth, std::cref(scale))};
  }
  const auto opaque = [](const Rgba8& color) { return Opaque(color[0], color[1], color[2]); };
  return {Paint(expected.color, opaque), Paint(actual.color, opaque)};
}

}  // namespace

// Each channel steps round its range by a different large stride. 199 and 193 are prime, so red and
// green together repeat only after far more than 256 values.
Rgba8 StencilColor(std::uint8_t value) {
  if (value == 0) return Grey(0);
  return Opaque(48 + value * 181 % 199, 48 + value * 76 % 193, 48 + value * 113 % 197);
}

Rgba8 MarkColor(PixelMark mark) {
  if (mark == PixelMark::kFree) return Opaque(60, 130, 255);
  return mark == PixelMark::kMarginal ? Opaque(255, 220, 40) : Opaque(255, 40, 60);
}

std::array<Image<Rgba8>, 3> PicturesOf(const Finding& finding, const CapturedPlanes& expected,
                                       const CapturedPlanes& actual) {
  auto [expected_picture, actual_picture] = PaintBoth(finding.plane, expected, actual);
  Image<Rgba8> difference = expected_picture;
  std::ranges::transform(expected_picture.pixels, finding.marks.pixels, difference.pixels.begin(),
                         [](const Rgba8& color, PixelMark mark) {
                           if (mark != PixelMark::kRight) return MarkColor(mark);
                           return Grey((color[0] + color[1] + color[2]) / 9);
                         });
  return {std::move(expected_picture), std::move(actual_picture), std::move(difference)};
}

std::string PictureFolder(std::string_view case_name) {
  return fmt::format("images/{}/", Slug(case_name));
}

std::string PicturePath(std::string_view case_name, std::string_view capture, Plane plane,
                        View view) {
  return fmt::format("{}{}.{}.{}.png", PictureFolder(case_name), Slug(capture), NameOf(plane),
                     NameOf(view));
}

std::string ValuesPath(std::string_view case_name, std::string_view capture, Plane plane) {
  return fmt::format("{}{}.{}.js", PictureFolder(case_name), Slug(capture), NameOf(plane));
}

}  // namespace gnomon

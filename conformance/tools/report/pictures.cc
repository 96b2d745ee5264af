#include "conformance/tools/report/pictures.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <stdexcept>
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
class DepthShading {
 public:
  DepthShading(const Image<StoredDepth>& a, const Image<StoredDepth>& b) : values_(a.pixels) {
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
    const DepthShading scale(expected.depth, actual.depth);
    return {Paint(expected.depth, std::cref(scale)), Paint(actual.depth, std::cref(scale))};
  }
  const auto opaque = [](const Rgba8& color) { return Opaque(color[0], color[1], color[2]); };
  return {Paint(expected.color, opaque), Paint(actual.color, opaque)};
}

static_assert(std::endian::native == std::endian::little);

template <class Pixel>
std::span<const unsigned char> BytesOf(const Image<Pixel>& image) {
  return {reinterpret_cast<const unsigned char*>(image.pixels.data()),
          image.pixels.size() * sizeof(Pixel)};
}

constexpr int kGap = 4;
constexpr Rgba8 kPaper{255, 255, 255, 255};

Rgba8 Shown(const Rgba8& color) { return {color[0], color[1], color[2], 255}; }
Rgba8 Shown(std::uint8_t stencil) { return StencilColor(stencil); }

Rgba8 Dimmed(const Rgba8& color) {
  const auto grey = static_cast<std::uint8_t>((color[0] + color[1] + color[2]) / 9);
  return {grey, grey, grey, 255};
}

template <class Pixel>
BeforeAndAfter ContrastOf(const Image<Pixel>& before, const Image<Pixel>& after) {
  const int width = std::max(before.width, after.width);
  const int height = std::max(before.height, after.height);
  const int step = width + kGap;
  auto picture = Image<Rgba8>::Filled((2 * step) + width, height, kPaper);
  int moved = 0;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const bool was = x < before.width && y < before.height;
      const bool is = x < after.width && y < after.height;
      if (was) picture.at(x, y) = Shown(before.at(x, y));
      if (is) picture.at(step + x, y) = Shown(after.at(x, y));
      const bool same = was && is && before.at(x, y) == after.at(x, y);
      picture.at((2 * step) + x, y) =
          same ? Dimmed(picture.at(x, y)) : MarkColor(PixelMark::kWrong);
      moved += same ? 0 : 1;
    }
  }
  const bool resized = before.width != after.width || before.height != after.height;
  return {resized ? fmt::format("was {}x{} and is {}x{}", before.width, before.height, after.width,
                                after.height)
                  : fmt::format("{} of {} pixels moved", moved, width * height),
          std::move(picture)};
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

std::span<const unsigned char> PlaneBytes(const CapturedPlanes& planes, Plane plane) {
  if (plane == Plane::kStencil) return BytesOf(planes.stencil);
  return plane == Plane::kDepth ? BytesOf(planes.depth) : BytesOf(planes.color);
}

BeforeAndAfter Contrast(const ReplacedImage& image) {
  return std::visit(
      [&]<class Stored>(const Stored& before) {
        return ContrastOf(before, std::get<Stored>(image.after));
      },
      image.before);
}

}  // namespace gnomon

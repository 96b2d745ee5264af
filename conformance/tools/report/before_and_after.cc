#include "conformance/tools/report/before_and_after.h"

#include <fmt/format.h>

#include <algorithm>

#include "conformance/tools/report/pictures.h"

namespace gnomon {
namespace {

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

BeforeAndAfter Contrast(const ReplacedImage& image) {
  return std::visit(
      [&]<class Stored>(const Stored& before) {
        return ContrastOf(before, std::get<Stored>(image.after));
      },
      image.before);
}

}  // namespace gnomon

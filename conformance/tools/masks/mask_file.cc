#include "conformance/tools/masks/mask_file.h"

#include <fmt/format.h>
#include <lodepng.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "reference/base/files.h"
#include "reference/base/folders.h"
#include "reference/base/input_error.h"
#include "reference/png/read_png.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void Fail(const fs::path& path, std::string_view cause) {
  throw InputError(fmt::format("{}: {}", path.string(), cause));
}

// stencil-N.png is the name that `gnomon render` gives it.
std::optional<fs::path> FindMask(const fs::path& folder, std::size_t light) {
  std::optional<fs::path> found;
  for (const char* stem : {"stencil", "mask"}) {
    for (const char* extension : {"png", "PNG"}) {
      const fs::path path = folder / fmt::format("{}-{}.{}", stem, light, extension);
      // On a file system that ignores case, both spellings are one file.
      if (std::error_code unknown; !IsPresent(path) || (found && equivalent(*found, path, unknown)))
        continue;
      if (found) {
        Fail(path,
             fmt::format("ambiguous mask: {} is beside it; keep one", found->filename().string()));
      }
      found = path;
    }
  }
  return found;
}

// ReadPng keeps the high byte of 16 bits, which would turn a count of 1 into 0.
void RefuseFineLevels(const fs::path& path) {
  const std::string file = ReadFile(path);
  const auto* bytes = reinterpret_cast<const unsigned char*>(file.data());
  lodepng::State state;
  unsigned width = 0;
  unsigned height = 0;
  if (lodepng_inspect(&width, &height, &state, bytes, file.size()) != 0) return;
  std::vector<unsigned char> samples;
  if (state.info_png.color.bitdepth != 16 ||
      lodepng::decode(samples, width, height, bytes, file.size(), LCT_RGB, 16) != 0) {
    return;
  }
  for (std::size_t i = 0; i < samples.size(); i += 2) {
    if (samples[i] == samples[i + 1]) continue;
    Fail(path, fmt::format("ambiguous mask: the 16-bit value {} is none of the 256 levels of 8 "
                           "bits; save it with 8",
                           (samples[i] << 8) | samples[i + 1]));
  }
}

Mask ReadMask(const fs::path& path, int width, int height) {
  const Image<Rgba8> image = ReadPng<Rgba8>(path);
  if (image.width != width || image.height != height) {
    Fail(path, fmt::format(R"(the mask is {}x{}, and the scene's "size" is {}x{})", image.width,
                           image.height, width, height));
  }
  RefuseFineLevels(path);
  Mask mask = Mask::Filled(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const auto [red, green, blue, alpha] = image.at(x, y);
      if (red != green || red != blue || alpha != image.pixels[0][3]) {
        Fail(path, fmt::format("ambiguous mask: pixel ({}, {}) is ({}, {}, {}, {}); a mask is "
                               "grey, and has one alpha throughout",
                               x, y, red, green, blue, alpha));
      }
      mask.at(x, y) = red;
    }
  }
  return mask;
}

}  // namespace

Polarity ParsePolarity(std::string_view text) {
  const std::size_t sign = text.find('=');
  const std::string_view meaning = text.substr(0, sign);
  if (sign != std::string_view::npos && (meaning == "lit" || meaning == "shadow")) {
    Polarity polarity{.value_is_lit = meaning == "lit"};
    const auto [end, error] = std::from_chars(text.begin() + sign + 1, text.end(), polarity.value);
    if (error == std::errc{} && end == text.end()) return polarity;
  }
  throw InputError(fmt::format(
      R"(--polarity: expected lit=VALUE or shadow=VALUE, from 0 to 255; found "{}")", text));
}

std::string PolarityText(const Polarity& polarity) {
  return fmt::format("{}={}", polarity.value_is_lit ? "lit" : "shadow", polarity.value);
}

bool HoldsMasks(const fs::path& folder) { return FindMask(folder, 0).has_value(); }

std::vector<Mask> ReadMasks(const fs::path& folder, std::size_t lights, int width, int height) {
  const std::string needed =
      fmt::format("the scene has {} light{}, numbered from 0", lights, lights == 1 ? "" : "s");
  std::vector<Mask> masks;
  for (std::size_t light = 0; light < lights; ++light) {
    const std::optional<fs::path> path = FindMask(folder, light);
    if (!path) Fail(folder / fmt::format("mask-{}.png", light), "missing mask: " + needed);
    masks.push_back(ReadMask(*path, width, height));
  }
  if (const auto extra = FindMask(folder, lights)) Fail(*extra, "a mask too many: " + needed);
  return masks;
}

Mask UpsideDown(Mask mask) {
  for (int y = 0; y < mask.height / 2; ++y) {
    std::swap_ranges(&mask.at(0, y), &mask.at(0, y) + mask.width, &mask.at(0, mask.height - 1 - y));
  }
  return mask;
}

}  // namespace gnomon

#include "conformance/tools/masks/mask_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <lodepng.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "reference/base/files.h"
#include "reference/base/folders.h"
#include "reference/base/input_error.h"
#include "reference/png/read_png.h"
#include "reference/render/surface_routing.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void Fail(const fs::path& path, std::string_view cause) {
  throw InputError(fmt::format("{}: {}", path.string(), cause));
}

// What follows "mask-" in a file's name.
std::string NumberOfMask(std::size_t light, int sample, int samples) {
  return NameOfSample(std::to_string(light), sample, samples);
}

// stencil-N.png is the name that `gnomon render` gives it.
std::optional<fs::path> FindMask(const fs::path& folder, const std::string& number) {
  std::optional<fs::path> found;
  for (const char* stem : {"stencil", "mask"}) {
    for (const char* extension : {"png", "PNG"}) {
      const fs::path path = folder / fmt::format("{}-{}.{}", stem, number, extension);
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

std::vector<SamplePosition> ParsePositions(std::string_view text) {
  std::vector<int> sixteenths;
  bool sound = true;
  for (std::size_t at = 0; sound && at <= text.size();) {
    const std::string_view word = text.substr(at, text.find(',', at) - at);
    double value = -1;
    const char* end = std::from_chars(word.begin(), word.end(), value).ptr;
    sound = end == word.end() && value >= 0 && value <= 1 && 16 * value == std::floor(16 * value);
    if (sound) sixteenths.push_back(static_cast<int>(16 * value));
    at += word.size() + 1;
  }
  const std::size_t count = sixteenths.size();
  if (!sound || (count != 4 && count != 8 && count != 16)) {
    throw InputError(fmt::format(
        "--sample-positions: expected x and y of 2, 4 or 8 samples, each a multiple of 0.0625 from "
        R"(0 to 1, with commas between; found "{}")",
        text));
  }
  std::vector<SamplePosition> positions(count / 2);
  for (std::size_t i = 0; i < count; ++i) positions[i / 2][i % 2] = sixteenths[i];
  return positions;
}

std::string PositionsText(const std::vector<SamplePosition>& positions) {
  std::vector<double> numbers;
  for (const auto& [x, y] : positions) numbers.insert(numbers.end(), {x / 16.0, y / 16.0});
  return fmt::format("{}", fmt::join(numbers, ","));
}

bool HoldsMasks(const fs::path& folder) {
  return FindMask(folder, NumberOfMask(0, 0, 1)) || FindMask(folder, NumberOfMask(0, 0, 2));
}

std::vector<Mask> ReadMasks(const fs::path& folder, std::size_t lights, int samples, int width,
                            int height) {
  const std::string needed =
      fmt::format("the scene has {} light{}, numbered from 0, and \"samples\": {}", lights,
                  lights == 1 ? "" : "s", samples);
  const auto refuse = [&](const std::string& number) {
    if (const auto extra = FindMask(folder, number)) Fail(*extra, "a mask too many: " + needed);
  };
  std::vector<Mask> masks;
  for (std::size_t light = 0; light < lights; ++light) {
    for (int sample = 0; sample < samples; ++sample) {
      const std::string number = NumberOfMask(light, sample, samples);
      const std::optional<fs::path> path = FindMask(folder, number);
      if (!path) Fail(folder / fmt::format("mask-{}.png", number), "missing mask: " + needed);
      masks.push_back(ReadMask(*path, width, height));
    }
    if (samples > 1) refuse(NumberOfMask(light, samples, samples));
  }
  refuse(NumberOfMask(lights, 0, samples));
  return masks;
}

Mask UpsideDown(Mask mask) {
  for (int y = 0; y < mask.height / 2; ++y) {
    std::swap_ranges(&mask.at(0, y), &mask.at(0, y) + mask.width, &mask.at(0, mask.height - 1 - y));
  }
  return mask;
}

}  // namespace gnomon

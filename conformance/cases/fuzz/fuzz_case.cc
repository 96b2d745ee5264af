#include "conformance/cases/fuzz/fuzz_case.h"

#include <array>
#include <random>
#include <string>

#include "conformance/cases/fuzz/lattice_frame.h"
#include "conformance/cases/fuzz/palette.h"
#include "conformance/cases/fuzz/world_scene.h"
#include "reference/render/render.h"

namespace gnomon {
namespace {

// Consecutive frames that share a palette. The last of them is a world scene.
constexpr std::uint32_t kFramesPerPalette = 20;

enum class Stream : std::uint8_t { kPalette, kFrame };

// The standard fixes the output of std::seed_seq.
Random RandomFor(Stream stream, std::uint32_t seed, std::uint32_t number) {
  std::array<std::uint32_t, 2> words{};
  std::seed_seq{static_cast<std::uint32_t>(stream), seed, number}.generate(words.begin(),
                                                                           words.end());
  return Random((std::uint64_t{words[0]} << 32) | words[1]);
}

std::string PurposeOf(const Palette& palette) {
  std::string purpose = "Random state and order";
  const char* separator = ", with ";
  for (const Feature feature : palette.features) {
    purpose.append(separator).append(NameOf(feature));
    separator = ", ";
  }
  return purpose + ".";
}

}  // namespace

Case FuzzCase(std::uint32_t seed, std::uint32_t number) {
  const std::string name = "fuzz." + std::to_string(seed) + "." + std::to_string(number);
  const auto random = [=] { return RandomFor(Stream::kFrame, seed, number); };
  if (number % kFramesPerPalette == kFramesPerPalette - 1) {
    return {name, "A random world scene.", [=] { return RenderFrame(RandomWorldScene(random())); }};
  }
  const auto palette = [=] {
    return RandomPalette(RandomFor(Stream::kPalette, seed, number / kFramesPerPalette));
  };
  return {name, PurposeOf(palette()), [=] { return RandomLatticeFrame(palette(), random()); }};
}

}  // namespace gnomon

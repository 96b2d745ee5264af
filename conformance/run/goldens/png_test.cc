#include "conformance/run/goldens/png.h"

#include <gmock/gmock.h>

#include "conformance/run/goldens/hash.h"
#include "conformance/run/goldens/test_support.h"
#include "reference/base/scratch_folder.h"

namespace gnomon {
namespace {

// Offsets in a PNG file: the signature, then the length and type of the IHDR chunk, then its data.
constexpr int kBitDepth = 24;
constexpr int kColorType = 25;

TEST(Png, StencilIsEightBitGreyEvenWhenFewerBitsWouldDo) {
  const Image<std::uint8_t> image{2, 2, {0, 255, 255, 0}};
  const std::string png = EncodePng(image);
  EXPECT_EQ(png[kBitDepth], 8);
  EXPECT_EQ(png[kColorType], 0);
  EXPECT_EQ(ReadPng<std::uint8_t>(ScratchFolder().Write("a.png", png)), image);
}

TEST(Png, ColourKeepsAllFourChannels) {
  const Image<Rgba8> image{1, 2, {{1, 2, 3, 0}, {250, 251, 252, 253}}};
  const std::string png = EncodePng(image);
  EXPECT_EQ(png[kColorType], 6);
  EXPECT_EQ(ReadPng<Rgba8>(ScratchFolder().Write("a.png", png)), image);
}

TEST(Png, ADamagedOrHugeFileIsRefused) {
  const ScratchFolder scratch;
  const auto reading = [&](const std::string& bytes) {
    return [path = scratch.Write("a.png", bytes)] { ReadPng<Rgba8>(path); };
  };
  const std::string png = EncodePng(Image<Rgba8>::Filled(4, 4));
  EXPECT_THAT(reading(""), IsRefused("a.png: the file is empty"));
  EXPECT_THAT(reading(png.substr(0, png.size() / 2)), IsRefused("a.png: damaged PNG"));
  EXPECT_THAT(reading(EncodePng(Image<Rgba8>::Filled(8193, 1))), IsRefused("the limit is 8192"));
}

TEST(Hash, IsXxh3) { EXPECT_EQ(HashBytes(""), "2d06800538d394c2"); }

TEST(Hash, TellsShapesApart) {
  EXPECT_NE(HashPixels(Image<Rgba8>::Filled(2, 3)), HashPixels(Image<Rgba8>::Filled(3, 2)));
}

TEST(Hash, TakesDepthAsLittleEndianBytes) {
  EXPECT_EQ(HashPixels(Image<StoredDepth>::Filled(1, 1, 0x04030201)),
            HashPixels(Image<Rgba8>::Filled(1, 1, {1, 2, 3, 4})));
}

}  // namespace
}  // namespace gnomon

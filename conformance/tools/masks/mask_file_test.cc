#include "conformance/tools/masks/mask_file.h"

#include <lodepng.h>

#include "conformance/run/goldens/test_support.h"
#include "reference/base/scratch_folder.h"

namespace gnomon {
namespace {

class MaskFile : public testing::Test {
 protected:
  // Two pixels in one row.
  void Save(const std::string& name, const std::vector<unsigned char>& bytes, LodePNGColorType type,
            unsigned bits = 8) {
    lodepng::State state;
    state.encoder.auto_convert = 0;
    state.info_raw.colortype = state.info_png.color.colortype = type;
    state.info_raw.bitdepth = state.info_png.color.bitdepth = bits;
    std::vector<unsigned char> file;
    ASSERT_EQ(lodepng::encode(file, bytes, 2, 1, state), 0U);
    scratch.Write(name, std::string(file.begin(), file.end()));
  }

  auto Reading(std::size_t lights = 1, int width = 2, int samples = 1) const {
    return [=, this] { return ReadMasks(scratch.path(), lights, samples, width, 1); };
  }

  ScratchFolder scratch;
};

TEST_F(MaskFile, GreyIsTheSameInEveryFormat) {
  Save("mask-0.png", {0, 255}, LCT_GREY);
  Save("mask-1.png", {0x40}, LCT_GREY, 1);
  Save("mask-2.png", {0, 0, 255, 255}, LCT_GREY, 16);
  Save("stencil-3.png", {0, 0, 0, 0, 255, 255, 255, 0}, LCT_RGBA);
  EXPECT_EQ(Reading(4)(), std::vector(4, Mask{2, 1, {0, 255}}));
}

TEST_F(MaskFile, RefusesMasksThatDoNotFitTheScene) {
  EXPECT_THAT(Reading(), IsRefused("mask-0.png: missing mask"));
  Save("mask-0.png", {0, 1}, LCT_GREY);
  EXPECT_THAT(Reading(1, 3), IsRefused(R"(the mask is 2x1, and the scene's "size" is 3x1)"));
  Save("mask-1.png", {0, 1}, LCT_GREY);
  EXPECT_THAT(Reading(), IsRefused("mask-1.png: a mask too many"));
}

TEST_F(MaskFile, NeedsOneForEachSample) {
  Save("mask-0-sample-0.png", {0, 1}, LCT_GREY);
  EXPECT_THAT(Reading(1, 2, 2), IsRefused("mask-0-sample-1.png: missing mask"));
  Save("mask-0-sample-1.png", {2, 3}, LCT_GREY);
  EXPECT_THAT(Reading(1, 2, 2)(), testing::ElementsAre(Mask{2, 1, {0, 1}}, Mask{2, 1, {2, 3}}));
  Save("mask-0-sample-2.png", {0, 1}, LCT_GREY);
  EXPECT_THAT(Reading(1, 2, 2), IsRefused("mask-0-sample-2.png: a mask too many"));
}

TEST(SamplePositions, LieOnTheGridOfSixteenths) {
  EXPECT_EQ(ParsePositions("0.75,0.75,.25,0.25"), StandardSamplePatterns()[0]);
  for (const char* text :
       {"", "0.5,0.5", "0,0,0,0,", "0,0,0,0.3", "0,0,0,2", "0,0,0,nan", "0,0,0,0x"}) {
    EXPECT_THAT([&] { ParsePositions(text); }, IsRefused("expected x and y"));
  }
}

TEST_F(MaskFile, RefusesAMaskWithTwoReadings) {
  Save("mask-0.png", {0, 0, 0, 255, 0, 0}, LCT_RGB);
  EXPECT_THAT(Reading(), IsRefused("ambiguous mask: pixel (1, 0) is (255, 0, 0, 255)"));
  Save("mask-0.png", {0, 0, 0, 255}, LCT_GREY_ALPHA);
  EXPECT_THAT(Reading(), IsRefused("one alpha"));
  Save("mask-0.png", {0, 0, 0, 1}, LCT_GREY, 16);
  EXPECT_THAT(Reading(), IsRefused("the 16-bit value 1 "));
  Save("stencil-0.png", {0, 1}, LCT_GREY);
  EXPECT_THAT(Reading(), IsRefused("stencil-0.png is beside it"));
}

TEST(Polarity, GivesOneValueAMeaningAndAllOthersTheOpposite) {
  EXPECT_FALSE(ParsePolarity("lit=128").IsShadow(128));
  EXPECT_TRUE(ParsePolarity("lit=128").IsShadow(0));
  EXPECT_TRUE(ParsePolarity("shadow=0").IsShadow(0));
  EXPECT_FALSE(ParsePolarity("shadow=0").IsShadow(7));
  for (const char* text : {"lit", "lit=", "lit=256", "lit=-1", "lit=1x", "dark=0"}) {
    EXPECT_THAT([&] { ParsePolarity(text); }, IsRefused("expected lit=VALUE"));
  }
}

}  // namespace
}  // namespace gnomon

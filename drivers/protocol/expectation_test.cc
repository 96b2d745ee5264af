#include "drivers/protocol/expectation.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "drivers/protocol/frame_file.h"
#include "reference/base/scratch_folder.h"

namespace gnomon {
namespace {

// Maintainers keep files like this one, so it must read the same in every later version.
constexpr std::string_view kTextWithExpected = R"({
  "version": 1,
  "target": {"width": 2, "height": 2},
  "commands": [
    {"capture": {"name": "end", "planes": ["color", "depth", "stencil"]}}
  ],
  "expected": [
    {"api": "opengl", "capture": "end", "depth_format": "d24s8", "plane": "depth", "regions": [{"ranges": [[0.5, 0.50000006]], "rect": [0, 0, 2, 1]}], "subpixel_bits": 8},
    {"capture": "end", "plane": "stencil", "regions": [{"ranges": [[0, 1], [255, 255]], "rect": [0, 0, 2, 2]}]},
    {"capture": "end", "plane": "color", "regions": [{"ranges": [[1, 1], [2, 2], [3, 3], [4, 5]], "rect": [1, 1, 1, 1]}], "sample_positions": [[[12, 12], [4, 4]]]}
  ]
}
)";

FrameFile WholeFileOf(std::string_view text) {
  const ScratchFolder folder;
  return ReadWholeFrameFile(folder.Write("frame.json", text));
}

TEST(ExpectedPlane, ReadsBackAsItWasWritten) {
  const FrameFile file = WholeFileOf(kTextWithExpected);
  EXPECT_EQ(FrameText(file.frame, file.expected), kTextWithExpected);
  EXPECT_EQ(ParseFrameText(kTextWithExpected), file.frame);
}

TEST(ExpectedPlane, HoldsOnlyForADeviceThatHasAllThatItNames) {
  const std::vector<ExpectedPlane> all = WholeFileOf(kTextWithExpected).expected;
  EXPECT_TRUE(all[0].HoldsFor({.api = Api::kOpenGl, .subpixel_bits = 12}));
  EXPECT_FALSE(all[0].HoldsFor({.api = Api::kOpenGl, .subpixel_bits = 4}));
  EXPECT_FALSE(all[0].HoldsFor({.api = Api::kVulkan}));
  EXPECT_FALSE(all[0].HoldsFor({.api = Api::kOpenGl, .depth_format = DepthFormat::kD32FS8}));
  EXPECT_TRUE(all[1].HoldsFor({.api = Api::kDirect3d9, .subpixel_bits = 4}));
  EXPECT_TRUE(all[2].HoldsFor(OracleProfile()));
  EXPECT_FALSE(all[2].HoldsFor({.sample_positions = {{{12, 4}, {4, 12}}}}));
}

TEST(ExpectedPlane, FindsThePixelsOutsideItsRanges) {
  const FrameFile file = WholeFileOf(kTextWithExpected);
  // 2^23 / (2^24 - 1) is the float after 0.5, and the step below is less than 0.5.
  const Captures captures{{.name = "end",
                           .color = {2, 2, {{}, {}, {}, {1, 2, 4, 3}}},
                           .depth = {2, 2, {1 << 23, (1 << 23) - 1, 0, 0}},
                           .stencil = {2, 2, {1, 255, 2, 254}}}};
  const auto result = [&](int i) {
    return CompareRegions(file.expected[i], file.frame, {}, captures).front();
  };
  using testing::ElementsAre;
  using testing::FieldsAre;
  EXPECT_THAT(result(0), FieldsAre(1, 1, 0, ElementsAre(testing::Lt(0.5F))));
  EXPECT_THAT(result(1), FieldsAre(2, 0, 1, ElementsAre(2)));
  EXPECT_THAT(result(2), FieldsAre(1, 1, 1, ElementsAre(1, 2, 4, 3)));
}

TEST(ExpectedPlane, ThatDoesNotFitItsFrameIsRefusedByAReplayAlone) {
  for (const auto& [from, to, message] : std::vector<std::array<std::string, 3>>{
           {R"("name": "end")", R"("name": "x")", "expected[0]: the frame has no capture \"end\""},
           {R"("depth", "stencil"])", "\"depth\"]", "that reads stencil"},
           {"[1, 1, 1, 1]", "[1, 1, 2147483647, 1]", "expected[2]: regions[0]: its rectangle"},
           {"[[0, 1], [255, 255]]", "[]", "it needs a range"},
           {"[[0, 1], ", "[[1, 0], ", "a range must rise"},
           {", [4, 5]]", "]", "a colour needs four ranges"}}) {
    std::string text(kTextWithExpected);
    text.replace(text.find(from), from.size(), to);
    EXPECT_THAT([&] { WholeFileOf(text); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(message)));
    EXPECT_NO_THROW(ParseFrameText(text));
  }
}

}  // namespace
}  // namespace gnomon

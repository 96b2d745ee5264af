#include "drivers/preload/buffer_log.h"

#include <gmock/gmock.h>

namespace gnomon::preload {
namespace {

using testing::ElementsAre;

constexpr std::uint8_t kBothUnknown = kDepthUnknown | kStencilUnknown;

// A buffer of three pixels, whose contents each test sets by hand.
class LogOfARow : public testing::Test {
 protected:
  void ClearAll() { log.Add(Clear{.depth = 1.0F, .stencil = 0}, access); }

  void DrawWith(const State& state) { log.Add({state, 3}, triangle, access); }

  void Count() {
    DrawWith({.depth = {.test = true, .write = false},
              .stencil = {.test = true, .front = {.on_depth_fail = StencilOp::kIncrementWrap}},
              .color_mask = ColorMask::kNone});
  }

  void Read(StencilOp op = StencilOp::kKeep) {
    DrawWith({.stencil = {.test = true, .front = {.compare = Compare::kEqual, .on_pass = op}}});
  }

  const std::vector<std::uint8_t>& LastUnknown() {
    return log.frame().readouts.back().unknown.pixels;
  }

  const std::array<Float4, 3> triangle{};
  Contents device{{3, 1, {9, 9, 9}}, {3, 1, {0, 0, 0}}};
  int reads = 0;
  Access access{{.depth = true, .stencil = true}, [this] {
                  ++reads;
                  return device;
                }};
  BufferLog log{{3, 1, DepthFormat::kD24S8}};
};

TEST_F(LogOfARow, CapturesOnceBeforeTheDrawsThatReadACount) {
  ClearAll();
  Count();
  Count();
  EXPECT_FALSE(log.count_was_read());
  Read(StencilOp::kDecrementWrap);
  Read(StencilOp::kDecrementWrap);
  EXPECT_TRUE(log.count_was_read());
  EXPECT_EQ(reads, 1);
  EXPECT_TRUE(std::holds_alternative<RecordedCapture>(log.frame().steps.at(3)));
}

TEST_F(LogOfARow, UnknownDepthMakesCountsUnknownUntilEachIsCleared) {
  ClearAll();
  log.LeaveOut("odd draws", {}, access);
  log.LeaveOut("odd draws", {}, access);
  device.depth.pixels[1] = 5;
  Count();
  Read();
  EXPECT_THAT(LastUnknown(), ElementsAre(0, kBothUnknown, 0));
  EXPECT_EQ(log.frame().omissions.at(0).count, 2);

  log.Add(Clear{.stencil = 0}, access);
  Count();
  Read();
  EXPECT_THAT(LastUnknown(), ElementsAre(0, kBothUnknown, 0));

  log.Add(Clear{.depth = 1.0F, .stencil = 0, .stencil_mask = 0x0f}, access);
  Count();
  Read();
  EXPECT_THAT(LastUnknown(), ElementsAre(0, kStencilUnknown, 0));

  ClearAll();
  Count();
  Read();
  EXPECT_THAT(LastUnknown(), ElementsAre(0, 0, 0));
}

TEST_F(LogOfARow, StartsFromTheCommonestValueAndDoubtsTheRest) {
  device.stencil.pixels = {7, 128, 128};
  log.Add(Clear{.depth = 1.0F}, access);
  Count();
  Read();
  EXPECT_EQ(std::get<Clear>(log.frame().steps.at(1)), Clear{.stencil = 128});
  EXPECT_THAT(LastUnknown(), ElementsAre(kStencilUnknown, 0, 0));
}

TEST_F(LogOfARow, DoubtsAllThatItCannotRead) {
  ClearAll();
  device.depth = {};
  log.LeaveOut("odd draws", {}, access);
  Count();
  Read();
  EXPECT_THAT(LastUnknown(), testing::Each(kBothUnknown));
}

TEST_F(LogOfARow, AnArchiveGivesTheFrameBackAndRefusesAPartOfIt) {
  Count();
  log.LeaveOut("odd draws", {}, access);
  Read();
  const std::string bytes = Archive::Write(log.frame());
  const RecordedFrame frame = Archive::Read(bytes);
  EXPECT_EQ(frame.readouts.at(0).contents.depth, device.depth);
  EXPECT_EQ(frame.omissions.at(0).what, "odd draws");
  EXPECT_EQ(frame.assumptions, log.frame().assumptions);
  EXPECT_EQ(frame.corners.size(), 6);
  EXPECT_THROW(Archive::Read(bytes.substr(0, bytes.size() - 1)), std::runtime_error);
}

}  // namespace
}  // namespace gnomon::preload

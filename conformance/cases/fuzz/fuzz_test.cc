#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>
#include <string>
#include <vector>

#include "conformance/cases/faults/fault.h"
#include "conformance/cases/fuzz/fuzz_case.h"
#include "conformance/cases/fuzz/history_frame.h"
#include "conformance/judge/judge.h"
#include "conformance/run/goldens/hash.h"
#include "drivers/protocol/frame_file.h"
#include "reference/frame/validate.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

constexpr std::uint32_t kFrames = 2000;

const std::vector<Frame>& FramesOfSeed1() {
  static const std::vector<Frame> kAll = [] {
    std::vector<Frame> frames;
    frames.reserve(kFrames);
    for (std::uint32_t i = 0; i < kFrames; ++i) frames.push_back(FuzzCase(1, i).build());
    return frames;
  }();
  return kAll;
}

const std::vector<Frame>& SurfaceFramesOfSeed1() {
  static const std::vector<Frame> kAll = [] {
    std::vector<Frame> frames;
    for (std::uint32_t i = 0; i < kFrames; i += 2) frames.push_back(SurfaceFuzzCase(1, i).build());
    return frames;
  }();
  return kAll;
}

bool Fails(const Frame& frame, const Frame& drawn) {
  return Judge(frame, OracleProfile(), Rasterize(drawn)).Fails();
}

TEST(Fuzz, FramesAreValidHoldEveryCommandAndMostlyNeedNoCapability) {
  std::set<std::size_t> kinds;
  std::size_t plain = 0;
  for (const Frame& frame : FramesOfSeed1()) {
    ASSERT_NO_THROW(Validate(frame));
    for (const Command& command : frame.commands) kinds.insert(command.index());
    plain += !frame.api && RequiredCapabilities(frame).empty() ? 1 : 0;
  }
  std::set<Capability> needs;
  for (const Frame& frame : SurfaceFramesOfSeed1()) {
    ASSERT_NO_THROW(Validate(frame));
    for (const Command& command : frame.commands) kinds.insert(command.index());
    needs.merge(RequiredCapabilities(frame));
  }
  for (const Capability each :
       {Capability::kSamples8, Capability::kOneAspect, Capability::kMultiview,
        Capability::kResolveModes, Capability::kFetchAttached, Capability::kStencilOutput,
        Capability::kWindow}) {
    EXPECT_TRUE(needs.contains(each)) << NameOf(each);
  }
  EXPECT_EQ(kinds.size(), std::variant_size_v<Command>);
  EXPECT_GT(plain, kFrames / 2);
}

TEST(Fuzz, AFrameDependsOnItsSeedAndNumberAlone) {
  for (const std::uint32_t number : {39, 7}) {
    const Frame frame = FuzzCase(5, number).build();
    EXPECT_NE(FuzzCase(6, number).build(), frame);
    EXPECT_NE(FuzzCase(5, number + 20).build(), frame);
    EXPECT_EQ(FuzzCase(5, number).build(), frame);
  }
}

// Users quote seeds in bug reports, so no compiler, library or later change may alter a frame.
TEST(Fuzz, ASeedGivesTheSameFramesEverywhere) {
  std::string text;
  for (std::uint32_t number = 0; number < kFrames; number += 13) {
    text += HashBytes(FrameText(FuzzCase(1, number).build()));
  }
  EXPECT_EQ(HashBytes(text), "61c22a89c5bdb457");
}

TEST(Fuzz, TheJudgePermitsTheOracle) {
  for (std::uint32_t number = 0; number < kFrames; number += 7) {
    const Frame frame = FuzzCase(2, number).build();
    EXPECT_FALSE(Fails(frame, frame)) << "frame " << number;
  }
}

// With mirrored sample positions and float depth too, as an OpenGL device may have.
TEST(Fuzz, OnSurfacesTunedEqualsPlainRunsEqualPixelsAndTheJudgePermitsTheOracle) {
  for (std::uint32_t number = 0; number < kFrames; number += 19) {
    const Frame frame = SurfaceFuzzCase(2, number).build();
    DeviceProfile profile = OracleProfile();
    if (number % 2 == 0) {
      // Direct3D 11 shades at the centre, but clamps a bias where the oracle does not.
      if (!RequiredCapabilities(frame).contains(Capability::kDepthBias))
        profile.api = Api::kDirect3d11;
      profile.depth_format = DepthFormat::kD32FS8;
      for (auto& pattern : profile.sample_positions) {
        for (SamplePosition& position : pattern) position[1] = 16 - position[1];
      }
    }
    RasterOptions options = OptionsLike(profile);
    const Captures tuned = Rasterize(frame, options);
    options.path = RasterPath::kPlain;
    EXPECT_TRUE(tuned == Rasterize(frame, options)) << "frame " << number;
    const std::vector<PermittedPlanes> permitted = Permit(frame, profile);
    EXPECT_TRUE(permitted == Permit(frame, profile, JudgePath::kPixels)) << "frame " << number;
    for (const Finding& each : Judge(frame, profile, permitted, tuned).findings) {
      EXPECT_FALSE(each.Fails()) << "frame " << number << ", capture " << each.capture << " at "
                                 << each.x << ", " << each.y << ": " << each.actual << ", not "
                                 << each.permitted;
    }
    EXPECT_EQ(ParseFrameText(FrameText(frame)), frame) << "frame " << number;
  }
}

TEST(HistoryFuzz, FramesAreValidTheSameEverywhereAndPassOnTheOracle) {
  std::string text;
  for (std::uint32_t number = 0; number < kFrames; number += 67) {
    const Frame frame = HistoryFuzzCase(1, number).build();
    ASSERT_NO_THROW(Validate(frame)) << "frame " << number;
    EXPECT_FALSE(Fails(frame, frame)) << "frame " << number;
    text += HashBytes(FrameText(frame));
  }
  EXPECT_EQ(HashBytes(text), "1b34f1c9f2daadf7");
}

TEST(HistoryFuzz, TheFramesOfAPaletteHoldEveryOrderOfFourOfItsSteps) {
  std::set<std::string> orders;
  for (std::uint32_t number = 0; number < kFramesOfOrders; ++number) {
    for (const Command& command : HistoryFuzzCase(3, number).build().commands) {
      if (const auto* marker = std::get_if<Marker>(&command)) orders.insert(marker->name);
    }
  }
  EXPECT_EQ(orders.size(), 4 * 4 * 4 * 4);
}

// `fuzz --inject` puts such faults in front of any frame.
TEST(Fuzz, FramesStayValidWhenADrawReadsTheWrongBuffer) {
  for (const char* name : {"F27", "late:vertex_buffer", "stuck:index_buffer"}) {
    const Fault fault = FaultNamed(name);
    for (std::uint32_t number = 0; number < 400; ++number) {
      ASSERT_NO_THROW(Validate(fault.rewrite(FuzzCase(1, number).build())))
          << name << " on frame " << number;
    }
  }
}

TEST(Fuzz, FindsEveryListedFaultWithin2000FramesOfSomeKind) {
  for (const Fault& fault : ListedFaults()) {
    const auto catches = [&](const Frame& frame) {
      const Frame faulty = fault.rewrite(frame);
      return faulty != frame && Fails(frame, faulty);
    };
    bool found = std::ranges::any_of(FramesOfSeed1(), catches) ||
                 std::ranges::any_of(SurfaceFramesOfSeed1(), catches);
    for (std::uint32_t i = 0; i < kFrames && !found; i += kFramesOfOrders + 1)
      found = catches(HistoryFuzzCase(1, i).build());
    EXPECT_TRUE(found) << fault.name;
  }
}

}  // namespace
}  // namespace gnomon

// The judge on world cases: it passes every sound way to snap, and fails the smallest faults.
#include <gtest/gtest.h>

#include <algorithm>

#include "conformance/cases/catalogue.h"
#include "conformance/judge/judge.h"
#include "conformance/judge/permitted.h"
#include "conformance/judge/test_support.h"
#include "reference/frame/playback.h"

namespace gnomon {
namespace {

std::vector<Case> StoredWorldCases() { return WorldCases(GNOMON_SOURCE_DIR "/conformance/scenes"); }

Frame FrameOf(const std::string& name) {
  const std::vector<Case> cases = StoredWorldCases();
  return cases.at(std::ranges::find(cases, name, &Case::name) - cases.begin()).build();
}

// A two-sided frame with each side triangle of its volumes left out in turn.
std::vector<Frame> WithOneSideTriangleRemoved(const Frame& frame) {
  std::vector<Frame> frames;
  Playback playback(frame);
  for (std::size_t at = 0; at < frame.commands.size(); ++at) {
    playback.Apply(frame.commands[at]);
    const auto* draw = std::get_if<Draw>(&frame.commands[at]);
    if (draw == nullptr || playback.state().color_mask != ColorMask::kNone) continue;
    const VertexFetch fetch(playback, *draw);
    for (std::uint32_t first = 0; first < draw->count; first += 3) {
      const auto finite = [&](int i) { return fetch.Position(fetch.VertexAt(first + i))[3] != 0; };
      if (finite(0) == finite(1) && finite(1) == finite(2)) continue;
      Frame& cut = frames.emplace_back(frame);
      std::get<Draw>(cut.commands[at]).count = first;
      Draw rest = *draw;
      rest.first += first + 3;
      rest.count -= first + 3;
      cut.commands.emplace(cut.commands.begin() + static_cast<std::ptrdiff_t>(at) + 1, rest);
    }
  }
  return frames;
}

int FixedPixelsChanged(const Image<std::uint8_t>& stencil, const PermittedPlanes& permitted) {
  int changed = 0;
  for (int y = 0; y < stencil.height; ++y) {
    for (int x = 0; x < stencil.width; ++x) {
      changed += static_cast<int>(!permitted.IsFree(x, y) &&
                                  stencil.at(x, y) != permitted.stencil.at(x, y));
    }
  }
  return changed;
}

// The passes that read the counts write these channels everywhere.
Frame IgnoringCounts(Frame frame, ColorMask written) {
  for (Command& command : frame.commands) {
    auto* set = std::get_if<SetState>(&command);
    if (set == nullptr || set->state.blend == Blend::kOff) continue;
    set->state.stencil = {};
    set->state.fetch.reset();
    set->state.color_mask = written;
  }
  return frame;
}

class WorldVerdicts : public ::testing::TestWithParam<int> {
 protected:
  DeviceProfile profile = ProfileOf(Api::kOpenGl, GetParam());
};

TEST_P(WorldVerdicts, PassTheOracleWithVerticesTruncatedOrMovedByAStep) {
  int changed = 0;
  for (const Case& each : StoredWorldCases()) {
    const Frame frame = each.build();
    const Captures exact = Rasterize(frame);
    for (const RasterOptions& options : {Truncating(GetParam()), Jittering(GetParam())}) {
      const Captures captures = Rasterize(frame, options);
      changed += static_cast<int>(captures[1] != exact[1]);
      EXPECT_TRUE(Judge(frame, profile, captures).findings.empty()) << each.name;
    }
  }
  EXPECT_GT(changed, 60) << "the moves must change stencil values, or they prove nothing";
}

TEST_P(WorldVerdicts, OfScenesWithSurfacesPassMovedVerticesAndFailALightThatIgnoresTheCounts) {
  for (const Case& each : SurfaceSceneCases(GNOMON_SOURCE_DIR "/conformance/scenes")) {
    SCOPED_TRACE(each.name);
    const Frame frame = each.build();
    const std::vector<PermittedPlanes> permitted = Permit(frame, profile);
    EXPECT_LE(FreePixelShare(permitted), 0.03);
    Captures captures = Rasterize(frame, Jittering(GetParam()));
    EXPECT_TRUE(Judge(frame, profile, permitted, captures).findings.empty());

    // The counts are right, and only their use is wrong.
    for (const ColorMask written : {ColorMask::kAll, ColorMask::kNone}) {
      captures.back() = Rasterize(IgnoringCounts(frame, written)).back();
      EXPECT_TRUE(Judge(frame, profile, permitted, captures).Fails());
    }
  }
}

TEST_P(WorldVerdicts, FailAFrameWithOneSideTriangleRemoved) {
  int failed = 0;
  for (const char* name :
       {"world.box.z-fail", "world.camera_in_volume.z-pass", "world.seams.z-pass"}) {
    const Frame frame = FrameOf(name);
    const std::vector<PermittedPlanes> permitted = Permit(frame, profile);
    for (const Frame& cut : WithOneSideTriangleRemoved(frame)) {
      const Captures captures = Rasterize(cut);
      const int changed = FixedPixelsChanged(captures[1].stencil, permitted[1]);
      if (changed == 0) continue;
      // What shows in one pixel alone is a sliver, and may only warn.
      const Judgement judgement = Judge(frame, profile, captures);
      EXPECT_TRUE(changed == 1 ? !judgement.findings.empty() : judgement.Fails()) << name;
      failed += static_cast<int>(judgement.Fails());
    }
  }
  EXPECT_GE(failed, 12);
}

TEST_P(WorldVerdicts, FailVolumesShiftedByOnePixel) {
  for (const Case& each : StoredWorldCases()) {
    const Frame frame = each.build();
    Frame shifted = frame;
    for (Command& command : shifted.commands) {
      auto* set = std::get_if<SetState>(&command);
      if (set == nullptr || set->state.color_mask != ColorMask::kNone) continue;
      Float4x4& matrix = set->state.matrix;
      for (int c = 0; c < 4; ++c)
        matrix[c] += matrix[12 + c] * 2 / static_cast<float>(frame.target.width);
    }
    EXPECT_TRUE(Judge(frame, profile, Rasterize(shifted)).Fails()) << each.name;
  }
}

TEST_P(WorldVerdicts, FailOneFixedPixelChangedByOne) {
  const Frame frame = FrameOf("world.box.z-fail");
  const PermittedPlanes permitted = Permit(frame, profile)[1];
  const Captures exact = Rasterize(frame);
  int tried = 0;
  for (int y = 3; y < frame.target.height; y += 41) {
    for (int x = 5; x < frame.target.width; x += 59) {
      if (permitted.IsFree(x, y)) continue;
      Captures captures = exact;
      captures[1].stencil.at(x, y) += ++tried % 2 == 0 ? 1 : 255;
      const Judgement judgement = Judge(frame, profile, captures);
      ASSERT_TRUE(judgement.Fails()) << x << ", " << y;
      EXPECT_EQ(judgement.findings[0].wrong_pixels, 1);
      EXPECT_EQ(std::pair(judgement.findings[0].x, judgement.findings[0].y), std::pair(x, y));
    }
  }
  EXPECT_GE(tried, 30);
}

INSTANTIATE_TEST_SUITE_P(SubpixelBits, WorldVerdicts, ::testing::Values(4, 8),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace gnomon

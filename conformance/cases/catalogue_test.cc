#include "conformance/cases/catalogue.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "conformance/judge/judge.h"
#include "reference/frame/validate.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

using ::testing::MatchesRegex;

TEST(Catalogue, HasUniqueDottedNamesAndOneLinePurposes) {
  std::set<std::string> names;
  for (const Case& each : Catalogue(GNOMON_SOURCE_DIR "/conformance/scenes")) {
    EXPECT_THAT(each.name, MatchesRegex("[a-z_]+(\\.[a-z0-9_-]+)+"));
    EXPECT_THAT(each.purpose, MatchesRegex("[^\n]+\\.")) << each.name;
    EXPECT_TRUE(names.insert(each.name).second) << each.name;
  }
}

TEST(LatticeCases, AreValidAndNoTwoAreTheSameFrame) {
  std::vector<Frame> frames;
  for (const Case& each : LatticeCases()) {
    Frame frame = each.build();
    EXPECT_NO_THROW(Validate(frame)) << each.name;
    EXPECT_EQ(std::ranges::count(frames, frame), 0) << each.name;
    frames.push_back(std::move(frame));
  }
}

// Doubt is allowed only where the case is about it: ties that OpenGL and Vulkan leave free.
TEST(LatticeCases, LeaveNoStencilValueFreeOnAnyApi) {
  for (const Case& each : LatticeCases()) {
    const Frame frame = each.build();
    for (const Api api : ValuesOf<Api>()) {
      DeviceProfile profile = OracleProfile();
      profile.api = api;
      profile.subpixel_bits = api == Api::kDirect3d11 ? 8 : 4;
      profile.depth_format = api == Api::kVulkan ? DepthFormat::kD32FS8 : DepthFormat::kD24S8;
      if (WhyUnsupported(frame, profile)) continue;
      const Judgement judgement =
          Judge(frame, profile, Rasterize(frame, {.depth_format = profile.depth_format}));
      EXPECT_TRUE(judgement.findings.empty()) << each.name << " on " << NameOf(api);
      if (each.name.starts_with("ties.") && (api == Api::kOpenGl || api == Api::kVulkan)) continue;
      EXPECT_EQ(judgement.free_pixel_share, 0) << each.name << " on " << NameOf(api);
    }
  }
}

}  // namespace
}  // namespace gnomon

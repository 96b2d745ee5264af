#include "conformance/cases/catalogue.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <set>

#include "conformance/cases/faults/fault.h"
#include "conformance/cases/faults/mutants.h"
#include "conformance/cases/probes/pair_coverage.h"
#include "conformance/cases/probes/pair_row.h"
#include "conformance/judge/judge.h"
#include "reference/frame/api_rules.h"
#include "reference/frame/playback.h"
#include "reference/frame/validate.h"
#include "reference/raster/plain/clip.h"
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

// A variant's name holds that of its original.
bool Holds(const Case& each, std::string_view part) {
  return ("." + each.name).find("." + std::string(part)) != std::string::npos;
}

// In sixteenths of a pixel.
struct Projected {
  double x = 0;
  double y = 0;
  double w = 0;
};

void ForEachEdge(const Frame& frame,
                 const std::function<void(const Projected&, const Projected&)>& visit) {
  Playback playback(frame);
  for (const Command& command : frame.commands) {
    playback.Apply(command);
    const auto* draw = std::get_if<Draw>(&command);
    if (draw == nullptr) continue;
    const VertexFetch fetch(playback, *draw);
    const Rect viewport = ViewportOf(playback.state(), playback.bound());
    const auto project = [&](std::size_t corner) {
      const auto [x, y, z, w] =
          Transform(playback.state().matrix, fetch.Position(fetch.VertexAt(corner)));
      return Projected{8 * viewport.width * (1 + x / w), 8 * viewport.height * (1 - y / w), w};
    };
    for (std::size_t i = 0; i < draw->count; ++i)
      visit(project(i), project(i % 3 == 2 ? i - 2 : i + 1));
  }
}

bool IsOnTheLattice(const Projected& vertex) {
  const auto whole = [](double value) { return value == std::floor(value); };
  return vertex.w == 0 ||
         (whole(std::log2(std::abs(vertex.w))) && whole(vertex.x) && whole(vertex.y));
}

// The edge's lattice points repeat, pixel for pixel, after 16.
bool MeetsACentre(const Projected& from, const Projected& to) {
  if (from.w <= 0 || to.w <= 0) return false;
  const auto dx = static_cast<std::int64_t>(to.x - from.x);
  const auto dy = static_cast<std::int64_t>(to.y - from.y);
  const std::int64_t steps = std::gcd(dx, dy);
  for (std::int64_t i = 0; i < std::min<std::int64_t>(steps, 16); ++i) {
    const auto central = [&](double start, std::int64_t span) {
      return ((static_cast<std::int64_t>(start) + span / steps * i) & 15) == 8;
    };
    if (central(from.x, dx) && central(from.y, dy)) return true;
  }
  return false;
}

// The exceptions are about rounding or ties, or have sizes that no float divides.
TEST(LatticeCases, KeepToTheLatticeAndPutNoCentreOnAnEdge) {
  for (const Case& each : LatticeCases()) {
    const Frame frame = each.build();
    const auto even = [](int side) { return std::has_single_bit(static_cast<unsigned>(side)); };
    const auto is_even = [&](const Surface& surface) {
      return even(surface.width) && even(surface.height);
    };
    if (Holds(each, "relied_on.") || !is_even(SurfaceOf(frame, kTargetColor)) ||
        !std::ranges::all_of(frame.surfaces, is_even))
      continue;
    bool on_lattice = true;
    bool ties = false;
    ForEachEdge(frame, [&](const Projected& from, const Projected& to) {
      on_lattice &= IsOnTheLattice(from);
      ties |= MeetsACentre(from, to);
    });
    EXPECT_TRUE(on_lattice) << each.name;
    EXPECT_EQ(ties, Holds(each, "ties.") ||
                        each.name.ends_with(std::to_string(frame.target.samples) + ".ties") ||
                        each.name == "geometry.no_area")
        << each.name;
  }
}

TEST(LatticeCases, OfOneFieldAloneCatchEachMutationOfIt) {
  const std::vector<Case> cases = LatticeCases();
  for (const Field field : kFields) {
    if (SettingsOf(field).size() == 1) continue;
    const auto each =
        std::ranges::find(cases, "alone." + std::string(FieldName(field)), &Case::name);
    ASSERT_NE(each, cases.end());
    const Frame frame = each->build();
    const Examiner examiner(frame, LoosestProfile());
    for (const Mutation mutation : {Mutation::kIgnored, Mutation::kLate, Mutation::kResetByBreak}) {
      EXPECT_TRUE(examiner.Fails(Rasterize(FaultOf({mutation, field}).rewrite(frame))))
          << each->name << ", " << NameOf(mutation);
    }
  }
}

TEST(LatticeCases, FailADeviceThatOnlyClearsAndOneThatDoesNothing) {
  for (const Case& each : LatticeCases()) {
    const Frame frame = each.build();
    Frame idle = frame;
    std::erase_if(idle.commands, [](const Command& c) { return std::holds_alternative<Draw>(c); });
    const Captures cleared = Rasterize(idle);
    std::erase_if(idle.commands,
                  [](const Command& c) { return !std::holds_alternative<Capture>(c); });
    for (Surface& surface : idle.surfaces) surface.texels = {};
    const Examiner examiner(frame, LoosestProfile());
    EXPECT_TRUE(examiner.Fails(Rasterize(idle))) << each.name;
    EXPECT_TRUE(examiner.Fails(cleared) || Holds(each, "clear") || Holds(each, "no_draw.") ||
                Holds(each, "upload.") || Holds(each, "area."))
        << each.name;
  }
}

std::vector<Case> CasesStarting(std::string_view start) {
  std::vector<Case> cases = LatticeCases();
  std::erase_if(cases, [&](const Case& each) { return !each.name.starts_with(start); });
  EXPECT_FALSE(cases.empty()) << start;
  return cases;
}

TEST(LatticeCases, OfInvarianceFailADepthThatMovesOneStepEitherWay) {
  for (const Case& each : CasesStarting("relied_on.same_depth.")) {
    const Frame frame = each.build();
    for (const int step : {-1, 1}) {
      Frame moved = frame;
      for (Command& command : moved.commands) {
        auto* set = std::get_if<SetState>(&command);
        if (set != nullptr && !set->state.depth.write) set->state.depth.bias_constant = step;
      }
      EXPECT_TRUE(Judge(frame, OracleProfile(), Rasterize(moved)).Fails()) << each.name << step;
    }
  }
}

TEST(ListedFaults, KeepTheCasesWithSurfacesValid) {
  int checked = 0;
  for (const Case& each : LatticeCases()) {
    const std::string group = each.name.substr(0, each.name.find('.'));
    if (group != "pass" && group != "transfer" && group != "fetch" && group != "window") continue;
    const Frame frame = each.build();
    ++checked;
    for (const Fault& fault : ListedFaults())
      EXPECT_NO_THROW(Validate(fault.rewrite(frame))) << fault.name << " on " << each.name;
  }
  EXPECT_GT(checked, 20);
}

TEST(PairRows, ShowEverySettingBesideEveryOtherAndAfterEveryWholeClear) {
  PairCoverage coverage;
  EXPECT_GT(coverage.Missing().size(), 20000);
  for (const auto& [name, rows] : StoredRows()) {
    for (const PairRow& row : rows) coverage.Cover(row, coverage.Examine(row));
  }
  EXPECT_THAT(coverage.Missing(), ::testing::IsEmpty());
}

// Pairs and generated faults are left out where a setting hides a field. That is tried on a probe
// in which the field does matter without the setting.
TEST(Probes, ShowEachFieldAndNoLongerUnderASettingThatHidesIt) {
  const auto matters = [](Field field, const State& state) {
    FrameBuilder b(kProbeTargetSide, kProbeTargetSide);
    PrepareProbes(b);
    LayBackground(b, std::array{state});
    b.state = state;
    const Draw probe = StoreProbe(b, 0);
    const auto drawn_with = [&](const State& holder) {
      FrameBuilder rest = b;
      CopyField(field, holder, rest.state);
      rest.Add(probe);
      return Rasterize(rest.Finish());
    };
    const Captures by_default = drawn_with({});
    return std::ranges::any_of(SettingsOf(field), [&](const Setting& other) {
      return drawn_with(other.holder) != by_default;
    });
  };
  for (const Setting& setting : Settings()) {
    for (const Field field : kFields) {
      if (!setting.hides[field]) continue;
      State state = StateShowing(field);
      EXPECT_TRUE(matters(field, state)) << FieldName(field);
      CopyField(setting.field, setting.holder, state);
      EXPECT_FALSE(matters(field, state)) << setting.text << " does not hide " << FieldName(field);
    }
  }
}

TEST(PairRows, OfTheCoreTierNeedNoCapability) {
  for (const Case& each : CasesStarting("pairs.")) {
    EXPECT_EQ(RequiredCapabilities(each.build()).empty(), each.name.starts_with("pairs.core."))
        << each.name;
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
      const Judgement judgement = Judge(frame, profile, Rasterize(frame, OptionsLike(profile)));
      EXPECT_TRUE(judgement.findings.empty()) << each.name << " on " << NameOf(api);
      if (Holds(each, "ties.") && (api == Api::kOpenGl || api == Api::kVulkan)) continue;
      // A resolve may take any sample's stencil, and a pixel be shaded at any of its points.
      if (Holds(each, "resolve.") || Holds(each, "pass_resolve.any") ||
          each.name.starts_with("samples.4.shading.alpha."))
        continue;
      // Direct3D does not promise what one band of four in these cases shows.
      const bool one_step = each.name == "depth.d24s8.bias" || each.name == "depth.d32fs8.bias";
      const bool direct3d = api == Api::kDirect3d9 || api == Api::kDirect3d11;
      EXPECT_EQ(judgement.free_pixel_share, one_step && direct3d ? 0.25 : 0)
          << each.name << " on " << NameOf(api);
    }
  }
}

}  // namespace
}  // namespace gnomon

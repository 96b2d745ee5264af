#include "conformance/cases/settings/settings.h"

#include <gtest/gtest.h>

#include "reference/lattice/test_support/random_frame.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

Frame With(Frame frame, const Setting& setting) {
  for (Command& command : frame.commands) {
    if (auto* set = std::get_if<SetState>(&command))
      CopyField(setting.field, setting.holder, set->state);
  }
  return frame;
}

TEST(Fields, AreNamedComparedAndCopiedOneAtATime) {
  const State other{.depth = {.compare = Compare::kEqual}, .viewport = Rect{1, 2, 3, 4}};
  const Field compare = FieldNamed("depth.compare").value();
  const Field viewport = FieldNamed("viewport").value();
  EXPECT_EQ(Differences({}, other), FieldSet().set(compare).set(viewport));
  State state;
  CopyField(compare, other, state);
  EXPECT_EQ(state, State{.depth = {.compare = Compare::kEqual}});
  EXPECT_EQ(FieldText(compare, other), "depth.compare=equal");
  EXPECT_EQ(FieldText(viewport, other), "viewport=3x4+1+2");
  EXPECT_EQ(OnOtherFace(*FieldNamed("stencil.back.on_pass")), FieldNamed("stencil.front.on_pass"));
  EXPECT_EQ(OnOtherFace(compare), std::nullopt);
}

TEST(Settings, GiveEachFieldSeveralDistinctValues) {
  for (const Field field : kFields) {
    const bool in_probes = FieldName(field) != "alpha_to_coverage" && FieldName(field) != "fetch";
    EXPECT_EQ(SettingsOf(field).size() >= 2, in_probes) << FieldName(field);
    for (const Setting& setting : SettingsOf(field)) {
      const SettingSet held = SettingsIn(setting.holder);
      for (const Setting& other : SettingsOf(field)) {
        EXPECT_EQ(held[other.index], other.index == setting.index) << setting.text;
      }
    }
  }
}

// The rule by which pairs and generated faults are left out must hide nothing that matters.
TEST(Settings, HideOnlyFieldsThatChangeNoRandomFrame) {
  for (const Setting& setting : Settings()) {
    for (std::uint64_t seed = 0; seed < 4 && setting.hides.any(); ++seed) {
      const Frame frame =
          With(RandomFrame(4 * setting.index + seed, RandomGeometry::kLattice, OracleProfile()),
               setting);
      const Captures captures = Rasterize(frame);
      for (const Field field : kFields) {
        if (!setting.hides[field]) continue;
        EXPECT_TRUE(Rasterize(With(frame, SettingsOf(field).back())) == captures)
            << setting.text << " does not hide " << FieldName(field);
      }
    }
  }
}

TEST(Settings, AMisspeltOneIsAnError) {
  EXPECT_EQ(SettingsNamed("cull=back blend=add").size(), 2);
  EXPECT_THROW(SettingsNamed("cull=bak"), std::logic_error);
}

}  // namespace
}  // namespace gnomon

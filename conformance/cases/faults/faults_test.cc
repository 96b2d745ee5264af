#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "conformance/cases/faults/fault.h"
#include "conformance/cases/faults/mutants.h"
#include "conformance/cases/faults/rewriter.h"
#include "reference/base/input_error.h"
#include "reference/frame/validate.h"
#include "reference/lattice/builder.h"
#include "reference/lattice/test_support/random_frame.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

using ::testing::ElementsAre;

// Stamps 1, 2, 2, 2 and 3 on five pixels, with a clear before the third and a break before the
// fourth. The last two draws blend.
std::vector<std::uint8_t> StampsUnder(const char* fault) {
  FrameBuilder b(5, 1);
  b.state.stencil = {
      .test = true, .front = {.on_pass = StencilOp::kReplace}, .back = {.reference = 9}};
  for (int x = 0; const std::uint32_t reference : {1, 2, 2, 2, 3}) {
    if (x == 2) b.Add(Clear{.depth = 1});
    if (x == 3) {
      b.Add(BreakPass{});
      b.state.blend = Blend::kAdd;
    }
    b.state.stencil.front.reference = reference;
    b.Quad({x++, 0, 1, 1});
  }
  return Rasterize(FaultNamed(fault).rewrite(b.Finish()))[0].stencil.pixels;
}

TEST(Mutants, DoWhatTheirNamesSay) {
  EXPECT_THAT(StampsUnder("ignored:stencil.front.reference"), ElementsAre(0, 0, 0, 0, 0));
  EXPECT_THAT(StampsUnder("stuck:stencil.front.reference"), ElementsAre(1, 1, 1, 1, 1));
  EXPECT_THAT(StampsUnder("late:stencil.front.reference"), ElementsAre(0, 1, 2, 2, 2));
  EXPECT_THAT(StampsUnder("other_face:stencil.front.reference"), ElementsAre(9, 9, 9, 9, 9));
  EXPECT_THAT(StampsUnder("reset_by_clear:stencil.front.reference"), ElementsAre(1, 2, 0, 0, 3));
  EXPECT_THAT(StampsUnder("reset_by_break:stencil.front.reference"), ElementsAre(1, 2, 2, 0, 3));
  EXPECT_THAT(StampsUnder("stuck:stencil.front.reference@blend=add"), ElementsAre(1, 2, 2, 1, 1));
  EXPECT_THAT(StampsUnder("F25"), ElementsAre(1, 2, 0, 0, 3));
  EXPECT_THAT(StampsUnder("F24"), ElementsAre(0, 0, 0, 2, 3));
}

TEST(Mutants, AreFoundByTheirNames) {
  const std::vector<Mutant> mutants = Mutants();
  for (std::size_t i = 0; i < mutants.size(); i += 101) {
    const std::string name = FaultOf(mutants[i]).name;
    EXPECT_EQ(FaultNamed(name).name, name);
  }
  for (const char* name :
       {"", "F0", "late", "late:", ":cull", "@late:cull", "late:cull@", "other_face:cull",
        "late:cull@cull=back", "late:blend@color_mask=none"}) {
    EXPECT_THROW(FaultNamed(name), InputError) << name;
  }
}

TEST(Mutants, ChangeNoResultOfAFrameThatDoesNotExposeThem) {
  const std::vector<Mutant> mutants = Mutants();
  int altered = 0;
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    const Frame frame = RandomFrame(seed, RandomGeometry::kLattice, OracleProfile());
    const Exposure exposure(frame);
    const Captures captures = Rasterize(frame);
    for (std::size_t i = seed; i < mutants.size(); i += 199) {
      const Frame faulty = FaultOf(mutants[i]).rewrite(frame);
      if (faulty == frame || exposure.Exposes(mutants[i])) continue;
      ++altered;
      EXPECT_TRUE(Rasterize(faulty) == captures) << FaultOf(mutants[i]).name << ", seed " << seed;
    }
  }
  EXPECT_GT(altered, 20);
}

TEST(Mutants, ThatAreAlikeOnAFrameGiveTheSameRewrite) {
  std::vector<Mutant> mutants = Mutants();
  std::erase_if(mutants, [](const Mutant& mutant) { return FieldName(mutant.field) != "cull"; });
  const Frame frame = RandomFrame(1, RandomGeometry::kLattice, OracleProfile());
  const std::vector<std::size_t> first = FirstAlike(frame, mutants);
  std::size_t shared = 0;
  for (std::size_t i = 0; i < mutants.size(); ++i) {
    if (first[i] == i) continue;
    ++shared;
    EXPECT_TRUE(FaultOf(mutants[i]).rewrite(frame) == FaultOf(mutants[first[i]]).rewrite(frame))
        << FaultOf(mutants[i]).name;
  }
  EXPECT_GT(shared, mutants.size() / 2);
}

TEST(ListedFaults, AreNumberedInOrderAndKeepRandomFramesValid) {
  EXPECT_NO_THROW(FaultNamed("F71")) << "bug reports quote the names, so none may go";
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const auto geometry = seed % 2 == 0 ? RandomGeometry::kLattice : RandomGeometry::kWild;
    const Frame frame = RandomFrame(seed, geometry, OracleProfile());
    for (int number = 0; const Fault& fault : ListedFaults()) {
      EXPECT_EQ(fault.name, "F" + std::to_string(++number));
      EXPECT_NO_THROW(Validate(fault.rewrite(frame))) << fault.name << ", seed " << seed;
    }
  }
}

TEST(Rewriter, LeavesAloneWhatNoApiWouldDefine) {
  FrameBuilder b(8, 8);
  b.state.scissor_test = true;
  b.state.scissor = {0, 0, 4, 4};
  b.Add(BeginPass{.color = Attachment{{kTargetColor}}, .area = b.state.scissor});
  b.Quad(b.bounds());
  b.Add(EndPass{});
  const Frame frame = b.Finish();
  EXPECT_TRUE(FaultNamed("ignored:scissor_test").rewrite(frame) == frame);
  EXPECT_TRUE(Rewriter::Rewrite(frame, [](Rewriter& r, const Command& command) {
                if (!std::holds_alternative<EndPass>(command)) r.Add(command);
              }) == frame);
}

TEST(ListedFaults, OfClearsChangeTheBitsAndPixelsThatTheySay) {
  FrameBuilder b(4, 1);
  b.Add(Clear{.stencil = 0xf0});
  b.Add(Clear{.stencil = 0x35, .rect = Rect{0, 0, 1, 1}, .stencil_mask = 0x0f});
  const Frame frame = b.Finish();
  const auto under = [&](const char* name) {
    return Rasterize(FaultNamed(name).rewrite(frame))[0].stencil.pixels;
  };
  EXPECT_THAT(under("F1"), ElementsAre(0xf5, 0xf0, 0xf0, 0xf0));
  EXPECT_THAT(under("F15"), ElementsAre(0x35, 0xf0, 0xf0, 0xf0));
  EXPECT_THAT(under("F16"), ElementsAre(0x05, 0xf0, 0xf0, 0xf0));
  EXPECT_THAT(under("F17"), ElementsAre(0xf5, 0xf5, 0xf5, 0xf5));
  EXPECT_THAT(under("F18"), ElementsAre(0xf5, 0xf5, 0xf0, 0xf0));
  EXPECT_THAT(under("F21"), ElementsAre(0xa5, 0xa5, 0xa5, 0xa5));
}

}  // namespace
}  // namespace gnomon

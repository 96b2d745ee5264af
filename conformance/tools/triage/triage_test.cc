#include <gmock/gmock.h>

#include "conformance/cases/faults/fault.h"
#include "conformance/cases/fuzz/fuzz_case.h"
#include "conformance/run/discards.h"
#include "conformance/tools/triage/bug_report.h"
#include "conformance/tools/triage/explanation.h"
#include "conformance/tools/triage/frame_edits.h"
#include "conformance/tools/triage/test_support.h"
#include "reference/frame/validate.h"
#include "reference/lattice/builder.h"
#include "reference/lattice/test_support/random_frame.h"

namespace gnomon {
namespace {

using testing::HasSubstr;

Frame Random(int seed, RandomGeometry geometry = RandomGeometry::kLattice) {
  return RandomFrame(seed, geometry, OracleProfile());
}

// Wrapping increments over the whole target, from a stencil of 0.
Frame Layers(int count) {
  FrameBuilder b(16, 16);
  b.Add(Clear{.stencil = 0});
  b.state.stencil = {.test = true, .front = {.on_pass = StencilOp::kIncrementWrap}};
  Corners layers;
  for (int i = 0; i < count; ++i) layers = layers + QuadCorners(b.bounds());
  b.Triangles(layers);
  return b.Finish();
}

TEST(History, EndsAtTheOraclesValueAndMissesNoChange) {
  for (int seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Frame frame = Random(seed, seed % 2 == 0 ? RandomGeometry::kLattice : RandomGeometry::kWild);
    frame.commands.emplace_back(Capture{"last", kAllPlanes});
    const CapturedPlanes last = Rasterize(frame).back();
    const int x = seed * 7 % frame.target.width;
    const int y = seed * 11 % frame.target.height;
    const auto events = HistoryOf(frame, OracleProfile(), CapturesIn(frame).size() - 1, {x, y});
    if (events.empty()) continue;
    EXPECT_EQ(events.back().after,
              (PixelValue{last.color.at(x, y), last.depth.at(x, y), last.stencil.at(x, y)}));
    for (const PixelEvent& event : events) {
      if (!event.fragment || event.fragment->fate == Fate::kPass) continue;
      EXPECT_EQ(event.after.color, event.before.color);
      EXPECT_EQ(event.after.depth, event.before.depth);
      EXPECT_TRUE(event.fragment->op || event.after.stencil == event.before.stencil);
    }
  }
}

// If a source were missed, or drawn at the wrong place, a later value would be stale.
TEST(History, EndsAtTheOraclesValueInEachCaptureOfASurface) {
  for (int seed = 0; seed < 60; ++seed) {
    const Frame frame = SurfaceFuzzCase(1, seed).build();
    const Captures captures = Rasterize(frame);
    for (std::size_t number = 0; const Capture* capture : CapturesIn(frame)) {
      const Rect bounds = BoundsOf(frame, *capture);
      const PixelPlace at{seed * 7 % bounds.width, seed * 11 % bounds.height};
      const CapturedPlanes& read = captures[number];
      PixelValue expected;
      PixelValue traced;
      for (const PixelEvent& event : HistoryOf(frame, OracleProfile(), number++, at)) {
        const auto take = [&](Plane plane, const auto& image, auto member) {
          if (image.empty() || event.pixel != at || event.sheet[plane] != SliceOf(*capture, plane))
            return;
          expected.*member = image.at(at.x, at.y);
          traced.*member = event.after.*member;
        };
        take(Plane::kColor, read.color, &PixelValue::color);
        take(Plane::kDepth, read.depth, &PixelValue::depth);
        take(Plane::kStencil, read.stencil, &PixelValue::stencil);
      }
      EXPECT_EQ(traced, expected) << capture->name << ", seed " << seed;
    }
  }
}

TEST(Explain, TellsAZFailCountAsWorkedByHand) {
  FrameBuilder b(8, 8);
  b.Add(Clear{.depth = 0.5F, .stencil = 0});
  b.frame().target.depth_format = DepthFormat::kD32FS8;
  b.state.depth = {.test = true, .write = false};
  b.state.color_mask = ColorMask::kNone;
  b.state.stencil = {.test = true,
                     .two_sided = true,
                     .front = {.on_depth_fail = StencilOp::kDecrementWrap},
                     .back = {.on_depth_fail = StencilOp::kIncrementWrap}};
  const Corners half{{0, 0, 0.25F}, {0, 7, 0.25F}, {7.5F, 0, 0.25F}};
  Corners behind = Reversed(half);
  for (Corner& corner : behind) corner.z = 0.75F;
  b.Triangles(half + behind);
  const Frame frame = b.Finish();

  const DeviceUnderTest device = OracleDevice(FaultNamed("F3").rewrite);
  const std::string text = ExplanationText(frame, Explain(frame, Try(frame, device), device));
  EXPECT_THAT(text, HasSubstr("draw of 2 triangles, at triangle 1\n"));
  EXPECT_THAT(text, HasSubstr("stencil at 0,0 is 255; permitted: 1 "));
  EXPECT_THAT(text,
              testing::ContainsRegex(
                  "\n  [0-9] +0 +front +always: pass +0.25 less 0.5: pass +keep +0 -> 0\n"
                  "> [0-9] +1 +back +always: pass +0.75 less 0.5: fail +incr_wrap +0 -> 1\n"));
}

TEST(Explain, FindsAnErrorThatALaterClearHidesAndAddsOneCaptureToEachProbe) {
  FrameBuilder b(16, 16);
  b.Add(Clear{.stencil = 7});
  const std::size_t first = b.frame().commands.size() - 1;
  for (int i = 0; i < 20; ++i) b.Add(Clear{.stencil = 0});
  b.Add(Clear{.stencil = 9});
  const Frame frame = b.Finish();

  DeviceUnderTest device = OracleDevice(FaultNamed("F22").rewrite);
  device.replay = [inner = device.replay](const Frame& sent) {
    DriverReply reply = inner(sent);
    EXPECT_EQ(reply.captures.size(), 1U);
    return reply;
  };
  EXPECT_EQ(Explain(frame, Try(frame, device), device).culprit->command, first);
}

TEST(Explain, FindsTheCommandAmongMoreThanItProbes) {
  for (const std::size_t place : {0, 1, 1030, 1099}) {
    Frame frame{.target = {1, 1}};
    frame.commands.assign(1100, Marker{"idle"});
    frame.commands[place] = Clear{.stencil = 7};
    frame.commands.emplace_back(Capture{"end", {.stencil = true}});
    const DeviceUnderTest device = OracleDevice(FaultNamed("F22").rewrite);
    const Culprit culprit = *Explain(frame, Try(frame, device), device).culprit;
    EXPECT_EQ(culprit.command, place);
    EXPECT_EQ(culprit.stride, 2U);
  }
}

TEST(Explain, FollowsThePixelThatIsAskedAbout) {
  FrameBuilder b(16, 16);
  b.Add(Clear{.stencil = 1, .rect = Rect{0, 0, 4, 4}});
  b.Add(Clear{.stencil = 2, .rect = Rect{8, 8, 4, 4}});
  const Frame frame = b.Finish();
  const DeviceUnderTest device = OracleDevice(FaultNamed("F22").rewrite);
  const Outcome outcome = Try(frame, device);
  EXPECT_EQ(Explain(frame, outcome, device, {PixelPlace{9, 10}}).culprit->command,
            frame.commands.size() - 2);
  EXPECT_FALSE(Explain(frame, outcome, device, {PixelPlace{6, 6}}).culprit);
}

// Sample 2 of a surface counts 1 at (1, 2), and its other samples 0. The greatest goes to a layer,
// and is blitted from there to (14, 2) of the larger target.
Frame ResolvedAndMirrored() {
  FrameBuilder b(16, 16);
  const SurfaceView samples{b.AddSurface({.width = 8, .height = 8, .samples = 4})};
  const SurfaceView layer{.surface = b.AddSurface({.width = 8, .height = 8, .layers = 3}),
                          .layer = 1};
  b.frame().paths = {Capability::kDynamicRendering};
  b.Add(BeginPass{.depth = Attachment{samples, LoadOp::kDiscard, StoreOp::kDiscard},
                  .stencil = Attachment{samples, LoadOp::kDiscard, StoreOp::kDiscard, false, layer,
                                        ResolveMode::kMax}});
  b.Add(Clear{.stencil = 0});
  b.state.stencil = {.test = true, .front = {.on_pass = StencilOp::kIncrementWrap}};
  b.state.sample_mask = 0b0100;
  b.Quad({1, 2, 1, 1});
  b.Add(EndPass{});
  b.Add(
      CopySurface{CopyCall::kBlit, {.stencil = true}, layer, {}, {0, 0, 8, 8}, {8, 0, 8, 8}, true});
  return b.Finish({.stencil = true});
}

std::string ExplainedUnder(const char* fault, const Focus& focus = {}) {
  const Frame frame = ResolvedAndMirrored();
  const DeviceUnderTest device = OracleDevice(FaultNamed(fault).rewrite);
  return ExplanationText(frame, Explain(frame, Try(frame, device), device, focus));
}

TEST(Explain, FollowsAPixelBackThroughABlitAndAResolve) {
  const std::string text = ExplainedUnder("F39", {PixelPlace{14, 2}});
  for (const char* row :
       {"1,2 of surface 0 sample 1 +[01] +front +sample is masked",
        "1,2 of surface 0 sample 2 +[01] +front +always: pass .* incr_wrap +0 -> 1\n",
        "1,2 of surface 1 layer 1 +resolve +165 -> 1 +reads stencil 0 0 1 0 at 1,2 of surface 0",
        "14,2 of the target +blit +165 -> 1 +reads stencil 1 at 1,2 of surface 1 layer 1\n"}) {
    EXPECT_THAT(text, testing::ContainsRegex(row));
  }
}

TEST(Explain, BlamesTheStepThatIsWrongOnWhicheverSurfaceItIs) {
  EXPECT_THAT(ExplainedUnder("F53"), HasSubstr("], blit of stencil from surface 1 layer 1 at 8x8"));
  EXPECT_THAT(ExplainedUnder("F50"), HasSubstr("resolving stencil by max to surface 1 layer 1"));
  EXPECT_THAT(ExplainedUnder("ignored:stencil.test", {PixelPlace{14, 2}}),
              testing::ContainsRegex("draw of 2 triangles, at triangle [01]\n"
                                     "Then: +stencil at 1,2 of surface 0 sample 2 is 0"));
}

TEST(Reduce, LeavesOnlyTheSurfacesThatTheFailureNeedsAndNoUseOfWhatWasDiscarded) {
  const auto reduced = [](const char* fault) {
    const DeviceUnderTest device = OracleDevice(FaultNamed(fault).rewrite);
    const Frame frame = ResolvedAndMirrored();
    return Reduce(frame, Try(frame, device), device).frame;
  };
  EXPECT_THAT(RequiredCapabilities(reduced("ignored:stencil.test")), testing::IsEmpty());
  using enum Capability;
  EXPECT_THAT(RequiredCapabilities(reduced("F50")),
              testing::IsSubsetOf({kSamples2, kSamples4, kSampleMask, kPasses, kResolveDepthStencil,
                                   kResolveModes}));

  // This device fails only after a discard, and would do so without the first clear too.
  const Frame frame{.target = {8, 8},
                    .commands = {DiscardSurface{.planes = {.stencil = true}}, Clear{.stencil = 0},
                                 Clear{.stencil = 1, .rect = Rect{0, 0, 7, 8}},
                                 Capture{"end", {.stencil = true}}}};
  const DeviceUnderTest device = OracleDevice([](const Frame& sent) {
    return RequiredCapabilities(sent).contains(kDiscard) ? FaultNamed("F22").rewrite(sent) : sent;
  });
  Frame bare = frame;
  bare.commands.erase(bare.commands.begin() + 1);
  ASSERT_TRUE(FailsAlike(Try(frame, device), Try(bare, device)));
  ASSERT_TRUE(RestsOnDiscards(bare, device.profile));
  Reduce(frame, Try(frame, device), device, [&](const Reduction& best) {
    EXPECT_FALSE(RestsOnDiscards(best.frame, device.profile));
    return true;
  });
}

TEST(Edits, ThatOnlyRestateAFrameKeepItsCaptures) {
  for (int seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    const Frame frame = seed % 2 == 0 ? Random(seed) : SurfaceFuzzCase(2, seed).build();
    const Captures captures = Rasterize(frame);
    for (const Frame& edited :
         {Tidied(frame), WithUnreadZeroed(frame), WithTriangles(frame, TrianglesOf(frame)),
          Tidied(WithOwnVertices(frame, std::nullopt, Space::kObject))}) {
      Validate(edited);
      EXPECT_TRUE(Rasterize(edited) == captures);
    }
  }
}

TEST(Edits, CroppingKeepsWhatIsInTheWindow) {
  FrameBuilder b(32, 32);
  b.state.stencil = {.test = true, .front = {.on_pass = StencilOp::kIncrementWrap}};
  b.Quad({3, 18, 20, 5});
  b.Add(Clear{.stencil = 3, .rect = Rect{12, 26, 9, 3}});
  b.state.viewport = Rect{8, 8, 16, 16};
  b.Quad({15, 12, 6, 9});
  const Frame frame = b.Finish();
  const Image<std::uint8_t> whole = Rasterize(frame).back().stencil;
  const Image<std::uint8_t> part = Rasterize(Cropped(frame, {16, 16, 16, 16})).back().stencil;
  for (int i = 0; i < 256; ++i) EXPECT_EQ(part.pixels[i], whole.at(16 + i % 16, 16 + i / 16)) << i;
}

TEST(Reduce, HasAClearStandForTheLayersThatReachAWrap) {
  const DeviceUnderTest device = OracleDevice(FaultNamed("F9").rewrite);
  const Frame frame = Layers(256);
  const Reduction reduction = Reduce(frame, Try(frame, device), device);
  EXPECT_EQ(SizeOf(reduction.frame).triangles, 1U);
  EXPECT_EQ(std::get<Clear>(reduction.frame.commands.front()).stencil, 255);
}

TEST(Reduce, KeepsTheErrorThatItStartedWith) {
  // Five triangles or more give one error, and fewer give another.
  DeviceUnderTest device = OracleDevice();
  device.replay = [](const Frame& frame) {
    const std::string code = SizeOf(frame).triangles >= 5 ? "0x505" : "0x502";
    return DriverReply{DriverFailure{
        .message = "commands[" + std::to_string(frame.commands.size()) + "]: error " + code}};
  };
  const Frame frame = Layers(20);
  const Reduction reduction = Reduce(frame, Try(frame, device), device);
  EXPECT_EQ(SizeOf(reduction.frame).triangles, 5U);
  EXPECT_LT(reduction.frame.commands.size(), frame.commands.size());
}

TEST(Reduce, TakesNeitherAWarningNorAnotherPlaneNorWhatTheOracleWarnsOfOrCannotPass) {
  const Outcome fail{{.verdict = Verdict::kFail, .findings = {{.plane = Plane::kStencil}}}};
  const auto alike = [&](const Assessment& other) { return FailsAlike(fail, {other}); };
  EXPECT_TRUE(alike(fail));
  for (const Verdict verdict : {Verdict::kWarn, Verdict::kError, Verdict::kCrash}) {
    EXPECT_FALSE(alike({.verdict = verdict, .findings = fail.findings}));
  }
  EXPECT_FALSE(alike({.verdict = Verdict::kFail}));
  EXPECT_FALSE(alike({.verdict = Verdict::kFail, .findings = {{.plane = Plane::kColor}}}));
  EXPECT_FALSE(alike({.verdict = Verdict::kFail, .findings = fail.findings, .oracle_warns = true}));
  EXPECT_FALSE(alike({.verdict = Verdict::kFail, .judgeable = false, .findings = fail.findings}));
}

TEST(Reduce, StopsWhenToldToWithAFrameThatStillFails) {
  const DeviceUnderTest device = OracleDevice(FaultNamed("F9").rewrite);
  const Frame frame = Layers(256);
  const Reduction reduction = Reduce(frame, Try(frame, device), device,
                                     [](const Reduction& best) { return best.replays < 3; });
  EXPECT_TRUE(reduction.cut_short);
  EXPECT_EQ(reduction.replays, 3U);
  EXPECT_EQ(Try(reduction.frame, device).verdict, Verdict::kFail);
}

TEST(Markdown, KeepsForeignTextInsideItsCodeBlocks) {
  BugReport report;
  report.case_name = "a\n```\n# b";
  report.device.renderer = "<script>\x1b````";
  report.reduction.outcome.verdict = Verdict::kCrash;
  report.commands = {{"gnomon", "x\n```\n<b>"}};
  const std::string text = Markdown(report);
  EXPECT_THAT(text,
              testing::ContainsRegex("\n`````text\nDevice: +<script>[^\n]*\n"
                                     "From: +a ``` # b[^\n]*\nTarget:[^`]*\n`````\n\n````sh\n"));
  EXPECT_THAT(text, testing::EndsWith("\n````\n"));
  EXPECT_THAT(text, testing::Not(HasSubstr("\x1b")));
}

}  // namespace
}  // namespace gnomon

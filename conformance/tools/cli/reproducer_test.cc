// What `gnomon reduce` hands to a maintainer, tried as the maintainer would.
#include <algorithm>
#include <array>

#include "conformance/cases/catalogue.h"
#include "conformance/run/device/identity.h"
#include "conformance/run/device/known_drivers.h"
#include "conformance/tools/cli/program_test.h"
#include "conformance/tools/triage/repro_values.h"

namespace gnomon {
namespace {

using testing::HasSubstr;
using testing::Not;

#define GNOMON_REPRODUCERS GNOMON_SOURCE_DIR "/conformance/tools/cli/testdata/reproducers/"

constexpr const char* kBrokenGlDriver = GNOMON_BINARY_DIR "/tests/broken_gl_driver";

class Reproducer : public ProgramTest {
 protected:
  void Reduce(const std::string& subject, const Words& options) {
    Words words{"reduce", subject, "--no-diagnosis", "--out", "bug"};
    words.insert(words.end(), options.begin(), options.end());
    ASSERT_EQ(Gnomon(words), 0) << err;
  }

  void Build(const std::string& further = "") {
    ASSERT_EQ(Shell("cc -Wall -Wextra -Werror bug/repro.c " + further + " -lEGL"), 0) << err;
  }

  // On the renderer of a name such as "gl:zink".
  int RunProgram(const std::string& driver, const std::string& variables = "") {
    const std::string renderer = driver.substr(driver.find(':') + 1);
    return Shell(variables + " LIBGL_ALWAYS_SOFTWARE=1 GALLIUM_DRIVER=" + renderer +
                 (renderer == "zink" ? " MESA_LOADER_DRIVER_OVERRIDE=zink" : "") + " ./a.out");
  }

  int Replay(const std::string& driver, const std::string& variables = "") {
    Words words = driver == "reference" ? Words{GNOMON_BINARY_DIR "/gnomon-driver-reference"}
                                        : LaunchFor(driver, GNOMON_BINARY_DIR).command;
    words.insert(words.end(), {"--replay", "bug/frame.json"});
    return Shell(variables + " " + ShellCommand(words));
  }
};

struct RealBug {
  const char* name;
  const char* subject;
  const char* driver;
  const char* rule;
  const char* sound_replay;
  bool llvmpipe_is_sound = true;  // If not, no OpenGL device here is, and mend.c stands in for one.
};

// Those of docs/devices.md.
constexpr auto kRealBugs = std::to_array<RealBug>({
    {"Cracks", "ties.shared.long_edge", "osmesa:softpipe", "§14.6.1", "gl:llvmpipe"},
    {"NearClamp", "depth.clamp.near", "osmesa:softpipe", "§17.3.4", "vulkan:swiftshader"},
    {"InitialBounds", "depth.bounds.initial", "osmesa:softpipe", "EXT_depth_bounds_test",
     "vulkan:swiftshader", false},
    {"Depth16", "pass.format.d16", "osmesa:softpipe", "§14.6.1", "vulkan:lavapipe"},
    {"OutputClamp", "output.depth.clamped", "osmesa:softpipe", "§17.3.4", "vulkan:swiftshader"},
    {"MaskedClear", "clear.masked.high_bit", "gl:zink", "§17.4.3", "vulkan:lavapipe"},
    {"WidenedClear", "clear.twice.rect_then_other_aspect", "gl:zink", "§17.4.3", "vulkan:lavapipe"},
    {"LostClear", "clear.before_capture", "gl:zink", "§17.4.3", "vulkan:lavapipe"},
    {"ClearBeforeBlit", "clear.before_blit", "gl:zink", nullptr, "gl:llvmpipe"},
    {"ClearBeforeCopy", "history.transfers.layers", "gl:zink", nullptr, "gl:llvmpipe"},
    {"FloatBias", "depth.bias.constant.float_size", "gl:zink", "§14.6.5", "vulkan:lavapipe"},
    {"AlphaToCoverage", GNOMON_REPRODUCERS "alpha_to_coverage.json", "gl:zink", "§17.3.1",
     "gl:llvmpipe"},
    {"ImplicitSamples", "samples.implicit.depth_stencil", "gles:zink", nullptr, "vulkan:lavapipe",
     false},
    {"ScissorLeak", "samples.4.engine.scissored.z-fail", "gl:llvmpipe", "§14.9.2",
     "vulkan:swiftshader", false},
    {"FetchOfLevel", "fetch.depth.level", "gles:llvmpipe", "§11.1.3.5", "gl:llvmpipe", false},
});

class OfRealBug : public Reproducer, public testing::WithParamInterface<RealBug> {};

TEST_P(OfRealBug, FailsThereAndPassesOnASoundDevice) {
  const RealBug& bug = GetParam();
  ASSERT_NO_FATAL_FAILURE(Reduce(bug.subject, {"--driver", bug.driver}));
  EXPECT_THAT(out, HasSubstr("repro.c; built and run here, it exited with status 1\n"));
  EXPECT_THAT(out, HasSubstr("```c\n"));
  if (bug.rule != nullptr) {
    EXPECT_THAT(out, HasSubstr(std::string("- ") + bug.rule + ": "));
  }
  EXPECT_LT(std::ranges::count(Contents("bug/repro.c"), '\n'), 300);

  EXPECT_EQ(Replay(bug.driver), 1) << out << err;
  EXPECT_EQ(Replay(bug.sound_replay), 0) << out << err;
  EXPECT_EQ(Replay("reference"), 0) << out << err;

  Build();
  EXPECT_EQ(RunProgram(bug.driver), 1) << out;
  EXPECT_THAT(out, testing::ContainsRegex("expected .*; actual [0-9]"));
  if (!bug.llvmpipe_is_sound) {
    Build(ShellCommand({GNOMON_REPRODUCERS "mend.c", "-Wl,--wrap=eglGetProcAddress"}));
  }
  EXPECT_EQ(RunProgram(bug.llvmpipe_is_sound ? "llvmpipe" : bug.driver), 0) << out;
}

INSTANTIATE_TEST_SUITE_P(Reproducer, OfRealBug, testing::ValuesIn(kRealBugs),
                         [](const auto& each) { return each.param.name; });

TEST_F(Reproducer, ADeviceThatCanProveNothingExitsWith125) {
  Reduce("output.depth.clamped", {"--driver", "gl:softpipe"});
  Build();
  for (const std::string lacks : {"ARB_depth_clamp -GL_NV_depth_clamp", "ARB_clip_control"}) {
    const std::string old =
        "MESA_GL_VERSION_OVERRIDE=3.1COMPAT MESA_EXTENSION_OVERRIDE='-GL_" + lacks + "'";
    EXPECT_EQ(RunProgram("llvmpipe", old), 125) << lacks << out;
  }
  EXPECT_EQ(Replay("gl:llvmpipe",
                   "MESA_GL_VERSION_OVERRIDE=3.1COMPAT "
                   "MESA_EXTENSION_OVERRIDE='-GL_ARB_depth_clamp -GL_NV_depth_clamp'"),
            125);
  EXPECT_THAT(err, HasSubstr("needs depth_clamp"));
  EXPECT_EQ(Replay("gl:99"), 125);

  Reduce("samples.implicit.depth_stencil", {"--driver", "gles:zink"});
  Build();
  EXPECT_EQ(RunProgram("llvmpipe"), 125);
  EXPECT_THAT(out, HasSubstr("GL_EXT_multisampled_render_to_texture2"));
}

TEST_F(Reproducer, BehindACommandHasTheCallsThatWentIn) {
  Reduce("window.clear.masked.rect",
         {"--driver-command", ShellCommand({kBrokenGlDriver, "--device", "window_clear"})});
  EXPECT_THAT(out, HasSubstr("with a pbuffer in place of the window; it has not been run"));
  EXPECT_EQ(Shell(ShellCommand(
                {kBrokenGlDriver, "--device", "window_clear", "--replay", "bug/frame.json"})),
            1);
  EXPECT_EQ(Replay("osmesa:llvmpipe"), 0);
  Build();
  EXPECT_EQ(RunProgram("llvmpipe"), 0) << out;
}

TEST_F(Reproducer, WithAnInjectedFaultHasTheFaultyCalls) {
  Reduce("world.box.z-fail", {"--driver", "gl:llvmpipe", "--inject", "F3"});
  EXPECT_THAT(
      out, HasSubstr("with the fault in its calls; built and run here, it exited with status 1"));
  EXPECT_EQ(Replay("gl:llvmpipe"), 0);
}

TEST_F(Reproducer, OfVulkanIsACaptureThatReplays) {
  Reduce("transfer.copy.whole.depth", {"--driver", "vulkan:lavapipe"});
  EXPECT_THAT(out, HasSubstr("Capture:     capture.gfxr"));
  EXPECT_THAT(out, HasSubstr("- Copying Data Between Images: "));
  EXPECT_EQ(Replay("vulkan:lavapipe"), 1);
  EXPECT_EQ(Replay("vulkan:swiftshader"), 0);
  EXPECT_EQ(Shell("gfxrecon-replay bug/capture.gfxr"), 0) << out << err;
  Shell("gfxrecon-convert --output stdout bug/capture.gfxr");
  EXPECT_THAT(out, HasSubstr("\"vkCmdCopyImage\""));

  EXPECT_EQ(Shell("PATH=/nowhere " + ShellCommand({program, "reduce", "bug/frame.json", "--driver",
                                                   "vulkan:lavapipe", "--no-diagnosis"})),
            0)
      << err;
  EXPECT_THAT(out, HasSubstr("Capture:     none, as gfxreconstruct is not installed\n"));
}

TEST_F(Reproducer, OfDirect3dIsATraceThatReplays) {
  Reduce("depth.range.empty.d3d11", {"--driver", "d3d11"});
  EXPECT_THAT(out, HasSubstr("Capture:     capture.trace"));
  EXPECT_EQ(Shell(ShellCommand({GNOMON_SOURCE_DIR "/cmake/test/with_display", "glretrace",
                                "--verbose", "bug/capture.trace"})),
            0)
      << err;
  EXPECT_THAT(out, HasSubstr("{0.25, 0.25099")) << "the widened depth range";
}

// Frames that no device here fails, for the calls and the ways of reading that those bugs lack.
struct RecordedCase {
  const char* name;
  Plane plane;
  RecordMode mode = RecordMode::kLean;
};

class Recorded : public Reproducer {
 protected:
  // Expects what the judge permits in the plane of the last capture that has it.
  void ExpectSound(DriverClient& client, const RecordedCase& each,
                   const std::string& variables = "") {
    SCOPED_TRACE(std::string(each.name) + " " + std::string(NameOf(each.plane)));
    const auto stored = std::ranges::find(cases_, each.name, &Case::name);
    ASSERT_NE(stored, cases_.end());
    const Frame frame = BuildFrame(*stored);
    const DeviceProfile& profile = client.info().profile;
    Captures captures = client.Run(frame).captures;
    const std::vector<const Capture*> asked = CapturesIn(frame);
    std::size_t number = asked.size();
    for (std::size_t i = 0; i < asked.size(); ++i) {
      if (asked[i]->planes.Has(each.plane)) number = i;
    }
    ASSERT_LT(number, captures.size());
    const Rect bounds = BoundsOf(frame, *asked[number]);
    Outcome outcome;
    outcome.actual = std::move(captures);
    outcome.findings = {{.capture = number,
                         .plane = each.plane,
                         .wrong_pixels = 1,
                         .marks = Image<PixelMark>::Filled(bounds.width, bounds.height)}};
    const ExpectedPlane expected = OwnExpectation(frame, profile, outcome, 64);
    ASSERT_FALSE(expected.regions.empty());

    const DriverReply reply = client.Record({frame, each.mode, expected});
    ASSERT_FALSE(reply.failure) << reply.failure->message;
    EXPECT_EQ(reply.recording.failed, each.mode == RecordMode::kDry);
    EXPECT_THAT(reply.recording.excerpt, Not(testing::ContainsRegex("[( ]0x[0-9a-f]{4}[,)]")))
        << "an enumerator has no name";
    create_directory(scratch.path() / "bug");
    scratch.Write("bug/repro.c", reply.recording.program);
    Build();
    EXPECT_EQ(RunProgram("llvmpipe", variables), 0) << out;
    EXPECT_THAT(out, HasSubstr("\nok at "));
  }

  static DriverClient Start(const char* driver, const Environment& variables = {}) {
    DriverLaunch launch = LaunchFor(driver, GNOMON_BINARY_DIR);
    launch.environment = variables;
    return {launch, std::chrono::minutes(1)};
  }

 private:
  std::vector<Case> cases_ = Catalogue(GNOMON_SOURCE_DIR "/conformance/scenes");
};

TEST_F(Recorded, EachKindOfCallAndOfReadbackPassesOnLlvmpipe) {
  using enum Plane;
  DriverClient client = Start("osmesa:llvmpipe");
  for (const RecordedCase& each :
       std::vector<RecordedCase>{{"pairs.core.00", kStencil, RecordMode::kWhole},
                                 {"engine.interrupted.pass_break", kColor, RecordMode::kDry},
                                 {"buffer.rewritten.reset", kStencil},
                                 {"shading.perspective.two_textures", kColor},
                                 {"path.core_profile.fetch.depth.d24s8", kColor},
                                 {"samples.4.coverage", kDepth},
                                 {"transfer.copy.samples", kStencil},
                                 {"transfer.upload.layers.d32fs8", kDepth},
                                 {"transfer.readback.texture.d32fs8", kStencil},
                                 {"window.readback.buffer", kDepth},
                                 {"window.blit.from.depth_stencil", kStencil},
                                 {"pass.area.discard", kStencil}}) {
    ExpectSound(client, each);
  }
}

TEST_F(Recorded, StencilIsReadByBitPlanesOnBareEs2) {
  DriverClient client = Start("gles:llvmpipe", {{"MESA_GLES_VERSION_OVERRIDE", "2.0"},
                                                {"MESA_EXTENSION_MAX_YEAR", "2007"}});
  ASSERT_TRUE(client.info().bit_planes);
  ExpectSound(client, {"pairs.core.00", Plane::kStencil},
              "MESA_GLES_VERSION_OVERRIDE=2.0 MESA_EXTENSION_MAX_YEAR=2007");
}

}  // namespace
}  // namespace gnomon

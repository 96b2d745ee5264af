// The real drivers as programs: how they start, and what they say of themselves.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "conformance/run/device/known_drivers.h"
#include "conformance/run/device/test_support.h"
#include "drivers/protocol/frame_file.h"
#include "reference/base/scratch_folder.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

using namespace std::chrono_literals;
using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Gt;
using ::testing::HasSubstr;
using ::testing::Pair;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

DriverClient Start(std::string_view name,
                   const std::map<std::string, std::string>& variables = {}) {
  DriverLaunch launch = LaunchFor(name, GNOMON_BINARY_DIR);
  launch.environment = variables;
  return {launch, 120s};
}

auto IsUnavailable(const char* reason) {
  return ThrowsMessage<DeviceUnavailable>(HasSubstr(reason));
}

Frame RandomTriangles() {
  std::mt19937 random(1);
  std::vector<float> vertices(4UL * 90);
  for (float& each : vertices) each = static_cast<float>(random() % 3000) / 1000 - 1;
  const State state{
      .depth = {.test = true},
      .stencil = {.test = true, .front = {.on_depth_fail = StencilOp::kIncrementWrap}}};
  return {.target = {67, 33},
          .buffers = {{vertices}},
          .commands = {Capture{"start", {.stencil = true}}, Marker{"stencil"}, SetState{state},
                       Draw{.count = 90},
                       Capture{"end", {.color = true, .depth = true, .stencil = true}}}};
}

TEST(KnownDrivers, TheReferenceDriverIsTheOracle) {
  const Frame frame = RandomTriangles();
  for (const char* threads : {"", "1", "3"}) {
    DriverClient client = Start("reference", {{"GNOMON_THREADS", threads}});
    EXPECT_EQ(client.info().profile, OracleProfile());
    EXPECT_EQ(client.Run(frame).captures, Rasterize(frame));
  }
  EXPECT_THAT([] { Start("reference", {{"GNOMON_THREADS", "2x"}}); }, IsUnavailable("not \"2x\""));
}

TEST(KnownDrivers, OsMesaNamesTheRendererAndTheLibraryThatItLoaded) {
  for (const std::string renderer : {"llvmpipe", "softpipe"}) {
    const DeviceInfo info = Start("osmesa:" + renderer).info();
    EXPECT_THAT(info.renderer, StartsWith(renderer));
    EXPECT_THAT(info.driver_version, HasSubstr("Mesa"));
    EXPECT_THAT(info.library, HasSubstr("libOSMesa"));
    EXPECT_TRUE(info.software);
    EXPECT_EQ(info.profile.api, Api::kOpenGl);
    EXPECT_EQ(info.profile.subpixel_bits, renderer == "llvmpipe" ? 8 : 4);
  }
}

TEST(KnownDrivers, OsMesaReportsOnlyTheCapabilitiesThatItHas) {
  const DriverClient client = Start("osmesa", {{"MESA_EXTENSION_OVERRIDE", "-GL_ARB_depth_clamp"}});
  EXPECT_THAT(client.info().profile.capabilities, Contains(Capability::kDepthClamp).Times(0));
}

TEST(KnownDrivers, TheUsersChoiceOfRendererStands) {
  EXPECT_EQ(Start("osmesa", {{"GALLIUM_DRIVER", "softpipe"}}).info().renderer, "softpipe");
  EXPECT_THAT([] { Start("osmesa:llvmpipe", {{"GALLIUM_DRIVER", "softpipe"}}); },
              IsUnavailable("GALLIUM_DRIVER selects softpipe, not llvmpipe"));
  EXPECT_THAT([] { Start("osmesa", {{"GALLIUM_DRIVER", "absent"}}); },
              IsUnavailable("GALLIUM_DRIVER asks for absent"));
  EXPECT_THAT([] { Start("osmesa:absent"); }, IsUnavailable("llvmpipe and softpipe, not absent"));
}

TEST(KnownDrivers, ANumberPastTheLastDeviceIsToldFromADeviceThatDoesNotWork) {
  for (const KnownDriver& driver : KnownDrivers()) {
    if (!driver.numbered) continue;
    EXPECT_THROW(Start(std::string(driver.name) + ":99"), NoSuchDevice) << driver.name;
  }
}

TEST(KnownDrivers, EachTimesTheSpansOfAFrame) {
  for (const KnownDriver& driver : KnownDrivers()) {
    const std::string_view name = driver.name;
    const DriverReply reply = Start(name).Time(RandomTriangles(), 3);
    EXPECT_EQ(reply.timings.size(), 3) << name;
    EXPECT_THAT(reply.timings, Each(ElementsAre(Pair("stencil", Gt(0))))) << name;
  }
}

std::string RunAlone(std::string_view name, const std::vector<std::string>& arguments) {
  std::vector<std::string> command = LaunchFor(name, GNOMON_BINARY_DIR).command;
  command.insert(command.end(), arguments.begin(), arguments.end());
  return TranscriptOf(command);
}

TEST(KnownDrivers, EachReplaysAFrameFileAlone) {
  const ScratchFolder folder;
  const std::string path = folder.Write("frame.json", FrameText(RandomTriangles())).string();
  for (const KnownDriver& driver : KnownDrivers()) {
    const std::string_view name = driver.name;
    EXPECT_THAT(RunAlone(name, {"--replay", path}),
                AllOf(HasSubstr(", 2211 pixels of 165"), HasSubstr("exited with status 0")));
  }
  EXPECT_THAT(RunAlone("reference", {"--replay", path + "x"}),
              AllOf(HasSubstr("frame.jsonx: cannot read"), HasSubstr("status 2")));
  EXPECT_THAT(RunAlone("reference", {"--replay"}),
              HasSubstr("needs a value\nexited with status 2"));
}

}  // namespace
}  // namespace gnomon

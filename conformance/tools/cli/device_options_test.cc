// Which device runs, how it is started, and what the results say of it.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "conformance/tools/cli/program_test.h"

namespace gnomon {
namespace {

using nlohmann::json;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kCase = "buffer.index16";
constexpr const char* kForwardingFolder = GNOMON_BINARY_DIR "/windows/x86_64/forwarding";

class DeviceOptions : public ProgramTest {
 protected:
  // The variables are for `env`.
  int GnomonWith(Words variables, const Words& arguments) {
    variables.insert(variables.begin(), "env");
    variables.push_back(program);
    variables.insert(variables.end(), arguments.begin(), arguments.end());
    return Shell(ShellCommand(variables));
  }

  json Results() const { return json::parse(Contents("gnomon-out/results.json")); }

  // A program that writes its arguments and its environment to `seen`, and fails unless it is asked
  // for its version.
  std::filesystem::path Recorder(const std::string& name) const {
    create_directories((scratch.path() / name).parent_path());
    const auto path =
        scratch.Write(name, "#!/bin/sh\n{ echo \"$0 $*\"; env; } >seen\n[ \"$1\" = --version ]\n");
    permissions(path, std::filesystem::perms::owner_all);
    return path;
  }
};

TEST_F(DeviceOptions, AnotherDeviceThanExpectedIsNotJudged) {
  const auto run = [&](const char* pattern) {
    return Gnomon({"run", kCase, "--driver", "osmesa:softpipe", "--expect-device", pattern});
  };
  EXPECT_EQ(run("llvmpipe|RADV"), 125);
  EXPECT_THAT(err, HasSubstr("opened softpipe"));
  EXPECT_FALSE(exists(scratch.path() / "gnomon-out"));
  EXPECT_EQ(run("("), 2);
  EXPECT_EQ(run("^softpipe$"), 0);
  EXPECT_EQ(run("Mesa 2.*libOSMesa.*software"), 0);
}

TEST_F(DeviceOptions, AKnownFailureIsNamedAndStillFails) {
  EXPECT_EQ(Gnomon({"run", "ties.shared.long_edge", kCase, "--driver", "osmesa:softpipe"}), 1);
  EXPECT_THAT(out, HasSubstr("Known on this device: Cracks on shared edges."));
  EXPECT_THAT(out, HasSubstr("1 of 1 failures are known"));
  EXPECT_THAT(Contents("gnomon-out/index.html"), HasSubstr("Known on this device: Cracks"));
  EXPECT_EQ(
      Gnomon({"run", "ties.shared.long_edge", "--driver", "osmesa:softpipe", "--inject", "F23"}),
      1);
  EXPECT_THAT(out, Not(HasSubstr("on this device")));
}

TEST_F(DeviceOptions, TheExampleDriverIsJudgedLikeAnyOther) {
  const Frame frame{
      .target = {5, 3},
      .commands = {Clear{.stencil = 0x3c, .rect = Rect{1, 0, 3, 2}, .stencil_mask = 0x0f},
                   Capture{"end", {.stencil = true}}}};
  scratch.Write("clear.json", FrameText(frame));
  const std::string example = ShellCommand({GNOMON_BINARY_DIR "/tests/example_driver"});
  EXPECT_EQ(Gnomon({"run", "clear.json", "--driver-command", example}), 0) << err;
  EXPECT_EQ(Gnomon({"run", "clear.json", "--driver-command", example, "--inject", "F15"}), 1);
  EXPECT_EQ(Gnomon({"run", kCase, "--driver-command", example}), 1);
  EXPECT_THAT(out, HasSubstr("the example cannot do this"));
}

TEST_F(DeviceOptions, TheUsersWineVariablesStand) {
  const Words variables{"WINE=" + Recorder("my-wine").string(), "WINEPREFIX=/my/prefix",
                        "DISPLAY=:none", "WINEDLLOVERRIDES=d3d9=b"};
  EXPECT_EQ(GnomonWith(variables, {"run", kCase, "--driver", "d3d9:1"}), 125);
  for (const std::string& variable : variables)
    EXPECT_THAT(Contents("seen"), HasSubstr("\n" + variable + "\n"));
  EXPECT_THAT(Contents("seen"), HasSubstr("x86_64/gnomon-driver-d3d9.exe --device 1\n"));
  EXPECT_EQ(GnomonWith({"WINE=absent-wine"}, {"run", kCase, "--driver", "wgl"}), 125);
  EXPECT_THAT(err, HasSubstr("cannot start absent-wine"));
}

TEST_F(DeviceOptions, UnderWslADriverStartsDirectlyAndDirect3d8IsThe32BitOne) {
  RemoveRealDrivers();
  Recorder("windows/i686/gnomon-driver-d3d8.exe");
  EXPECT_EQ(GnomonWith({"-u", "WINE", "WSL_INTEROP=x", "WSLENV=MINE"},
                       {"run", kCase, "--driver", "d3d8", "--dll-dir", "/dlls"}),
            125);
  EXPECT_THAT(Contents("seen"), HasSubstr("i686/gnomon-driver-d3d8.exe \n"));
  EXPECT_THAT(Contents("seen"), HasSubstr("GNOMON_DLL_DIR=/dlls\n"));
  EXPECT_THAT(Contents("seen"), HasSubstr("WSLENV=MINE:GNOMON_DLL_DIR/p:"));
}

TEST_F(DeviceOptions, UnderWslADriverGetsTheTimerAndDxvksSettings) {
  RemoveRealDrivers();
  Recorder("windows/x86_64/gnomon-driver-d3d9.exe");
  EXPECT_EQ(
      GnomonWith({"-u", "WINE", "WSL_INTEROP=x", "WSLENV=DXVK_LOG_PATH/p", "GNOMON_TIMER=wall"},
                 {"run", kCase, "--driver", "d3d9"}),
      125);
  EXPECT_THAT(Contents("seen"),
              HasSubstr("\nWSLENV=DXVK_LOG_PATH/p:GNOMON_TIMER:DXVK_CONFIG:DXVK_STATE_CACHE:"
                        "DXVK_SHADER_CACHE:DXVK_LOG_LEVEL:VKD3D_SHADER_CACHE_PATH\n"));
}

TEST_F(DeviceOptions, DxvkKeepsNoFilesUnlessTheUserAsks) {
  Words variables{"WINE=" + Recorder("my-wine").string(),
                  "WINEPREFIX=/my/prefix",
                  "DISPLAY=:none",
                  "DXVK_STATE_CACHE=",
                  "DXVK_SHADER_CACHE=",
                  "DXVK_LOG_PATH="};
  EXPECT_EQ(GnomonWith(variables, {"run", kCase, "--driver", "d3d9"}), 125);
  for (const char* line :
       {"\nDXVK_STATE_CACHE=0\n", "\nDXVK_SHADER_CACHE=0\n", "\nDXVK_LOG_PATH=none\n"})
    EXPECT_THAT(Contents("seen"), HasSubstr(line));
  variables.emplace_back("DXVK_STATE_CACHE=1");
  EXPECT_EQ(GnomonWith(variables, {"run", kCase, "--driver", "d3d9"}), 125);
  EXPECT_THAT(Contents("seen"), HasSubstr("\nDXVK_STATE_CACHE=1\n"));
}

TEST_F(DeviceOptions, AUsersDllIsTestedOnlyIfItReallyLoads) {
  std::filesystem::copy(kForwardingFolder, scratch.path() / "my dxvk é");
  const Words run{"run", kCase, "--driver", "d3d9", "--dll-dir", "my dxvk é"};
  ASSERT_EQ(GnomonWith({"LC_ALL=C"}, run), 0) << err;
  EXPECT_THAT(Results()["device"]["library"].get<std::string>(), EndsWith("my dxvk é\\d3d9.dll"));
  EXPECT_THAT(Results()["cases"][0]["log"].get<std::string>(), HasSubstr("forwarding"));
  EXPECT_TRUE(Results()["device"]["wine"].is_string());
  EXPECT_THAT(out, HasSubstr("under Wine"));

  EXPECT_EQ(GnomonWith({"WINEDLLOVERRIDES=mscoree,mshtml=;d3d9=b"}, run), 125);
  EXPECT_THAT(err, HasSubstr("d3d9.dll"));
  EXPECT_EQ(Gnomon({"run", kCase, "--driver", "d3d11", "--dll-dir", "my dxvk é"}), 125);
  EXPECT_EQ(Gnomon({"run", kCase, "--driver", "vulkan", "--dll-dir", "my dxvk é"}), 2);
}

TEST_F(DeviceOptions, ADllMayHaveDebiansNameAndItsBuildIsPartOfTheDevice) {
  const std::string dll = ReadFile(std::filesystem::path(kForwardingFolder) / "d3d9.dll");
  create_directories(scratch.path() / "dlls");
  const auto version_of = [&](const std::string& bytes) {
    scratch.Write("dlls/d3d9.dll.so", bytes);
    EXPECT_EQ(Gnomon({"run", kCase, "--driver", "d3d9", "--dll-dir", "dlls"}), 0) << err;
    EXPECT_THAT(Results()["device"]["library"].get<std::string>(), EndsWith("dlls\\d3d9.dll.so"));
    EXPECT_THAT(Results()["cases"][0]["log"].get<std::string>(), HasSubstr("forwarding"));
    return Results()["device"]["driver_version"].get<std::string>();
  };
  const std::string first = version_of(dll);
  EXPECT_NE(version_of(dll + "another build"), first);
  EXPECT_EQ(version_of(dll), first);
  EXPECT_EQ(FilesIn(scratch.path() / "dlls").size(), 1);

  scratch.Write("dlls/d3d9.dll.so", "no library");
  EXPECT_EQ(Gnomon({"run", kCase, "--driver", "d3d9", "--dll-dir", "dlls"}), 125);
  EXPECT_THAT(err, HasSubstr("dlls\\d3d9.dll.so: error"));
}

// vkd3d-proton is a d3d12.dll and a d3d12core.dll. Any library can stand for the latter here.
TEST_F(DeviceOptions, AUsersDirect3d12IsNamedWithItsCoreAndWhatItDrawsWith) {
  std::filesystem::copy(kForwardingFolder, scratch.path() / "dlls");
  const auto version = [&] {
    EXPECT_EQ(Gnomon({"run", kCase, "--driver", "d3d12", "--dll-dir", "dlls"}), 0) << err;
    EXPECT_THAT(Results()["device"]["library"].get<std::string>(), EndsWith("dlls\\d3d12.dll"));
    return Results()["device"]["driver_version"].get<std::string>();
  };
  const std::string alone = version();
  EXPECT_THAT(alone, testing::ContainsRegex("^vkd3d [0-9.]+ build .* on llvmpipe Mesa"));
  std::filesystem::copy(scratch.path() / "dlls/d3d9.dll", scratch.path() / "dlls/d3d12core.dll");
  EXPECT_NE(version(), alone);
}

// Wine 8 has none, so the forwarding d3d12.dll adds them.
TEST_F(DeviceOptions, Direct3d12UsesRenderPassesWhereTheyAreOffered) {
  scratch.Write("resolve.json", R"({
    "version": 1, "target": {"width": 8, "height": 8, "samples": 4},
    "surfaces": [{"width": 8, "height": 8, "kind": "color"}],
    "commands": [
      {"begin_pass": {"clear_color": [0, 1, 0, 1], "color": {
        "view": {"surface": "target_color"}, "load": "clear", "store": "discard",
        "resolve": {"surface": 0}}}},
      {"end_pass": {}},
      {"capture": {"name": "resolved", "from": {"surface": 0}, "planes": ["color"]}}]})");
  ASSERT_EQ(
      Gnomon({"run", "pass.ends.*", "pass.no_draw.*", "pass.clear_between.*", "pass.in_turn.*",
              "pass.read_only.both", "pass.no_color", "pass.color_alone", "resolve.json",
              "--driver", "d3d12", "--dll-dir", kForwardingFolder, "--jobs", "1"}),
      0)
      << out << err;
  EXPECT_THAT(out, HasSubstr(", render passes"));
  const json results = Results();
  for (const json& each : results["cases"]) {
    EXPECT_THAT(each["log"].get<std::string>(), HasSubstr("BeginRenderPass")) << each["name"];
  }
}

TEST_F(DeviceOptions, EveryDeviceOfCiIsAvailable) {
  ASSERT_EQ(Gnomon({"devices", "--json"}), 0);
  Words available;
  for (const json& device : json::parse(out)) {
    if (device.at("available")) available.push_back(device.at("name"));
  }
  EXPECT_THAT(available,
              testing::IsSupersetOf({"osmesa:llvmpipe", "osmesa:softpipe", "gl", "gles", "gl:zink",
                                     "vulkan:lavapipe", "vulkan:swiftshader", "d3d8", "d3d9",
                                     "d3d11", "d3d12", "wgl", "winvulkan:lavapipe"}))
      << out;
}

}  // namespace
}  // namespace gnomon

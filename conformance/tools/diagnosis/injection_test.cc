// The listed faults in front of every real driver.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "conformance/cases/catalogue.h"
#include "conformance/cases/faults/fault.h"
#include "conformance/judge/judge.h"
#include "conformance/run/device/known_drivers.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

using namespace std::chrono_literals;

struct Expected {
  std::string device;
  std::vector<std::string> out_of_reach;  // Faults in what the device lacks.
};

// Which surfaces, passes and transfers a device has depends on its formats, so for F41 to F60 it is
// asked: a fault is out of reach if the device declines or fails each case that could show it.
constexpr std::size_t kFaultsWithoutMemory = 60;
bool MustReach(std::size_t number) { return number <= 40 || number > kFaultsWithoutMemory; }

enum class Catch : std::uint8_t { kOutOfReach, kMissed, kCaught };

// Whether a case that the device passes fails under the fault. The oracle picks those worth trying.
Catch TryToCatch(const Fault& fault, const std::vector<Frame>& frames, DriverClient& client) {
  const DeviceProfile& profile = client.info().profile;
  Catch found = Catch::kOutOfReach;
  for (const Frame& frame : frames) {
    const auto fails = [&](const Captures& captures) {
      return Judge(frame, profile, captures).Fails();
    };
    const Frame faulty = fault.rewrite(frame);
    if (faulty == frame || WhyUnsupported(faulty, profile) ||
        !fails(Rasterize(faulty, OptionsLike(profile)))) {
      continue;
    }
    const DriverReply sound = client.Run(frame);
    const DriverReply broken = client.Run(faulty);
    if (sound.failure || broken.failure || fails(sound.captures)) continue;
    if (fails(broken.captures)) return Catch::kCaught;
    found = Catch::kMissed;
  }
  return found;
}

// The shortest come first.
std::vector<Frame> FramesThatRun(const std::vector<Case>& cases, const DeviceProfile& profile) {
  std::vector<Frame> frames;
  for (const Case& each : cases) {
    Frame frame = each.build();
    if (!WhyUnsupported(frame, profile)) frames.push_back(std::move(frame));
  }
  std::ranges::stable_sort(frames, {}, [](const Frame& frame) { return frame.commands.size(); });
  return frames;
}

class Injection : public ::testing::TestWithParam<Expected> {};

TEST_P(Injection, EveryListedFaultInWhatTheDeviceHasIsCaught) {
  DriverClient client(LaunchFor(GetParam().device, GNOMON_BINARY_DIR), 120s);
  const std::vector<Frame> lattice = FramesThatRun(LatticeCases(), client.info().profile);
  const std::vector<Frame> histories = FramesThatRun(HistoryCases(), client.info().profile);

  std::vector<std::string> missed;
  for (std::size_t number = 1; const Fault& fault : ListedFaults()) {
    const Catch found =
        TryToCatch(fault, number > kFaultsWithoutMemory ? histories : lattice, client);
    const bool must_reach = MustReach(number++);
    if (found == Catch::kMissed || (found == Catch::kOutOfReach && must_reach))
      missed.push_back(fault.name);
  }
  EXPECT_EQ(missed, GetParam().out_of_reach);
}

// F1 to F7 need two-sided stencil, and F6 a write mask for each face. F13 needs a reference above
// 255, which Vulkan leaves undefined. F32 needs depth bounds, F33 to F35 bias, and F36 and F37
// clamp. F61 to F63 cull blocks with the scissor, and F64 needs two-sided stencil.
INSTANTIATE_TEST_SUITE_P(
    Devices, Injection,
    ::testing::Values(Expected{"osmesa:llvmpipe", {"F32"}}, Expected{"osmesa:softpipe", {}},
                      Expected{"gl:llvmpipe", {"F32"}}, Expected{"gles:llvmpipe", {"F32"}},
                      Expected{"gl:zink", {"F32"}}, Expected{"wgl", {"F32"}},
                      // lavapipe's copy of one aspect takes the other along, which undoes F51.
                      Expected{"vulkan:lavapipe", {"F13", "F32", "F51"}},
                      Expected{"vulkan:swiftshader", {"F13"}}, Expected{"d3d11", {"F6", "F32"}},
                      Expected{"winvulkan:lavapipe", {"F13", "F32", "F51"}},
                      Expected{"d3d12", {"F6", "F32", "F51"}},
                      Expected{"d3d9", {"F6", "F32", "F36", "F37"}},
                      Expected{"d3d8",
                               {"F1", "F2", "F3", "F5", "F6", "F7", "F32", "F33", "F34", "F35",
                                "F36", "F37", "F61", "F62", "F63", "F64"}}),
    [](const auto& each) {
      std::string name = each.param.device;
      std::ranges::replace(name, ':', '_');
      return name;
    });

}  // namespace
}  // namespace gnomon

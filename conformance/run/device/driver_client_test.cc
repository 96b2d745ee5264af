#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <thread>

#include "conformance/os/system.h"
#include "conformance/run/device/driver_client.h"
#include "conformance/run/device/known_drivers.h"
#include "reference/base/files.h"
#include "reference/base/input_error.h"
#include "reference/base/scratch_folder.h"

namespace gnomon {
namespace {

using namespace std::chrono_literals;
using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;
using Kind = DriverFailure::Kind;

DriverLaunch Launch(const std::string& on_describe = "") {
  return {.command = {GNOMON_BINARY_DIR "/tests/misbehaving_driver"},
          .environment = {{"ON_DESCRIBE", on_describe}}};
}

Frame FrameThat(const std::string& how) {
  return {.target = {3, 2},
          .commands = {Marker{how}, Capture{"end", {.depth = true, .stencil = true}}}};
}

// Its request and its reply are both more than a pipe holds.
Frame LargeFrame() {
  Frame frame = FrameThat("behaves");
  frame.target = {256, 256};
  frame.buffers = {{std::vector<float>(1 << 16)}};
  return frame;
}

void ExpectFailure(const DriverReply& reply, Kind kind, const std::string& cause) {
  ASSERT_TRUE(reply.failure);
  EXPECT_EQ(reply.failure->kind, kind);
  EXPECT_THAT(reply.failure->message, HasSubstr(cause));
  EXPECT_TRUE(reply.captures.empty() && reply.timings.empty());
}

void ExpectWorking(DriverClient& client, const Frame& frame = FrameThat("behaves")) {
  const DriverReply reply = client.Run(frame);
  ASSERT_FALSE(reply.failure) << reply.failure->message;
  EXPECT_THAT(reply.captures.at(0).stencil.pixels, Each(7));
}

// A killed process takes a moment to go, and stays a zombie if its new parent does not reap it.
bool Ends(const std::string& pid) {
  for (int attempt = 0; attempt < 3000; ++attempt) {
    std::string status;
    std::getline(std::ifstream("/proc/" + std::to_string(std::stoi(pid)) + "/stat"), status);
    if (status.empty() || status.find(") Z") != std::string::npos) return true;
    std::this_thread::sleep_for(10ms);
  }
  return false;
}

TEST(DriverClient, ACrashOrRubbishCostsOneRequest) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"crash", "the driver was killed by signal 15 (Terminated)"},
      {"exit", "the driver exited with status 3"},
      {"banner", "but found \"Welcome to the board"},
      {"huge", "a message of 1073741823 bytes passes the limit"},
      {"not_cbor", "parse error at byte 1"},
      {"twice", "more bytes follow it"},
      {"stale", "it has the id"},
      {"wrong_kind", "it answers another kind of request"},
      {"no_captures", "it has 0 captures, not 1"},
      {"wrong_name", "capture end has another name"},
      {"wrong_size", "the stencil plane of capture end is 2 by 3, not 3 by 2"},
      {"few_pixels", "6 pixels, but it has 5"},
      {"no_stencil", "the stencil plane of capture end is missing"},
      {"no_depth", "the depth plane of capture end is missing"},
      {"extra_color", "the color plane of capture end was not asked for"},
      {"top_bit", "more than 24 bits"},
  };
  DriverClient client(Launch(), 60s);
  for (const auto& [how, cause] : faults) {
    SCOPED_TRACE(how);
    ExpectFailure(client.Run(FrameThat(how)), Kind::kCrash, cause);
    ExpectWorking(client);
  }
}

class Hangs : public ::testing::TestWithParam<std::string> {};

TEST_P(Hangs, CostOneRequest) {
  DriverClient client(Launch(), 2s);
  const DriverReply reply = client.Run(FrameThat(GetParam()));
  ExpectFailure(reply, Kind::kTimeout, "the driver did not answer within 2 s");
  if (GetParam() == "hang") {
    EXPECT_TRUE(Ends(reply.log));
  }
  ExpectWorking(client);
}

INSTANTIATE_TEST_SUITE_P(DriverClient, Hangs, ::testing::Values("hang", "close", "half", "babble"),
                         [](const auto& each) { return each.param; });

TEST(DriverClient, WritingToADriverThatNoLongerReadsTimesOut) {
  DriverClient client(Launch("then_hang"), 2s);
  ExpectFailure(client.Run(LargeFrame()), Kind::kTimeout, "did not answer");
}

TEST(DriverClient, WritingToADeadDriverIsACrashAndNoSignal) {
  DriverClient client(Launch("then_exit"), 60s);
  ExpectFailure(client.Run(LargeFrame()), Kind::kCrash, "exited with status 4");
}

TEST(DriverClient, AnErrorBringsANewProcessThatMustFindTheSameDevice) {
  DriverClient client(Launch("pid"), 60s);
  ExpectFailure(client.Run(FrameThat("error")), Kind::kError, "out of memory");
  ExpectFailure(client.Run(FrameThat("behaves")), Kind::kCrash, "another device than before");
}

TEST(DriverClient, AFrameThatIsSentAheadSharesNeitherLogNorFateWithTheOneBefore) {
  DriverClient client(Launch(), 60s);
  const std::vector<Frame> frames{FrameThat("behaves"), FrameThat("print"), FrameThat("exit"),
                                  LargeFrame(),         FrameThat("error"), LargeFrame(),
                                  FrameThat("behaves")};
  std::vector<PendingReply> pending;
  pending.reserve(frames.size());
  for (const Frame& frame : frames) pending.push_back(client.Post(frame));
  std::vector<std::optional<Kind>> failures;
  std::vector<std::string> logs;
  std::vector<std::uint64_t> processes;
  for (const PendingReply& each : pending) {
    const DriverReply reply = each();
    failures.push_back(reply.failure ? std::optional(reply.failure->kind) : std::nullopt);
    logs.push_back(reply.log);
    processes.push_back(reply.process);
  }
  constexpr auto kNone = std::nullopt;
  EXPECT_THAT(failures, ElementsAre(kNone, kNone, Kind::kCrash, kNone, Kind::kError, kNone, kNone));
  EXPECT_THAT(logs, ElementsAre("", HasSubstr("on standard output"), "", "", "", "", ""));
  const std::uint64_t n = processes.front();
  EXPECT_THAT(processes, ElementsAre(n, n, n, n + 1, n + 1, n + 2, n + 2));
}

TEST(DriverClient, TheNextFrameIsSentBeforeItIsAskedForAndMayBeDropped) {
  const ScratchFolder folder;
  const std::string sent = folder.path() / "sent";
  DriverClient client({.command = {"sh", "-c", R"(tee "$0" | "$1")", sent, Launch().command[0]}},
                      60s);
  const Frame first = FrameThat("behaves");
  const Frame second = FrameThat("ahead");
  {
    const PendingReply asked = client.Post(first);
    const PendingReply dropped = client.Post(second);
    EXPECT_FALSE(asked().failure);
  }
  EXPECT_EQ(client.Stop(), "");
  EXPECT_THAT(ReadFile(sent), HasSubstr("ahead"));
  {
    const PendingReply asked = client.Post(first);
    const PendingReply dropped = client.Post(second);
    EXPECT_FALSE(asked().failure);
  }
  ExpectWorking(client);
}

TEST(DriverClient, LastWordsAreKeptThoughAFrameWasSentAheadButNotTheComplaintAboutThat) {
  // Whatever the driver prints comes at its end, between two other lines.
  const std::string script = R"(exec 3>&1; said=$("$0" 2>&1 >&3)
      printf 'closing\ndriver: %s\r\nclosed\n' "$said" >&2)";
  DriverClient client({.command = {"sh", "-c", script, Launch().command[0]}}, 60s);
  const Frame failing = FrameThat("error");
  const Frame sound = FrameThat("behaves");
  const PendingReply first = client.Post(failing);
  const PendingReply second = client.Post(sound);
  const PendingReply never_asked = client.Post(sound);
  EXPECT_EQ(first().log, "closing\nclosed\n");
  EXPECT_EQ(second().log, "");
  EXPECT_EQ(client.Stop(), "closing\nclosed\n");
}

TEST(DriverClient, DepthMayBeMissingWhereTheProfileSaysSo) {
  DriverClient client(Launch("no_depth"), 60s);
  ExpectWorking(client, FrameThat("no_depth"));
}

TEST(DriverClient, AFloatDepthOfMinusZeroIsZero) {
  DriverClient client(Launch(), 60s);
  Frame frame = FrameThat("top_bit");
  frame.target.depth_format = DepthFormat::kD32FS8;
  EXPECT_THAT(client.Run(frame).captures.at(0).depth.pixels, Each(0));
}

TEST(DriverClient, TimingsMustCoverEveryIterationAndSpan) {
  DriverClient client(Launch(), 60s);
  ExpectFailure(client.Time(FrameThat("few_timings"), 2), Kind::kCrash, "1 timings, not 2");
  ExpectFailure(client.Time(FrameThat("no_span"), 2), Kind::kCrash, "lacks the span no_span");
  const SpanSeconds spans{{"fill", 0.5}};
  EXPECT_THAT(client.Time(FrameThat("fill"), 2).timings, ElementsAre(spans, spans));
}

TEST(DriverClient, WhatIsPrintedIsKeptWithItsRequestAndCapped) {
  DriverClient client(Launch(), 60s);
  EXPECT_EQ(client.Run(FrameThat("print")).log, "caf\xef\xbf\xbd on standard output\n");
  const DriverReply flood = client.Run(FrameThat("flood"));
  EXPECT_FALSE(flood.failure);
  EXPECT_THAT(flood.log, AllOf(StartsWith("first"), HasSubstr("bytes left out"), EndsWith("last")));
  EXPECT_LT(flood.log.size(), 70000);
  EXPECT_EQ(client.Run(FrameThat("behaves")).log, "");
}

TEST(DriverClient, ADriverThatCannotDescribeADeviceIsUnavailable) {
  const auto starting = [](const DriverLaunch& launch) {
    return [=] { const DriverClient client(launch, 60s); };
  };
  const auto unavailable = [](const char* reason) {
    return ThrowsMessage<DeviceUnavailable>(HasSubstr(reason));
  };
  EXPECT_THAT(starting({.command = {GNOMON_BINARY_DIR "/absent"}}), unavailable("No such file"));
  EXPECT_THAT(starting(Launch("nonsense")), unavailable("subpixel_bits"));
  EXPECT_THAT(starting({.command = {"sh", "-c", "exec >&2; echo one; echo no libGL; exit 127"}}),
              unavailable("exited with status 127; it printed: no libGL"));
}

TEST(DriverClient, TheUsersEnvironmentIsNeverOverridden) {
  DriverLaunch launch = Launch();
  launch.environment["RENDERER"] = "ours";
  EXPECT_EQ(DriverClient(launch, 60s).info().renderer, "test ours");
  setenv("RENDERER", "theirs", 1);
  EXPECT_EQ(DriverClient(launch, 60s).info().renderer, "test theirs");
  unsetenv("RENDERER");
}

TEST(DriverClient, ACrashIsSeenAndClearedUpThoughAHelperHoldsThePipes) {
  DriverClient client(Launch(), 60s);
  const DriverReply reply = client.Run(FrameThat("orphan"));
  ExpectFailure(reply, Kind::kCrash, "signal 15");
  EXPECT_TRUE(Ends(reply.log));
}

void DieWithAHungDriver(const std::filesystem::path& pid_file) {
  DriverClient client(Launch("pid"), 60s);
  WriteFile(pid_file, client.info().library);
  client.Run(FrameThat("then_hang"));
  std::raise(SIGKILL);
}

TEST(DriverClientDeathTest, AHungDriverDoesNotOutliveAKilledRunner) {
  const ScratchFolder folder;
  EXPECT_EXIT(DieWithAHungDriver(folder.path() / "pid"), ::testing::KilledBySignal(SIGKILL), "");
  EXPECT_TRUE(Ends(ReadFile(folder.path() / "pid")));
}

TEST(DriverClient, ClientsInThreadsDoNotDisturbEachOther) {
  std::array<std::jthread, 4> threads;
  for (std::jthread& thread : threads) {
    thread = std::jthread([] {
      DriverClient client(Launch(), 60s);
      for (int i = 0; i < 3; ++i) {
        ExpectFailure(client.Run(FrameThat("exit")), Kind::kCrash, "status 3");
        ExpectWorking(client, LargeFrame());
      }
    });
  }
}

TEST(KnownDrivers, ANameGivesTheExecutableAndTheDevice) {
  EXPECT_THAT(LaunchFor("reference", "bin").command, ElementsAre("bin/gnomon-driver-reference"));
  EXPECT_THAT(LaunchFor("osmesa:softpipe", "bin").command,
              ElementsAre("bin/gnomon-driver-osmesa", "--device", "softpipe"));
  for (const char* name : {"", "osmesa:", "mesa", "../osmesa"}) {
    EXPECT_THROW(LaunchFor(name, "bin"), InputError) << name;
  }
  EXPECT_TRUE(std::filesystem::equivalent(ProgramFolder(), GNOMON_BINARY_DIR "/tests"));
}

}  // namespace
}  // namespace gnomon

// However gnomon ends, nothing that it started or made for its own use remains.
#include <chrono>
#include <csignal>
#include <fstream>
#include <sstream>
#include <thread>

#include "conformance/tools/cli/program_test.h"
#include "reference/base/folders.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;

bool Eventually(const std::function<bool()>& holds) {
  for (int tries = 0; tries < 3000 && !holds(); ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return holds();
}

// A container may have nobody to reap a zombie.
bool HasEnded(const std::string& pid) {
  std::string line;
  return !std::getline(std::ifstream("/proc/" + pid + "/stat"), line) ||
         line.find(") Z ") != std::string::npos;
}

class Processes : public ProgramTest {
 protected:
  Processes() {
    scratch.Write("box.json", kBoxScene);
    CreateFolder(scratch.path() / "tmp");
    RemoveRealDrivers();
  }

  void Script(const fs::path& name, const std::string& text) const {
    CreateFolder((scratch.path() / name).parent_path());
    permissions(scratch.Write(name, "#!/bin/sh\n" + text + "\n"), fs::perms::owner_all);
  }

  // Sends the signal once `ready` exists, and then looks for the processes listed in `pids`.
  void ExpectNoSurvivor(const std::string& command, int signal, int status) {
    SCOPED_TRACE(command + ", signal " + std::to_string(signal));
    EXPECT_EQ(Shell("{ ulimit -c 0; TMPDIR=$PWD/tmp env --default-signal " + command +
                    " & until [ -e ready ] || ! kill -0 $!; do sleep 0.02; done; kill -" +
                    std::to_string(signal) + " $!; wait $!; }"),
              status)
        << err;
    std::istringstream pids(Contents("pids"));
    for (std::string pid; pids >> pid;) EXPECT_TRUE(Eventually([&] { return HasEnded(pid); }));
    EXPECT_TRUE(Eventually([&] { return is_empty(scratch.path() / "tmp"); }));
    for (const char* name : {"pids", "ready"}) RemoveFile(scratch.path() / name);
  }

  const std::string misbehaving = ShellCommand({GNOMON_BINARY_DIR "/tests/misbehaving_driver"});
};

TEST_F(Processes, NoHungDriverOutlivesAnyCommandUnderAnySignal) {
  // It describes its device and hangs in the first frame, beside a helper of its own.
  Script("hangs",
         "sleep 1000 & echo $$ $! >pids; { sleep 0.05; : >ready; } &\n"
         "ON_DESCRIBE=${ON_DESCRIBE-then_hang} exec " +
             misbehaving);
  Script("gnomon-driver-vulkan", "ON_DESCRIBE=hang exec ./hangs");
  const std::string device = " --driver-command ./hangs --timeout 1000";
  Words commands{"run box.json --out out" + device,
                 "fuzz --out out" + device,
                 "explain box.json" + device,
                 "reduce box.json --out out" + device,
                 "render box.json --out out" + device,
                 "render box.json --frames 2 --out out" + device,
                 "--deqp-log-filename=/dev/null" + device,
                 "devices"};
#ifdef GNOMON_HAS_VIEWER
  commands.push_back("view box.json" + device);
#endif
  for (const std::string& command : commands) {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGKILL}) {
      if (signal == SIGPIPE && command.starts_with("view")) continue;  // A browser may hang up.
      ExpectNoSurvivor("./gnomon " + command, signal, 128 + signal);
      const bool left_output = remove_all(scratch.path() / "out") > 0;
      EXPECT_TRUE(signal == SIGKILL || !left_output) << command << ", signal " << signal;
    }
  }
}

TEST_F(Processes, NorDoesOneThatIgnoresSigtermOrLeavesItsGroup) {
  Script("deaf", "trap '' TERM; echo $$ >pids; : >ready; exec sleep 1000");
  Script("inner", "echo $$ >pids; : >ready; ON_DESCRIBE=hang exec " + misbehaving);
  for (const std::string driver : {"./deaf", "timeout 1000 ./inner; :", "setsid ./inner; :"}) {
    for (const int signal : {SIGINT, SIGKILL}) {
      ExpectNoSurvivor(ShellCommand({"./gnomon", "run", "box.json", "--driver-command", driver}),
                       signal, 128 + signal);
    }
  }
}

// These stand-ins do as the real ones: Wine's server leaves the session, and lives until it is
// told.
TEST_F(Processes, NorDoWinesServerAndDisplay) {
  Script("windows/x86_64/gnomon-driver-d3d9.exe", "");
  Script("bin/Xvfb", "echo $$ >>pids; echo 99; exec sleep 1000");
  Script("bin/wineserver",
         R"(read pid <"$WINEPREFIX/server" && rm "$WINEPREFIX/server" && kill $pid)");
  Script("bin/wine", R"(case $1 in --version) exit;; wineboot) exec mkdir "$WINEPREFIX";; esac
    setsid sh -c 'echo $$ >"$WINEPREFIX/server"; echo $$ >>pids; : >ready; exec sleep 1000' &
    echo $$ >>pids
    until [ -e ready ]; do sleep 0.01; done
    exec $DRIVER)");
  const std::string environment =
      R"(-u DISPLAY -u WINEPREFIX -u WINESERVER WINE=wine XDG_CACHE_HOME=cache PATH="$PWD/bin:$PATH")";
  const std::string run = " ./gnomon run box.json --driver d3d9";
  const std::string hung = environment + " DRIVER='sleep 1000'" + run;
  for (const int signal : {SIGINT, SIGKILL}) ExpectNoSurvivor(hung, signal, 128 + signal);
  ExpectNoSurvivor(environment + " DRIVER=./gnomon-driver-reference" + run, 0, 0);
}

TEST_F(Processes, AnInterruptedSequenceLeavesTheEarlierOne) {
  ASSERT_EQ(Gnomon({"render", "box.json", "--frames", "2", "--out", "out"}), 0);
  const auto before = FilesIn(scratch.path());
  EXPECT_EQ(Shell("{ env --default-signal ./gnomon render box.json --frames 100000 --out out & "
                  "until [ -e out/.gnomon-render-unfinished/frame-00003.png ] || ! kill -0 $!; "
                  "do sleep 0.01; done; kill -s INT $!; wait $!; }"),
            128 + SIGINT);
  EXPECT_EQ(FilesIn(scratch.path()), before);
}

}  // namespace
}  // namespace gnomon

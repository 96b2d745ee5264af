#include "conformance/run/device/wine/wine_session.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <random>
#include <stdexcept>
#include <system_error>

#include "conformance/os/interruption.h"
#include "reference/base/files.h"

namespace gnomon {
namespace {

using namespace std::string_literals;
namespace fs = std::filesystem;
using namespace std::chrono_literals;

// An Xauthority entry: the family "any", then an empty address, an empty display number, the
// method and a secret, each after its length in two bytes.
std::string NewAuthority() {
  std::string entry = "\xff\xff\0\0\0\0\0\x12MIT-MAGIC-COOKIE-1\0\x10"s;
  std::random_device random;
  for (int i = 0; i < 16; ++i) entry += static_cast<char>(random());
  return entry;
}

std::string PathOf(const Descriptor& file) {
  return fmt::format("/proc/{}/fd/{}", getpid(), file.number());
}

std::string Variable(const char* name, const std::string& by_default = "") {
  const char* value = std::getenv(name);
  return value == nullptr || *value == '\0' ? by_default : value;
}

fs::path CacheFolder() {
  const std::string home = Variable("HOME");
  const std::string cache = Variable("XDG_CACHE_HOME", home.empty() ? "" : home + "/.cache");
  if (cache.empty()) throw std::runtime_error("there is no HOME for a Wine prefix; set WINEPREFIX");
  return fs::absolute(cache) / "gnomon";
}

void RunToEnd(const std::vector<std::string>& command, std::string_view what) {
  ChildProcess process(command, {});
  std::string output;
  const auto never = [] {
    ThrowIfInterrupted();
    return false;
  };
  const bool ended = process.Exchange({}, output, never, std::chrono::steady_clock::now() + 5min) ==
                     ChildProcess::Outcome::kEnded;
  if (ended && process.Succeeded()) return;
  throw std::runtime_error(
      fmt::format("{} {}: {}", what, ended ? process.Ending() : "timed out", process.TakeLog()));
}

std::vector<std::string> StopServerCommand(const std::string& prefix) {
  const fs::path beside_wine = fs::path(Variable("WINE", "wine")).replace_filename("wineserver");
  return {"env", "WINEPREFIX=" + prefix, Variable("WINESERVER", beside_wine), "--kill"};
}

}  // namespace

// The secret is in a file without a name, so that no way of ending leaves it behind.
VirtualDisplay::VirtualDisplay() : authority_(memfd_create("xauthority", MFD_CLOEXEC)) {
  const std::string entry = NewAuthority();
  if (write(authority_.number(), entry.data(), entry.size()) != std::ssize(entry)) {
    throw std::system_error(errno, std::generic_category(), "cannot make a display's secret");
  }
  // With -displayfd the server takes a free number, and prints it when it is ready. Through
  // RANDR it would report 0 Hz, which DXVK divides by as it presents; without, Wine reports 60.
  server_ = std::make_unique<ChildProcess>(
      std::vector<std::string>{"Xvfb", "-displayfd", "1", "-auth", PathOf(authority_), "-nolisten",
                               "tcp", "-noreset", "-extension", "RANDR", "-screen", "0",
                               "1024x768x24"},
      std::map<std::string, std::string>{});
  std::string number;
  const auto printed = [&] { return number.ends_with('\n'); };
  if (server_->Exchange({}, number, printed, std::chrono::steady_clock::now() + 60s) !=
      ChildProcess::Outcome::kDone) {
    throw std::runtime_error("Xvfb does not start: " + server_->TakeLog());
  }
  number.pop_back();
  name_ = ":" + number;
}

// A server that is killed leaves its socket behind.
VirtualDisplay::~VirtualDisplay() {
  server_->Terminate();
  server_->Dismiss(std::chrono::steady_clock::now() + 2s);
}

std::map<std::string, std::string> VirtualDisplay::Variables() const {
  return {{"DISPLAY", name_}, {"XAUTHORITY", PathOf(authority_)}};
}

WineSession::WineSession() {
  RunToEnd({Variable("WINE", "wine"), "--version"}, "Wine");
  if (Variable("DISPLAY").empty()) display_.emplace();
  if (!Variable("WINEPREFIX").empty()) return;
  TakePrefix();
  // A server that is left has a desktop whose windows may be gone: those on an earlier run's
  // display, or those from the prefix's making. A driver that goes full screen would die of them.
  ChildProcess stop(StopServerCommand(prefix_), {});
  stop.Dismiss(std::chrono::steady_clock::now() + 30s);  // It fails if no server runs.
}

std::vector<std::string> WineSession::Command(bool native_graphics) const {
  std::vector<std::string> command{"env", "WINEDEBUG=" + Variable("WINEDEBUG", "fixme-all")};
  // Wine decodes paths by the locale, and the C locale garbles their accents.
  command.emplace_back("LC_ALL=C.UTF-8");
  // Otherwise a new prefix offers to download Mono and Gecko and adds menu entries, and a crashed
  // driver waits in the debugger.
  command.push_back(
      "WINEDLLOVERRIDES=" +
      Variable("WINEDLLOVERRIDES",
               std::string("mscoree,mshtml,winemenubuilder.exe,winedbg.exe=") +
                   (native_graphics
                        ? ";d3d8,d3d9,d3d10core,d3d11,d3d12,d3d12core,dxgi,opengl32,vulkan-1=n,b"
                        : "")));
  // Wine's command thread spins while it waits, which starves a software renderer.
  command.push_back("WINE_D3D_CONFIG=" + Variable("WINE_D3D_CONFIG", "csmt=0"));
  if (!prefix_.empty()) command.push_back("WINEPREFIX=" + prefix_);
  if (display_) {
    for (const auto& [name, value] : display_->Variables())
      command.push_back(fmt::format("{}={}", name, value));
  }
  command.push_back(Variable("WINE", "wine"));
  return command;
}

// All programs of a prefix share one desktop on one display, so runs at the same time each take a
// prefix of their own.
void WineSession::TakePrefix() {
  const fs::path cache = CacheFolder();
  fs::create_directories(cache);
  for (int number = 0;; ++number) {
    prefix_ = cache / fmt::format("wine-{}", number);
    prefix_lock_.Reset(open((prefix_ + ".lock").c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0600));
    if (prefix_lock_.open() && flock(prefix_lock_.number(), LOCK_EX | LOCK_NB) == 0) break;
    if (errno != EWOULDBLOCK)
      throw std::system_error(errno, std::generic_category(), "cannot lock " + prefix_);
  }
  // Wine's server and services leave the drivers' process groups, and would linger.
  server_stopper_.emplace(R"("$@")", StopServerCommand(prefix_), prefix_lock_);

  // Wine would take a prefix whose making was interrupted for a whole one.
  const fs::path ready = fs::path(prefix_) / "gnomon-ready";
  if (fs::exists(ready)) return;
  fs::remove_all(prefix_);
  std::vector<std::string> command = Command(/*native_graphics=*/false);
  command.insert(command.end(), {"wineboot", "--init"});
  RunToEnd(command, "making a Wine prefix, wineboot");
  WriteFile(ready, "");
}

}  // namespace gnomon

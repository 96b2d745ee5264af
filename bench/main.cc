#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdlib>
#include <deque>
#include <filesystem>

#include "bench/timed_scene.h"
#include "conformance/device/known_drivers.h"
#include "reference/base/input_error.h"
#include "reference/render/render.h"
#include "reference/scene/scene_reader.h"

namespace gnomon {
namespace {

constexpr int kFailed = 1;
constexpr int kBadInput = 2;
constexpr int kNoDevice = 125;
constexpr std::chrono::minutes kTimeout{10};

struct Options {
  std::vector<std::string> scenes{};
  std::vector<std::string> drivers{"reference", "osmesa"};
  int threads = 1;
};

std::vector<std::string> DefaultScenes() {
  std::vector<std::string> scenes;
  for (const auto& file : std::filesystem::directory_iterator(GNOMON_BENCH_SCENES)) {
    if (file.path().extension() == ".json") scenes.push_back(file.path().string());
  }
  std::ranges::sort(scenes);
  return scenes;
}

Frame FrameOf(const std::string& path) {
  const Scene scene = ReadScene(path);
  try {
    if (scene.lights.empty()) throw InputError("without a light there is no shadow to time");
    return RenderFrame(scene);
  } catch (const InputError& error) {
    throw InputError(path + ": " + error.what());
  }
}

// LP_NUM_THREADS counts workers beside the thread that transforms and bins, so 1 would use two
// cores. With 0 that thread does everything.
std::map<std::string, std::string> ThreadVariables(int threads) {
  std::map<std::string, std::string> variables{
      {"GNOMON_THREADS", std::to_string(threads)},
      {"LP_NUM_THREADS", std::to_string(threads == 1 ? 0 : threads)}};
  for (auto& [name, value] : variables) {
    const char* users = std::getenv(name.c_str());
    if (users != nullptr && users != value) {
      fmt::print(stderr, "gnomon-bench: {}={} is set, and overrides --threads\n", name, users);
      value = users;
    }
    benchmark::AddCustomContext(name, value);
  }
  return variables;
}

std::deque<DriverClient> StartDrivers(const Options& options) {
  const auto variables = ThreadVariables(options.threads);
  std::deque<DriverClient> clients;
  for (const std::string& name : options.drivers) {
    DriverLaunch launch = LaunchFor(name, ProgramFolder());
    launch.environment.insert(variables.begin(), variables.end());
    try {
      const DeviceInfo& info = clients.emplace_back(launch, kTimeout).info();
      benchmark::AddCustomContext(
          name, fmt::format("{}, {}, {}", info.renderer, info.driver_version, info.library));
    } catch (const DeviceUnavailable& error) {
      throw DeviceUnavailable(fmt::format("{} is unavailable: {}", name, error.what()));
    }
  }
  return clients;
}

int RunBenchmarks(const Options& options) {
  const std::vector<std::string> scenes = options.scenes.empty() ? DefaultScenes() : options.scenes;
  std::vector<Frame> frames(scenes.size());
  std::ranges::transform(scenes, frames.begin(), FrameOf);
  std::deque<DriverClient> clients = StartDrivers(options);

  std::vector<TimedScene> timed;
  for (const Frame& frame : frames) {
    for (DriverClient& client : clients) timed.emplace_back(frame, client);
  }
  for (const Measure measure : ValuesOf<Measure>()) {
    for (std::size_t i = 0; i < timed.size(); ++i) {
      const std::filesystem::path scene = scenes[i / clients.size()];
      const std::string name = fmt::format("{}/{}/{}", NameOf(measure), scene.stem().string(),
                                           options.drivers[i % clients.size()]);
      const auto run = [&each = timed[i], measure](benchmark::State& state) {
        each.Run(measure, state);
      };
      benchmark::RegisterBenchmark(name.c_str(), run)
          ->UseManualTime()
          ->Unit(benchmark::kMillisecond);
    }
  }
  if (benchmark::RunSpecifiedBenchmarks() == 0) return kBadInput;
  return std::ranges::any_of(timed, &TimedScene::failed) ? kFailed : 0;
}

int Main(int argc, char** argv) {
  Options options;
  CLI::App app("Times the stencil passes (fill) and whole frames (frame) of scenes on devices.");
  app.add_option("--scene", options.scenes, "A scene file; repeatable. By default, gnomon's own");
  app.add_option("--driver", options.drivers, "A device; repeatable")->capture_default_str();
  app.add_option("--threads", options.threads, "Threads for the reference and for llvmpipe")
      ->check(CLI::Range(1, 1024))
      ->capture_default_str();
  app.footer("Google Benchmark's flags work too, such as --benchmark_filter=fill.");
  try {
    // Google Benchmark takes its own flags out of the arguments, but would answer --help itself.
    if (std::find(argv, argv + argc, std::string_view("--help")) == argv + argc) {
      benchmark::Initialize(&argc, argv);
    }
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kBadInput;
  }
  return RunBenchmarks(options);
}

}  // namespace
}  // namespace gnomon

int main(int argc, char** argv) {
  const auto fail = [](const std::exception& error, int status) {
    std::fprintf(stderr, "gnomon-bench: %s\n", error.what());
    return status;
  };
  try {
    return gnomon::Main(argc, argv);
  } catch (const gnomon::InputError& error) {
    return fail(error, gnomon::kBadInput);
  } catch (const gnomon::DeviceUnavailable& error) {
    return fail(error, gnomon::kNoDevice);
  } catch (const std::exception& error) {
    return fail(error, gnomon::kFailed);
  }
}

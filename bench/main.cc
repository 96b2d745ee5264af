#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <cstdlib>
#include <deque>
#include <filesystem>

#include "bench/chart.h"
#include "bench/comparison.h"
#include "bench/geometry/geometry_benchmarks.h"
#include "bench/judge_benchmarks.h"
#include "bench/ratios.h"
#include "bench/timed_scene.h"
#include "conformance/device/known_drivers.h"
#include "reference/base/files.h"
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
  bool all = true;  // Also what needs no scene and no device.
  bool ratios = false;
  std::string chart{};
  std::string compare{};
  double max_slowdown = 5;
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
  }
  return variables;
}

std::deque<DriverClient> StartDrivers(const Options& options, Samples& samples) {
  const auto variables = samples.context;
  std::deque<DriverClient> clients;
  for (const std::string& name : options.drivers) {
    DriverLaunch launch = LaunchFor(name, ProgramFolder());
    launch.environment.insert(variables.begin(), variables.end());
    try {
      const DeviceInfo& info = clients.emplace_back(launch, kTimeout).info();
      samples.context[name] =
          fmt::format("{}, {}, {}", info.renderer, info.driver_version, info.library);
    } catch (const DeviceUnavailable& error) {
      throw DeviceUnavailable(fmt::format("{} is unavailable: {}", name, error.what()));
    }
  }
  return clients;
}

Samples ReadOldRun(const Options& options, const Samples& now) {
  if (options.compare.empty()) return {};
  Samples old = ReadSamples(options.compare);
  for (const auto& [name, value] : now.context) {
    const auto then = old.context.find(name);
    if (then == old.context.end() || then->second == value) continue;
    throw InputError(fmt::format("{}: it ran with {}={}, and this run has {}", options.compare,
                                 name, then->second, value));
  }
  return old;
}

// False if a benchmark has become too slow.
bool Summarize(const Options& options, const Samples& old, const Samples& now) {
  const std::vector<Ratio> ratios = RatiosOf(now);
  if (options.ratios) fmt::print("\n{}", RatioTable(ratios));
  if (!options.chart.empty()) WriteFile(options.chart, RatioChart(ratios));
  if (options.compare.empty()) return true;
  const std::vector<Change> changes = ChangesBetween(old, now);
  fmt::print("\n{}", ComparisonText(old, now, changes, options.max_slowdown));
  return std::ranges::none_of(
      changes, [&](const Change& change) { return change.IsSurelyPast(options.max_slowdown); });
}

int RunBenchmarks(const Options& options) {
  Samples samples{.context = ThreadVariables(options.threads)};
  const Samples old = ReadOldRun(options, samples);
  if (std::filesystem::exists(options.chart) && !IsRatioChart(ReadFile(options.chart))) {
    throw InputError(options.chart + ": gnomon-bench did not write this, and will not replace it");
  }
  const std::vector<std::string> scenes = options.scenes.empty() ? DefaultScenes() : options.scenes;
  std::vector<Frame> frames(scenes.size());
  std::ranges::transform(scenes, frames.begin(), FrameOf);
  std::deque<DriverClient> clients = StartDrivers(options, samples);
  for (const auto& [name, value] : samples.context) benchmark::AddCustomContext(name, value);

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
  if (options.all) {
    RegisterGeometryBenchmarks();
    RegisterJudgeBenchmarks();
  }
  SampleRecorder recorder(samples);
  if (benchmark::RunSpecifiedBenchmarks(&recorder) == 0) return kBadInput;
  if (recorder.failed() && samples.seconds.empty()) return kFailed;
  return Summarize(options, old, samples) && !recorder.failed() ? 0 : kFailed;
}

// Gives Google Benchmark its flags, and returns the other arguments.
std::vector<char*> WithoutBenchmarkFlags(std::vector<char*> arguments) {
  const auto has = [&](std::string_view option) {
    return std::ranges::any_of(arguments,
                               [&](std::string_view each) { return each.starts_with(option); });
  };
  if (has("--help")) return arguments;  // It would answer that itself.
  // Interleaving spreads the machine's drift over both sides. The user's own flags come later and
  // win.
  static std::array<std::string, 3> repeating{"--benchmark_repetitions=7",
                                              "--benchmark_min_time=0.05",
                                              "--benchmark_enable_random_interleaving=true"};
  if (has("--compare") || has("--ratios") || has("--chart") || has("--benchmark_out=")) {
    for (std::string& flag : repeating) arguments.insert(arguments.begin() + 1, flag.data());
  }
  static std::string without_largest =
      "--benchmark_filter=-10000000";  // They take minutes and 3 GB.
  arguments.insert(arguments.begin() + 1, without_largest.data());
  auto count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  arguments.resize(count);
  return arguments;
}

int Main(int argc, char** argv) {
  Options options;
  CLI::App app(
      "Times the stencil passes (fill) and whole frames (frame) of scenes on devices.\n"
      "With no --scene or --driver, also silhouettes, adjacency, volumes, lightmaps and the "
      "judge.");
  app.add_option("--scene", options.scenes, "A scene file; repeatable. By default, gnomon's own");
  app.add_option("--driver", options.drivers, "A device; repeatable")->capture_default_str();
  app.add_option("--threads", options.threads, "Threads for the reference and for llvmpipe")
      ->check(CLI::Range(1, 1024))
      ->capture_default_str();
  app.add_flag("--ratios", options.ratios, "End with a table of gnomon's speed against its peers");
  app.add_option("--chart", options.chart, "Draw those ratios")->type_name("FILE.svg");
  CLI::Option* compare =
      app.add_option("--compare", options.compare, "Give each change since this --benchmark_out")
          ->type_name("OLD.json")
          ->check(CLI::ExistingFile);
  app.add_option("--max-slowdown", options.max_slowdown,
                 "Exit with 1 if a time surely grew by more")
      ->type_name("PERCENT")
      ->check(CLI::Range(0.0, 1e6))
      ->capture_default_str()
      ->needs(compare);
  app.footer(R"(Google Benchmark's flags work too. Examples:
  gnomon-bench --benchmark_filter=fill --ratios
  gnomon-bench --driver vulkan --benchmark_out=old.json
  gnomon-bench --driver vulkan --compare old.json --max-slowdown 10)");
  try {
    const std::vector<char*> arguments = WithoutBenchmarkFlags({argv, argv + argc});
    app.parse(static_cast<int>(arguments.size()), arguments.data());
    options.all = app.count("--scene") + app.count("--driver") == 0;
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

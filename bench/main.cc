#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "bench/comparison.h"
#include "bench/geometry/geometry_benchmarks.h"
#include "bench/judge_benchmarks.h"
#include "bench/ratios.h"
#include "bench/timed_scene.h"
#include "conformance/os/system.h"
#include "conformance/run/data_folder.h"
#include "conformance/run/device/known_drivers.h"
#include "conformance/run/output/output.h"
#include "reference/base/files.h"
#include "reference/base/folders.h"
#include "reference/base/input_error.h"
#include "reference/render/render.h"
#include "reference/scene/scene_reader.h"

namespace gnomon {
namespace {

// What gnomon-bench must know of Google Benchmark's flags.
struct BenchmarkFlags {
  std::vector<std::string> other_arguments{};  // With the program's name.
  // The file of --benchmark_out, unless it is a pipe or a device. Google Benchmark would empty it
  // at the start and ignore a full disk, so it writes to `staged_out`, a file without a name.
  std::string out{};
  std::string staged_out{};
  bool console = true;        // Standard output is for people.
  bool asks_largest = false;  // The filter names the loads that take minutes and 3 GB.
};

// Gives Google Benchmark its flags. Throws InputError for one that would spoil a summary or a file.
BenchmarkFlags TakeBenchmarkFlags(std::vector<std::string> arguments) {
  // What follows the prefix, in the last argument that has it.
  const auto after = [&](std::string_view prefix) {
    std::optional<std::string> value;
    for (const std::string& each : arguments) {
      if (each.starts_with(prefix)) value = each.substr(prefix.size());
    }
    return value;
  };
  if (after("--help")) return {arguments};  // It would answer that itself.
  BenchmarkFlags flags{.console = after("--benchmark_format=").value_or("console") == "console",
                       .asks_largest = after("--benchmark_filter=").value_or("").find("10000000") !=
                                       std::string::npos};

  const std::filesystem::path out = after("--benchmark_out=").value_or("");
  if (!out.empty() && !is_other(out)) {
    RequireWritableFolder(absolute(out).parent_path());
    static std::FILE* const staged = std::tmpfile();
    if (staged == nullptr) throw InputError("--benchmark_out: cannot make a temporary file");
    flags.out = out.string();
    flags.staged_out = "/proc/self/fd/" + std::to_string(fileno(staged));
    arguments.push_back("--benchmark_out=" + flags.staged_out);
  }

  const bool summarizes = after("--compare") || after("--ratios") || after("--chart");
  for (const char* flag :
       {"--benchmark_report_aggregates_only", "--benchmark_display_aggregates_only"}) {
    if (!summarizes || after(flag).value_or("=false") == "=false") continue;
    throw InputError(std::string(flag) + " hides the times that the summary needs");
  }
  if (summarizes || !out.empty()) {
    // Interleaving spreads the machine's drift over both sides. The user's flags follow, and win.
    arguments.insert(arguments.begin() + 1,
                     {"--benchmark_repetitions=7", "--benchmark_min_time=0.05",
                      "--benchmark_enable_random_interleaving=true"});
  }
  static const std::string kProgram = arguments[0];  // The library keeps the pointer.
  std::vector<char*> words(arguments.size());
  std::ranges::transform(arguments, words.begin(), [](std::string& each) { return each.data(); });
  words[0] = const_cast<char*>(kProgram.c_str());
  auto count = static_cast<int>(words.size());
  benchmark::Initialize(&count, words.data());
  flags.other_arguments.assign(words.begin(), words.begin() + count);
  return flags;
}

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
  BenchmarkFlags flags{};
};

std::vector<std::string> DefaultScenes() {
  std::vector<std::string> scenes;
  for (const auto& file : std::filesystem::directory_iterator(DataPath("bench/scenes"))) {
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
  if (ratios.empty() && (options.ratios || !options.chart.empty())) {
    throw InputError("a ratio needs `reference` and another driver on the same scene");
  }
  std::FILE* const stream = options.flags.console ? stdout : stderr;
  if (options.ratios) fmt::print(stream, "\n{}", RatioTable(ratios));
  if (!options.chart.empty()) WriteOutputFile(options.chart, RatioChart(ratios));
  if (options.compare.empty()) return true;
  const std::vector<Change> changes = ChangesBetween(old, now);
  fmt::print(stream, "\n{}", ComparisonText(old, now, changes, options.max_slowdown));
  return std::ranges::none_of(
      changes, [&](const Change& change) { return change.IsSurelyPast(options.max_slowdown); });
}

void CheckOptions(const Options& options) {
  namespace fs = std::filesystem;
  if (std::isnan(options.max_slowdown)) throw InputError("--max-slowdown: must be a number");
  if (!options.chart.empty()) RequireWritableFolder(fs::absolute(options.chart).parent_path());
  for (const std::string& output : {options.chart, options.flags.out}) {
    RequireNotInput(output, options.compare);
    for (const std::string& scene : options.scenes) RequireNotInput(output, scene);
  }
  std::set<std::string> names;
  for (const fs::path scene : options.scenes) {
    if (names.insert(scene.stem()).second) continue;
    throw InputError(scene.string() + ": another scene has this name, and would share its figures");
  }
  if (std::set(options.drivers.begin(), options.drivers.end()).size() < options.drivers.size()) {
    throw InputError("--driver: one is given twice");
  }
}

int RunBenchmarks(const Options& options) {
  Samples samples{.context = ThreadVariables(options.threads)};
  const Samples old = ReadOldRun(options, samples);
  CheckOptions(options);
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
    RegisterGeometryBenchmarks(options.flags.asks_largest);
    RegisterJudgeBenchmarks();
  }
  SampleRecorder recorder(samples);
  if (benchmark::RunSpecifiedBenchmarks(&recorder) == 0) return kBadInput;
  if (!options.flags.out.empty()) {
    const std::string text = ReadFile(options.flags.staged_out);
    if (!text.empty()) WriteOutputFile(options.flags.out, text);  // Empty if it only listed them.
  }
  if (recorder.failed() && samples.seconds.empty()) return kFailed;
  return Summarize(options, old, samples) && !recorder.failed() ? 0 : kFailed;
}

int Main(int argc, char** argv) {
  Options options;
  CLI::App app(
      "Times the stencil passes (fill) and whole frames (frame) of scenes on devices.\n"
      "With no --scene or --driver, also silhouettes, adjacency, volumes, lightmaps and the "
      "judge.");
  app.set_version_flag("--version", "gnomon-bench " GNOMON_VERSION);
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
    options.flags = TakeBenchmarkFlags({argv, argv + argc});
    const std::vector<std::string>& others = options.flags.other_arguments;
    app.parse(std::vector(others.rbegin(), others.rend() - 1));
    options.all = app.count("--scene") + app.count("--driver") == 0;
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw InputError(std::string(error.what()) + "; see --help");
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

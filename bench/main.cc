#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/comparison.h"
#include "bench/devices.h"
#include "bench/geometry/geometry_benchmarks.h"
#include "bench/judge_benchmarks.h"
#include "bench/named_frames.h"
#include "bench/ratios.h"
#include "bench/recorder.h"
#include "bench/timed_scene.h"
#include "conformance/os/system.h"
#include "conformance/run/assimp_process.h"
#include "conformance/run/output/output.h"
#include "reference/base/files.h"
#include "reference/base/folders.h"
#include "reference/base/input_error.h"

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
  bool in_rows = true;        // No flag asks for a display of Google Benchmark's.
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

  flags.in_rows = !after("--benchmark_format=");
  const bool in_turns = after("--old-").has_value();
  const bool summarizes = in_turns || after("--compare") || after("--ratios") || after("--chart");
  for (const char* flag :
       {"--benchmark_report_aggregates_only", "--benchmark_display_aggregates_only"}) {
    if (after(flag).value_or("=false") == "=false") continue;
    if (summarizes) throw InputError(std::string(flag) + " hides the times that the summary needs");
    flags.in_rows = false;
  }
  if (summarizes || !out.empty()) {
    // Interleaving spreads the machine's drift over both sides. The user's flags follow, and win.
    arguments.insert(arguments.begin() + 1,
                     {in_turns ? "--benchmark_repetitions=15" : "--benchmark_repetitions=7",
                      in_turns ? "--benchmark_min_time=0.01" : "--benchmark_min_time=0.05",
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

struct Options {
  std::vector<std::string> scenes{};
  std::vector<int> samples{};
  DeviceRequest devices{};
  int threads = 1;
  bool ratios = false;
  std::string chart{};
  std::string compare{};
  double max_slowdown = 5;
  BenchmarkFlags flags{};
};

// LP_NUM_THREADS counts workers beside the thread that transforms and bins, so 1 would use two
// cores. With 0 that thread does everything.
Environment ThreadVariables(int threads) {
  Environment variables{{"GNOMON_THREADS", std::to_string(threads)},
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

std::string VersionOf(const DriverClient& client) {
  const DeviceInfo& info = client.info();
  return fmt::format("{}, {}, {}", info.renderer, info.driver_version, info.library);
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

// Each frame on each device, under the names of its benchmarks.
class SceneBenchmarks {
 public:
  SceneBenchmarks(const std::vector<NamedFrame>& frames, const std::vector<TimedDevice>& devices) {
    for (const NamedFrame& each : frames) {
      StudiedFrame& studied = studied_.emplace_back(each.frame);
      for (const TimedDevice& device : devices) {
        scenes_.push_back({each.name + "/" + device.name,
                           each.frame,
                           {studied, *device.client, device.old_build.get()}});
      }
    }
    ForEach([](const std::string& name, Measure measure, TimedScene& timed) {
      const auto run = [&timed, measure](benchmark::State& state) { timed.Run(measure, state); };
      benchmark::RegisterBenchmark(name.c_str(), run)
          ->UseManualTime()
          ->Unit(benchmark::kMillisecond);
    });
  }

  // From the old build, for those that have run.
  std::vector<Change> Changes(const Samples& now) {
    std::vector<Change> changes;
    ForEach([&](const std::string& name, Measure measure, const TimedScene& timed) {
      if (!now.seconds.contains(name)) return;
      changes.emplace_back(ChangeOver(timed.TurnsOf(measure))).name = name;
    });
    return changes;
  }

 private:
  struct Entry {
    std::string name;
    const Frame& frame;
    TimedScene timed;
  };

  void ForEach(const std::function<void(const std::string&, Measure, TimedScene&)>& visit) {
    for (const Measure measure : ValuesOf<Measure>()) {
      for (Entry& each : scenes_) {
        if (!Offers(each.frame, measure)) continue;
        visit(fmt::format("{}/{}", NameOf(measure), each.name), measure, each.timed);
      }
    }
  }

  std::deque<StudiedFrame> studied_;
  std::vector<Entry> scenes_;
};

// False if a benchmark has become too slow.
bool Summarize(const Options& options, Samples old, const Samples& now, SceneBenchmarks& scenes) {
  const std::vector<Ratio> ratios = RatiosOf(now);
  if (ratios.empty() && (options.ratios || !options.chart.empty())) {
    throw InputError("a ratio needs `reference` and another driver on the same scene");
  }
  std::FILE* const stream = options.flags.console ? stdout : stderr;
  if (options.ratios) fmt::print(stream, "\n{}", RatioTable(ratios));
  if (!options.chart.empty()) WriteOutputFile(options.chart, RatioChart(ratios));
  const bool in_turns = options.devices.HasOldBuild();
  if (options.compare.empty() && !in_turns) return true;
  const std::vector<Change> changes = in_turns ? scenes.Changes(now) : ChangesBetween(old, now);
  if (in_turns) old.seconds = now.seconds;  // It ran the same benchmarks.
  fmt::print(stream, "\n{}", ComparisonText(old, now, changes, options.max_slowdown));
  return std::ranges::none_of(
      changes, [&](const Change& change) { return change.IsSurelyPast(options.max_slowdown); });
}

void CheckOutputs(const Options& options, const std::vector<NamedFrame>& frames) {
  if (!options.chart.empty()) {
    RequireWritableFolder(std::filesystem::absolute(options.chart).parent_path());
  }
  for (const std::string& output : {options.chart, options.flags.out}) {
    RequireNotInput(output, options.compare);
    for (const NamedFrame& each : frames) RequireNotInput(output, each.file);
  }
}

int RunBenchmarks(Options options) {
  options.devices.common.variables = ThreadVariables(options.threads);
  Samples samples{.context = options.devices.common.variables};
  Samples old = ReadOldRun(options, samples);
  const std::vector<NamedFrame> frames = ReadNamedFrames(options.scenes, options.samples);
  CheckOutputs(options, frames);
  for (const NamedFrame& each : frames) {
    if (each.samples > 1) samples.multisampled[each.name] = each.samples;
  }
  const std::vector<TimedDevice> devices = OpenDevices(options.devices);
  for (const TimedDevice& device : devices) {
    samples.context[device.name] = VersionOf(*device.client);
    if (device.old_build) old.context[device.name] = VersionOf(*device.old_build);
  }
  for (const auto& [name, value] : samples.context) benchmark::AddCustomContext(name, value);

  SceneBenchmarks scenes(frames, devices);
  if (options.scenes.empty() && options.samples.empty() && !options.devices.NamesDevice()) {
    RegisterGeometryBenchmarks(options.flags.asks_largest);
    RegisterJudgeBenchmarks();
  }
  SampleRecorder recorder(samples, options.flags.in_rows);
  if (benchmark::RunSpecifiedBenchmarks(&recorder) == 0) return kBadInput;
  if (!options.flags.out.empty()) {
    const std::string text = ReadFile(options.flags.staged_out);
    if (!text.empty()) WriteOutputFile(options.flags.out, text);  // Empty if it only listed them.
  }
  if (recorder.failed() && samples.seconds.empty()) return kFailed;
  return Summarize(options, old, samples, scenes) && !recorder.failed() ? 0 : kFailed;
}

// An unset variable in a script gives an empty word, which must not choose another device.
template <typename Value>
CLI::Option* AddText(CLI::App& app, const std::string& name, Value& value, const std::string& type,
                     const std::string& description) {
  return app.add_option(name, value, description)
      ->type_name(type)
      ->check([](const std::string& text) { return text.empty() ? "must not be empty" : ""; });
}

void AddDeviceOptions(CLI::App& app, DeviceRequest& devices) {
  CLI::Option* driver = AddText(app, "--driver", devices.drivers, "NAME",
                                "A name from `gnomon devices`; by default reference and osmesa");
  AddText(app, "--driver-command", devices.commands, "COMMAND",
          "A shell command that starts a driver of your own");
  AddText(app, "--dll-dir", devices.common.dll_folder, "DIR",
          "Time the Direct3D or OpenGL DLLs in this folder")
      ->needs(driver);
  AddText(app, "--expect-device", devices.common.expected, "REGEX",
          "Exit with 125 unless the renderer, version or library matches");
  app.add_option("--timeout", devices.common.timeout_seconds, "To start, and for each request")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.001, 1e6))
      ->capture_default_str();
}

void AddOldBuildOptions(CLI::App& app, DeviceChoice& old) {
  const auto set_variables = [&old](const std::vector<std::string>& settings) {
    for (const std::string& setting : settings) {
      const std::size_t equals = setting.find('=');
      if (equals == 0 || equals == std::string::npos || setting.starts_with('-')) {
        throw InputError(fmt::format("--old-env: must be NAME=VALUE, not {:?}", setting));
      }
      old.variables[setting.substr(0, equals)] = setting.substr(equals + 1);
    }
  };
  for (CLI::Option* option :
       {app.add_option_function<std::vector<std::string>>("--old-env", set_variables,
                                                          "A variable, such as LD_LIBRARY_PATH")
            ->type_name("NAME=VALUE"),
        AddText(app, "--old-dll-dir", old.dll_folder, "DIR", "Its DLLs"),
        AddText(app, "--old-driver", old.driver, "NAME", "Its device"),
        AddText(app, "--old-driver-command", old.command, "COMMAND", "Its command")
            ->excludes("--old-driver"),
        AddText(app, "--old-expect-device", old.expected, "REGEX", "What it must match")}) {
    option->group("An old build, timed in turns with the device, differs from it in")
        ->excludes("--compare");
  }
}

int Main(int argc, char** argv) {
  Options options;
  CLI::App app(
      "Times the stencil passes (fill) and whole frames (frame) of scenes on devices.\n"
      "With no scene, device or --samples, also silhouettes, adjacency, volumes, lightmaps and the "
      "judge.");
  app.set_version_flag("--version", "gnomon-bench " GNOMON_VERSION);
  AddText(app, "scenes,--scene", options.scenes, "PATH",
          "Scenes, models, frame files or folders; by default gnomon's own");
  app.add_option("--samples", options.samples, "Draw each scene with each of these counts, as 1,4")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember({1, 2, 4, 8}));
  AddDeviceOptions(app, options.devices);
  app.add_option("--threads", options.threads, "Threads for the reference and for llvmpipe")
      ->check(CLI::Range(1, 1024))
      ->capture_default_str();
  app.add_flag("--ratios", options.ratios, "End with a table of gnomon's speed against its peers");
  app.add_option("--chart", options.chart, "Draw those ratios")->type_name("FILE.svg");
  app.add_option("--compare", options.compare, "Give each change since this --benchmark_out")
      ->type_name("OLD.json")
      ->check(CLI::ExistingFile);
  app.add_option("--max-slowdown", options.max_slowdown,
                 "Exit with 1 if a time surely grew by more")
      ->type_name("PERCENT")
      ->check(CLI::Range(0.0, 1e6))
      ->capture_default_str();
  AddOldBuildOptions(app, options.devices.old);
  // Otherwise these would take the scenes that follow them.
  for (const char* name : {"--driver", "--driver-command", "--old-env"}) {
    app.get_option(name)->allow_extra_args(false);
  }
  app.footer(R"(Google Benchmark's flags work too. Examples:
  gnomon-bench --benchmark_filter=fill --ratios
  gnomon-bench my-scenes/ --driver vulkan --samples 1,4
  gnomon-bench --driver gl --old-env LD_LIBRARY_PATH=/opt/old-mesa/lib --max-slowdown 10
  gnomon-bench --driver d3d9 --dll-dir new/x64 --old-dll-dir old/x64)");
  try {
    options.flags = TakeBenchmarkFlags({argv, argv + argc});
    const std::vector<std::string>& others = options.flags.other_arguments;
    app.parse(std::vector(others.rbegin(), others.rend() - 1));
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw InputError(std::string(error.what()) + "; see --help");
  }
  if (std::isnan(options.max_slowdown + options.devices.common.timeout_seconds)) {
    throw InputError("--max-slowdown and --timeout must be numbers");
  }
  if (app.count("--max-slowdown") > 0 && options.compare.empty() &&
      !options.devices.HasOldBuild()) {
    throw InputError("--max-slowdown needs --compare or an old build; see --help");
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
    gnomon::IsolateAssimp({argv + 1, argv + argc});
    return gnomon::Main(argc, argv);
  } catch (const gnomon::InputError& error) {
    return fail(error, gnomon::kBadInput);
  } catch (const gnomon::DeviceUnavailable& error) {
    return fail(error, gnomon::kNoDevice);
  } catch (const std::exception& error) {
    return fail(error, gnomon::kFailed);
  }
}

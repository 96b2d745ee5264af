#include "bench/benchmark_flags.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <optional>
#include <string_view>

#include "reference/base/input_error.h"

namespace gnomon {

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
    arguments.push_back("--benchmark_out=" + flags.out.emplace(out).StagingPath());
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

}  // namespace gnomon

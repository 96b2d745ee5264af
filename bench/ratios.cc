#include "bench/ratios.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace gnomon {
namespace {

double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

std::string Duration(double seconds) {
  if (seconds < 0.9995e-3) return fmt::format("{:.3g} µs", 1e6 * seconds);
  return seconds < 0.9995 ? fmt::format("{:.3g} ms", 1e3 * seconds)
                          : fmt::format("{:.3g} s", seconds);
}

std::string GroupOf(const Ratio& ratio) { return ratio.measure + " " + ratio.peer; }

}  // namespace

std::vector<Ratio> RatiosOf(const Samples& samples) {
  std::vector<Ratio> ratios;
  for (const auto& [name, seconds] : samples.seconds) {
    const std::size_t load = name.find('/') + 1;
    const std::size_t peer = name.rfind('/') + 1;
    for (const char* own : {"reference", "gnomon"}) {
      const auto ours = samples.seconds.find(name.substr(0, peer) + own);
      if (ours == samples.seconds.end() || ours->first == name) continue;
      ratios.push_back({name.substr(0, load - 1), name.substr(load, peer - 1 - load),
                        name.substr(peer), Median(ours->second), Median(seconds)});
    }
  }
  std::ranges::sort(ratios, [](const Ratio& a, const Ratio& b) {
    return strverscmp((GroupOf(a) + " " + a.load).c_str(), (GroupOf(b) + " " + b.load).c_str()) < 0;
  });
  return ratios;
}

std::string RatioTable(std::span<const Ratio> ratios) {
  std::string table =
      "| measure | load | gnomon | peer | its time | ratio |\n|---|---|---|---|---|---|\n";
  double logarithms = 0;
  int count = 0;
  for (std::size_t i = 0; i < ratios.size(); ++i) {
    const Ratio& ratio = ratios[i];
    table += fmt::format("| {} | {} | {} | {} | {} | {:.1f} |\n", ratio.measure, ratio.load,
                         Duration(ratio.ours), ratio.peer, Duration(ratio.theirs), ratio.factor());
    logarithms += std::log(ratio.factor());
    ++count;
    if (i + 1 < ratios.size() && GroupOf(ratios[i + 1]) == GroupOf(ratio)) continue;
    if (count > 1) {
      table += fmt::format("| **{}** | **geometric mean** | | {} | | **{:.1f}** |\n", ratio.measure,
                           ratio.peer, std::exp(logarithms / count));
    }
    logarithms = count = 0;
  }
  return table;
}

}  // namespace gnomon

#include "bench/ratios.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <initializer_list>
#include <pugixml.hpp>
#include <sstream>
#include <utility>

namespace gnomon {
namespace {

std::string GroupOf(const Ratio& ratio) { return ratio.measure + "\n" + ratio.peer + "\n"; }

std::string FactorText(double factor) { return fmt::format("{:.{}f}", factor, factor < 2 ? 2 : 1); }

constexpr int kWidth = 760;
constexpr int kLeft = 190;  // Of the bars.
constexpr int kRight = 700;
constexpr int kTop = 50;
constexpr int kRow = 18;

pugi::xml_node Add(pugi::xml_node parent, const char* name, const char* fill,
                   std::initializer_list<std::pair<const char*, double>> numbers) {
  pugi::xml_node node = parent.append_child(name);
  node.append_attribute("fill") = fill;
  for (const auto& [key, value] : numbers) node.append_attribute(key) = std::llround(value);
  return node;
}

pugi::xml_node AddText(pugi::xml_node svg, double x, double y, const char* anchor,
                       const std::string& text) {
  pugi::xml_node node = Add(svg, "text", "#222", {{"x", x}, {"y", y}});
  node.append_attribute("text-anchor") = anchor;
  node.text() = text.c_str();
  return node;
}

}  // namespace

std::vector<Ratio> RatiosOf(const Samples& samples) {
  std::vector<Ratio> ratios;
  for (const auto& [name, seconds] : samples.seconds) {
    const std::size_t load = name.find('/') + 1;
    const std::size_t peer = name.rfind('/') + 1;
    for (const char* own : {"reference", "gnomon"}) {
      const auto ours = samples.seconds.find(name.substr(0, peer) + own);
      if (ours == samples.seconds.end() || ours->first == name) continue;
      Ratio ratio{name.substr(0, load - 1), name.substr(load, peer - 1 - load), name.substr(peer),
                  Median(ours->second), Median(seconds)};
      if (samples.multisampled.contains(ratio.load)) {
        ratio.measure += fmt::format(" with {} samples", samples.multisampled.at(ratio.load));
      }
      ratios.push_back(ratio);
    }
  }
  std::ranges::sort(ratios, [](const Ratio& a, const Ratio& b) {
    return strverscmp((GroupOf(a) + a.load).c_str(), (GroupOf(b) + b.load).c_str()) < 0;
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
    table += fmt::format("| {} | {} | {} | {} | {} | {} |\n", ratio.measure, ratio.load,
                         Duration(ratio.ours), ratio.peer, Duration(ratio.theirs),
                         FactorText(ratio.factor()));
    logarithms += std::log(ratio.factor());
    ++count;
    if (i + 1 < ratios.size() && GroupOf(ratios[i + 1]) == GroupOf(ratio)) continue;
    if (count > 1) {
      table += fmt::format("| **{}** | **geometric mean** | | {} | | **{}** |\n", ratio.measure,
                           ratio.peer, FactorText(std::exp(logarithms / count)));
    }
    logarithms = count = 0;
  }
  return table;
}

std::string RatioChart(std::span<const Ratio> ratios) {
  double least = 0;
  double most = 1;
  for (const Ratio& ratio : ratios) {
    least = std::min(least, std::floor(std::log2(ratio.factor())));
    most = std::max(most, std::ceil(std::log2(ratio.factor())));
  }
  const auto x_of = [&](double factor) {
    return kLeft + (kRight - kLeft) * (std::log2(factor) - least) / (most - least);
  };

  pugi::xml_document document;
  pugi::xml_node svg = document.append_child("svg");
  svg.append_attribute("xmlns") = "http://www.w3.org/2000/svg";
  svg.append_attribute("font-family") = "sans-serif";
  svg.append_attribute("font-size") = 12;
  svg.append_child("rect").append_attribute("style") = "width: 100%; height: 100%; fill: #fff";
  const pugi::xml_node grid = svg.append_child("g");
  AddText(svg, (kLeft + kRight) / 2.0, 20, "middle", "Times as fast as the peer");

  int y = kTop;
  std::string heading;
  for (const Ratio& ratio : ratios) {
    const std::string group = ratio.measure + " against " + ratio.peer;
    if (std::exchange(heading, group) != group) {
      AddText(svg, 8, y += kRow, "start", group).append_attribute("font-weight") = "bold";
      y += kRow / 3;
    }
    const auto [from, to] = std::minmax({x_of(1), x_of(ratio.factor())});
    Add(svg, "rect", ratio.factor() < 1 ? "#c4552d" : "#3572b0",
        {{"x", from}, {"y", y}, {"width", to - from}, {"height", kRow - 4}});
    AddText(svg, kLeft - 8, y + 11, "end", ratio.load);
    AddText(svg, to + 5, y + 11, "start", fmt::format("{:.1f}", ratio.factor()));
    y += kRow;
  }
  for (auto power = static_cast<int>(least); power <= most; ++power) {
    const double factor = std::ldexp(1, power);
    Add(grid, "rect", "#ddd",
        {{"x", x_of(factor)}, {"y", kTop}, {"width", 1}, {"height", y - kTop}});
    AddText(svg, x_of(factor), kTop - 6, "middle", fmt::format("{:g}", factor));
  }
  svg.append_attribute("width") = kWidth;
  svg.append_attribute("height") = y + 10;
  std::ostringstream text;
  document.save(text, "");
  return text.str();
}

}  // namespace gnomon

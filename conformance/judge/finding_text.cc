#include "conformance/judge/finding_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

namespace gnomon {
namespace {

float Shown(StoredDepth depth, DepthFormat format) {
  return static_cast<float>(DepthValue(depth, format));
}

template <class Value>
std::string Describe(const Range<Value>& range) {
  if (range.lo == range.hi) return fmt::format("{}", range.lo);
  return fmt::format("{} to {}", range.lo, range.hi);
}

std::string Describe(const StencilSet& values) {
  std::vector<Range<int>> runs;
  values.ForEach([&](int value) {
    if (runs.empty() || runs.back().hi + 1 != value) runs.push_back({value, value});
    runs.back().hi = value;
  });
  std::vector<std::string> parts;
  parts.reserve(runs.size());
  for (const Range<int>& run : runs) parts.push_back(Describe(run));
  return fmt::format("{}", fmt::join(parts, " or "));
}

}  // namespace

std::string DepthText(StoredDepth depth, DepthFormat format) {
  return fmt::to_string(Shown(depth, format));
}

std::string ValueText(const CapturedPlanes& captured, Plane plane, int x, int y,
                      DepthFormat format) {
  if (plane == Plane::kStencil) return fmt::to_string(captured.stencil.at(x, y));
  if (plane == Plane::kDepth) return DepthText(captured.depth.at(x, y), format);
  return fmt::format("({})", fmt::join(captured.color.at(x, y), ", "));
}

std::string PermittedText(const PermittedPlanes& permitted, Plane plane, int x, int y,
                          DepthFormat format) {
  if (plane == Plane::kStencil) return Describe(permitted.StencilAt(x, y));
  if (plane == Plane::kDepth) {
    const DepthRange& range = permitted.depth.at(x, y);
    return Describe(Range<float>{Shown(range.lo, format), Shown(range.hi, format)});
  }
  const ColorRange& ranges = permitted.color.at(x, y);
  return fmt::format("({}, {}, {}, {})", Describe(ranges[0]), Describe(ranges[1]),
                     Describe(ranges[2]), Describe(ranges[3]));
}

}  // namespace gnomon

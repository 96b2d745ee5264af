#include "drivers/common/replay_alone.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <span>

#include "drivers/common/run_frame.h"

namespace gnomon {
namespace {

// FNV-1a, to tell at a glance whether two runs gave the same plane.
template <class Pixel>
std::uint32_t Checksum(const Image<Pixel>& image) {
  std::uint32_t hash = 2166136261;
  for (const std::byte byte : std::as_bytes(std::span(image.pixels))) {
    hash = (hash ^ std::to_integer<std::uint32_t>(byte)) * 16777619;
  }
  return hash;
}

std::string Histogram(const Image<std::uint8_t>& stencil) {
  std::array<int, 256> counts{};
  for (const std::uint8_t value : stencil.pixels) ++counts[value];
  std::string text;
  for (std::size_t value = 0; value < counts.size(); ++value) {
    if (counts[value] > 0) text += fmt::format(", {} pixels of {}", counts[value], value);
  }
  return text;
}

void PrintSummary(const Captures& captures) {
  for (const auto& [name, color, depth, stencil] : captures) {
    if (!color.empty()) fmt::print("{} color: checksum {:08x}\n", name, Checksum(color));
    if (!depth.empty()) fmt::print("{} depth: checksum {:08x}\n", name, Checksum(depth));
    if (!stencil.empty()) {
      fmt::print("{} stencil: checksum {:08x}{}\n", name, Checksum(stencil), Histogram(stencil));
    }
  }
}

// Such as "0 or 2 to 4", or for a colour "255, 0 to 1, 0, 255".
std::string RangesText(const std::vector<ValueRange>& ranges, Plane plane) {
  std::vector<std::string> parts;
  parts.reserve(ranges.size());
  for (const auto [least, most] : ranges) {
    parts.push_back(least == most ? fmt::to_string(least) : fmt::format("{} to {}", least, most));
  }
  return fmt::to_string(fmt::join(parts, plane == Plane::kColor ? ", " : " or "));
}

// The wrong regions, or all if none is wrong.
void PrintResults(const ExpectedPlane& expected, const std::vector<RegionResult>& results) {
  constexpr int kMostLines = 8;
  const int wrong = WrongPixelsIn(results);
  int lines = 0;
  for (std::size_t i = 0; i < results.size() && lines < kMostLines; ++i) {
    const RegionResult& result = results[i];
    if (wrong > 0 && result.wrong_pixels == 0) continue;
    ++lines;
    fmt::print("{} {} at {},{}: expected {}; actual {}\n", expected.capture, NameOf(expected.plane),
               result.x, result.y, RangesText(expected.regions[i].ranges, expected.plane),
               fmt::join(result.actual, ", "));
  }
  fmt::print("{}: {} wrong pixel{}\n", wrong > 0 ? "FAIL" : "PASS", wrong, wrong == 1 ? "" : "s");
}

// Null if the file expects nothing.
const ExpectedPlane* ExpectationFor(const FrameFile& file, const DeviceProfile& profile) {
  if (file.expected.empty()) return nullptr;
  const auto found = std::ranges::find_if(
      file.expected, [&](const ExpectedPlane& each) { return each.HoldsFor(profile); });
  if (found == file.expected.end()) {
    throw Unsupported("the file expects nothing of a device like this; `gnomon run` can judge it");
  }
  if (found->plane == Plane::kDepth && !profile.capabilities.contains(Capability::kDepthReadback)) {
    throw Unsupported("the file expects depths, which the device cannot read back");
  }
  return &*found;
}

}  // namespace

bool ReplayAlone(const FrameFile& file, Device& device) {
  const DeviceInfo info = device.Describe();
  fmt::print("{}, {}, {}\n", info.renderer, info.driver_version, info.library);
  std::fflush(stdout);
  if (const auto reason = WhyUnsupported(file.frame, info.profile)) {
    throw Unsupported("the device cannot run the frame, which " + *reason);
  }
  const ExpectedPlane* expected = ExpectationFor(file, info.profile);
  const Captures captures = RunFrame(device, file.frame);
  PrintSummary(captures);
  if (expected == nullptr) return true;
  const auto results = CompareRegions(*expected, file.frame, info.profile, captures);
  PrintResults(*expected, results);
  return WrongPixelsIn(results) == 0;
}

}  // namespace gnomon

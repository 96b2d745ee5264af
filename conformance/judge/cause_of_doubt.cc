#include "conformance/judge/cause_of_doubt.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <vector>

namespace gnomon {
namespace {

// In the order of kAdvice. At one pixel, an earlier cause hides the later ones.
enum class Cause : std::uint8_t {
  kExtremeNumbers,
  kVolumeAtEye,
  kSurfaceAtEye,
  kBias,
  kSnapping,
  kHugeTriangle,
  kNearPlane,
  kSharedPlane,
  kEdges
};

constexpr std::array<std::string_view, 9> kAdvice{
    "a device may flush such small coordinates to zero, or overflow on such large ones; scale them",
    "a shadow volume passes through the eye, as it does when a light lies on a caster; move the "
    "light off the surface, or the camera",
    "a surface passes through the eye; move the camera off it, or the near plane further out",
    "a depth bias may move a clipped triangle by almost any amount; keep it inside the view",
    "the device's sub-pixel grid leaves the depth of a long, clipped triangle in doubt; split it, "
    "or make the image larger",
    "a huge triangle loses its depth in float32; split it or make it smaller, or move the near "
    "plane further out",
    "the near plane is too close for depth to tell surfaces apart; move it further out",
    "a volume lies in the plane of a surface, as it does when a light lies in that plane; move the "
    "light off the surface",
    "the shadow is no wider than a device may move its edges; make it or the image larger"};

constexpr std::size_t kSamples = 15;

// These only choose the advice. Depth is coarse if it leaves this share of a distance in doubt, and
// a triangle is huge if its corners' coordinates are this many times the distance of the pixel.
constexpr double kCoarse = 0.01;
constexpr double kHuge = 8;

// One triangle at one pixel.
struct Layer {
  Interval depth{};
  Cause cause = Cause::kEdges;  // If it is what leaves the pixel in doubt.
};

struct Sample {
  int x = 0;
  int y = 0;
  std::vector<Layer> surfaces{};
  std::vector<Layer> volumes{};
};

std::vector<Sample> SamplesOf(const PixelMask& pixels) {
  const auto count = static_cast<std::size_t>(std::ranges::count(pixels.pixels, 1));
  const std::size_t stride = (count + kSamples - 1) / kSamples;
  std::vector<Sample> samples;
  std::size_t seen = 0;
  for (int y = 0; y < pixels.height; ++y) {
    for (int x = 0; x < pixels.width; ++x) {
      if (pixels.at(x, y) != 0 && seen++ % stride == stride / 2) samples.push_back({x, y});
    }
  }
  return samples;
}

// Under a perspective matrix, depth falls short of its value at infinity by near / distance.
bool IsCoarse(const Interval& depth, const Float4x4& matrix) {
  const double along_z = std::hypot(double{matrix[8]}, double{matrix[9]}, double{matrix[10]});
  const double along_w = std::hypot(double{matrix[12]}, double{matrix[13]}, double{matrix[14]});
  const double to_infinity = along_w > 0 ? std::abs(along_z / along_w - depth.lo) : 1;
  return depth.hi - depth.lo > kCoarse * to_infinity;
}

std::optional<Touch> TouchAt(const Footprint& footprint, const Sample& sample) {
  std::optional<Touch> touch;
  footprint.ForEachTouch({sample.x, sample.y, 1, 1},
                         [&](int /*x*/, int /*y*/, Touch found) { touch = found; });
  return touch && footprint.DepthAt(sample.x, sample.y) ? touch : std::nullopt;
}

// For a triangle that may pass through the eye.
Cause CauseAtEye(const PreparedFrame& prepared, const DrawRules& rules, TriangleId id) {
  Geometry exact{.triangles = {{0, 1, 2}}};
  for (const VertexId corner : prepared.geometry.triangles[id]) {
    const JudgedVertex& vertex = prepared.geometry.vertices[corner];
    if (vertex.extreme) return Cause::kExtremeNumbers;
    exact.vertices.push_back({.at = vertex.at, .at_planes = vertex.at_planes});
  }
  if (!rules.depth_write) return Cause::kVolumeAtEye;
  // Unless it is edge-on where nothing rounds, only its size brings it to the eye.
  DrawRules within_a_pixel = rules;
  within_a_pixel.freedoms.snap = 1;
  const bool edge_on = Footprint(exact, 0, within_a_pixel).facing_unsure();
  return edge_on ? Cause::kSurfaceAtEye : Cause::kHugeTriangle;
}

Interval DepthOf(const Footprint& footprint, DepthFormat format, const Sample& sample) {
  const DepthRange stored = footprint.UnclippedDepthAt(sample.x, sample.y);
  return {DepthValue(stored.lo, format), DepthValue(stored.hi, format)};
}

// Takes away one freedom after another, until little is left of the doubt about its depth.
Cause CauseOfCoarseDepth(const PreparedFrame& prepared, DrawRules rules, TriangleId id,
                         const Sample& sample) {
  Freedoms& freedoms = rules.freedoms;
  const auto footprint = [&] { return Footprint(prepared.geometry, id, rules); };
  const auto width = [&] {
    const Interval depth = DepthOf(footprint(), freedoms.format, sample);
    return depth.hi - depth.lo;
  };
  const double whole = width();
  rules.state.depth.bias_constant = 0;
  rules.state.depth.bias_slope = 0;
  if (2 * width() < whole) return Cause::kBias;
  freedoms.snap = 0;
  if (2 * width() < whole) return Cause::kSnapping;
  const bool huge = footprint().CornerSizeOverDistance(sample.x, sample.y) > kHuge;
  return huge ? Cause::kHugeTriangle : Cause::kNearPlane;
}

void AddDraw(const PreparedFrame& prepared, std::size_t draw, std::vector<Sample>& samples) {
  const DrawRules& rules = prepared.rules[draw];
  if (!rules.depth_write && !rules.WritesStencil()) return;
  for (const DrawnTriangle& triangle : prepared.geometry.DrawnBy(draw).all()) {
    const Footprint footprint(prepared.geometry, triangle.id, rules);
    for (Sample& sample : samples) {
      const std::optional<Touch> touch = TouchAt(footprint, sample);
      if (!touch) continue;
      const Interval depth = DepthOf(footprint, rules.freedoms.format, sample);
      Cause cause = Cause::kSharedPlane;
      if (footprint.through_eye()) {
        cause = CauseAtEye(prepared, rules, triangle.id);
      } else if (touch->near_edges != 0) {
        cause = Cause::kEdges;
      } else if (IsCoarse(depth, rules.state.matrix)) {
        cause = CauseOfCoarseDepth(prepared, rules, triangle.id, sample);
      }
      (rules.depth_write ? sample.surfaces : sample.volumes).push_back({depth, cause});
    }
  }
}

Cause CauseAt(const Sample& sample) {
  Interval visible{1, 1};
  for (const Layer& each : sample.surfaces) {
    visible = {std::min(visible.lo, each.depth.lo), std::min(visible.hi, each.depth.hi)};
  }
  const auto gravest_at_visible = [&](const std::vector<Layer>& layers) {
    std::optional<Cause> cause;
    for (const Layer& each : layers) {
      if ((OrdersOf(each.depth, visible) & kEqual) == 0) continue;
      cause = std::min(cause.value_or(Cause::kEdges), each.cause);
    }
    return cause;
  };
  const Cause of_surfaces = gravest_at_visible(sample.surfaces).value_or(Cause::kEdges);
  const Cause of_volumes = gravest_at_visible(sample.volumes).value_or(Cause::kEdges);
  // It takes a volume to share a plane.
  return of_surfaces == Cause::kSharedPlane ? of_volumes : std::min(of_surfaces, of_volumes);
}

}  // namespace

std::string_view CauseOfDoubt(const Frame& frame, const DeviceProfile& profile, std::size_t capture,
                              const PixelMask& pixels) {
  const PreparedFrame prepared(frame, profile);
  std::vector<Sample> samples = SamplesOf(pixels);
  std::size_t draws = 0;
  std::size_t captures = 0;
  for (const Command& command : frame.commands) {
    if (std::holds_alternative<Capture>(command) && captures++ == capture) break;
    if (std::holds_alternative<Draw>(command)) AddDraw(prepared, draws++, samples);
    const auto* clear = std::get_if<Clear>(&command);
    if (clear == nullptr) continue;
    for (Sample& sample : samples) {
      if (clear->rect && Intersect(*clear->rect, {sample.x, sample.y, 1, 1}).empty()) continue;
      if (clear->depth) sample.surfaces.clear();
      if (clear->stencil) sample.volumes.clear();
    }
  }
  std::array<int, kAdvice.size()> votes{};
  for (const Sample& sample : samples) ++votes[static_cast<std::size_t>(CauseAt(sample))];
  return kAdvice[std::ranges::max_element(votes) - votes.begin()];
}

}  // namespace gnomon

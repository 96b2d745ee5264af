#include "conformance/judge/permitted.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <atomic>

#include "conformance/judge/band.h"
#include "conformance/judge/footprint.h"
#include "conformance/judge/shading.h"
#include "conformance/judge/triangle_fragments.h"
#include "reference/frame/playback.h"

namespace gnomon {
namespace {

// Fewer rows bound the fragments that wait at once; more set a tall triangle up less often.
constexpr int kBandRows = 32;

// A dense scene's band takes some 150 bytes a pixel, so this keeps memory from growing with cores.
constexpr int kMostPixelsAtOnce = 1 << 20;
static_assert(kMostPixelsAtOnce >= kMaxImageSize * kBandRows);

// What all bands share.
struct Prepared {
  const Frame* frame = nullptr;
  JudgePath path = JudgePath::kRuns;
  Freedoms freedoms{};
  Geometry geometry{};
  std::vector<DrawRules> rules{};  // For each Draw command, in order.
};

// Runs the whole frame on one band.
class BandJudge {
 public:
  BandJudge(const Prepared& prepared, const Rect& area)
      : prepared_(prepared), area_(area), band_(area), playback_(*prepared.frame) {}

  void Run(std::vector<PermittedPlanes>& permitted) {
    ClearPlanes(kInitialContents);
    auto planes = permitted.begin();
    std::size_t draws = 0;
    for (const Command& command : prepared_.frame->commands) {
      playback_.Apply(command);
      if (const auto* draw = std::get_if<Draw>(&command)) TakeDraw(*draw, draws++);
      if (const auto* clear = std::get_if<Clear>(&command)) ClearPlanes(*clear);
      if (std::holds_alternative<ResetDevice>(command)) ClearPlanes(kInitialContents);
      if (std::holds_alternative<Capture>(command)) {
        band_.EndPass();
        band_.Read(*planes++);
      }
    }
  }

 private:
  void ClearPlanes(const Clear& clear) {
    band_.EndPass();
    band_.ClearPlanes(clear, ExtentOf(clear, playback_.state(), playback_.frame()),
                      prepared_.freedoms);
  }

  void TakeDraw(const Draw& draw, std::size_t number) {
    const DrawRules& rules = prepared_.rules[number];
    if (rules.kind != pass_ || pass_ == PassKind::kOther) band_.EndPass();
    pass_ = rules.kind;
    const VertexFetch fetch(playback_, draw);
    const std::vector<DrawnTriangle>& triangles = prepared_.geometry.draws[number];
    for (std::size_t index = 0; index < triangles.size(); ++index) {
      const DrawnTriangle& triangle = triangles[index];
      if (std::max<int>(triangle.top, area_.y) >= std::min<int>(triangle.bottom, area_.bottom())) {
        continue;
      }
      TakeTriangle({&rules, triangle.id}, fetch, index);
    }
  }

  void TakeTriangle(const Surface& surface, const VertexFetch& fetch, std::size_t index) {
    const DrawRules& rules = *surface.rules;
    const Footprint footprint(prepared_.geometry, surface.triangle, rules, prepared_.freedoms);
    if (footprint.empty() || (!footprint.facing_unsure() && rules.Culls(footprint.sign()))) return;

    const auto shading = [&] {
      return ShadingBounds(playback_, fetch, index, footprint, prepared_.freedoms);
    };
    TriangleFragments fragments(surface, prepared_.geometry, footprint, shading, band_);
    const auto take = [&](int x, int y, Touch touch) { fragments.Take(x, y, touch); };
    if (prepared_.path == JudgePath::kPixels || footprint.facing_unsure() ||
        rules.state.alpha.compare != Compare::kAlways) {
      footprint.ForEachTouch(area_, take);
      return;
    }
    footprint.ForEachTouchOrRun(
        area_, take, [&](int y, const Range<int>& columns) { fragments.TakeRun(columns, y); });
  }

  const Prepared& prepared_;
  Rect area_;
  Band band_;
  Playback playback_;
  PassKind pass_ = PassKind::kOther;
};

PermittedPlanes PlanesFor(const Capture& capture, const Target& target) {
  PermittedPlanes planes;
  if (capture.planes.color) planes.color = Image<ColorRange>::Filled(target.width, target.height);
  if (capture.planes.depth) planes.depth = Image<DepthRange>::Filled(target.width, target.height);
  if (capture.planes.stencil) {
    planes.stencil = Image<std::uint8_t>::Filled(target.width, target.height);
    planes.free.resize(target.height);
  }
  return planes;
}

}  // namespace

std::vector<PermittedPlanes> Permit(const Frame& frame, const DeviceProfile& profile,
                                    JudgePath path) {
  const Target& target = frame.target;
  Prepared prepared{.frame = &frame, .path = path, .freedoms = FreedomsOf(profile, target)};
  prepared.geometry = GeometryOf(frame, prepared.freedoms);
  std::vector<PermittedPlanes> permitted;
  State state;
  for (const Command& command : frame.commands) {
    if (const auto* set = std::get_if<SetState>(&command)) state = set->state;
    if (std::holds_alternative<Draw>(command)) {
      prepared.rules.push_back(RulesOf(state, frame, prepared.freedoms));
    }
    if (const auto* capture = std::get_if<Capture>(&command)) {
      permitted.push_back(PlanesFor(*capture, target));
    }
  }
  std::atomic<int> next_top = 0;
  const int workers = std::min(kMostPixelsAtOnce / (target.width * kBandRows),
                               (target.height + kBandRows - 1) / kBandRows);
  tbb::parallel_for(0, workers, [&](int /*worker*/) {
    for (int top = 0; (top = next_top.fetch_add(kBandRows)) < target.height;) {
      BandJudge(prepared, Intersect({0, top, target.width, kBandRows}, target.bounds()))
          .Run(permitted);
    }
  });
  return permitted;
}

double FreePixelShare(const std::vector<PermittedPlanes>& permitted) {
  std::size_t free = 0;
  std::size_t all = 0;
  for (const PermittedPlanes& planes : permitted) {
    all += planes.stencil.pixels.size();
    for (const auto& row : planes.free) free += row.size();
  }
  return all == 0 ? 0 : static_cast<double>(free) / static_cast<double>(all);
}

}  // namespace gnomon

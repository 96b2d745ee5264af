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

// Runs the whole frame on one band.
class BandJudge {
 public:
  // With `flawed`, triangles have their flaws, and only that mask's pixels get meaningful values.
  BandJudge(const PreparedFrame& prepared, const Rect& area, JudgePath path,
            const PixelMask* flawed = nullptr)
      : prepared_(prepared),
        area_(area),
        path_(path),
        flawed_(flawed),
        band_(area),
        playback_(*prepared.frame) {}

  // Calls read(index, band) at each capture.
  template <class Read>
  void Run(const Read& read) {
    std::size_t captures = 0;
    std::size_t draws = 0;
    const Overloaded take{[&](const Clearing& clearing) {
                            band_.EndPass();
                            band_.ClearPlanes(clearing.values, clearing.extent, prepared_.freedoms);
                          },
                          [&](const Draw& draw) { TakeDraw(draw, draws++); },
                          [&](const Capture& /*capture*/) {
                            band_.EndPass();
                            read(captures++, band_);
                          }};
    playback_.PlayAll(take);
  }

 private:
  void TakeDraw(const Draw& draw, std::size_t number) {
    const DrawRules& rules = prepared_.rules[number];
    if (rules.kind != pass_ || pass_ == PassKind::kOther) band_.EndPass();
    pass_ = rules.kind;
    const VertexFetch fetch(playback_, draw);
    const std::vector<DrawnTriangle>& triangles = prepared_.geometry.draws[number];
    for (std::size_t index = 0; index < triangles.size(); ++index) {
      const DrawnTriangle& triangle = triangles[index];
      if (triangle.Reaches(area_)) TakeTriangle({&rules, triangle.id}, fetch, index);
    }
  }

  void TakeTriangle(const Surface& surface, const VertexFetch& fetch, std::size_t index) {
    const DrawRules& rules = *surface.rules;
    const Footprint footprint(prepared_.geometry, surface.triangle, rules, prepared_.freedoms);
    const bool culled = !footprint.facing_unsure() && rules.Culls(footprint.sign());
    // A piece of a culled triangle may turn over.
    if (footprint.empty() || (culled && flawed_ == nullptr)) return;

    const auto shading = [&] {
      return ShadingBounds(playback_, fetch, index, footprint, prepared_.freedoms);
    };
    TriangleFragments fragments(surface, prepared_.geometry, footprint, shading, band_);
    if (flawed_ != nullptr) {
      TakeWithFlaws(footprint, MarginOf(prepared_, rules, surface.triangle, area_), fragments);
      return;
    }
    const auto take = [&](int x, int y, Touch touch) { fragments.Take(x, y, touch); };
    if (path_ == JudgePath::kPixels || !rules.takes_shortcuts || footprint.facing_unsure() ||
        rules.state.alpha.compare != Compare::kAlways) {
      footprint.ForEachTouch(area_, take);
      return;
    }
    footprint.ForEachTouchOrRun(
        area_, take, [&](int y, const Range<int>& columns) { fragments.TakeRun(columns, y); });
  }

  template <class Fragments>
  void TakeWithFlaws(const Footprint& footprint, const std::vector<MarginalPixel>& margin,
                     Fragments& fragments) {
    const auto place = [](const MarginalPixel& each) { return std::pair(each.y, each.x); };
    footprint.ForEachTouch(area_, [&](int x, int y, Touch touch) {
      if (flawed_->at(x, y) != 0 &&
          !std::ranges::binary_search(margin, std::pair(y, x), {}, place)) {
        fragments.Take(x, y, touch);
      }
    });
    for (const MarginalPixel& pixel : margin) {
      if (flawed_->at(pixel.x, pixel.y) != 0) fragments.TakeFlawed(pixel);
    }
  }

  const PreparedFrame& prepared_;
  Rect area_;
  JudgePath path_;
  const PixelMask* flawed_;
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

// In parallel.
template <class Visit>
void ForEachBand(const Target& target, const Visit& visit) {
  std::atomic<int> next_top = 0;
  const int workers = std::min(kMostPixelsAtOnce / (target.width * kBandRows),
                               (target.height + kBandRows - 1) / kBandRows);
  tbb::parallel_for(0, workers, [&](int /*worker*/) {
    for (int top = 0; (top = next_top.fetch_add(kBandRows)) < target.height;) {
      visit(Intersect({0, top, target.width, kBandRows}, target.bounds()));
    }
  });
}

}  // namespace

std::vector<PermittedPlanes> Permit(const Frame& frame, const DeviceProfile& profile,
                                    JudgePath path) {
  const PreparedFrame prepared(frame, profile);
  std::vector<PermittedPlanes> permitted;
  for (const Command& command : frame.commands) {
    if (const auto* capture = std::get_if<Capture>(&command)) {
      permitted.push_back(PlanesFor(*capture, frame.target));
    }
  }
  ForEachBand(frame.target, [&](const Rect& rows) {
    BandJudge(prepared, rows, path).Run([&](std::size_t capture, const Band& band) {
      band.Read(permitted[capture]);
    });
  });
  return permitted;
}

void PermitFlaws(const Frame& frame, const DeviceProfile& profile, const PixelMask& pixels,
                 const FlawVisitor& visit) {
  const PreparedFrame prepared(frame, profile);
  const PixelMask marginal = OnAnyMargin(prepared, pixels);
  ForEachBand(frame.target, [&](const Rect& rows) {
    const Rect area = BoundsOf(marginal, rows);
    if (area.empty()) return;
    BandJudge(prepared, area, JudgePath::kPixels, &marginal)
        .Run([&](std::size_t capture, const Band& band) {
          for (int y = area.y; y < area.bottom(); ++y) {
            for (int x = area.x; x < area.right(); ++x) {
              if (marginal.at(x, y) != 0) visit(capture, x, y, band.HullAt(x, y));
            }
          }
        });
  });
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

#include "conformance/judge/band_judge.h"

#include <algorithm>
#include <utility>

#include "conformance/judge/footprint.h"
#include "conformance/judge/shading.h"
#include "conformance/judge/triangle_fragments.h"

namespace gnomon {
namespace {

class BandJudge {
 public:
  BandJudge(const PreparedFrame& prepared, const Segment& segment, const BandJob& job)
      : prepared_(prepared),
        segment_(segment),
        job_(job),
        band_(job.area),
        playback_(segment.start) {}

  void Run(const std::function<void(std::size_t, const Band&)>& read) {
    std::size_t captures = segment_.first_capture;
    std::size_t draws = segment_.first_draw;
    const Overloaded take{[&](const Clearing& clearing) { TakeClear(clearing); },
                          [&](const Draw& draw) { TakeDraw(draw, draws++); },
                          [&](const Capture& capture) {
                            const std::size_t index = captures++;
                            if (capture.from || capture.sample != job_.sheet.sample) return;
                            Settle();
                            read(index, band_);
                          },
                          [](const OneOf<Binding, Transfer> auto& /*done before the segment*/) {}};
    for (const Command& command : segment_.commands) playback_.Play(command, take);
    Settle();
    band_.Store(job_.stored);
  }

 private:
  // The first command may bind the sheet, so it is loaded only when it is first needed.
  void Settle() {
    if (!freedoms_) {
      freedoms_ = FreedomsOf(*prepared_.profile, playback_.bound());
      band_.ClearPlanes(kInitialContents, ExtentOf(kInitialContents, {}, playback_.bound(), {}),
                        *freedoms_);
      band_.Load(job_.loaded);
    }
    band_.EndPass();
  }

  void TakeClear(const Clearing& clearing) {
    Settle();
    band_.ClearPlanes(clearing.values, clearing.extent, *freedoms_);
  }

  void TakeDraw(const Draw& draw, std::size_t number) {
    if (playback_.bound().samples > 1 && !job_.sheet.IsCovered(playback_.state())) return;
    const DrawRules& rules = prepared_.rules[number];
    if (rules.kind != pass_ || pass_ == PassKind::kOther) Settle();
    pass_ = rules.kind;
    fetched_.reset();
    if (const std::optional<Fetch>& fetch = rules.state.fetch) {
      fetched_.emplace(*fetch, *segment_.fetched.at(SliceOf(*fetch)));
    }
    const VertexFetch fetch(playback_, draw);
    band_.StartDraw(rules);
    prepared_.geometry.DrawnBy(number).ForEachReaching(
        job_.area,
        [&](std::size_t index, TriangleId id) { TakeTriangle({&rules, id}, fetch, index); });
  }

  void TakeTriangle(const Drawn& surface, const VertexFetch& fetch, std::size_t index) {
    const DrawRules& rules = *surface.rules;
    const Footprint footprint(prepared_.geometry, surface.triangle, rules, job_.offset);
    if (footprint.empty()) return;
    const auto shading = [&] {
      return ShadingBounds(playback_, fetch, index, footprint, rules.freedoms);
    };
    const auto fragments = [&] {
      return TriangleFragments(surface, prepared_.geometry, footprint, shading,
                               fetched_ ? &*fetched_ : nullptr, band_);
    };
    if (job_.with_flaws) {
      const auto margin = MarginOf(prepared_, rules, surface.triangle, job_.area, job_.offset);
      if (job_.wanted != nullptr || !margin.empty()) {
        TakeWithFlaws(footprint, margin, fragments());  // A piece of a culled one may turn over.
        return;
      }
    }
    if (footprint.facing_unsure() || !rules.Culls(footprint.sign()))
      TakeSound(footprint, rules, fragments());
  }

  template <class Fragments>
  void TakeSound(const Footprint& footprint, const DrawRules& rules, Fragments fragments) {
    if (job_.path == JudgePath::kRuns && rules.takes_shortcuts) {
      fragments.TakeAll();
      return;
    }
    footprint.ForEachTouch(job_.area,
                           [&](int x, int y, Touch touch) { fragments.Take(x, y, touch); });
  }

  template <class Fragments>
  void TakeWithFlaws(const Footprint& footprint, const std::vector<MarginalPixel>& margin,
                     Fragments fragments) {
    const auto place = [](const MarginalPixel& each) { return std::pair(each.y, each.x); };
    const auto is_wanted = [&](int x, int y) {
      return job_.wanted == nullptr || job_.wanted->at(x, y) != 0;
    };
    const auto take = [&](int x, int y, Touch touch) {
      if (!std::ranges::binary_search(margin, std::pair(y, x), {}, place))
        fragments.Take(x, y, touch);
    };
    footprint.ForEachSearched(job_.area, [&](const PixelRun& run) {
      for (int x = run.columns.lo; x <= run.columns.hi; ++x) {
        if (is_wanted(x, run.y)) footprint.ForEachTouch(PixelRun{run.y, {x, x}}, take);
      }
    });
    for (const MarginalPixel& pixel : margin) {
      if (is_wanted(pixel.x, pixel.y)) fragments.TakeFlawed(pixel);
    }
  }

  const PreparedFrame& prepared_;
  const Segment& segment_;
  const BandJob& job_;
  Band band_;
  Playback playback_;
  std::optional<Freedoms> freedoms_;
  std::optional<FetchBounds> fetched_;
  PassKind pass_ = PassKind::kOther;
};

}  // namespace

void JudgeBand(const PreparedFrame& prepared, const Segment& segment, const BandJob& job,
               const std::function<void(std::size_t, const Band&)>& read) {
  BandJudge(prepared, segment, job).Run(read);
}

}  // namespace gnomon

#include "conformance/judge/permitted.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <set>

#include "reference/frame/playback.h"

namespace gnomon {
namespace {

// Fewer rows bound the fragments that wait at once, and share the work out; more set a tall
// triangle up less often.
constexpr int kLeastBandRows = 32;
constexpr int kMostBandRows = 128;
constexpr int kBandPixels = 1 << 16;

// A dense scene's band takes some 150 bytes a pixel, so this keeps memory from growing with cores.
constexpr int kMostPixelsAtOnce = 1 << 20;
static_assert(kMostPixelsAtOnce >= kMaxImageSize * kLeastBandRows);

int BandRowsOf(const Target& target) {
  const int rows =
      std::min(kBandPixels / target.width, target.height / tbb::this_task_arena::max_concurrency());
  return std::clamp(rows / Band::kTileRows * Band::kTileRows, kLeastBandRows, kMostBandRows);
}

// Calls visit(sheet, rows) in parallel.
template <class Visit>
void ForEachBand(const Binding& binding, const Visit& visit) {
  const Target& target = binding.target;
  const auto sheets = static_cast<int>(binding.sheets.size());
  const int rows = BandRowsOf(target);
  const int count = sheets * ((target.height + rows - 1) / rows);
  std::atomic<int> next = 0;
  tbb::parallel_for(
      0, std::min(kMostPixelsAtOnce / (target.width * rows), count), [&](int /*worker*/) {
        for (int at = 0; (at = next++) < count;) {
          visit(at % sheets,
                Intersect({0, at / sheets * rows, target.width, rows}, target.bounds()));
        }
      });
}

// Where a frame is cut into segments, and until when each slice matters.
struct Plan {
  explicit Plan(const Frame& frame) {
    Playback playback(frame);
    std::size_t at = 0;
    const auto cut = [&] {
      if (cuts.back() != at) cuts.push_back(at);
    };
    const auto use_binding = [&] {
      if (!busy.insert(cuts.back()).second) return;
      for (const Sheet& sheet : playback.binding().sheets) {
        for (const std::optional<Slice>& slice : sheet.slices) {
          if (slice) last_read[*slice] = at;
        }
      }
    };
    const Overloaded note{[&](const Binding& /*binding*/) { cut(); },
                          [&](const Clearing& /*clearing*/) { use_binding(); },
                          [&](const Draw& /*draw*/) {
                            use_binding();
                            if (playback.state().fetch)
                              last_read[SliceOf(*playback.state().fetch)] = at;
                          },
                          [&](const Transfer& transfer) {
                            cut();
                            const auto* moving = std::get_if<Moving>(&transfer);
                            if (moving == nullptr) return;
                            for (const Slice& slice : moving->from) last_read[slice] = at;
                          },
                          [&](const Capture& capture) {
                            if (!capture.from) {
                              use_binding();
                              return;
                            }
                            cut();
                            for (const Plane plane : ValuesOf<Plane>())
                              last_read[SliceOf(capture, plane)] = at;
                          }};
    for (; at < frame.commands.size(); ++at) playback.Play(frame.commands[at], note);
    cut();
  }

  std::vector<std::size_t> cuts{0};  // Each segment's first command, and the frame's end.
  std::set<std::size_t> busy;        // Those at which a segment starts that uses its binding.
  std::map<Slice, std::size_t> last_read;
};

// What takes a frame's captures: from a band for the target, and else from the stored cells.
struct Readers {
  std::function<void(std::size_t capture, const BandJob& job, const Band& band)> of_band;
  std::function<void(std::size_t capture, const Rect& bounds, const SheetCells& cells)> of_cells;
};

// Takes a frame through its segments and the transfers between them.
class FrameJudge {
 public:
  // `flawed` is as for PermitFlaws, or null for triangles without flaws.
  FrameJudge(const Frame& frame, const DeviceProfile& profile, JudgePath path,
             const PixelMask* flawed, Readers readers)
      : prepared_(frame, profile),
        plan_(frame),
        store_(frame, profile),
        path_(path),
        flawed_(flawed),
        readers_(std::move(readers)) {}

  void Run() {
    const std::span commands(prepared_.frame->commands);
    Playback playback(*prepared_.frame);
    std::size_t first = 0;
    std::size_t draws = 0;
    std::size_t captures = 0;
    Segment segment{playback};
    const Overloaded follow{[&](const Transfer& transfer) {
                              const auto read = plan_.last_read.find(
                                  std::visit([](const auto& each) { return each.to; }, transfer));
                              if (read != plan_.last_read.end() && read->second >= first)
                                store_.Apply(transfer);
                            },
                            [&](const Draw& /*draw*/) {
                              ++draws;
                              if (!playback.state().fetch) return;
                              const Slice slice = SliceOf(*playback.state().fetch);
                              segment.fetched[slice] = &store_.CellsOf(slice);
                            },
                            [&](const Capture& capture) {
                              if (capture.from) ReadCells(captures, capture);
                              ++captures;
                            },
                            [](const OneOf<Binding, Clearing> auto& /*left to the bands*/) {}};
    playback.Start(follow);
    for (std::size_t i = 0; i + 1 < plan_.cuts.size(); ++i) {
      first = plan_.cuts[i];
      const std::size_t end = plan_.cuts[i + 1];
      segment = {playback, commands.subspan(first, end - first), draws, captures};
      for (const Command& command : segment.commands) playback.Play(command, follow);
      if (plan_.busy.contains(first)) RunBands(segment, playback.binding(), end);
    }
  }

 private:
  void ReadCells(std::size_t index, const Capture& capture) {
    SheetCells cells;
    for (const Plane plane : ValuesOf<Plane>()) {
      if (capture.planes.Has(plane)) cells.Add(store_.CellsOf(SliceOf(capture, plane)));
    }
    readers_.of_cells(index, BoundsOf(*prepared_.frame, capture), cells);
  }

  BandJob JobOf(const Binding& binding, const Sheet& sheet, std::size_t end) {
    BandJob job{.sheet = sheet,
                .offset = OffsetOf(*prepared_.profile, binding.target.samples, sheet.sample),
                .path = path_,
                .with_flaws = flawed_ != nullptr};
    for (const std::optional<Slice>& slice : sheet.slices) {
      if (!slice) continue;
      if (store_.Has(*slice)) job.loaded.Add(store_.CellsOf(*slice));
      if (plan_.last_read.at(*slice) >= end && !binding.read_only.Has(slice->plane)) {
        job.stored.Add(store_.CellsOf(*slice));
      }
    }
    return job;
  }

  void RunBands(const Segment& segment, const Binding& binding, std::size_t end) {
    // A transfer or a fetch may carry a flaw from any pixel to any other.
    const bool only_marginal =
        flawed_ != nullptr && plan_.cuts.size() == 2 && prepared_.frame->surfaces.empty();
    std::vector<BandJob> jobs;
    std::vector<PixelMask> marginal(binding.sheets.size());
    for (std::size_t i = 0; i < binding.sheets.size(); ++i) {
      BandJob& job = jobs.emplace_back(JobOf(binding, binding.sheets[i], end));
      if (only_marginal) job.wanted = &(marginal[i] = OnAnyMargin(prepared_, *flawed_, job.offset));
    }
    ForEachBand(binding, [&](int sheet, const Rect& rows) {
      BandJob job = jobs[sheet];
      job.area = only_marginal ? BoundsOf(*job.wanted, rows) : rows;
      if (job.area.empty()) return;
      JudgeBand(prepared_, segment, job, [&](std::size_t capture, const Band& band) {
        readers_.of_band(capture, job, band);
      });
    });
  }

  PreparedFrame prepared_;
  Plan plan_;
  SliceStore store_;
  JudgePath path_;
  const PixelMask* flawed_;
  Readers readers_;
};

PermittedPlanes PlanesFor(const Capture& capture, const Rect& bounds) {
  PermittedPlanes planes;
  if (capture.planes.color) planes.color = Image<ColorRange>::Filled(bounds.width, bounds.height);
  if (capture.planes.depth) planes.depth = Image<DepthRange>::Filled(bounds.width, bounds.height);
  if (capture.planes.stencil) {
    planes.stencil = Image<std::uint8_t>::Filled(bounds.width, bounds.height);
    planes.free.resize(bounds.height);
  }
  return planes;
}

}  // namespace

std::vector<PermittedPlanes> Permit(const Frame& frame, const DeviceProfile& profile,
                                    JudgePath path) {
  std::vector<PermittedPlanes> permitted;
  for (const Capture* capture : CapturesIn(frame))
    permitted.push_back(PlanesFor(*capture, BoundsOf(frame, *capture)));
  const auto of_band = [&](std::size_t capture, const BandJob& /*job*/, const Band& band) {
    band.Read(permitted[capture]);
  };
  const auto of_cells = [&](std::size_t capture, const Rect& bounds, const SheetCells& cells) {
    for (int y = 0; y < bounds.height; ++y) {
      for (int x = 0; x < bounds.width; ++x) {
        const Possibility hull = cells.HullAt(x, y);
        permitted[capture].Set(x, y, hull.color, hull.depth, hull.stencil);
      }
    }
  };
  FrameJudge(frame, profile, path, nullptr, {of_band, of_cells}).Run();
  return permitted;
}

void PermitFlaws(const Frame& frame, const DeviceProfile& profile, const PixelMask& pixels,
                 const FlawVisitor& visit) {
  const auto visit_all = [&](std::size_t capture, const Rect& area, const PixelMask* wanted,
                             const auto& source) {
    for (int y = area.y; y < area.bottom(); ++y) {
      for (int x = area.x; x < area.right(); ++x) {
        if (wanted == nullptr || wanted->at(x, y) != 0) visit(capture, x, y, source.HullAt(x, y));
      }
    }
  };
  const auto of_band = [&](std::size_t capture, const BandJob& job, const Band& band) {
    visit_all(capture, job.area, job.wanted, band);
  };
  const auto of_cells = [&](std::size_t capture, const Rect& bounds, const SheetCells& cells) {
    visit_all(capture, bounds, nullptr, cells);
  };
  FrameJudge(frame, profile, JudgePath::kRuns, &pixels, {of_band, of_cells}).Run();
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

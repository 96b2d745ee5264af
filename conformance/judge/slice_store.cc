#include "conformance/judge/slice_store.h"

#include <algorithm>
#include <span>

#include "conformance/judge/blending.h"
#include "reference/base/overloaded.h"

namespace gnomon {
namespace {

template <class Cell>
using Samples = std::span<const Cell* const>;

// Vulkan leaves an average's precision open. We allow one level more than either neighbour, which
// is what averaging in pairs at 8 bits can lose, and nothing that no sample reaches.
ColorRange Resolved(Samples<ColorRange> samples, ResolveMode mode, DepthFormat /*format*/) {
  ColorRange hull = *samples[0];
  for (const ColorRange* sample : samples) hull = Hull(hull, *sample);
  const auto count = static_cast<int>(samples.size());
  for (int c = 0; c < 4 && mode == ResolveMode::kAverage; ++c) {
    Range<int> sum;
    for (const ColorRange* sample : samples)
      sum = {sum.lo + (*sample)[c].lo, sum.hi + (*sample)[c].hi};
    hull[c] = Levels(std::max<int>(hull[c].lo, sum.lo / count - 1),
                     std::min<int>(hull[c].hi, (sum.hi + count - 1) / count + 1));
  }
  return hull;
}

DepthCell Resolved(Samples<DepthCell> samples, ResolveMode mode, DepthFormat format) {
  DepthRange least = samples[0]->hull.depth;
  DepthRange greatest = least;
  Interval sum;
  for (const DepthCell* sample : samples) {
    const auto [lo, hi] = sample->hull.depth;
    least = {std::min(least.lo, lo), std::min(least.hi, hi)};
    greatest = {std::max(greatest.lo, lo), std::max(greatest.hi, hi)};
    sum = {sum.lo + DepthValue(lo, format), sum.hi + DepthValue(hi, format)};
  }
  if (greatest.hi > FarthestDepth(format)) mode = ResolveMode::kAny;  // It was discarded.
  switch (mode) {
    case ResolveMode::kAny: return {{.depth = {least.lo, greatest.hi}}};
    case ResolveMode::kSampleZero: return {{.depth = samples[0]->hull.depth}};
    case ResolveMode::kMin: return {{.depth = least}};
    case ResolveMode::kMax: return {{.depth = greatest}};
    case ResolveMode::kAverage: break;
  }
  // In float32: two roundings for a conversion, one for each sum, and one to convert back.
  const auto count = static_cast<double>(samples.size());
  const double error = (count + 2) * kRoundoff;
  return {
      {.depth = ToStored(
           {sum.lo / count * (1 - error), std::min(1.0, sum.hi / count * (1 + error))}, format)}};
}

StencilCell Resolved(Samples<StencilCell> samples, ResolveMode mode, DepthFormat /*format*/) {
  if (mode == ResolveMode::kSampleZero) return *samples[0];
  StencilSet any;
  Range<int> reachable{0, 255};
  for (const StencilCell* sample : samples) {
    const StencilSet values = sample->Values();
    any |= values;
    if (mode == ResolveMode::kMin) reachable.hi = std::min(reachable.hi, values.Span().hi);
    if (mode == ResolveMode::kMax) reachable.lo = std::max(reachable.lo, values.Span().lo);
  }
  StencilSet result;
  any.ForEach([&](std::uint8_t value) {
    if (reachable.Contains(value)) result.Insert(value);
  });
  return StencilCell::Of(result);
}

// Fixed point that becomes a float, and then either of that float's neighbours.
DepthCell AfterFloat(const DepthRange& depth, DepthFormat format) {
  return {{.depth = {depth.lo - std::min(depth.lo, 1U),
                     std::min(depth.hi + 1, FarthestDepth(format))}}};
}

template <class Visit>
void ForEachPixel(const Rect& rect, const Visit& visit) {
  for (int y = rect.y; y < rect.bottom(); ++y) {
    for (int x = rect.x; x < rect.right(); ++x) visit(x, y);
  }
}

}  // namespace

Possibility SheetCells::HullAt(int x, int y) const {
  Possibility hull{.stencil = stencil == nullptr ? StencilSet::Of(0) : stencil->at(x, y).Values()};
  if (color != nullptr) hull.color = color->at(x, y);
  if (depth != nullptr) hull.depth = depth->at(x, y).hull.depth;
  return hull;
}

Cells& SliceStore::CellsOf(const Slice& slice) {
  const auto [place, is_new] = slices_.try_emplace(slice);
  Cells& cells = place->second;
  if (!is_new) return cells;
  const auto [x, y, width, height] = BoundsOf(*frame_, slice);
  const Rounding rounding = FreedomsOf(*profile_, {}).rounding;
  if (slice.plane == Plane::kColor) {
    cells.color =
        Image<ColorRange>::Filled(width, height, ToLevels(*kInitialContents.color, rounding));
  } else if (slice.plane == Plane::kDepth) {
    cells.format = SurfaceOf(*frame_, slice.surface).depth_format.value_or(profile_->depth_format);
    const double depth = *kInitialContents.depth;
    cells.depth = Image<DepthCell>::Filled(
        width, height, {{.depth = ToStored({depth, depth}, cells.format, rounding)}});
  } else {
    cells.stencil = Image<StencilCell>::Filled(width, height, {*kInitialContents.stencil});
  }
  return cells;
}

void SliceStore::Apply(const Transfer& transfer) {
  std::visit(Overloaded{[&](const Moving& moving) { Move(moving); },
                        [&](const Filling& filling) { Fill(filling); },
                        [&](const Discarding& discarding) { Discard(discarding); }},
             transfer);
}

void SliceStore::Move(const Moving& moving) {
  Cells& to = CellsOf(moving.to);
  // What wrote a depth says something only at the same pixel and sample.
  const bool in_place = moving.from.size() == 1 && moving.from[0].sample == moving.to.sample &&
                        moving.from_rect == moving.to_rect && !moving.mirror_x && !moving.mirror_y;
  const auto move = [&]<class Cell>(Image<Cell> Cells::* member) {
    if ((to.*member).empty()) return;
    std::vector<const Image<Cell>*> from;
    from.reserve(moving.from.size());
    for (const Slice& slice : moving.from) from.push_back(&(CellsOf(slice).*member));
    std::vector<const Cell*> samples(from.size());
    ForEachPixel(moving.to_rect, [&](int x, int y) {
      const int column = moving.SourceX(x);
      const int row = moving.SourceY(y);
      for (std::size_t i = 0; i < from.size(); ++i) samples[i] = &from[i]->at(column, row);
      (to.*member).at(x, y) =
          in_place ? *samples[0] : Resolved(Samples<Cell>(samples), moving.mode, to.format);
    });
  };
  move(&Cells::color);
  move(&Cells::depth);
  move(&Cells::stencil);
  if (!moving.by_way_of_floats || to.depth.empty() || IsFloat(to.format)) return;
  ForEachPixel(moving.to_rect, [&](int x, int y) {
    to.depth.at(x, y) = AfterFloat(to.depth.at(x, y).hull.depth, to.format);
  });
}

void SliceStore::Fill(const Filling& filling) {
  Cells& cells = CellsOf(filling.to);
  const Texels& texels = *filling.texels;
  const bool exact = IsFloat(cells.format) || RulesOf(profile_->api).uploads_depth_as_bits;
  ForEachPixel(filling.rect, [&](int x, int y) {
    const int column = x - filling.rect.x;
    const int row = y - filling.rect.y + filling.first_row;
    if (filling.to.plane == Plane::kColor) {
      const auto [r, g, b, a] = texels.color.at(column, row);
      cells.color.at(x, y) = {{{r, r}, {g, g}, {b, b}, {a, a}}};
    } else if (filling.to.plane == Plane::kDepth) {
      const StoredDepth depth = texels.depth.at(column, row);
      cells.depth.at(x, y) =
          exact ? DepthCell{{.depth = {depth, depth}}} : AfterFloat({depth, depth}, cells.format);
    } else {
      cells.stencil.at(x, y) = {texels.stencil.at(column, row)};
    }
  });
}

void SliceStore::Discard(const Discarding& discarding) {
  Cells& cells = CellsOf(discarding.to);
  const StencilCell any_stencil = StencilCell::Of(StencilSet::All());
  // A float may then be negative, or no number at all.
  const DepthRange any_depth{0,
                             IsFloat(cells.format) ? ~StoredDepth{0} : FarthestDepth(cells.format)};
  ForEachPixel(discarding.rect, [&](int x, int y) {
    if (!cells.color.empty()) cells.color.at(x, y) = kAnyColor;
    if (!cells.depth.empty()) cells.depth.at(x, y) = {{.depth = any_depth}};
    if (!cells.stencil.empty()) cells.stencil.at(x, y) = any_stencil;
  });
}

}  // namespace gnomon

#include "conformance/judge/band.h"

#include <algorithm>

#include "reference/frame/stencil_rules.h"

namespace gnomon {
namespace {

// By doubling, since g++ stores a structure's copies one at a time.
template <class Value>
void FillRow(Value* values, int count, const Value& value) {
  values[0] = value;
  for (int done = 1; done < count; done *= 2)
    std::copy_n(values, std::min(done, count - done), values + done);
}

void ClearColors(std::span<ColorRange> row, const ColorRange& color, ColorMask mask) {
  if (mask == ColorMask::kAll) {
    FillRow(row.data(), static_cast<int>(row.size()), color);
    return;
  }
  const Blender masked({.color_mask = mask});
  for (ColorRange& each : row) each = masked(color, each);
}

void LoadDepths(const DepthDoubt& depths, const ColorRange& color, Doubt& doubt) {
  const StencilSet stencil = doubt.possibilities[0].stencil;
  doubt.possibilities.clear();
  for (const auto& [visible, depth] : depths.choices)
    Include(doubt.possibilities, {visible, depth, color, stencil});
  doubt.tested = depths.tested;
}

// Null if the hull says all.
std::shared_ptr<const DepthDoubt> DepthsOf(const Doubt& doubt) {
  if (doubt.possibilities.size() == 1 && doubt.tested.surfaces.empty()) return nullptr;
  DepthDoubt depths{.tested = doubt.tested};
  for (const Possibility& each : doubt.possibilities)
    depths.choices.push_back({each.visible, each.depth});
  return std::make_shared<const DepthDoubt>(std::move(depths));
}

}  // namespace

Band::Band(const Rect& area)
    : area_(area),
      visible_(static_cast<std::size_t>(area.width) * area.height),
      depths_(visible_.size()),
      colors_(visible_.size()),
      stencils_(visible_.size()),
      doubt_of_(visible_.size(), -1) {}

void Band::StartDraw(const DrawRules& rules) {
  if (!rules.depth_write) return;
  tile_depths_.clear();
  any_visible_ = true;
}

DepthRange Band::DepthOfTile(int column, int row) const {
  const Rect tile = Intersect(
      area_, {area_.x + column * kTileColumns, area_.y + row * kTileRows, kTileColumns, kTileRows});
  DepthRange hull = depths_[IndexOf(tile.x, tile.y)];
  for (int y = tile.y; y < tile.bottom(); ++y) {
    for (const DepthRange& depth : std::span(depths_).subspan(IndexOf(tile.x, y), tile.width))
      hull = Hull(hull, depth);
  }
  return hull;
}

Outcomes Band::DepthTestIn(const Range<int>& columns, int y, const Fragment& fragment) {
  const DrawRules& rules = fragment.rules();
  if (rules.depth_write) return {.may_pass = true, .may_fail = true};
  const std::size_t across = TileOfColumn(area_.right() - 1) + 1;
  tile_depths_.resize(across * ((area_.height + kTileRows - 1) / kTileRows));
  const int row = (y - area_.y) / kTileRows;
  Orders orders = 0;
  for (int column = TileOfColumn(columns.lo); column <= TileOfColumn(columns.hi); ++column) {
    std::optional<DepthRange>& depth = tile_depths_[row * across + column];
    if (!depth) depth = DepthOfTile(column, row);
    orders |= OrdersOf(fragment.depth, *depth);
  }
  return OutcomesOf(rules.depth_compare, orders);
}

bool Band::Matters(int x, int y, const Fragment& fragment) const {
  const DrawRules& rules = fragment.rules();
  if (!rules.takes_shortcuts) return true;
  const std::size_t at = IndexOf(x, y);
  // Waiting fragments may move the depth either way, unless the pass keeps an extreme.
  if (rules.depth_write && rules.kind == PassKind::kOther && doubt_of_[at] >= 0 &&
      !doubts_[doubt_of_[at]].waiting.empty()) {
    return true;
  }
  return fragment.MayWrite(OutcomesOf(rules.depth_compare, OrdersOf(fragment.depth, depths_[at])));
}

void Band::Take(int x, int y, const Fragment& fragment) {
  const std::size_t at = IndexOf(x, y);
  if (doubt_of_[at] < 0 && fragment.rules().takes_shortcuts && TakeAtOnce(fragment, at)) return;
  Doubt& doubt = DoubtOf(at);
  if (doubt.waiting.empty()) waiting_pixels_.push_back(at);
  doubt.waiting.push_back(fragment);
}

bool Band::TakeAtOnce(const Fragment& fragment, std::size_t at) {
  if (!fragment.SurelyCovers() || fragment.facing_unsure || fragment.may_be_discarded) return false;
  const DrawRules& rules = fragment.rules();
  const StencilFace& face = rules.FaceOf(fragment.sign);
  const Fates fates = FatesOf(rules.DroppingTests(depths_[at], false), face, stencils_[at], [&] {
    return OutcomesOf(rules.depth_compare, OrdersAgainst(fragment, depths_[at], visible_[at]));
  });
  if (!IsSure(fates)) return false;
  stencils_[at] = ApplyStencilOp(face, OpOf(face, fates), stencils_[at]);
  if (fates != kPassesAll) return true;
  if (rules.depth_write) {
    depths_[at] = fragment.depth;
    visible_[at] = fragment.surface;
  }
  if (rules.WritesColor()) colors_[at] = Blended(rules.state, fragment.color, colors_[at]);
  return true;
}

Possibility Band::HeldAt(std::size_t at) const {
  return {visible_[at], depths_[at], colors_[at], StencilSet::Of(stencils_[at])};
}

Doubt& Band::DoubtOf(std::size_t at) {
  if (doubt_of_[at] >= 0) return doubts_[doubt_of_[at]];
  if (spare_doubts_.empty()) {
    spare_doubts_.push_back(static_cast<std::int32_t>(doubts_.size()));
    doubts_.emplace_back();
  }
  doubt_of_[at] = spare_doubts_.back();
  spare_doubts_.pop_back();
  Doubt& doubt = doubts_[doubt_of_[at]];
  doubt.possibilities.assign(1, HeldAt(at));
  doubt.tested.surfaces.clear();
  return doubt;
}

// Updates the pixel from its Doubt, and gives that back if nothing is left of it.
void Band::Summarize(std::size_t at) {
  const Doubt& doubt = doubts_[doubt_of_[at]];
  const Possibility hull = HullOf(doubt.possibilities);
  depths_[at] = hull.depth;
  const auto is_visible = [&](const Drawn& surface) { return surface == hull.visible; };
  if (doubt.possibilities.size() > 1 || hull.stencil.size() > 1 ||
      !std::ranges::all_of(doubt.tested.surfaces, is_visible)) {
    return;
  }
  spare_doubts_.push_back(doubt_of_[at]);
  doubt_of_[at] = -1;
  visible_[at] = hull.visible;
  colors_[at] = hull.color;
  stencils_[at] = static_cast<std::uint8_t>(hull.stencil.Span().lo);
}

void Band::EndPass() {
  for (const std::size_t at : waiting_pixels_) {
    resolver_.Resolve(doubts_[doubt_of_[at]]);
    Summarize(at);
  }
  waiting_pixels_.clear();
}

void Band::ClearPlanes(const Clear& clear, const ClearExtent& extent, const Freedoms& freedoms) {
  const Blender masked({.color_mask = extent.color_mask});
  const ColorRange color = ToLevels(clear.color.value_or(Float4{}), freedoms.rounding);
  const DepthRange depth = ToStored({clear.depth.value_or(0), clear.depth.value_or(0)},
                                    freedoms.storage, freedoms.rounding);
  const StencilFace stencil{.reference = clear.stencil.value_or(0),
                            .write_mask = extent.stencil_mask};
  const auto cleared = [&](const Possibility& before) {
    Possibility after{extent.depth ? Drawn{} : before.visible, extent.depth ? depth : before.depth,
                      clear.color ? masked(color, before.color) : before.color};
    before.stencil.ForEach([&](std::uint8_t value) {
      after.stencil.Insert(ApplyStencilOp(stencil, StencilOp::kReplace, value));
    });
    return after;
  };
  Possibilities all;
  const auto clear_doubt = [&](Doubt& doubt) {
    all.clear();
    for (const Possibility& before : doubt.possibilities) Include(all, cleared(before));
    doubt.possibilities = all;
    if (extent.depth) doubt.tested.surfaces.clear();
  };

  const Rect rect = Intersect(extent.rect, area_);
  if (rect.empty()) return;
  if (extent.depth) tile_depths_.clear();
  for (int y = rect.y; y < rect.bottom(); ++y) {
    const std::size_t first = IndexOf(rect.x, y);
    if (clear.color)
      ClearColors(std::span(colors_).subspan(first, rect.width), color, extent.color_mask);
    if (extent.depth) FillRow(&depths_[first], rect.width, depth);
    if (extent.depth && any_visible_) FillRow(&visible_[first], rect.width, Drawn{});
    ApplyToStencil(stencil, StencilOp::kReplace, first, rect.width);
    ForEachDoubt(first, rect.width, [&](int i) {
      clear_doubt(doubts_[doubt_of_[first + i]]);
      Summarize(first + i);
    });
  }
}

Possibility Band::HullAt(int x, int y) const {
  const std::size_t at = IndexOf(x, y);
  return doubt_of_[at] >= 0 ? HullOf(doubts_[doubt_of_[at]].possibilities) : HeldAt(at);
}

void Band::Load(const SheetCells& cells) {
  if (cells.color == nullptr && cells.depth == nullptr && cells.stencil == nullptr) return;
  tile_depths_.clear();
  any_visible_ = true;
  for (int y = area_.y; y < area_.bottom(); ++y) {
    for (int x = area_.x; x < area_.right(); ++x) {
      const std::size_t at = IndexOf(x, y);
      if (cells.color != nullptr) colors_[at] = cells.color->at(x, y);
      const StencilSet* several = nullptr;
      if (cells.stencil != nullptr) {
        stencils_[at] = cells.stencil->at(x, y).least;
        several = cells.stencil->at(x, y).several.get();
      }
      const DepthDoubt* depths = nullptr;
      if (cells.depth != nullptr) {
        visible_[at] = cells.depth->at(x, y).hull.visible;
        depths_[at] = cells.depth->at(x, y).hull.depth;
        depths = cells.depth->at(x, y).doubt.get();
      }
      if (several != nullptr) DoubtOf(at).possibilities[0].stencil = *several;
      if (depths != nullptr) LoadDepths(*depths, colors_[at], DoubtOf(at));
    }
  }
}

void Band::Store(const SheetCells& cells) const {
  if (cells.color == nullptr && cells.depth == nullptr && cells.stencil == nullptr) return;
  for (int y = area_.y; y < area_.bottom(); ++y) {
    for (int x = area_.x; x < area_.right(); ++x) {
      const Possibility hull = HullAt(x, y);
      const std::int32_t place = doubt_of_[IndexOf(x, y)];
      if (cells.color != nullptr) cells.color->at(x, y) = hull.color;
      if (cells.stencil != nullptr) {
        cells.stencil->at(x, y) =
            place < 0 ? StencilCell{stencils_[IndexOf(x, y)]} : StencilCell::Of(hull.stencil);
      }
      if (cells.depth == nullptr) continue;
      cells.depth->at(x, y) = {{hull.visible, hull.depth},
                               place < 0 ? nullptr : DepthsOf(doubts_[place])};
    }
  }
}

void Band::Read(PermittedPlanes& planes) const {
  assert(waiting_pixels_.empty());
  for (int y = area_.y; y < area_.bottom(); ++y) {
    const std::size_t first = IndexOf(area_.x, y);
    const auto copy = [&](const auto& values, auto& plane) {
      if (!plane.empty()) std::copy_n(&values[first], area_.width, &plane.at(area_.x, y));
    };
    copy(colors_, planes.color);
    copy(depths_, planes.depth);
    copy(stencils_, planes.stencil);
    ForEachDoubt(first, area_.width, [&](int i) {
      const Possibility hull = HullOf(doubts_[doubt_of_[first + i]].possibilities);
      planes.Set(area_.x + i, y, hull.color, depths_[first + i], hull.stencil);
    });
  }
}

}  // namespace gnomon

#include "conformance/judge/band.h"

#include "reference/frame/stencil_rules.h"

namespace gnomon {

Band::Band(const Rect& area)
    : area_(area), pixels_(static_cast<std::size_t>(area.width) * area.height) {}

bool Band::Matters(int x, int y, const Fragment& fragment) const {
  const DrawRules& rules = fragment.rules();
  if (!rules.takes_shortcuts) return true;
  const Pixel& pixel = pixels_[IndexOf(x, y)];
  // Waiting fragments may move the depth either way, unless the pass keeps an extreme.
  if (rules.depth_write && rules.kind == PassKind::kOther && pixel.doubt >= 0 &&
      !doubts_[pixel.doubt].waiting.empty()) {
    return true;
  }
  const Outcomes depth_test =
      OutcomesOf(rules.depth_compare, OrdersOf(fragment.depth, pixel.depth));
  if (depth_test.may_pass && (rules.depth_write || rules.WritesColor())) return true;
  const auto writes = [&](const StencilFace& face) {
    return (face.compare != Compare::kAlways && face.on_stencil_fail != StencilOp::kKeep) ||
           (depth_test.may_fail && face.on_depth_fail != StencilOp::kKeep) ||
           (depth_test.may_pass && face.on_pass != StencilOp::kKeep);
  };
  return writes(rules.FaceOf(fragment.sign)) ||
         (fragment.facing_unsure && writes(rules.FaceOf(-fragment.sign)));
}

void Band::Take(int x, int y, const Fragment& fragment) {
  Pixel& pixel = pixels_[IndexOf(x, y)];
  if (pixel.doubt < 0 && fragment.rules().takes_shortcuts && TakeAtOnce(fragment, pixel)) return;
  Doubt& doubt = DoubtOf(pixel);
  if (doubt.waiting.empty()) waiting_pixels_.push_back(IndexOf(x, y));
  doubt.waiting.push_back(fragment);
}

bool Band::TakeAtOnce(const Fragment& fragment, Pixel& pixel) {
  if (!fragment.SurelyCovers() || fragment.facing_unsure || fragment.may_be_discarded) return false;
  const DrawRules& rules = fragment.rules();
  const StencilFace& face = rules.FaceOf(fragment.sign);
  const Fates fates = FatesOf(rules.DroppingTests(pixel.depth, false), face, pixel.stencil, [&] {
    return OutcomesOf(rules.depth_compare, OrdersAgainst(fragment, pixel.depth, pixel.visible));
  });
  if (!IsSure(fates)) return false;
  pixel.stencil = ApplyStencilOp(face, OpOf(face, fates), pixel.stencil);
  if (fates != kPassesAll) return true;
  if (rules.depth_write) {
    pixel.depth = fragment.depth;
    pixel.visible = fragment.surface;
  }
  if (rules.WritesColor()) pixel.color = Blended(rules.state, fragment.color, pixel.color);
  return true;
}

Doubt& Band::DoubtOf(Pixel& pixel) {
  if (pixel.doubt >= 0) return doubts_[pixel.doubt];
  if (spare_doubts_.empty()) {
    spare_doubts_.push_back(static_cast<std::int32_t>(doubts_.size()));
    doubts_.emplace_back();
  }
  pixel.doubt = spare_doubts_.back();
  spare_doubts_.pop_back();
  Doubt& doubt = doubts_[pixel.doubt];
  doubt.possibilities.assign(
      1, {pixel.visible, pixel.depth, pixel.color, StencilSet::Of(pixel.stencil)});
  doubt.tested.surfaces.clear();
  return doubt;
}

// Updates the pixel from its Doubt, and gives that back if nothing is left of it.
void Band::Summarize(Pixel& pixel) {
  const Doubt& doubt = doubts_[pixel.doubt];
  const Possibility hull = HullOf(doubt.possibilities);
  pixel.depth = hull.depth;
  const auto is_visible = [&](const Drawn& surface) { return surface == hull.visible; };
  if (doubt.possibilities.size() > 1 || hull.stencil.size() > 1 ||
      !std::ranges::all_of(doubt.tested.surfaces, is_visible)) {
    return;
  }
  spare_doubts_.push_back(pixel.doubt);
  pixel = {hull.visible, hull.depth, hull.color, static_cast<std::uint8_t>(hull.stencil.Span().lo)};
}

void Band::EndPass() {
  for (const std::size_t index : waiting_pixels_) {
    resolver_.Resolve(doubts_[pixels_[index].doubt]);
    Summarize(pixels_[index]);
  }
  waiting_pixels_.clear();
}

void Band::ClearPlanes(const Clear& clear, const ClearExtent& extent, const Freedoms& freedoms) {
  const State color_state{.color_mask = extent.color_mask};
  const ColorRange color = ToLevels(clear.color.value_or(Float4{}), freedoms.rounding);
  const DepthRange depth = ToStored({clear.depth.value_or(0), clear.depth.value_or(0)},
                                    freedoms.format, freedoms.rounding);
  const StencilFace stencil{.reference = clear.stencil.value_or(0),
                            .write_mask = extent.stencil_mask};
  const auto clear_color_and_depth = [&](auto& contents) {
    if (clear.color) contents.color = Blended(color_state, color, contents.color);
    if (!extent.depth) return;
    contents.depth = depth;
    contents.visible = {};
  };

  const Rect rect = Intersect(extent.rect, area_);
  Possibilities cleared;
  for (int y = rect.y; y < rect.bottom(); ++y) {
    for (int x = rect.x; x < rect.right(); ++x) {
      Pixel& pixel = pixels_[IndexOf(x, y)];
      clear_color_and_depth(pixel);
      pixel.stencil = ApplyStencilOp(stencil, StencilOp::kReplace, pixel.stencil);
      if (pixel.doubt < 0) continue;

      Doubt& doubt = doubts_[pixel.doubt];
      cleared.clear();
      for (const Possibility& before : doubt.possibilities) {
        Possibility after{before.visible, before.depth, before.color};
        clear_color_and_depth(after);
        before.stencil.ForEach([&](std::uint8_t value) {
          after.stencil.Insert(ApplyStencilOp(stencil, StencilOp::kReplace, value));
        });
        Include(cleared, after);
      }
      doubt.possibilities = cleared;
      if (extent.depth) doubt.tested.surfaces.clear();
      Summarize(pixel);
    }
  }
}

Possibility Band::HullAt(int x, int y) const {
  const Pixel& pixel = pixels_[IndexOf(x, y)];
  if (pixel.doubt >= 0) return HullOf(doubts_[pixel.doubt].possibilities);
  return {pixel.visible, pixel.depth, pixel.color, StencilSet::Of(pixel.stencil)};
}

namespace {

void LoadDepths(const DepthDoubt& depths, const auto& color, auto& doubt) {
  const StencilSet stencil = doubt.possibilities[0].stencil;
  doubt.possibilities.clear();
  for (const auto& [visible, depth] : depths.choices)
    Include(doubt.possibilities, {visible, depth, color, stencil});
  doubt.tested = depths.tested;
}

}  // namespace

void Band::Load(const SheetCells& cells) {
  if (cells.color == nullptr && cells.depth == nullptr && cells.stencil == nullptr) return;
  for (int y = area_.y; y < area_.bottom(); ++y) {
    for (int x = area_.x; x < area_.right(); ++x) {
      Pixel& pixel = pixels_[IndexOf(x, y)];
      if (cells.color != nullptr) pixel.color = cells.color->at(x, y);
      const StencilSet* several = nullptr;
      if (cells.stencil != nullptr) {
        pixel.stencil = cells.stencil->at(x, y).least;
        several = cells.stencil->at(x, y).several.get();
      }
      const DepthDoubt* depths = nullptr;
      if (cells.depth != nullptr) {
        pixel.visible = cells.depth->at(x, y).hull.visible;
        pixel.depth = cells.depth->at(x, y).hull.depth;
        depths = cells.depth->at(x, y).doubt.get();
      }
      if (several != nullptr) DoubtOf(pixel).possibilities[0].stencil = *several;
      if (depths != nullptr) LoadDepths(*depths, pixel.color, DoubtOf(pixel));
    }
  }
}

void Band::Store(const SheetCells& cells) const {
  if (cells.color == nullptr && cells.depth == nullptr && cells.stencil == nullptr) return;
  for (int y = area_.y; y < area_.bottom(); ++y) {
    for (int x = area_.x; x < area_.right(); ++x) {
      const Possibility hull = HullAt(x, y);
      if (cells.color != nullptr) cells.color->at(x, y) = hull.color;
      if (cells.stencil != nullptr) cells.stencil->at(x, y) = StencilCell::Of(hull.stencil);
      if (cells.depth == nullptr) continue;
      DepthCell& cell = cells.depth->at(x, y) = {{hull.visible, hull.depth}};
      const std::int32_t place = pixels_[IndexOf(x, y)].doubt;
      if (place < 0) continue;
      const Doubt& doubt = doubts_[place];
      if (doubt.possibilities.size() == 1 && doubt.tested.surfaces.empty()) continue;
      DepthDoubt depths{.tested = doubt.tested};
      for (const Possibility& each : doubt.possibilities)
        depths.choices.push_back({each.visible, each.depth});
      cell.doubt = std::make_shared<const DepthDoubt>(std::move(depths));
    }
  }
}

void Band::Read(PermittedPlanes& planes) const {
  assert(waiting_pixels_.empty());
  for (int y = area_.y; y < area_.bottom(); ++y) {
    for (int x = area_.x; x < area_.right(); ++x) {
      const Pixel& pixel = pixels_[IndexOf(x, y)];
      if (pixel.doubt >= 0) {
        const Possibility hull = HullOf(doubts_[pixel.doubt].possibilities);
        planes.Set(x, y, hull.color, pixel.depth, hull.stencil);
        continue;
      }
      if (!planes.color.empty()) planes.color.at(x, y) = pixel.color;
      if (!planes.depth.empty()) planes.depth.at(x, y) = pixel.depth;
      if (!planes.stencil.empty()) planes.stencil.at(x, y) = pixel.stencil;
    }
  }
}

}  // namespace gnomon

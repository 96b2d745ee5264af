#include "reference/frame/effects.h"

#include "reference/frame/planes.h"

namespace gnomon {
namespace {

constexpr auto kEachPlane = ValuesOf<Plane>();

// The samples that a pass draws to.
std::vector<Slice> SamplesDrawn(const Frame& frame, const BeginPass& pass, Plane plane, int layer) {
  const SurfaceView& view = pass[plane]->view;
  const bool implicit = pass.implicit_samples > 1;
  const int count = implicit ? pass.implicit_samples : SurfaceOf(frame, view.surface).samples;
  std::vector<Slice> slices(count);
  for (int i = 0; i < count; ++i) slices[i] = SliceOf(view, plane, implicit ? 1 + i : i, layer);
  return slices;
}

// Calls visit(attachment, plane, layer, area).
template <class Visit>
void ForEachAttached(const Frame& frame, const BeginPass& pass, const Visit& visit) {
  for (const Plane plane : kEachPlane) {
    if (!pass[plane]) continue;
    const Rect area = pass.area.value_or(BoundsOf(frame, pass[plane]->view));
    for (int layer = 0; layer < pass[plane]->view.layers; ++layer)
      visit(*pass[plane], plane, layer, area);
  }
}

}  // namespace

BeginPass TargetPass(const Target& target) {
  BeginPass pass{.color = Attachment{{kTargetColor}}};
  if (target.planes().depth) pass.depth = Attachment{{kTargetDepthStencil}};
  if (target.planes().stencil) pass.stencil = Attachment{{kTargetDepthStencil}};
  return pass;
}

Binding BindingOf(const Frame& frame, const BeginPass& pass) {
  Binding binding;
  Target& target = binding.target;
  ForEachAttached(frame, pass,
                  [&](const Attachment& each, Plane plane, int layer, const Rect& /*area*/) {
                    const std::vector<Slice> slices = SamplesDrawn(frame, pass, plane, layer);
                    const Rect bounds = BoundsOf(frame, each.view);
                    target.width = bounds.width;
                    target.height = bounds.height;
                    target.samples = static_cast<int>(slices.size());
                    target.window = frame.target.window && each.view.surface < 0;
                    if (plane == Plane::kDepth)
                      target.depth_format = SurfaceOf(frame, each.view.surface).depth_format;
                    binding.planes[plane] = true;
                    binding.read_only[plane] = each.read_only;
                    binding.sheets.resize(slices.size() * each.view.layers);
                    for (int sample = 0; sample < target.samples; ++sample) {
                      Sheet& sheet = binding.sheets[layer * target.samples + sample];
                      sheet.sample = sample;
                      sheet.slices[static_cast<int>(plane)] = slices[sample];
                    }
                  });
  return binding;
}

State EffectiveState(State state, const Binding& binding) {
  if (!binding.planes.color) state.color_mask = ColorMask::kNone;
  if (!binding.planes.depth) state.depth.test = state.depth.bounds_test = false;
  if (!binding.planes.stencil) state.stencil.test = false;
  if (binding.read_only.depth) state.depth.write = false;
  if (binding.read_only.stencil) state.stencil.front.write_mask = state.stencil.back.write_mask = 0;
  if (binding.target.samples == 1) {
    state.sample_mask = 0xff;
    state.alpha_to_coverage = false;
  }
  if (state.stencil_output) {
    state.stencil.front.reference = state.stencil.back.reference = *state.stencil_output;
    state.stencil_output.reset();
  }
  return state;
}

std::vector<Transfer> InitialTransfers(const Frame& frame) {
  std::vector<Transfer> transfers;
  for (int id = 0; id < std::ssize(frame.surfaces); ++id) {
    const Surface& surface = frame.surfaces[id];
    const SurfaceView view{SurfaceId{id}};
    ForEachPlaneAndLayer(surface.texels.planes(), view, [&](Plane plane, int /*layer*/) {
      transfers.emplace_back(Filling{SliceOf(view, plane, 0), surface.bounds(), &surface.texels});
    });
  }
  return transfers;
}

std::vector<Transfer> LoadsOf(const Frame& frame, const BeginPass& pass) {
  std::vector<Transfer> transfers;
  ForEachAttached(
      frame, pass, [&](const Attachment& each, Plane plane, int layer, const Rect& area) {
        for (const Slice& slice : SamplesDrawn(frame, pass, plane, layer)) {
          if (each.load == LoadOp::kDiscard) transfers.emplace_back(Discarding{slice, area});
          if (each.load != LoadOp::kLoad || pass.implicit_samples == 1) continue;
          transfers.emplace_back(Moving{{SliceOf(each.view, plane, 0, layer)}, slice, area, area});
        }
      });
  return transfers;
}

std::vector<Transfer> StoresOf(const Frame& frame, const BeginPass& pass) {
  std::vector<Transfer> transfers;
  ForEachAttached(frame, pass,
                  [&](const Attachment& each, Plane plane, int layer, const Rect& area) {
                    const bool implicit = pass.implicit_samples > 1;
                    const std::vector<Slice> samples = SamplesDrawn(frame, pass, plane, layer);
                    if (each.resolve || implicit) {
                      transfers.emplace_back(
                          Moving{.from = samples,
                                 .to = SliceOf(each.resolve.value_or(each.view), plane, 0, layer),
                                 .from_rect = area,
                                 .to_rect = area,
                                 .mode = each.resolve_mode,
                                 .by_way_of_floats = each.resolve_mode == ResolveMode::kAny});
                    }
                    if (each.store != StoreOp::kDiscard) return;
                    for (const Slice& slice :
                         implicit ? std::vector{SliceOf(each.view, plane, 0, layer)} : samples) {
                      transfers.emplace_back(Discarding{slice, area});
                    }
                  });
  return transfers;
}

std::vector<Transfer> TransfersOf(const Frame& frame, const CopySurface& copy) {
  std::vector<Transfer> transfers;
  ForEachPlaneAndLayer(copy.planes, copy.from, [&](Plane plane, int layer) {
    Moving moving{{},
                  SliceOf(copy.to, plane, 0, layer),
                  copy.from_rect,
                  copy.to_rect,
                  copy.mirror_x,
                  copy.mirror_y};
    moving.by_way_of_floats = copy.call != CopyCall::kCopy;
    for (int sample = 0; sample < SurfaceOf(frame, copy.from.surface).samples; ++sample) {
      moving.from.push_back(SliceOf(copy.from, plane, sample, layer));
      if (copy.call == CopyCall::kResolve) continue;
      moving.to.sample = sample;
      transfers.emplace_back(moving);
      moving.from.clear();
    }
    moving.mode = ResolveMode::kAny;
    if (copy.call == CopyCall::kResolve) transfers.emplace_back(moving);
  });
  return transfers;
}

std::vector<Transfer> TransfersOf(const Frame& /*frame*/, const UpdateSurface& update) {
  std::vector<Transfer> transfers;
  const Rect rect = update.rect();
  ForEachPlaneAndLayer(update.texels.planes(), update.to, [&](Plane plane, int layer) {
    transfers.emplace_back(
        Filling{SliceOf(update.to, plane, 0, layer), rect, &update.texels, layer * rect.height});
  });
  return transfers;
}

std::vector<Transfer> TransfersOf(const Frame& frame, const DiscardSurface& discard) {
  std::vector<Transfer> transfers;
  const SurfaceView& view = discard.view;
  ForEachPlaneAndLayer(discard.planes, view, [&](Plane plane, int layer) {
    for (int sample = 0; sample < SurfaceOf(frame, view.surface).samples; ++sample) {
      transfers.emplace_back(
          Discarding{SliceOf(view, plane, sample, layer), BoundsOf(frame, view)});
    }
  });
  return transfers;
}

std::vector<Transfer> TransfersOf(const Frame& frame, const EndFrame& /*end*/) {
  std::vector<Transfer> transfers;
  for (const Plane plane : kEachPlane) {
    if (!frame.target.window || !frame.target.planes().Has(plane)) continue;
    transfers.emplace_back(Discarding{{TargetSurfaceOf(plane), plane}, frame.target.bounds()});
  }
  return transfers;
}

std::optional<Clear> LoadClearOf(const BeginPass& pass) {
  const auto clears = [&](Plane plane) {
    return pass[plane] && pass[plane]->load == LoadOp::kClear;
  };
  Clear clear{.rect = pass.area};
  if (clears(Plane::kColor)) clear.color = pass.clear_color;
  if (clears(Plane::kDepth)) clear.depth = pass.clear_depth;
  if (clears(Plane::kStencil)) clear.stencil = pass.clear_stencil;
  if (!clear.color && !clear.depth && !clear.stencil) return std::nullopt;
  return clear;
}

}  // namespace gnomon

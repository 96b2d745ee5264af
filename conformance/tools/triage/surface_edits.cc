#include "conformance/tools/triage/frame_edits.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>

#include "conformance/cases/faults/rewriter.h"
#include "conformance/run/result.h"

namespace gnomon {
namespace {

template <class Pixel>
Image<Pixel> Resampled(const Image<Pixel>& image, const Rect& part, int width, int height) {
  if (image.empty()) return {};
  auto result = Image<Pixel>::Filled(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x)
      result.at(x, y) =
          image.at(part.x + x * part.width / width, part.y + y * part.height / height);
  }
  return result;
}

}  // namespace

Texels Resampled(const Texels& texels, const Rect& part, int width, int height) {
  return {Resampled(texels.color, part, width, height),
          Resampled(texels.depth, part, width, height),
          Resampled(texels.stencil, part, width, height)};
}

void ForEachView(Frame& frame, const std::function<void(SurfaceView&)>& change) {
  ForEach<BeginPass>(frame, [&](BeginPass& pass) {
    for (std::optional<Attachment>* each : AttachmentsOf(pass)) {
      if (*each) change((*each)->view);
      if (*each && (*each)->resolve) change(*(*each)->resolve);
    }
  });
  ForEach<CopySurface>(frame, [&](CopySurface& copy) {
    change(copy.from);
    change(copy.to);
  });
  ForEach<UpdateSurface>(frame, [&](UpdateSurface& update) { change(update.to); });
  ForEach<DiscardSurface>(frame, [&](DiscardSurface& discard) { change(discard.view); });
  ForEach<Capture>(frame, [&](Capture& capture) {
    if (capture.from) change(*capture.from);
  });
  ForEach<SetState>(frame, [&](SetState& set) {
    if (set.state.fetch) change(set.state.fetch->from);
  });
}

void AttachOtherAspect(const Frame& frame, BeginPass& pass) {
  if (pass.depth.has_value() == pass.stencil.has_value()) return;
  const SurfaceView view = (pass.depth ? pass.depth : pass.stencil)->view;
  if (!SurfaceOf(frame, view.surface).planes().Holds({.depth = true, .stencil = true})) return;
  (pass.depth ? pass.stencil : pass.depth) = Attachment{view};
}

Frame WithoutUnusedSurfaces(Frame frame) {
  std::set<int> used;
  ForEachView(frame, [&](const SurfaceView& view) {
    if (view.surface >= 0) used.insert(view.surface);
  });
  ForEachView(frame, [&](SurfaceView& view) {
    if (view.surface < 0) return;
    view.surface = static_cast<SurfaceId>(std::distance(used.begin(), used.find(view.surface)));
  });
  std::vector<Surface> all = std::exchange(frame.surfaces, {});
  for (const int id : used) frame.surfaces.push_back(std::move(all[id]));
  return frame;
}

bool UsesTarget(Frame frame) {
  bool uses = false;
  ForEachView(frame, [&](const SurfaceView& view) { uses |= view.surface < 0; });
  ForEach<Capture>(frame, [&](const Capture& capture) { uses |= !capture.from; });
  bool in_pass = false;
  for (const Command& command : frame.commands) {
    if (std::holds_alternative<BeginPass>(command)) in_pass = true;
    if (std::holds_alternative<EndPass>(command)) in_pass = false;
    uses |= !in_pass &&
            (std::holds_alternative<Draw>(command) || std::holds_alternative<Clear>(command));
  }
  return uses;
}

void NameForItsSample(const Frame& frame, Capture& capture) {
  const auto [image, sample] = SplitCaptureName(capture.name);
  if (!sample) return;
  const bool several = SurfaceOf(frame, capture.ViewOf(Plane::kColor).surface).samples > 1;
  capture.name = several ? fmt::format("{}-s{}", image, capture.sample) : image;
}

Frame WithSamplesAtMost(Frame frame, int most) {
  const auto limit = [most](int& samples) { samples = std::min(samples, most); };
  limit(frame.target.samples);
  for (Surface& surface : frame.surfaces) limit(surface.samples);
  ForEach<BeginPass>(frame, [&](BeginPass& pass) {
    limit(pass.implicit_samples);
    for (std::optional<Attachment>* each : AttachmentsOf(pass)) {
      if (*each && most == 1) (*each)->resolve_mode = ResolveMode::kAny;
    }
  });
  ForEach<CopySurface>(frame, [&](CopySurface& copy) {
    if (most == 1 && copy.call == CopyCall::kResolve) copy.call = CopyCall::kBlit;
  });
  ForEach<SetState>(frame, [&](SetState& set) {
    if (set.state.fetch) set.state.fetch->sample = std::min(set.state.fetch->sample, most - 1);
  });
  ForEach<Capture>(frame, [&](Capture& capture) {
    capture.sample = std::min(capture.sample, most - 1);
    NameForItsSample(frame, capture);
  });
  return frame;
}

Frame WithOneLayerInEachView(Frame frame, int layer) {
  const auto kept = [layer](const SurfaceView& view) { return std::min(layer, view.layers - 1); };
  ForEach<UpdateSurface>(frame, [&](UpdateSurface& update) {
    const auto [x, y, width, height] = update.rect();
    update.texels =
        Resampled(update.texels, {0, kept(update.to) * height, width, height}, width, height);
  });
  ForEachView(frame, [&](SurfaceView& view) {
    view.layer += kept(view);
    view.layers = 1;
  });
  return frame;
}

Frame Trimmed(Frame frame, SurfaceId id, Unused trim) {
  Surface& surface = frame.surfaces[id];
  const bool levels = trim == Unused::kFirstLevels || trim == Unused::kLastLevels;
  int& count = levels ? surface.levels : surface.layers;
  int first = count - 1;
  int end = 1;
  ForEachView(frame, [&](const SurfaceView& view) {
    if (view.surface != id) return;
    first = std::min(first, levels ? view.level : view.layer);
    end = std::max(end, levels ? view.level + 1 : view.layer + view.layers);
  });
  if (trim == Unused::kLastLevels || trim == Unused::kLastLayers) {
    count = end;
    return frame;
  }
  const Rect bounds = surface.bounds(levels ? first : 0);
  surface.width = bounds.width;
  surface.height = bounds.height;
  count -= first;
  ForEachView(frame, [&](SurfaceView& view) {
    if (view.surface == id) (levels ? view.level : view.layer) -= first;
  });
  return frame;
}

Frame WithSurfaceAsTarget(Frame frame, SurfaceId id) {
  const Surface surface = SurfaceOf(frame, id);
  const bool color = surface.kind == SurfaceKind::kColor;
  frame.target = {surface.width, surface.height,
                  color ? frame.target.depth_format : surface.depth_format, surface.samples};
  ForEachView(frame, [&](SurfaceView& view) {
    if (view.surface == id) view.surface = color ? kTargetColor : kTargetDepthStencil;
  });
  ForEach<Capture>(frame, [](Capture& capture) {
    if (capture.from && capture.from->surface < 0) capture.from.reset();
  });
  return WithoutUnusedSurfaces(std::move(frame));
}

Frame WithClearAfterLoad(Frame frame, std::size_t command) {
  auto& pass = std::get<BeginPass>(frame.commands[command]);
  const std::optional<Clear> clear = LoadClearOf(pass);
  if (!clear) return frame;
  LoadInPlaceOfClears(pass);
  frame.commands.insert(frame.commands.begin() + static_cast<std::ptrdiff_t>(command) + 1, *clear);
  return frame;
}

}  // namespace gnomon

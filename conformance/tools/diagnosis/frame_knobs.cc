// The knobs of a whole frame: its surfaces, and its path through the API.
#include <algorithm>
#include <climits>

#include "conformance/cases/faults/rewriter.h"
#include "conformance/tools/diagnosis/knob_makers.h"
#include "conformance/tools/triage/frame_edits.h"

namespace gnomon {
namespace {

using FrameEdit = std::function<void(Frame&)>;

Knob FrameKnob(std::string name, Knob::Form form, std::string usual,
               const std::function<std::string(const Script&)>& read,
               const std::vector<FrameEdit>& edits) {
  Knob knob{
      .name = std::move(name),
      .form = form,
      .scope = Knob::Scope::kFrame,
      .usual = std::move(usual),
      .read = [read](const Script& script, std::size_t /*at*/) -> Reading { return read(script); }};
  for (const FrameEdit& edit : edits) {
    knob.changes.push_back({[edit](Script& script, std::size_t /*at*/) {
      Frame frame = FrameOf(script);
      edit(frame);
      if (!IsValid(frame)) return;
      Script edited = ScriptOf(frame);
      // Two states may have become one.
      if (edited.steps.size() == script.steps.size()) script = std::move(edited);
    }});
  }
  return knob;
}

Knob FrameSwitch(const std::string& on, const std::string& off,
                 const std::function<bool(const Script&)>& is_on,
                 const std::vector<FrameEdit>& edits) {
  return FrameKnob(
      on, Knob::Form::kPhrase, off, [=](const Script& script) { return is_on(script) ? on : off; },
      edits);
}

bool AnyView(const Script& script, bool (*holds)(const SurfaceView&)) {
  if (script.shell.surfaces.empty()) return false;
  Frame frame = FrameOf(script);
  bool any = false;
  ForEachView(frame, [&](const SurfaceView& view) { any |= holds(view); });
  return any;
}

// Gives each level and layer that is used a surface of its own, unless a view has several layers.
void SplitSurfaces(Frame& frame) {
  std::vector<SurfaceView> views;
  std::vector<Surface> surfaces;
  Frame split = frame;
  bool multiview = false;
  ForEachView(split, [&](SurfaceView& view) {
    if (view.surface < 0) return;
    multiview |= view.layers > 1;
    const auto place = std::ranges::find(views, view) - views.begin();
    if (place == std::ssize(views)) {
      views.push_back(view);
      Surface& own = surfaces.emplace_back(frame.surfaces[view.surface]);
      const Rect bounds = own.bounds(view.level);
      own = {bounds.width, bounds.height, own.kind, own.depth_format, own.samples, 1, 1,
             own.texels};
    }
    view = {static_cast<SurfaceId>(place)};
  });
  split.surfaces = std::move(surfaces);
  if (!multiview) frame = std::move(split);
}

void KeepOnlyUsedLevels(Frame& frame) {
  for (int id = 0; id < std::ssize(frame.surfaces); ++id) {
    frame = Trimmed(std::move(frame), SurfaceId{id}, Unused::kFirstLevels);
    frame.surfaces[id].levels = std::max(frame.surfaces[id].levels, 2);
  }
}

// Moves every view of a further surface up by one.
FrameEdit Shifting(int Surface::* count, int SurfaceView::* place) {
  return [=](Frame& frame) {
    for (Surface& surface : frame.surfaces) {
      ++(surface.*count);
      if (count != &Surface::levels) continue;
      surface.width *= 2;
      surface.height *= 2;
    }
    ForEachView(frame, [&](SurfaceView& view) { view.*place += view.surface >= 0 ? 1 : 0; });
  };
}

void AddViewKnobs(std::vector<Knob>& knobs) {
  const auto any_view = [](bool (*holds)(const SurfaceView&)) {
    return [holds](const Script& script) { return AnyView(script, holds); };
  };
  const auto several = [](const std::string& parts, int Surface::* count) {
    return FrameSwitch("a surface of several " + parts, "no surface of several " + parts,
                       [count](const Script& script) {
                         return std::ranges::any_of(
                             script.shell.surfaces,
                             [&](const Surface& each) { return each.*count > 1; });
                       },
                       {SplitSurfaces, [count](Frame& frame) {
                          for (Surface& surface : frame.surfaces) ++(surface.*count);
                        }});
  };
  knobs.insert(
      knobs.end(),
      {FrameSwitch(
           "a view of several layers", "views of one layer",
           any_view([](const SurfaceView& view) { return view.layers > 1; }),
           {[](Frame& frame) { frame = WithOneLayerInEachView(std::move(frame), 0); },
            [](Frame& frame) { frame = WithOneLayerInEachView(std::move(frame), INT_MAX); }}),
       FrameSwitch(
           "a level above 0", "level 0",
           any_view([](const SurfaceView& view) { return view.level > 0; }),
           {SplitSurfaces, KeepOnlyUsedLevels, Shifting(&Surface::levels, &SurfaceView::level)}),
       FrameSwitch(
           "a layer above 0", "layer 0",
           any_view([](const SurfaceView& view) { return view.layer > 0; }),
           {SplitSurfaces,
            [](Frame& frame) { ForEachView(frame, [](SurfaceView& view) { view.layer = 0; }); },
            Shifting(&Surface::layers, &SurfaceView::layer)}),
       several("levels", &Surface::levels), several("layers", &Surface::layers)});
}

std::string SamplesText(const Script& script) {
  int samples = script.shell.target.samples;
  for (const Surface& surface : script.shell.surfaces) samples = std::max(samples, surface.samples);
  return TextOf(samples);
}

FrameEdit SettingSamples(int samples) {
  return [samples](Frame& frame) {
    const bool had_several =
        frame.target.samples > 1 ||
        std::ranges::any_of(frame.surfaces, [](const Surface& each) { return each.samples > 1; });
    const auto raise = [&](int& count) {
      count = !had_several || count > 1 ? std::max(count, samples) : 1;
    };
    raise(frame.target.samples);
    for (Surface& surface : frame.surfaces) raise(surface.samples);
    frame = WithSamplesAtMost(std::move(frame), samples);
  };
}

constexpr const char* kOwnFormat = "the device's own";

// The first that is named.
std::string FormatText(const Script& script) {
  std::optional<DepthFormat> format = script.shell.target.depth_format;
  for (const Surface& surface : script.shell.surfaces)
    format = format ? format : surface.depth_format;
  return format ? TextOf(*format) : kOwnFormat;
}

// Uploaded depth is given as bits, and any that the new format holds will do.
FrameEdit SettingFormat(DepthFormat format) {
  return [format](Frame& frame) {
    const auto convert = [&](Texels& texels) {
      for (StoredDepth& depth : texels.depth.pixels)
        depth = IsFloat(format) ? FarthestDepth(format) - depth % 0x1000000
                                : depth & FarthestDepth(format);
    };
    frame.target.depth_format = format;
    for (Surface& surface : frame.surfaces) {
      if (surface.kind == SurfaceKind::kDepthStencil) surface.depth_format = format;
      convert(surface.texels);
    }
    ForEach<UpdateSurface>(frame, [&](UpdateSurface& update) { convert(update.texels); });
    const Planes planes = PlanesOf(format);
    ForEach<Capture>(frame, [&](Capture& capture) {
      capture.planes = {capture.planes.color, capture.planes.depth && planes.depth,
                        capture.planes.stencil && planes.stencil};
    });
  };
}

Knob SideKnob(const char* name, int Rect::* side) {
  std::vector<FrameEdit> edits;
  for (const auto resize : std::initializer_list<int (*)(int)>{
           [](int) { return kSmallestSide; }, [](int size) { return size / 2; },
           [](int size) { return size * 3 / 4; }, [](int size) { return size - 1; },
           [](int size) { return size + 1; }, [](int size) { return size + 2; },
           [](int size) { return std::max(2 * size, 64); }}) {
    edits.emplace_back([=](Frame& frame) {
      Rect bounds = LargestBounds(frame);
      bounds.*side = std::max(resize(bounds.*side), kSmallestSide);
      frame = Resized(std::move(frame), bounds.width, bounds.height);
    });
  }
  return FrameKnob(
      name, Knob::Form::kAmount, TextOf(kSmallestSide),
      [side](const Script& script) {
        return TextOf(std::max(LargestBounds(script.shell).*side, kSmallestSide));
      },
      edits);
}

// The edits of the side move it.
Knob OddKnob(const std::string& name, int Rect::* side) {
  return FrameSwitch(
      "an odd " + name, "an even " + name,
      [side](const Script& script) { return LargestBounds(script.shell).*side % 2 == 1; }, {});
}

}  // namespace

std::vector<Knob> FrameKnobs() {
  std::vector<FrameEdit> formats;
  for (const DepthFormat format : ValuesOf<DepthFormat>()) formats.push_back(SettingFormat(format));
  std::vector<Knob> knobs{
      FrameKnob("samples", Knob::Form::kValue, "1", SamplesText,
                {SettingSamples(1), SettingSamples(2), SettingSamples(4), SettingSamples(8)}),
      FrameKnob("format", Knob::Form::kValue, kOwnFormat, FormatText, formats),
      FrameSwitch("a window", "no window",
                  [](const Script& script) { return script.shell.target.window; },
                  {[](Frame& frame) { frame.target.window = !frame.target.window; }}),
      FrameSwitch("a surface that is made with texels", "no texels at the start",
                  [](const Script& script) {
                    return std::ranges::any_of(script.shell.surfaces, [](const Surface& each) {
                      return each.texels.planes() != Planes{};
                    });
                  },
                  {[](Frame& frame) {
                    for (Surface& surface : frame.surfaces) surface.texels = {};
                  }})};
  for (const Capability path : ValuesOf<Capability>()) {
    if (!IsPath(path)) continue;
    knobs.push_back(
        FrameSwitch(fmt::format("the path {}", path), fmt::format("no {}", path),
                    [path](const Script& script) { return script.shell.paths.contains(path); },
                    {[path](Frame& frame) {
                      if (frame.paths.erase(path) == 0) frame.paths.insert(path);
                    }}));
  }
  AddViewKnobs(knobs);
  knobs.insert(knobs.end(), {OddKnob("width", &Rect::width), OddKnob("height", &Rect::height),
                             SideKnob("width", &Rect::width), SideKnob("height", &Rect::height)});
  return knobs;
}

}  // namespace gnomon

#include "conformance/tools/triage/reduction.h"

#include <algorithm>
#include <bit>
#include <climits>
#include <cmath>
#include <ranges>
#include <set>
#include <utility>

#include "conformance/cases/faults/rewriter.h"
#include "conformance/cases/settings/settings.h"
#include "conformance/os/interruption.h"
#include "conformance/run/discards.h"
#include "conformance/tools/triage/frame_edits.h"
#include "reference/frame/playback.h"

namespace gnomon {
namespace {

// How many of a pixel's last fragments are tried as the frame's start.
constexpr std::size_t kMostStarts = 512;

// The BeginPass for an EndPass, since the two stay or go together, and else the command itself.
std::vector<std::size_t> OwnersOf(const std::vector<Command>& commands) {
  std::vector<std::size_t> owners(commands.size());
  std::size_t begin = 0;
  for (std::size_t i = 0; i < commands.size(); ++i) {
    if (std::holds_alternative<BeginPass>(commands[i])) begin = i;
    owners[i] = std::holds_alternative<EndPass>(commands[i]) ? begin : i;
  }
  return owners;
}

class Reducer {
 public:
  Reducer(Reduction start, const DeviceUnderTest& device,
          const std::function<bool(const Reduction&)>& go_on, Likeness likeness)
      : best_(std::move(start)),
        device_(device),
        go_on_(go_on),
        likeness_(likeness),
        rests_on_discards_(RestsOnDiscards(frame(), device.profile)) {}

  Reduction Run() && {
    FrameSize before;
    do {
      before = SizeOf(frame());
      KeepOneCapture();
      Offer(WithoutDiscards(frame()));
      CaptureASource();
      KeepCoveringTriangles();
      DropCommands();
      DropTriangles();
      StartLater();
      SimplifyPasses();
      SimplifyTransfers();
      SimplifySurfaces();
      ShrinkTarget();
      PackVertices();
      ResetState();
      SimplifyCommands();
      ShrinkResources();
    } while (!best_.cut_short && SizeOf(frame()) < before);
    RoundVertices();
    return std::move(best_);
  }

 private:
  const Frame& frame() const { return best_.frame; }

  bool NarrowsCaptures() const { return likeness_ == Likeness::kSamePlane; }

  // Takes the candidate if it is new and fails alike. That ends every reference into the best.
  bool Offer(Frame candidate) {
    ThrowIfInterrupted();
    if (best_.cut_short || candidate == frame() || !IsValid(candidate)) return false;
    best_.cut_short = go_on_ && !go_on_(best_);
    if (best_.cut_short) return false;
    ++best_.replays;
    Outcome outcome = Try(candidate, device_);
    if (!FailsAlike(best_.outcome, outcome, likeness_)) return false;
    // Without its clear, say, a frame would show whatever a device leaves in discarded memory.
    const bool rests = RestsOnDiscards(candidate, device_.profile);
    if (rests && !rests_on_discards_) return false;
    rests_on_discards_ = rests;
    best_.frame = std::move(candidate);
    best_.outcome = std::move(outcome);
    return true;
  }

  bool Edit(const std::function<void(Frame&)>& change) {
    if (best_.cut_short) return false;
    Frame candidate = frame();
    change(candidate);
    return Offer(std::move(candidate));
  }

  // Tries each change on each command of a kind.
  template <class Kind>
  void EditEach(std::initializer_list<std::function<void(Kind&)>> changes) {
    for (std::size_t i = 0; i < frame().commands.size(); ++i) {
      if (!std::holds_alternative<Kind>(frame().commands[i])) continue;
      for (const auto& change : changes) {
        Edit([&](Frame& edited) { change(std::get<Kind>(edited.commands[i])); });
      }
    }
  }

  // Removes runs of items, halving their length down to one. `with` makes the frame of those left.
  template <class Item, class With>
  void Thin(std::vector<Item> items, const With& with) {
    for (auto run = std::ssize(items); run > 0; run = run == 1 ? 0 : (run + 1) / 2) {
      // From the end, since what comes late needs what comes early.
      for (auto end = std::ssize(items); end > 0 && !best_.cut_short; end -= run) {
        std::vector<Item> rest = items;
        rest.erase(rest.begin() + std::max<std::ptrdiff_t>(end - run, 0), rest.begin() + end);
        if (Offer(with(rest))) items = std::move(rest);
      }
    }
  }

  std::vector<PixelEvent> HistoryOfWrongPixel() const {
    if (best_.outcome.findings.empty()) return {};
    const Finding& wrong = best_.outcome.findings.front();
    return HistoryOf(frame(), device_.profile, wrong.capture, {wrong.x, wrong.y});
  }

  std::vector<PixelEvent> FragmentsAtWrongPixel() const {
    std::vector<PixelEvent> events = HistoryOfWrongPixel();
    std::erase_if(events, [](const PixelEvent& event) { return !event.fragment; });
    return events;
  }

  void Tidy() { Offer(Tidied(frame())); }

  void KeepOneCapture() {
    if (best_.outcome.findings.empty()) return;
    const Finding& wrong = best_.outcome.findings.front();
    const std::size_t place = PlaceOfCapture(frame(), wrong.capture);
    Planes planes;
    planes[wrong.plane] = true;
    Edit([&](Frame& edited) {
      edited.commands.resize(place + 1);
      auto& capture = std::get<Capture>(edited.commands.back());
      if (NarrowsCaptures() && capture.way != Readback::kPacked) capture.planes = planes;
    });
  }

  // A value that is wrong before it is copied or resolved needs neither. The earliest comes first.
  void CaptureASource() {
    constexpr std::size_t kMostTried = 32;
    std::set<Slice> tried;
    for (const PixelEvent& event : HistoryOfWrongPixel()) {
      for (const SourceTexel& source : event.sources) {
        const Plane plane = best_.outcome.findings.front().plane;
        std::optional<Capture> capture = CaptureOf(frame(), source.slice);
        if (!capture || source.slice.plane != plane || tried.size() >= kMostTried ||
            !tried.insert(source.slice).second)
          continue;
        capture->name = "source-s0";
        if (NarrowsCaptures()) capture->planes = {};
        capture->planes[plane] = true;
        NameForItsSample(frame(), *capture);
        if (Edit([&](Frame& edited) { edited.commands.back() = *capture; })) return;
      }
    }
  }

  // One replay that usually does most of the work.
  void KeepCoveringTriangles() {
    if (best_.outcome.findings.empty()) return;
    std::vector<TrianglePlace> covering;
    for (const PixelEvent& event : FragmentsAtWrongPixel()) {
      covering.push_back({event.command, event.fragment->triangle});
    }
    std::ranges::sort(covering);
    covering.erase(std::ranges::unique(covering).begin(), covering.end());
    Offer(WithTriangles(frame(), covering));
    Tidy();
  }

  // State goes last: without its SetState, a draw would become another draw.
  void DropCommands() {
    for (const bool state : {false, true}) {
      const Frame base = frame();
      const std::vector<std::size_t> owners = OwnersOf(base.commands);
      const auto may_go = [&](std::size_t i) {
        return std::holds_alternative<SetState>(base.commands[i]) == state;
      };
      std::vector<std::size_t> places;
      for (std::size_t i = 0; i < base.commands.size(); ++i) {
        if (may_go(i) && owners[i] == i) places.push_back(i);
      }
      Thin(places, [&](const std::vector<std::size_t>& kept) {
        Frame thinned = WithoutCommands(base);
        for (std::size_t i = 0; i < base.commands.size(); ++i) {
          if (!may_go(i) || std::ranges::binary_search(kept, owners[i])) {
            thinned.commands.push_back(base.commands[i]);
          }
        }
        return thinned;
      });
      Tidy();
    }
  }

  void DropTriangles() {
    const Frame base = frame();
    Thin(TrianglesOf(base), [&](const auto& kept) { return WithTriangles(base, kept); });
    Tidy();
  }

  // A count that takes 255 layers to reach needs them all, until a clear sets it.
  void StartLater() {
    const std::vector<PixelEvent> fragments = FragmentsAtWrongPixel();
    const std::size_t triangles = SizeOf(frame()).triangles;
    for (const PixelEvent& event :
         fragments | std::views::reverse | std::views::take(kMostStarts)) {
      ThrowIfInterrupted();
      Frame later = StartingAt(frame(), event);
      if (SizeOf(later).triangles < triangles && Offer(std::move(later))) break;
    }
    Tidy();
  }

  void SimplifyPasses() {
    for (const auto member : {&BeginPass::color, &BeginPass::depth, &BeginPass::stencil}) {
      const auto on = [member](void (*change)(Attachment&)) {
        return [member, change](BeginPass& pass) {
          if (pass.*member) change(*(pass.*member));
        };
      };
      EditEach<BeginPass>({on([](Attachment& each) { each.load = LoadOp::kLoad; }),
                           on([](Attachment& each) { each.store = StoreOp::kStore; }),
                           on([](Attachment& each) { each.read_only = false; }),
                           on([](Attachment& each) {
                             each.resolve.reset();
                             each.resolve_mode = ResolveMode::kAny;
                           }),
                           on([](Attachment& each) { each.resolve_mode = ResolveMode::kAny; })});
    }
    EditEach<BeginPass>({[](BeginPass& pass) { pass.area.reset(); },
                         [](BeginPass& pass) { pass.color.reset(); },
                         [](BeginPass& pass) { pass.depth = pass.stencil = std::nullopt; },
                         [this](BeginPass& pass) { AttachOtherAspect(frame(), pass); },
                         [](BeginPass& pass) {
                           if (pass.depth && pass.stencil) pass.depth->view = pass.stencil->view;
                         }});
    // From the end, as an edit adds a command.
    for (std::size_t i = frame().commands.size(); i-- > 0;) {
      if (std::holds_alternative<BeginPass>(frame().commands[i]))
        Offer(WithClearAfterLoad(frame(), i));
    }
  }

  void SimplifyTransfers() {
    EditEach<CopySurface>({[](CopySurface& copy) { copy.mirror_x = false; },
                           [](CopySurface& copy) { copy.mirror_y = false; },
                           [](CopySurface& copy) { copy.planes.depth = false; },
                           [](CopySurface& copy) { copy.planes.stencil = false; },
                           [](CopySurface& copy) {
                             Rect& from = copy.from_rect;
                             Rect& to = copy.to_rect;
                             from.width = to.width = std::min(from.width, to.width);
                             from.height = to.height = std::min(from.height, to.height);
                           },
                           [](CopySurface& copy) { copy.from_rect.x = copy.from_rect.y = 0; },
                           [](CopySurface& copy) { copy.to_rect.x = copy.to_rect.y = 0; }});
    EditEach<UpdateSurface>({[](UpdateSurface& update) { update.texels.depth = {}; },
                             [](UpdateSurface& update) { update.texels.stencil = {}; },
                             [](UpdateSurface& update) { update.x = update.y = 0; }});
    EditEach<DiscardSurface>({[](DiscardSurface& discard) { discard.planes.depth = false; },
                              [](DiscardSurface& discard) { discard.planes.stencil = false; }});
    const auto on = [](void (*change)(Fetch&)) {
      return [change](SetState& set) {
        if (set.state.fetch) change(*set.state.fetch);
      };
    };
    EditEach<SetState>({on([](Fetch& fetch) { fetch.dx = fetch.dy = 0; }),
                        on([](Fetch& fetch) { fetch.sample = 0; }),
                        on([](Fetch& fetch) { fetch.swizzle = kNoSwizzle; }),
                        on([](Fetch& fetch) { fetch.radius = 0; }),
                        on([](Fetch& fetch) { fetch.input_attachment = false; })});
  }

  void SimplifySurfaces() {
    for (const Capability path : std::set(frame().paths))
      Edit([&](Frame& edited) { edited.paths.erase(path); });
    Edit([](Frame& edited) { edited.target.window = false; });
    for (const int most : {1, 2, 4}) {
      if (Offer(WithSamplesAtMost(frame(), most))) break;
    }
    if (frame().surfaces.empty()) return;
    // Its name may be that of a level or a layer which is about to change.
    EditEach<Capture>({[this](Capture& capture) {
      capture.name = "end-s0";
      NameForItsSample(frame(), capture);
    }});
    for (const int layer : {0, 1, INT_MAX}) Offer(WithOneLayerInEachView(frame(), layer));
    // Together first, as a copy needs one format at both ends.
    Edit([](Frame& edited) {
      edited.target.depth_format.reset();
      for (Surface& surface : edited.surfaces) surface.depth_format.reset();
    });
    // A target that nothing uses must not set the scale.
    Edit([](Frame& edited) {
      edited.target = {std::min(edited.target.width, kSmallestSide),
                       std::min(edited.target.height, kSmallestSide)};
    });
    Tidy();
    for (auto id = static_cast<int>(frame().surfaces.size()); id-- > 0;) {
      if (id >= std::ssize(frame().surfaces)) continue;
      Edit([&](Frame& edited) { edited.surfaces[id].texels = {}; });
      Edit([&](Frame& edited) { edited.surfaces[id].depth_format.reset(); });
      using enum Unused;
      for (const Unused trim : {kLastLevels, kFirstLevels, kLastLayers, kFirstLayers})
        Offer(Trimmed(frame(), SurfaceId{id}, trim));
      Offer(WithSurfaceAsTarget(frame(), SurfaceId{id}));
    }
  }

  void ShrinkTarget() {
    const auto half = [](int side) { return std::min(side, std::max(side / 2, kSmallestSide)); };
    // Scaling comes first, as cropping leaves triangles to be clipped.
    for (bool shrunk = true; shrunk;) {
      const auto [x, y, width, height] = LargestBounds(frame());
      // Some faults need an odd size.
      const auto odd_half = [&](int side) { return std::min(side, half(side) | side % 2); };
      shrunk = Offer(Resized(frame(), half(width), half(height))) ||
               Offer(Resized(frame(), half(width), height)) ||
               Offer(Resized(frame(), width, half(height))) || Crop(half(width), height) ||
               Crop(width, half(height)) || Offer(Resized(frame(), odd_half(width), height)) ||
               Offer(Resized(frame(), width, odd_half(height)));
    }
    Tidy();
  }

  // To the end of the target that holds the wrong pixel.
  bool Crop(int width, int height) {
    const Rect whole = frame().target.bounds();
    Rect window{0, 0, width, height};
    if (window == whole || !frame().surfaces.empty()) return false;
    if (!best_.outcome.findings.empty()) {
      const Finding& wrong = best_.outcome.findings.front();
      if (wrong.x >= width) window.x = whole.width - width;
      if (wrong.y >= height) window.y = whole.height - height;
    }
    return Offer(Cropped(frame(), window));
  }

  void PackVertices() {
    for (const Space space : {Space::kClip, Space::kObject}) {
      // Together first, for draws that must give the very same depth.
      Offer(WithOwnVertices(frame(), std::nullopt, space));
      // From the end, as an edit adds commands.
      for (std::size_t i = frame().commands.size(); i-- > 0 && !best_.cut_short;) {
        if (std::holds_alternative<Draw>(frame().commands[i])) {
          Offer(WithOwnVertices(frame(), i, space));
        }
      }
      Tidy();
    }
  }

  void ResetState() {
    for (const Field field : kFields) {
      if (FieldName(field) == "vertex_buffer") continue;  // Buffer 0 is no simpler than another.
      const auto reset = [&](SetState& set) { CopyField(field, State{}, set.state); };
      Edit([&](Frame& edited) {
        for (Command& command : edited.commands) {
          if (auto* set = std::get_if<SetState>(&command)) reset(*set);
        }
      });
      EditEach<SetState>({reset});
    }
    Tidy();
  }

  void SimplifyCommands() {
    EditEach<Clear>(
        {[](Clear& clear) { clear.color.reset(); }, [](Clear& clear) { clear.depth.reset(); },
         [](Clear& clear) { clear.stencil.reset(); }, [](Clear& clear) { clear.rect.reset(); },
         [](Clear& clear) { clear.stencil_mask = 0xff; },
         [](Clear& clear) { clear.native = false; }});
    if (NarrowsCaptures()) {
      EditEach<Capture>({[](Capture& capture) { capture.planes.color = false; },
                         [](Capture& capture) { capture.planes.depth = false; },
                         [](Capture& capture) { capture.planes.stencil = false; }});
    }
    EditEach<Capture>({[](Capture& capture) { capture.direct = false; },
                       [](Capture& capture) { capture.way = Readback::kUsual; },
                       [this](Capture& capture) {
                         capture.sample = 0;
                         NameForItsSample(frame(), capture);
                       }});
    EditEach<Draw>({[](Draw& draw) { draw.shader.reset(); }});
    EditEach<ResetDevice>({[](ResetDevice& reset) { reset.lost = false; }});
    Edit([](Frame& edited) { edited.api.reset(); });
    Edit([](Frame& edited) { edited.target.depth_format.reset(); });
  }

  void ShrinkResources() {
    for (std::size_t i = 0; i < frame().commands.size(); ++i) {
      if (!std::holds_alternative<UpdateBuffer>(frame().commands[i])) continue;
      Truncate(
          [i](Frame& of) -> BufferData& { return std::get<UpdateBuffer>(of.commands[i]).data; });
    }
    for (std::size_t i = 0; i < frame().buffers.size(); ++i) {
      Edit([&](Frame& edited) { edited.buffers[i].usage = BufferUsage::kStatic; });
      Truncate([i](Frame& of) -> BufferData& { return of.buffers[i].data; });
    }
    Offer(WithUnreadZeroed(frame()));
    for (std::size_t i = 0; i < frame().textures.size(); ++i) {
      Edit([&](Frame& edited) {
        edited.textures[i] = Texture::Filled(1, 1, edited.textures[i].at(0, 0));
      });
    }
  }

  // A cut that reaches what is read makes the frame invalid, and costs no replay.
  void Truncate(const std::function<BufferData&(Frame&)>& data_of) {
    for (std::size_t cut = std::bit_floor(ElementCount(data_of(best_.frame))); cut > 0; cut /= 2) {
      Edit([&](Frame& edited) {
        std::visit([&](auto& all) { all.resize(all.size() - std::min(cut, all.size())); },
                   data_of(edited));
      });
    }
  }

  void RoundVertices() {
    for (std::size_t i = 0; i < frame().buffers.size(); ++i) {
      for (const double steps : {4.0, 64.0}) {
        const bool rounded = Edit([&](Frame& edited) {
          auto* floats = std::get_if<std::vector<float>>(&edited.buffers[i].data);
          if (floats == nullptr) return;
          for (float& value : *floats) {
            value = static_cast<float>(std::round(value * steps) / steps) + 0.0F;  // Never -0.
          }
        });
        if (rounded) break;
      }
    }
  }

  Reduction best_;
  const DeviceUnderTest& device_;
  const std::function<bool(const Reduction&)>& go_on_;
  Likeness likeness_;
  bool rests_on_discards_;
};

}  // namespace

FrameSize SizeOf(const Frame& frame) {
  FrameSize size{.commands = frame.commands.size(),
                 .capabilities = RequiredCapabilities(frame).size()};
  for (int id = kTargetColor; id < std::ssize(frame.surfaces); ++id) {
    const Surface each = SurfaceOf(frame, SurfaceId{id});
    size.pixels += static_cast<std::size_t>(each.width) * each.height * each.samples * each.layers;
  }
  for (const Command& command : frame.commands) {
    if (const auto* draw = std::get_if<Draw>(&command)) {
      ++size.draws;
      size.triangles += draw->count / 3;
    } else if (const auto* set = std::get_if<SetState>(&command)) {
      size.settings += Differences(set->state, State{}).count();
    }
  }
  for (const Buffer& buffer : frame.buffers) size.elements += ElementCount(buffer.data);
  for (const Texture& texture : frame.textures) size.elements += texture.pixels.size();
  return size;
}

Reduction Reduce(Frame frame, Outcome outcome, const DeviceUnderTest& device,
                 const std::function<bool(const Reduction&)>& go_on, Likeness likeness) {
  return Reducer({std::move(frame), std::move(outcome)}, device, go_on, likeness).Run();
}

}  // namespace gnomon

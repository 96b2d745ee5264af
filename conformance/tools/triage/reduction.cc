#include "conformance/tools/triage/reduction.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>
#include <utility>

#include "conformance/cases/settings/settings.h"
#include "conformance/os/interruption.h"
#include "conformance/tools/triage/frame_edits.h"
#include "reference/base/input_error.h"
#include "reference/frame/playback.h"
#include "reference/frame/validate.h"

namespace gnomon {
namespace {

// Below this, a picture shows nothing and a device may take other paths.
constexpr int kSmallestSide = 8;
// How many of a pixel's last fragments are tried as the frame's start.
constexpr std::size_t kMostStarts = 512;

bool IsValid(const Frame& frame) {
  try {
    Validate(frame);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

class Reducer {
 public:
  Reducer(Reduction start, const DeviceUnderTest& device,
          const std::function<bool(const Reduction&)>& go_on)
      : best_(std::move(start)), device_(device), go_on_(go_on) {}

  Reduction Run() && {
    FrameSize before;
    do {
      before = SizeOf(frame());
      KeepOneCapture();
      KeepCoveringTriangles();
      DropCommands();
      DropTriangles();
      StartLater();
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

  // Takes the candidate if it is new and fails alike. That ends every reference into the best.
  bool Offer(Frame candidate) {
    ThrowIfInterrupted();
    if (best_.cut_short || candidate == frame() || !IsValid(candidate)) return false;
    best_.cut_short = go_on_ && !go_on_(best_);
    if (best_.cut_short) return false;
    ++best_.replays;
    Outcome outcome = Try(candidate, device_);
    if (!FailsAlike(best_.outcome, outcome)) return false;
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

  std::vector<PixelEvent> FragmentsAtWrongPixel() const {
    if (best_.outcome.findings.empty()) return {};
    const Finding& wrong = best_.outcome.findings.front();
    std::vector<PixelEvent> events = HistoryOf(frame(), Format(), wrong.x, wrong.y);
    std::erase_if(events, [](const PixelEvent& event) { return !event.fragment; });
    return events;
  }

  DepthFormat Format() const { return DepthFormatOf(frame().target, device_.profile); }

  void Tidy() { Offer(Tidied(frame())); }

  void KeepOneCapture() {
    if (best_.outcome.findings.empty()) return;
    const Finding& wrong = best_.outcome.findings.front();
    const std::string name = best_.outcome.actual[wrong.capture].name;
    const Planes planes{wrong.plane == Plane::kColor, wrong.plane == Plane::kDepth,
                        wrong.plane == Plane::kStencil};
    Edit([&](Frame& edited) {
      const auto last = std::ranges::find_if(edited.commands, [&](const Command& command) {
        const auto* capture = std::get_if<Capture>(&command);
        return capture != nullptr && capture->name == name;
      });
      std::get<Capture>(*last).planes = planes;
      edited.commands.erase(last + 1, edited.commands.end());
    });
  }

  // One replay that usually does most of the work.
  void KeepCoveringTriangles() {
    if (best_.outcome.findings.empty()) return;
    std::vector<TrianglePlace> covering;
    for (const PixelEvent& event : FragmentsAtWrongPixel()) {
      covering.push_back({event.command, event.fragment->triangle});
    }
    covering.erase(std::ranges::unique(covering).begin(), covering.end());
    Offer(WithTriangles(frame(), covering));
    Tidy();
  }

  // State goes last: without its SetState, a draw would become another draw.
  void DropCommands() {
    for (const bool state : {false, true}) {
      const Frame base = frame();
      const auto may_go = [&](std::size_t i) {
        return std::holds_alternative<SetState>(base.commands[i]) == state;
      };
      std::vector<std::size_t> places;
      for (std::size_t i = 0; i < base.commands.size(); ++i) {
        if (may_go(i)) places.push_back(i);
      }
      Thin(places, [&](const std::vector<std::size_t>& kept) {
        Frame thinned = WithoutCommands(base);
        for (std::size_t i = 0; i < base.commands.size(); ++i) {
          if (!may_go(i) || std::ranges::binary_search(kept, i)) {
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
      Frame later = StartingAt(frame(), event, Format());
      if (SizeOf(later).triangles < triangles && Offer(std::move(later))) break;
    }
    Tidy();
  }

  void ShrinkTarget() {
    const auto half = [](int side) { return std::min(side, std::max(side / 2, kSmallestSide)); };
    // Scaling comes first, as cropping leaves triangles to be clipped.
    for (bool shrunk = true; shrunk;) {
      const int width = frame().target.width;
      const int height = frame().target.height;
      shrunk = Offer(Resized(frame(), half(width), half(height))) ||
               Offer(Resized(frame(), half(width), height)) ||
               Offer(Resized(frame(), width, half(height))) || Crop(half(width), height) ||
               Crop(width, half(height));
    }
    Tidy();
  }

  // To the end of the target that holds the wrong pixel.
  bool Crop(int width, int height) {
    const Rect whole = frame().target.bounds();
    Rect window{0, 0, width, height};
    if (window == whole) return false;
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
    EditEach<Capture>({[](Capture& capture) { capture.planes.color = false; },
                       [](Capture& capture) { capture.planes.depth = false; },
                       [](Capture& capture) { capture.planes.stencil = false; },
                       [](Capture& capture) { capture.direct = false; }});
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
};

}  // namespace

FrameSize SizeOf(const Frame& frame) {
  FrameSize size{.commands = frame.commands.size(),
                 .pixels = static_cast<std::size_t>(frame.target.width) * frame.target.height};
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
                 const std::function<bool(const Reduction&)>& go_on) {
  return Reducer({std::move(frame), std::move(outcome)}, device, go_on).Run();
}

}  // namespace gnomon

#include "conformance/tools/triage/history.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <span>
#include <utility>

#include "reference/frame/stencil_rules.h"
#include "reference/raster/rasterizer.h"

namespace gnomon {
namespace {

bool Holds(const Rect& rect, PixelPlace pixel) {
  return !Intersect(rect, {pixel.x, pixel.y, 1, 1}).empty();
}

PixelPlace SourceOf(const Moving& moving, PixelPlace pixel) {
  return {moving.SourceX(pixel.x), moving.SourceY(pixel.y)};
}

PixelPlace SourceOf(const Frame& frame, const Fetch& fetch, PixelPlace pixel) {
  const Rect bounds = BoundsOf(frame, fetch.from);
  return {std::clamp(pixel.x + fetch.dx, 0, bounds.width - 1),
          std::clamp(pixel.y + fetch.dy, 0, bounds.height - 1)};
}

// The places, on any surface, from which the commands may carry a value to the pixel.
std::set<PixelPlace> PlacesBehind(const Frame& frame, std::span<const Command> commands,
                                  PixelPlace pixel) {
  std::vector<std::variant<Moving, Fetch>> carriers;
  Playback playback(frame);
  const Overloaded note{[&](const Transfer& transfer) {
                          if (const auto* moving = std::get_if<Moving>(&transfer))
                            carriers.emplace_back(*moving);
                        },
                        [&](const Draw& /*draw*/) {
                          if (playback.state().fetch)
                            carriers.emplace_back(*playback.state().fetch);
                        },
                        [](const OneOf<Binding, Clearing, Capture> auto& /*carries nothing*/) {}};
  for (const Command& command : commands) playback.Play(command, note);

  std::set<PixelPlace> places{pixel};
  for (const auto& carrier : std::views::reverse(carriers)) {
    const auto* moving = std::get_if<Moving>(&carrier);
    for (const PixelPlace place : std::vector(places.begin(), places.end())) {
      if (moving == nullptr) {
        places.insert(SourceOf(frame, std::get<Fetch>(carrier), place));
      } else if (Holds(moving->to_rect, place)) {
        places.insert(SourceOf(*moving, place));
      }
    }
  }
  return places;
}

// Runs the oracle's own stages at a few places of every surface, so every value is the oracle's.
class Tracer {
 public:
  Tracer(const Frame& frame, const DeviceProfile& profile, std::set<PixelPlace> places)
      : playback_(frame),
        options_(OptionsLike(profile)),
        surfaces_(frame, profile.depth_format),
        places_(std::move(places)) {}

  std::vector<PixelEvent> Run(std::span<const Command> commands) && {
    playback_.Start(*this);
    for (PixelEvent& event : events_) event.change = PixelChange::kStart;
    for (const Command& command : commands) {
      playback_.Play(command, *this);
      ++command_;
    }
    return std::move(events_);
  }

  void operator()(const Clearing& clearing) {
    for (const Sheet& sheet : playback_.binding().sheets) {
      Framebuffer framebuffer = surfaces_.FramebufferOf(playback_.binding(), sheet);
      for (const PixelPlace pixel : PlacesIn(clearing.extent.rect)) {
        PixelEvent& event = Begin(PixelChange::kClear, sheet, pixel);
        ClearExtent extent = clearing.extent;
        extent.rect = {pixel.x, pixel.y, 1, 1};
        ClearPlanes(clearing.values, extent, framebuffer);
        event.after = ValueAt(sheet, pixel);
      }
    }
  }

  void operator()(const Draw& draw) {
    if (playback_.state().fetch) Complete(SliceOf(*playback_.state().fetch));
    for (const Sheet& sheet : playback_.binding().sheets) {
      // Culled and scissored triangles are set up too: a faulty device may draw them.
      Pipeline pipeline(playback_, draw, options_, surfaces_, sheet.sample);
      pipeline.state.cull = CullMode::kNone;
      pipeline.drawable = pipeline.viewport;
      ClipPolygon polygon;
      for (std::size_t index = 0; index < pipeline.triangle_count; ++index) {
        ForEachPiece(
            pipeline, index, polygon, [&](const SnappedTriangle& piece, const auto& corners) {
              for (const PixelPlace pixel : PlacesIn(piece.bounds)) {
                if (!piece.Covers(pixel.x, pixel.y)) continue;
                Process(pipeline, index, piece, PieceShader(pipeline, index, piece, corners),
                        Begin(PixelChange::kFragment, sheet, pixel));
              }
            });
      }
    }
  }

  void operator()(const Transfer& transfer) {
    const std::size_t first = events_.size();
    std::visit(Overloaded{[&](const Moving& moving) {
                            for (const PixelPlace pixel : PlacesIn(moving.to_rect)) {
                              PixelEvent& event =
                                  Begin(PixelChange::kMove, Alone(moving.to), pixel);
                              for (const Slice& slice : moving.from)
                                event.sources.push_back(TexelAt(slice, SourceOf(moving, pixel)));
                            }
                          },
                          [&](const Filling& filling) {
                            for (const PixelPlace pixel : PlacesIn(filling.rect))
                              Begin(PixelChange::kUpload, Alone(filling.to), pixel);
                          },
                          [&](const Discarding& discarding) {
                            for (const PixelPlace pixel : PlacesIn(discarding.rect))
                              Begin(PixelChange::kDiscard, Alone(discarding.to), pixel);
                          }},
               transfer);
    surfaces_.Apply(transfer);
    for (PixelEvent& event : std::span(events_).subspan(first))
      event.after = ValueAt(event.sheet, event.pixel);
  }

  void operator()(const OneOf<Capture, Binding> auto& /*changes nothing*/) {}

 private:
  static Sheet Alone(const Slice& slice) {
    Sheet sheet{.sample = slice.sample};
    sheet.slices[static_cast<std::size_t>(slice.plane)] = slice;
    return sheet;
  }

  std::vector<PixelPlace> PlacesIn(const Rect& rect) const {
    std::vector<PixelPlace> inside;
    for (const PixelPlace pixel : places_) {
      if (Holds(rect, pixel)) inside.push_back(pixel);
    }
    return inside;
  }

  PixelValue ValueAt(const Sheet& sheet, PixelPlace pixel) {
    const auto texels = [&](Plane plane) -> const Texels& {
      return surfaces_.TexelsOf(*sheet[plane]);
    };
    PixelValue value;
    if (sheet[Plane::kColor]) value.color = texels(Plane::kColor).color.at(pixel.x, pixel.y);
    if (sheet[Plane::kDepth]) value.depth = texels(Plane::kDepth).depth.at(pixel.x, pixel.y);
    if (sheet[Plane::kStencil])
      value.stencil = texels(Plane::kStencil).stencil.at(pixel.x, pixel.y);
    return value;
  }

  SourceTexel TexelAt(const Slice& slice, PixelPlace pixel) {
    return {slice, pixel, ValueAt(Alone(slice), pixel), surfaces_.FormatOf(slice)};
  }

  PixelEvent& Begin(PixelChange change, const Sheet& sheet, PixelPlace pixel) {
    const std::optional<Slice>& depth = sheet[Plane::kDepth];
    return events_.emplace_back(
        PixelEvent{.command = command_,
                   .change = change,
                   .sheet = sheet,
                   .pixel = pixel,
                   .format = depth ? surfaces_.FormatOf(*depth) : options_.depth_format,
                   .before = ValueAt(sheet, pixel)});
  }

  // A fetch may read around the places, so an oracle that draws every pixel supplies its slice.
  void Complete(const Slice& slice) {
    const Frame& frame = playback_.frame();
    if (!whole_) whole_.emplace(frame, options_);
    while (drawn_ < command_) whole_->Submit(frame.commands[drawn_++]);
    whole_->Execute(*CaptureOf(frame, slice));
    CapturedPlanes read = std::move(whole_->TakeCaptures().back());
    const Texels texels{.depth = std::move(read.depth), .stencil = std::move(read.stencil)};
    surfaces_.Apply(Filling{slice, BoundsOf(frame, slice), &texels});
  }

  void Process(const Pipeline& pipeline, std::size_t index, const SnappedTriangle& piece,
               const PieceShader& shader, PixelEvent& event) {
    const State state = EffectiveState(playback_.state(), playback_.binding());
    const auto [x, y] = event.pixel;
    TracedFragment fragment{.triangle = index,
                            .front = piece.front,
                            .depth = FragmentDepth(pipeline, piece, x, y),
                            .masked = !event.sheet.IsCovered(state),
                            .face = FragmentFace(pipeline, piece, x, y)};
    if (IsCulled(state.cull, piece.front)) {
      fragment.fate = Fate::kCulled;
    } else if (fragment.masked || !Holds(DrawableRect(state, playback_.bound()), event.pixel)) {
      fragment.fate = Fate::kScissored;
    } else {
      Framebuffer framebuffer = surfaces_.FramebufferOf(playback_.binding(), event.sheet);
      fragment.fate = ProcessFragment(pipeline, piece, shader, x, y, framebuffer);
      if (state.fetch) {
        event.sources = {
            TexelAt(SliceOf(*state.fetch), SourceOf(playback_.frame(), *state.fetch, event.pixel))};
      }
    }
    if (state.stencil.test) {
      if (fragment.fate == Fate::kStencilFail) fragment.op = fragment.face.on_stencil_fail;
      if (fragment.fate == Fate::kDepthFail) fragment.op = fragment.face.on_depth_fail;
      if (fragment.fate == Fate::kPass) fragment.op = fragment.face.on_pass;
    }
    event.fragment = fragment;
    event.after = ValueAt(event.sheet, event.pixel);
  }

  Playback playback_;
  RasterOptions options_;
  SurfaceStore surfaces_;
  std::set<PixelPlace> places_;
  std::size_t command_ = 0;
  std::vector<PixelEvent> events_;
  std::optional<Rasterizer> whole_;
  std::size_t drawn_ = 0;  // The commands that `whole_` has had.
};

// From the last event back, those that change a texel which is followed. What such an event reads
// is then followed too.
std::vector<PixelEvent> Followed(std::vector<PixelEvent> events,
                                 std::set<std::pair<Slice, PixelPlace>> followed) {
  std::vector<PixelEvent> kept;
  for (PixelEvent& event : std::views::reverse(events)) {
    if (std::ranges::none_of(event.sheet.slices, [&](const std::optional<Slice>& slice) {
          return slice && followed.contains({*slice, event.pixel});
        })) {
      continue;
    }
    for (const std::optional<Slice>& slice : event.sheet.slices) {
      if (slice && event.fragment) followed.emplace(*slice, event.pixel);
    }
    for (const SourceTexel& source : event.sources) followed.emplace(source.slice, source.pixel);
    kept.push_back(std::move(event));
  }
  std::ranges::reverse(kept);
  return kept;
}

}  // namespace

std::vector<PixelEvent> HistoryOf(const Frame& frame, const DeviceProfile& profile,
                                  std::size_t capture, PixelPlace pixel) {
  const std::size_t end = PlaceOfCapture(frame, capture);
  const auto commands = std::span(frame.commands).first(end);
  std::set<std::pair<Slice, PixelPlace>> followed;
  for (const Plane plane : ValuesOf<Plane>())
    followed.emplace(SliceOf(std::get<Capture>(frame.commands[end]), plane), pixel);
  return Followed(Tracer(frame, profile, PlacesBehind(frame, commands, pixel)).Run(commands),
                  std::move(followed));
}

std::optional<Capture> CaptureOf(const Frame& frame, const Slice& slice) {
  const Surface surface = SurfaceOf(frame, slice.surface);
  if (slice.sample >= surface.samples) return std::nullopt;
  if (slice.surface < 0) return Capture{.planes = frame.target.planes(), .sample = slice.sample};
  return Capture{.planes = surface.planes(),
                 .from = SurfaceView{slice.surface, slice.level, slice.layer},
                 .sample = slice.sample};
}

std::size_t PlaceOfCapture(const Frame& frame, std::size_t number) {
  std::size_t place = 0;
  while (!std::holds_alternative<Capture>(frame.commands[place]) || number-- > 0) ++place;
  return place;
}

}  // namespace gnomon

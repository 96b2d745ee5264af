#include "reference/frame/validate_surfaces.h"

#include <algorithm>
#include <bit>
#include <string>

#include "reference/frame/planes.h"

namespace gnomon {
namespace {

// The least that OpenGL 3.0 and Vulkan promise.
constexpr int kMaxLayers = 256;
constexpr int kMaxViews = 6;

void CheckSamples(int samples) {
  Require(samples == 1 || samples == 2 || samples == 4 || samples == kMaxSamples,
          "samples must be 1, 2, 4 or 8");
}

Surface CheckedSurfaceOf(const Frame& frame, const SurfaceView& view, const Planes& planes) {
  Require(view.surface >= kTargetDepthStencil && view.surface < std::ssize(frame.surfaces),
          "a view names no surface");
  Surface surface = SurfaceOf(frame, view.surface);
  Require(view.level >= 0 && view.level < surface.levels, "a view names no level of its surface");
  Require(view.layer >= 0 && view.layers >= 1 && view.layers <= surface.layers - view.layer,
          "a view's layers leave its surface");
  Require(planes != Planes{}, "it names no plane");
  Require(surface.planes().Holds(planes), "it names a plane that the surface lacks");
  return surface;
}

bool IsWindow(const Frame& frame, const SurfaceView& view) {
  return frame.target.window && view.surface < 0;
}

void CheckTexelsFor(const Surface& surface, const Texels& texels) {
  Require(surface.samples == 1, "texels need a surface of one sample");
  const auto check = [&](const auto& image) {
    if (image.empty() && image.width == 0 && image.height == 0) return;
    CheckTexels(image);
    Require(image.width == texels.width() && image.height == texels.height(),
            "the planes of the texels differ in size");
  };
  check(texels.color);
  check(texels.depth);
  check(texels.stencil);
  if (texels.depth.empty()) return;
  Require(surface.depth_format.has_value(), "depth texels need a surface that names its format");
  // A device may flush a denormal number.
  const StoredDepth least = IsFloat(*surface.depth_format) ? 1U << 23 : 0;
  Require(std::ranges::all_of(texels.depth.pixels,
                              [&](StoredDepth depth) {
                                return depth == 0 ||
                                       (depth >= least &&
                                        depth <= FarthestDepth(*surface.depth_format));
                              }),
          "a depth texel must be from 0 to 1, and not denormal");
}

void CheckResolve(const Frame& frame, const BeginPass& pass, Plane plane) {
  const Attachment& each = *pass[plane];
  const ResolveMode mode = each.resolve_mode;
  Require(mode == ResolveMode::kAny || each.resolve || pass.implicit_samples > 1,
          "a resolve mode needs something to resolve to");
  Require(plane != Plane::kColor || mode == ResolveMode::kAny || mode == ResolveMode::kAverage,
          "colour is resolved in the mode any or average");
  Require(plane != Plane::kStencil || mode != ResolveMode::kAverage, "stencil has no average");
  if (!each.resolve) return;
  const Surface from = SurfaceOf(frame, each.view.surface);
  const Surface to = CheckedSurfaceOf(frame, *each.resolve, PlaneAlone(plane));
  Require(from.samples > 1 && to.samples == 1, "a resolve goes from several samples to one");
  Require(from.depth_format == to.depth_format && each.resolve->layers == each.view.layers &&
              from.bounds() == to.bounds(each.resolve->level),
          "a resolve needs the attachment's format, size and layers");
}

void CheckAttachment(const Frame& frame, const BeginPass& pass, Plane plane) {
  const Attachment& each = *pass[plane];
  const Surface surface = CheckedSurfaceOf(frame, each.view, PlaneAlone(plane));
  Require(each.view.layers <= kMaxViews, "a pass has at most 6 views");
  Require(!each.read_only || (plane != Plane::kColor && each.load == LoadOp::kLoad &&
                              each.store == StoreOp::kStore && !each.resolve),
          "only depth or stencil that is loaded, stored and not resolved can be read-only");
  CheckResolve(frame, pass, plane);
  if (pass.implicit_samples == 1) return;
  Require(surface.samples == 1 && !IsWindow(frame, each.view) && !each.read_only,
          "implicit samples need off-screen attachments of one sample that are not read-only");
  Require(plane == Plane::kColor || each.store == StoreOp::kDiscard ||
              RulesOf(frame.api).stores_implicit_depth_stencil,
          "storing depth or stencil with implicit samples needs a frame that names Vulkan");
  Require(plane == Plane::kColor || !pass.area || RulesOf(frame.api).stores_implicit_depth_stencil,
          "an area of depth or stencil with implicit samples needs a frame that names Vulkan");
}

bool IsWholeScale(int from, int to) {
  return to % from == 0 || (from % to == 0 && from / to % 2 == 1);
}

}  // namespace

void CheckSize(int width, int height) {
  if (std::min(width, height) < 1 || std::max(width, height) > kMaxImageSize) {
    throw InputError("width and height must be from 1 to " + std::to_string(kMaxImageSize));
  }
}

void CheckSurface(const Surface& surface) {
  CheckSize(surface.width, surface.height);
  CheckSamples(surface.samples);
  Require(surface.kind != SurfaceKind::kColor || !surface.depth_format,
          "a colour surface has no depth format");
  const auto most_levels = static_cast<int>(
      std::bit_width(static_cast<unsigned>(std::max(surface.width, surface.height))));
  Require(surface.levels >= 1 && surface.levels <= (surface.samples == 1 ? most_levels : 1),
          "it has more levels than its size and samples allow, or none");
  Require(surface.layers >= 1 && surface.layers <= kMaxLayers, "layers must be from 1 to 256");
  const Texels& texels = surface.texels;
  if (texels == Texels{}) return;
  CheckTexelsFor(surface, texels);
  Require(surface.levels == 1 && surface.layers == 1 && texels.planes() == surface.planes() &&
              texels.width() == surface.width && texels.height() == surface.height,
          "texels must fill every plane of a surface of one level and one layer");
}

void CheckUse(const Frame& frame, const BeginPass& pass) {
  CheckSamples(pass.implicit_samples);
  const Attachment* first = nullptr;
  Planes of_window;
  for (const Plane plane : ValuesOf<Plane>()) {
    if (!pass[plane]) continue;
    CheckAttachment(frame, pass, plane);
    const SurfaceView& view = pass[plane]->view;
    if (first == nullptr) first = &*pass[plane];
    Require(
        BoundsOf(frame, view) == BoundsOf(frame, first->view) &&
            view.layers == first->view.layers &&
            SurfaceOf(frame, view.surface).samples == SurfaceOf(frame, first->view.surface).samples,
        "the attachments differ in size, samples or layers");
    of_window[plane] = IsWindow(frame, view);
    Require(IsWindow(frame, view) == IsWindow(frame, first->view),
            "a window is attached with no other surface");
  }
  Require(first != nullptr, "the pass has no attachment");
  Require(of_window == Planes{} || of_window == frame.target.planes(),
          "a window is attached whole");
  Require(std::ranges::all_of(pass.clear_color, InUnitRange) && InUnitRange(pass.clear_depth),
          "a clear's colour and depth must be from 0 to 1");
  Require(!pass.area || (!pass.area->empty() && IsInside(*pass.area, BoundsOf(frame, first->view))),
          "the area is empty or leaves the attachments");
}

void CheckUse(const Frame& frame, const CopySurface& copy) {
  const Surface from = CheckedSurfaceOf(frame, copy.from, copy.planes);
  const Surface to = CheckedSurfaceOf(frame, copy.to, copy.planes);
  Require(from.depth_format == to.depth_format && copy.from.layers == copy.to.layers,
          "a copy needs the same format and as many layers at both ends");
  Require(!copy.from.Overlaps(copy.to), "a copy's views overlap");
  const Rect& source = copy.from_rect;
  const Rect& target = copy.to_rect;
  Require(!source.empty() && !target.empty() && IsInside(source, from.bounds(copy.from.level)) &&
              IsInside(target, to.bounds(copy.to.level)),
          "a copy's rectangle is empty or leaves its view");
  if (copy.call == CopyCall::kResolve) {
    Require(from.samples > 1 && to.samples == 1, "a resolve goes from several samples to one");
  } else {
    Require(from.samples == to.samples, "only a resolve changes the count of samples");
  }
  Require(
      copy.call != CopyCall::kCopy || (!IsWindow(frame, copy.from) && !IsWindow(frame, copy.to)),
      "only a blit or a resolve copies a window");
  if (copy.call == CopyCall::kBlit && from.samples == 1) {
    Require(IsWholeScale(source.width, target.width) && IsWholeScale(source.height, target.height),
            "a blit scales by a whole number, or by one over an odd number");
  } else {
    Require(source.width == target.width && source.height == target.height && !copy.mirror_x &&
                !copy.mirror_y,
            "only a blit of one sample scales or mirrors");
  }
}

void CheckUse(const Frame& frame, const UpdateSurface& update) {
  const Surface surface = CheckedSurfaceOf(frame, update.to, update.texels.planes());
  Require(!IsWindow(frame, update.to), "a window takes no upload");
  CheckTexelsFor(surface, update.texels);
  Require(update.texels.height() % update.to.layers == 0,
          "the layers do not share the rows evenly");
  Require(IsInside(update.rect(), surface.bounds(update.to.level)), "the update leaves the view");
}

void CheckUse(const Frame& frame, const DiscardSurface& discard) {
  CheckedSurfaceOf(frame, discard.view, discard.planes);
}

void CheckUse(const Frame& frame, const Capture& capture) {
  for (const Plane plane : ValuesOf<Plane>()) {
    if (!capture.planes.Has(plane)) continue;
    const SurfaceView view = capture.ViewOf(plane);
    const Surface surface = CheckedSurfaceOf(frame, view, PlaneAlone(plane));
    Require(view.layers == 1, "a capture reads one layer");
    Require(capture.sample >= 0 && capture.sample < surface.samples,
            "the capture names no sample of its surface");
    Require(surface.samples == 1 || (!capture.direct && capture.way == Readback::kUsual),
            "no API has a call that reads one of several samples");
    Require(capture.way != Readback::kTexture || !IsWindow(frame, view), "a window is no texture");
  }
  Require(capture.way != Readback::kPacked || (capture.planes.depth && capture.planes.stencil),
          "a packed readback takes both depth and stencil");
}

void CheckUse(const Frame& frame, const Fetch& fetch) {
  Require(fetch.plane != Plane::kColor, "a fetch reads depth or stencil");
  const Surface surface = CheckedSurfaceOf(frame, fetch.from, PlaneAlone(fetch.plane));
  Require(fetch.from.layers == 1 && !IsWindow(frame, fetch.from),
          "a fetch reads one layer, off screen");
  Require(fetch.sample >= 0 && fetch.sample < surface.samples,
          "the fetch names no sample of its surface");
  const auto is_near = [](int offset) {
    return offset >= -kMaxImageSize && offset <= kMaxImageSize;
  };
  Require(is_near(fetch.dx) && is_near(fetch.dy), "a fetch's offset is larger than any surface");
  const bool shares = fetch.use == FetchUse::kLitShare;
  Require(!shares || fetch.plane == Plane::kStencil, "only stencil has a lit share");
  Require(fetch.radius >= 0 && fetch.radius <= (shares ? Fetch::kMaxRadius : 0),
          "only a lit share has a radius, from 0 to 4");
  Require(fetch.swizzle == kNoSwizzle || fetch.use == FetchUse::kColor,
          "only a colour is swizzled");
  Require(!fetch.input_attachment ||
              (fetch.dx == 0 && fetch.dy == 0 && fetch.radius == 0 && fetch.swizzle == kNoSwizzle),
          "an input attachment takes no offset, radius or swizzle");
}

void CheckClearInPass(const Playback& playback, const Clear& clear) {
  const Binding& binding = playback.binding();
  const Planes planes{clear.color.has_value(), clear.depth.has_value(), clear.stencil.has_value()};
  Require(binding.planes.Holds(planes), "the clear names a plane that is not attached");
  Require(
      !(planes.depth && binding.read_only.depth) && !(planes.stencil && binding.read_only.stencil),
      "the clear names a plane that is read-only");
  const std::optional<Rect>& area = playback.pass().area;
  const Rect rect = ExtentOf(clear, playback.state(), binding.target, playback.frame().api).rect;
  Require(!area || IsInside(rect, *area), "the clear leaves the pass's area");
}

void CheckDrawInPass(const Playback& playback) {
  const State& state = playback.state();
  const Binding& binding = playback.binding();
  const BeginPass& pass = playback.pass();
  Require(!pass.area ||
              IsInside(state.scissor_test ? state.scissor : binding.target.bounds(), *pass.area),
          "the scissor does not keep the draw in the pass's area");
  const bool writes = (binding.read_only.depth && state.depth.test && state.depth.write) ||
                      (binding.read_only.stencil && WritesStencil(state.stencil));
  Require(!writes || RulesOf(playback.frame().api).read_only_drops_writes,
          "writing a read-only plane needs a frame that names Direct3D 11");
  if (!state.fetch) return;
  Require(!ResolvesTo(pass, state.fetch->from),
          "the draw fetches a view that its pass resolves to");
  const std::optional<Attachment>& attachment = pass[state.fetch->plane];
  const bool attached = attachment && attachment->view.Overlaps(state.fetch->from);
  Require(!attached || attachment->read_only,
          "the draw fetches a plane that is attached, and not read-only");
  Require(!state.fetch->input_attachment || (attached && attachment->view == state.fetch->from),
          "an input attachment must be attached");
}

}  // namespace gnomon

#include <algorithm>
#include <bit>
#include <memory>
#include <string>
#include <vector>

#include "conformance/cases/fuzz/fuzz_case.h"
#include "conformance/cases/fuzz/random_geometry.h"
#include "reference/frame/effects.h"

namespace gnomon {
namespace {

// Every view that is used has the target's size, so that any may meet any other.
class SurfaceFrameMaker {
 public:
  SurfaceFrameMaker(const SurfacePalette& palette, Random& random)
      : palette_(palette),
        random_(random),
        draws_(NewRandomDraws(palette.draws, random)),
        b_(draws_->Start()) {}

  Frame Make() {
    Frame& frame = b_.frame();
    frame.target.samples = palette_.samples;
    frame.target.depth_format = palette_.format;
    frame.target.window = palette_.Has(kWindow);
    std::ranges::copy_if(palette_.uses, std::inserter(frame.paths, frame.paths.end()), IsPath);
    AddSurfaces();
    for (int step = random_.Int(3, 8); step > 0; --step) {
      if (random_.OneIn(4)) DrawSome(TargetPass(frame.target));
      AddPass();
      if (Often(kCopy)) AddCopy(CopyCall::kCopy);
      if (Often(kBlit)) AddCopy(CopyCall::kBlit);
      if (Often(kResolve)) AddCopy(CopyCall::kResolve);
      if (Often(kUpload)) AddUpload();
      if (Often(kDiscard) && random_.OneIn(2)) AddDiscard();
    }
    for (std::size_t i = 0; i < written_.size(); ++i)
      AddCapture("view-" + std::to_string(i), written_[i]);
    return b_.Finish();
  }

 private:
  using enum Capability;

  bool Often(Capability capability) { return palette_.Has(capability) && random_.OneIn(2); }
  Surface SurfaceAt(const SurfaceView& view) { return SurfaceOf(b_.frame(), view.surface); }

  void AddSurfaces() {
    if (!palette_.Has(kWindow)) views_ = {{kTargetColor}, {kTargetDepthStencil}};
    const auto add = [&](SurfaceKind kind, std::optional<DepthFormat> format, int samples) {
      const int level = samples == 1 && Often(kLevels) ? 1 : 0;
      const int layers = palette_.Has(kMultiview) || Often(kLayers) ? 2 : 1;
      const Rect size = b_.bounds();
      const SurfaceId id = b_.AddSurface(
          {size.width << level, size.height << level, kind, format, samples, level + 1, layers});
      if (format && samples == 1 && level == 0 && layers == 1 && Often(kUpload)) {
        b_.frame().surfaces.back().texels = AnyTexels(size, PlanesOf(*format), *format);
      }
      for (int layer = 0; layer < layers; ++layer) views_.push_back({id, level, layer});
    };
    for (const int samples : std::set{1, palette_.samples}) {
      add(SurfaceKind::kColor, {}, samples);
      add(SurfaceKind::kDepthStencil, palette_.format, samples);
    }
    add(SurfaceKind::kDepthStencil, palette_.other_format, palette_.samples);
  }

  template <class Suits>
  std::optional<SurfaceView> AnyView(const Suits& suits) {
    std::vector<SurfaceView> suited;
    std::ranges::copy_if(views_, std::back_inserter(suited),
                         [&](const SurfaceView& view) { return suits(view, SurfaceAt(view)); });
    if (suited.empty()) return std::nullopt;
    return random_.Pick(suited);
  }

  // One that can take a copy or a resolve of `from`.
  std::optional<SurfaceView> AnyViewLike(const SurfaceView& from, int samples) {
    const Surface source = SurfaceAt(from);
    return AnyView([&](const SurfaceView& view, const Surface& each) {
      return !view.Overlaps(from) && each.kind == source.kind &&
             each.depth_format == source.depth_format && each.samples == samples &&
             view.layer + from.layers <= each.layers;
    });
  }

  Planes AnyPlanesOf(const SurfaceView& view) {
    Planes planes = SurfaceAt(view).planes();
    if (planes.depth && planes.stencil && random_.OneIn(3))
      planes[random_.Pick({Plane::kDepth, Plane::kStencil})] = false;
    return planes;
  }

  void NoteWritten(SurfaceView view) {
    view.layer += random_.Int(0, view.layers - 1);
    view.layers = 1;
    if (view.surface >= 0 && std::ranges::count(written_, view) == 0) written_.push_back(view);
  }

  void ChooseEnds(Attachment& each, Plane plane) {
    if (plane != Plane::kColor && Often(kReadOnly)) {
      each.read_only = true;
      return;
    }
    if (random_.OneIn(3)) each.load = Often(kDiscard) ? LoadOp::kDiscard : LoadOp::kClear;
    if (Often(kDiscard) && random_.OneIn(3)) each.store = StoreOp::kDiscard;
    NoteWritten(each.view);
  }

  void ChooseResolves(BeginPass& pass) {
    using enum ResolveMode;
    if (pass.color && Often(kResolve)) {
      pass.color->resolve = AnyViewLike(pass.color->view, 1);
      if (pass.color->resolve && Often(kResolveModes)) pass.color->resolve_mode = kAverage;
    }
    const std::optional<Attachment>& first = pass.depth ? pass.depth : pass.stencil;
    const auto to =
        first && Often(kResolveDepthStencil) ? AnyViewLike(first->view, 1) : std::nullopt;
    const ResolveMode mode =
        palette_.Has(kResolveModes) ? random_.Pick({kSampleZero, kSampleZero, kMin, kMax}) : kAny;
    for (std::optional<Attachment>* each : {&pass.depth, &pass.stencil}) {
      if (!to || !*each || (*each)->read_only) continue;
      (*each)->resolve = to;
      (*each)->resolve_mode = mode;
    }
    if (mode == kMin && pass.stencil && pass.stencil->resolve) pass.stencil->resolve_mode = kMax;
    for (std::optional<Attachment>* each : {&pass.color, &pass.depth, &pass.stencil}) {
      if (!*each || !(*each)->resolve) continue;
      (*each)->resolve->layers = (*each)->view.layers;
      NoteWritten(*(*each)->resolve);
    }
  }

  BeginPass AnyPass() {
    const int samples = random_.OneIn(5) ? 1 : palette_.samples;
    const int layers = Often(kMultiview) ? 2 : 1;
    const auto any = [&](SurfaceKind kind) {
      std::optional<SurfaceView> view = AnyView([&](const SurfaceView& at, const Surface& each) {
        return each.kind == kind && each.samples == samples && at.layer + layers <= each.layers;
      });
      view.value().layers = layers;
      return *view;
    };
    BeginPass pass{.clear_color = AnyColor(random_),
                   .clear_depth = random_.Pick({0.0F, 1.0F, 0.53F}),
                   .clear_stencil = AnyByte(random_)};
    const int absent = random_.Int(0, 9);
    if (absent > 1) pass.color = Attachment{any(SurfaceKind::kColor)};
    if (absent != 2) {
      const SurfaceView view = any(SurfaceKind::kDepthStencil);
      const Planes planes = palette_.Has(kOneAspect) ? AnyPlanesOf(view) : SurfaceAt(view).planes();
      if (planes.depth) pass.depth = Attachment{view};
      if (planes.stencil) pass.stencil = Attachment{view};
    }
    if (pass.color) ChooseEnds(*pass.color, Plane::kColor);
    if (pass.depth) ChooseEnds(*pass.depth, Plane::kDepth);
    if (pass.stencil) ChooseEnds(*pass.stencil, Plane::kStencil);
    if (samples > 1) ChooseResolves(pass);
    if (samples == 1 && Often(kImplicitSamples)) {
      pass.implicit_samples = 4;
      for (std::optional<Attachment>* each : {&pass.depth, &pass.stencil}) {
        if (*each) **each = {(*each)->view, LoadOp::kClear, StoreOp::kDiscard};
      }
    }
    if (palette_.draws.Has(Feature::kScissor) && random_.OneIn(3) && pass.implicit_samples == 1)
      pass.area = AnyRect(random_, b_.bounds());
    return pass;
  }

  // A pass that only clears what `pass` has discarded at one of its ends.
  static BeginPass Renewal(BeginPass pass, bool at_start) {
    pass.implicit_samples = 1;
    for (std::optional<Attachment>* each : {&pass.color, &pass.depth, &pass.stencil}) {
      if (!*each) continue;
      const bool lost =
          at_start ? (*each)->load == LoadOp::kDiscard : (*each)->store == StoreOp::kDiscard;
      **each = {(*each)->view, lost ? LoadOp::kClear : LoadOp::kLoad};
    }
    return pass;
  }

  void Renew(const BeginPass& pass) {
    const BeginPass renewal = Renewal(pass, /*at_start=*/false);
    if (!LoadClearOf(renewal)) return;
    b_.Add(renewal);
    b_.Add(EndPass{});
  }

  void AddPass() {
    const BeginPass pass = AnyPass();
    b_.Add(pass);
    if (const std::optional<Clear> clear = LoadClearOf(Renewal(pass, /*at_start=*/true)))
      b_.Add(*clear);
    if (!random_.OneIn(8)) DrawSome(pass);
    b_.Add(EndPass{});
    Renew(pass);
  }

  std::optional<Fetch> AnyFetch(const BeginPass& pass) {
    const Plane plane = random_.Pick({Plane::kDepth, Plane::kStencil});
    if (!Often(plane == Plane::kDepth ? kFetchDepth : kFetchStencil)) return std::nullopt;
    const auto from = AnyView([&](const SurfaceView& view, const Surface& each) {
      const auto blocks = [&](const std::optional<Attachment>& at) {
        return at && at->view.Overlaps(view);
      };
      const bool attached = blocks(pass.depth) || blocks(pass.stencil);
      return each.planes().Has(plane) && !ResolvesTo(pass, view) &&
             (!attached || (blocks(pass[plane]) && pass[plane]->read_only));
    });
    if (!from) return std::nullopt;
    Fetch fetch{*from, plane, random_.Int(0, SurfaceAt(*from).samples - 1),
                random_.Pick({0, 0, -3}), random_.Pick({0, 0, 2})};
    if (Often(plane == Plane::kDepth ? kDepthOutput : kStencilOutput)) {
      fetch.use = FetchUse::kOutput;
    } else if (plane == Plane::kStencil && random_.OneIn(3)) {
      fetch.use = FetchUse::kLitShare;
      fetch.radius = 1;
      fetch.lit = *kInitialContents.stencil;
    } else if (Often(kFetchSwizzle)) {
      fetch.swizzle = {Swizzle::kZero, Swizzle::kRed, Swizzle::kAlpha, Swizzle::kRed};
    }
    return fetch;
  }

  void FitState(const BeginPass& pass) {
    State& state = b_.state;
    state.sample_mask = Often(kSampleMask) ? random_.Pick<std::uint8_t>({0x05, 0xba}) : 0xff;
    state.alpha_to_coverage = Often(kAlphaToCoverage) && !UsesVertexColor(state.shader);
    if (state.alpha_to_coverage) state.color[3] = random_.Pick({0.0F, 1.0F});
    state.fetch = state.alpha_to_coverage ? std::nullopt : AnyFetch(pass);
    state.depth_output.reset();
    state.stencil_output.reset();
    if (!OutputsDepth(state) && Often(kDepthOutput))
      state.depth_output = random_.Pick({0.27F, 0.47F});
    if (!OutputsStencil(state) && Often(kStencilOutput)) state.stencil_output = AnyByte(random_);
    if (pass.depth && pass.depth->read_only) state.depth.write = false;
    if (pass.stencil && pass.stencil->read_only)
      state.stencil.front.write_mask = state.stencil.back.write_mask = 0;
    state.scissor_test |= palette_.Has(kWindow) && random_.OneIn(3);
    if (palette_.Has(kWindow)) state.scissor = AnyRect(random_, b_.bounds());
    if (!pass.area) return;
    state.scissor_test = true;
    state.scissor = *pass.area;
  }

  void DrawSome(const BeginPass& pass) {
    const auto writable = [&](Plane plane) { return pass[plane] && !pass[plane]->read_only; };
    const int count = random_.Int(1, 4);
    for (int step = 0; step < count; ++step) {
      draws_->ChangeState(step == 0);
      FitState(pass);
      if (random_.OneIn(6)) {
        Clear clear = draws_->AnyClear();
        if (!writable(Plane::kColor)) clear.color.reset();
        if (!writable(Plane::kDepth)) clear.depth.reset();
        if (!writable(Plane::kStencil)) clear.stencil.reset();
        if (pass.area) clear.rect = pass.area;
        if (clear.color || clear.depth || clear.stencil) b_.Add(clear);
      }
      draws_->AddDraw();
    }
  }

  Rect AnyPlaceFor(int width, int height) {
    return {random_.Int(0, b_.bounds().width - width), random_.Int(0, b_.bounds().height - height),
            width, height};
  }

  void AddCopy(CopyCall call) {
    const bool resolves = call == CopyCall::kResolve;
    const auto from = AnyView([&](const SurfaceView& /*view*/, const Surface& each) {
      if (resolves) return each.samples > 1 && each.planes().color;
      return each.samples == 1 || call == CopyCall::kCopy;
    });
    const auto to =
        from ? AnyViewLike(*from, resolves ? 1 : SurfaceAt(*from).samples) : std::nullopt;
    if (!from || !to) return;
    const Rect all = b_.bounds();
    // OpenGL's copy takes both aspects.
    const Planes planes = call == CopyCall::kCopy && !palette_.Has(kOneAspect)
                              ? SurfaceAt(*from).planes()
                              : AnyPlanesOf(*from);
    CopySurface copy{call, planes, *from, *to, all, all};
    if (random_.OneIn(2)) {
      copy.to_rect = copy.from_rect = AnyRect(random_, all);
      const int scale = call == CopyCall::kBlit
                            ? random_.Int(1, std::min({3, all.width / copy.from_rect.width,
                                                       all.height / copy.from_rect.height}))
                            : 1;
      if (!resolves)
        copy.to_rect = AnyPlaceFor(scale * copy.from_rect.width, scale * copy.from_rect.height);
    }
    copy.mirror_x = call == CopyCall::kBlit && random_.OneIn(4);
    copy.mirror_y = call == CopyCall::kBlit && random_.OneIn(4);
    const auto has_next = [&](const SurfaceView& view) {
      return view.layer + 1 < SurfaceAt(view).layers;
    };
    if (from->surface != to->surface && has_next(*from) && has_next(*to))
      copy.from.layers = copy.to.layers = 2;
    b_.Add(copy);
    NoteWritten(copy.to);
  }

  Texels AnyTexels(const Rect& size, const Planes& planes, DepthFormat format) {
    Texels texels;
    if (planes.depth) texels.depth = Image<StoredDepth>::Filled(size.width, size.height);
    if (planes.stencil) texels.stencil = Image<std::uint8_t>::Filled(size.width, size.height);
    for (std::uint8_t& stencil : texels.stencil.pixels) stencil = AnyByte(random_);
    for (StoredDepth& stored : texels.depth.pixels) {
      const float depth = random_.Real(0.01F, 1);
      stored = IsFloat(format) ? std::bit_cast<StoredDepth>(depth)
                               : static_cast<StoredDepth>(double{depth} * FarthestDepth(format));
    }
    return texels;
  }

  void AddUpload() {
    const auto to = AnyView([](const SurfaceView& /*view*/, const Surface& each) {
      return each.samples == 1 && each.depth_format;
    });
    if (!to) return;
    const Rect rect = random_.OneIn(2) ? b_.bounds() : AnyRect(random_, b_.bounds());
    const DepthFormat format = SurfaceAt(*to).depth_format.value();
    const Planes planes = palette_.Has(kOneAspect) ? AnyPlanesOf(*to) : PlanesOf(format);
    b_.Add(UpdateSurface{*to, rect.x, rect.y, AnyTexels(rect, planes, format)});
    NoteWritten(*to);
  }

  void AddDiscard() {
    const SurfaceView view = random_.Pick(views_);
    const Planes planes = AnyPlanesOf(view);
    b_.Add(DiscardSurface{view, planes});
    const auto attach = [&](Plane plane) -> std::optional<Attachment> {
      if (!SurfaceAt(view).planes().Has(plane)) return std::nullopt;
      return Attachment{view, LoadOp::kLoad,
                        planes.Has(plane) ? StoreOp::kDiscard : StoreOp::kStore};
    };
    Renew({attach(Plane::kColor), attach(Plane::kDepth), attach(Plane::kStencil)});
    NoteWritten(view);
  }

  void AddCapture(const std::string& name, const SurfaceView& view) {
    const Surface surface = SurfaceAt(view);
    Capture capture{.name = name,
                    .planes = surface.planes(),
                    .from = view,
                    .sample = random_.Int(0, surface.samples - 1)};
    if (Often(kTextureReadback)) capture.way = Readback::kTexture;
    if (Often(kBufferReadback)) capture.way = Readback::kBuffer;
    b_.Add(capture);
  }

  const SurfacePalette& palette_;
  Random& random_;
  std::unique_ptr<RandomDraws> draws_;
  FrameBuilder& b_;
  std::vector<SurfaceView> views_;
  std::vector<SurfaceView> written_;  // Apart from the target.
};

}  // namespace

Frame RandomSurfaceFrame(const SurfacePalette& palette, Random random) {
  return SurfaceFrameMaker(palette, random).Make();
}

}  // namespace gnomon

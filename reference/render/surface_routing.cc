#include "reference/render/surface_routing.h"

#include <fmt/format.h>

#include <optional>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "reference/base/input_error.h"
#include "reference/base/overloaded.h"
#include "reference/frame/effects.h"

namespace gnomon {
namespace {

bool DrawsIntoWindow(const SceneTarget& target) { return target.window && target.samples == 1; }

class SurfaceRouter {
 public:
  // The frame's commands have been taken out.
  SurfaceRouter(const Scene& scene, Frame& frame)
      : shadow_(scene.shadow), samples_(scene.target.samples), frame_(frame) {
    if (samples_ > 1 && scene.target.window) {
      color_ = AddSurface({.kind = SurfaceKind::kColor, .samples = samples_});
      depth_ = AddDepthStencil(scene.target);
    }
    counts_ = CopiesDepth(shadow_) ? AddDepthStencil(scene.target) : depth_;
  }

  void Add(Command command) {
    std::visit(
        Overloaded{[&](const SetState& set) { state_ = set.state; },
                   [&](const OneOf<Clear, Draw, Marker, Capture, EndFrame> auto& each) {
                     this->Route(each);
                   },
                   [&](const auto& /*needs no surface*/) { AddOutside(std::move(command)); }},
        command);
  }

  void ClosePass() {
    if (std::exchange(in_pass_, false)) frame_.commands.emplace_back(EndPass{});
  }

 private:
  enum class Role : std::uint8_t { kPlain, kCounts, kReadsCounts, kSelects };

  SurfaceView AddSurface(Surface surface) {
    surface.width = frame_.target.width;
    surface.height = frame_.target.height;
    frame_.surfaces.push_back(std::move(surface));
    return {static_cast<SurfaceId>(frame_.surfaces.size() - 1)};
  }

  SurfaceView AddDepthStencil(const SceneTarget& target) {
    return AddSurface({.depth_format = target.depth_format, .samples = target.samples});
  }

  Role RoleOf(std::string_view span) const {
    if (span == "stencil") return Role::kCounts;
    if (span == "selection") return Role::kSelects;
    const char* reader = shadow_.look == ShadowLook::kModulated ? "modulate" : "light";
    return span == reader ? Role::kReadsCounts : Role::kPlain;
  }

  bool Fetches() const { return role_ == Role::kReadsCounts && FetchesCounts(shadow_); }
  // A draw may fetch an attached plane only if that is read-only.
  bool FetchesAttached() const { return Fetches() && counts_ == depth_; }

  SurfaceView BoundDepthStencil() const {
    return role_ == Role::kCounts || (role_ == Role::kReadsCounts && !Fetches()) ? counts_ : depth_;
  }

  BeginPass PassOfSpan() const {
    const Attachment both{.view = BoundDepthStencil(), .read_only = FetchesAttached()};
    BeginPass pass{.color = Attachment{color_}, .depth = both, .stencil = both};
    if (role_ == Role::kCounts && counts_ != depth_) pass.color.reset();
    return pass;
  }

  // Returns the pass if it begins here. The target needs none.
  BeginPass* OpenPass() {
    const BeginPass pass = PassOfSpan();
    if (in_pass_ || pass == TargetPass(frame_.target)) return nullptr;
    in_pass_ = true;
    return &std::get<BeginPass>(frame_.commands.emplace_back(pass));
  }

  void AddOutside(Command command) {
    ClosePass();
    frame_.commands.push_back(std::move(command));
  }

  void AddCopy(const char* span, CopySurface copy) {
    copy.from_rect = copy.to_rect = frame_.target.bounds();
    AddOutside(Marker{span});
    AddOutside(copy);
  }

  void Resolve() {
    if (samples_ == 1) return;
    if (picture_ == color_) picture_ = AddSurface({.kind = SurfaceKind::kColor});
    AddCopy("resolve", {CopyCall::kResolve, {.color = true}, color_, picture_});
  }

  // A timer cannot stop within a pass, so each span has passes of its own.
  void Route(const Marker& marker) {
    role_ = RoleOf(marker.name);
    if (role_ == Role::kCounts && counts_ != depth_ && std::exchange(depth_changed_, false)) {
      // Direct3D copies only both planes together. Only a blit reads a window.
      const bool window = frame_.target.window && depth_.surface == kTargetDepthStencil;
      AddCopy("copy", {window ? CopyCall::kBlit : CopyCall::kCopy,
                       {.depth = true, .stencil = true},
                       depth_,
                       counts_});
    }
    AddOutside(marker);
    // The stencil that is not counted in still keeps coincident faces from being lit twice.
    if (Fetches() && !FetchesAttached()) Route(Clear{.stencil = 0});
  }

  void Route(const Clear& clear) {
    depth_changed_ |= clear.depth.has_value();
    BeginPass* pass = OpenPass();
    if (pass == nullptr || clear.rect || clear.stencil_mask != 0xff) {
      frame_.commands.emplace_back(clear);
      return;
    }
    const auto load = [](const auto& value, std::optional<Attachment>& attachment, auto& to) {
      if (!value || !attachment) return;
      attachment->load = LoadOp::kClear;
      to = *value;
    };
    load(clear.color, pass->color, pass->clear_color);
    load(clear.depth, pass->depth, pass->clear_depth);
    load(clear.stencil, pass->stencil, pass->clear_stencil);
  }

  // A fragment is shaded once for all its samples, so each sample's count takes a draw of its own.
  void Route(const Draw& draw) {
    depth_changed_ |= state_.depth.test && state_.depth.write;
    OpenPass();
    State state = state_;
    if (FetchesAttached()) state.stencil = {};
    for (int sample = 0; sample < (Fetches() ? samples_ : 1); ++sample) {
      if (Fetches()) {
        state.fetch = {.from = counts_,
                       .sample = sample,
                       .use = FetchUse::kLitShare,
                       .radius = shadow_.softness};
        if (samples_ > 1) state.sample_mask = static_cast<std::uint8_t>(1 << sample);
      }
      frame_.commands.emplace_back(SetState{state});
      frame_.commands.emplace_back(draw);
    }
  }

  void Route(const Capture& capture) {
    const auto add = [&](std::string name, Planes planes, const SurfaceView& view, int sample) {
      AddOutside(Capture{.name = std::move(name),
                         .planes = planes,
                         .from = view.surface < 0 ? std::nullopt : std::optional(view),
                         .sample = sample});
    };
    const auto [color, depth, stencil] = capture.planes;
    for (int sample = 0; sample < samples_ && (depth || stencil); ++sample) {
      add(NameOfSample(capture.name, sample, samples_), {.depth = depth, .stencil = stencil},
          BoundDepthStencil(), sample);
    }
    if (!color) return;
    // A mean of objects' numbers would name another object.
    if (role_ != Role::kSelects) Resolve();
    add(capture.name + (depth || stencil ? "-color" : ""), {.color = true},
        role_ == Role::kSelects ? color_ : picture_, 0);
  }

  void Route(const EndFrame& end) {
    Resolve();
    AddOutside(end);
  }

  const SceneShadow& shadow_;
  int samples_;
  Frame& frame_;
  SurfaceView color_{kTargetColor};  // These two are what the objects are drawn into.
  SurfaceView depth_{kTargetDepthStencil};
  SurfaceView counts_;
  SurfaceView picture_{kTargetColor};  // Where the colour is resolved to.
  Role role_ = Role::kPlain;
  State state_;
  bool in_pass_ = false;
  bool depth_changed_ = true;  // Since it was last copied.
};

}  // namespace

void CheckSurfaces(const Scene& scene) {
  const SceneShadow& shadow = scene.shadow;
  const auto refuse = [](bool clash, std::string_view key, std::string_view cause) {
    if (clash) throw InputError(fmt::format("shadow.{}: {}", key, cause));
  };
  const bool in_window = DrawsIntoWindow(scene.target);
  if (!FetchesCounts(shadow)) {
    refuse(in_window && CopiesDepth(shadow), "copy_depth",
           R"(a "window" is drawn with no stencil but its own; add "deferred" or "samples")");
    return;
  }
  const char* key = shadow.softness > 0 ? "softness" : "deferred";
  refuse(shadow.look == ShadowLook::kModulated, key,
         R"(the fetched counts scale a light, so this needs "look": "additive")");
  refuse(in_window && !shadow.copy_depth, key,
         R"(no shader can read the stencil of a "window"; add "copy_depth" or "samples")");
  refuse(
      shadow.softness > 0 && (scene.lighting.scissor || scene.lighting.depth_bounds), key,
      R"(it would read pixels that the lighting's "scissor" or "depth_bounds" leaves uncounted)");
}

void RouteToSurfaces(const Scene& scene, Frame& frame) {
  const SceneTarget& target = scene.target;
  frame.paths = target.paths;
  frame.target.window = target.window;
  if (!target.window || DrawsIntoWindow(target)) {
    frame.target.samples = target.samples;
    frame.target.depth_format = target.depth_format;
  }
  if (target.samples == 1 && !CopiesDepth(scene.shadow) && !FetchesCounts(scene.shadow)) return;
  std::vector<Command> commands = std::exchange(frame.commands, {});
  SurfaceRouter router(scene, frame);
  for (Command& command : commands) router.Add(std::move(command));
  router.ClosePass();
}

std::string NameOfSample(const std::string& name, int sample, int samples) {
  return samples == 1 ? name : fmt::format("{}-sample-{}", name, sample);
}

}  // namespace gnomon

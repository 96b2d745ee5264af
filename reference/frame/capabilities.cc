#include "reference/frame/capabilities.h"

#include <algorithm>
#include <variant>
#include <vector>

#include "reference/base/overloaded.h"
#include "reference/frame/shader_table.h"
#include "reference/frame/state_fields.h"

namespace gnomon {
namespace {

static_assert(std::ranges::all_of(ValuesOf<DepthFormat>(),
                                  [](DepthFormat format) {
                                    return FromName<Capability>(NameOf(format)).has_value();
                                  }),
              "each format needs a capability of its name");

// Collects what a valid frame needs.
class Needs {
 public:
  explicit Needs(const Frame& frame) : frame_(frame), all_(frame.paths) {
    AddIf(frame.target.window, kWindow);
    AddIf(!frame.surfaces.empty(), kPasses);
    Add(SurfaceOf(frame, kTargetDepthStencil));
    for (const Surface& surface : frame.surfaces) Add(surface);
    for (const Buffer& buffer : frame.buffers) {
      AddIf(std::holds_alternative<std::vector<std::uint32_t>>(buffer.data), kIndex32);
    }
    for (const Command& command : frame.commands) {
      std::visit([this](const auto& each) { this->Add(each); }, command);
    }
    AddIf(!judged_without_depth_, kDepthReadback);
    AddIf(OracleOnlyShader(frame).has_value(), kTableShaders);
  }

  std::set<Capability> Take() && { return std::move(all_); }

 private:
  using enum Capability;

  void AddIf(bool needed, Capability capability) {
    if (needed) all_.insert(capability);
  }

  void Add(const Surface& surface) {
    if (surface.depth_format) all_.insert(CapabilityOf(*surface.depth_format));
    AddIf(surface.samples > 1, CapabilityOfSamples(surface.samples));
    AddIf(surface.levels > 1, kLevels);
    AddIf(surface.layers > 1, kLayers);
    AddIf(surface.texels.planes() != Planes{}, kUpload);
  }

  void Add(const SetState& set) {
    static constexpr State kDefault;
    const State& state = set.state;
    ForEachDescriptor(
        [&](const FieldDescriptor& field, const auto& /*test_values*/, const auto& value,
            const auto& by_default) {
          if (field.needs && value != by_default) all_.insert(*field.needs);
        },
        state, kDefault);
    const StencilFace& front = state.stencil.front;
    const StencilFace& back = state.stencil.back;
    AddIf(state.stencil.two_sided &&
              (front.reference != back.reference || front.read_mask != back.read_mask ||
               front.write_mask != back.write_mask),
          kPerFaceStencilValues);
    fetch_ = state.fetch;
    if (!fetch_) return;
    all_.insert(fetch_->plane == Plane::kDepth ? kFetchDepth : kFetchStencil);
    AddIf(fetch_->swizzle != kNoSwizzle, kFetchSwizzle);
    AddIf(fetch_->input_attachment, kInputAttachment);
    AddIf(OutputsDepth(state), kDepthOutput);
    AddIf(OutputsStencil(state), kStencilOutput);
  }

  void Add(const Draw& /*draw*/) {
    if (!fetch_ || pass_ == nullptr) return;
    const std::optional<Attachment>& attached = (*pass_)[fetch_->plane];
    AddIf(attached && attached->view.Overlaps(fetch_->from), kFetchAttached);
  }

  void Add(const Capture& capture) {
    judged_without_depth_ |= capture.planes.color || capture.planes.stencil;
    AddIf(capture.direct, kStencilReadback);
    AddIf(capture.from.has_value(), kPasses);
    AddIf(capture.way == Readback::kTexture, kTextureReadback);
    AddIf(capture.way == Readback::kBuffer, kBufferReadback);
    AddIf(capture.way == Readback::kPacked, kPackedReadback);
  }

  void Add(const BeginPass& pass) {
    pass_ = &pass;
    all_.insert(kPasses);
    const bool implicit = pass.implicit_samples > 1;
    AddIf(implicit, kImplicitSamples);
    AddIf(implicit, CapabilityOfSamples(pass.implicit_samples));
    const bool both = pass.depth && pass.stencil;
    AddIf(both && pass.depth->view != pass.stencil->view, kSeparateDepthStencil);
    for (const Plane plane : ValuesOf<Plane>()) {
      if (!pass[plane]) continue;
      const Attachment& each = *pass[plane];
      const Planes planes = SurfaceOf(frame_, each.view.surface).planes();
      AddIf(planes.depth && planes.stencil && !(both && pass.depth->view == pass.stencil->view),
            kOneAspect);
      AddIf(each.view.layers > 1, kMultiview);
      AddIf(each.read_only, kReadOnly);
      AddIf(each.load == LoadOp::kDiscard || each.store == StoreOp::kDiscard, kDiscard);
      AddIf(each.resolve.has_value(), plane == Plane::kColor ? kResolve : kResolveDepthStencil);
      AddIf(each.resolve_mode != ResolveMode::kAny, kResolveModes);
    }
  }

  void Add(const EndPass& /*end*/) { pass_ = nullptr; }

  void Add(const CopySurface& copy) {
    AddIf(copy.call == CopyCall::kCopy, kCopy);
    AddIf(copy.call == CopyCall::kBlit, kBlit);
    AddIf(copy.call == CopyCall::kResolve, copy.planes.color ? kResolve : kResolveDepthStencil);
  }

  void Add(const UpdateSurface& /*update*/) { all_.insert(kUpload); }
  void Add(const DiscardSurface& /*discard*/) { all_.insert(kDiscard); }

  static void Add(const OneOf<Clear, UpdateBuffer, UpdateTexture, BreakPass, EndFrame, ResetDevice,
                              Marker> auto& /*every device has it*/) {}

  const Frame& frame_;
  std::set<Capability> all_;
  const BeginPass* pass_ = nullptr;
  std::optional<Fetch> fetch_;
  bool judged_without_depth_ = false;
};

bool UsesStencil(const Command& command) {
  if (const auto* set = std::get_if<SetState>(&command)) return set->state.stencil.test;
  if (const auto* clear = std::get_if<Clear>(&command)) return clear->stencil.has_value();
  const auto* capture = std::get_if<Capture>(&command);
  return capture != nullptr && capture->planes.stencil;
}

}  // namespace

DeviceProfile OracleProfile() {
  constexpr auto kAll = ValuesOf<Capability>();
  return {.capabilities = {kAll.begin(), kAll.end()}, .sample_positions = StandardSamplePatterns()};
}

bool HasStencil(const DeviceProfile& profile) {
  return std::ranges::any_of(kUsualFormats, [&](DepthFormat format) {
    return profile.capabilities.contains(CapabilityOf(format));
  });
}

DepthFormat DepthFormatOf(const Frame& frame, const Capture& capture,
                          const DeviceProfile& profile) {
  const Surface surface = SurfaceOf(frame, capture.ViewOf(Plane::kDepth).surface);
  return surface.planes().depth ? surface.depth_format.value_or(profile.depth_format)
                                : profile.depth_format;
}

std::set<Capability> RequiredCapabilities(const Frame& frame) { return Needs(frame).Take(); }

std::optional<std::string> WhyUnsupported(const Frame& frame, const DeviceProfile& profile) {
  if (frame.api && profile.api && frame.api != profile.api) {
    return "applies to " + std::string(NameOf(*frame.api)) + " only";
  }
  int size = std::max(frame.target.width, frame.target.height);
  for (const Texture& texture : frame.textures) {
    size = std::max({size, texture.width, texture.height});
  }
  for (const Surface& surface : frame.surfaces)
    size = std::max({size, surface.width, surface.height});
  if (size > profile.max_image_size) return "needs images of " + std::to_string(size) + " pixels";

  for (const Command& command : frame.commands) {
    const ShaderCall* call = ShaderCallOf(command);
    if (call != nullptr && BuiltInShaders().Find(call->name) == nullptr) {
      return "needs the shader \"" + call->name + "\", which is not built in";
    }
  }

  if (!HasStencil(profile) && std::ranges::any_of(frame.commands, UsesStencil)) {
    return "needs a stencil buffer";
  }

  std::string missing;
  for (const Capability capability : RequiredCapabilities(frame)) {
    if (profile.capabilities.contains(capability)) continue;
    missing += missing.empty() ? "needs " : ", ";
    missing += NameOf(capability);
  }
  if (missing.empty()) return std::nullopt;
  return missing;
}

}  // namespace gnomon

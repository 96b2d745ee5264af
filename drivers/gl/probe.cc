#include "drivers/gl/probe.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>

#include "drivers/common/device.h"
#include "drivers/common/device_names.h"
#include "drivers/gl/readback.h"

namespace gnomon::gl {
namespace {

// A framebuffer of one pixel with colour, left bound.
class Trial {
 public:
  // With one format for both planes, they are of one surface.
  Trial(Objects& objects, std::optional<DepthFormat> depth, std::optional<DepthFormat> stencil,
        int samples = 1, StorageKind kind = StorageKind::kRenderbuffer)
      : color_(objects, {1, 1, SurfaceKind::kColor, {}, samples}, kind) {
    const auto make = [&](std::optional<Storage>& storage, DepthFormat format) {
      return &storage.emplace(objects, Surface{1, 1, SurfaceKind::kDepthStencil, format, samples},
                              kind);
    };
    Attachments attachments;
    attachments.Add({&color_});
    if (depth) attachments[Plane::kDepth] = {make(depth_, *depth)};
    if (stencil) {
      attachments[Plane::kStencil] = {stencil == depth ? &*depth_ : make(stencil_, *stencil)};
    }
    framebuffer_.emplace(objects, attachments);
  }

  const Framebuffer& framebuffer() const { return *framebuffer_; }

 private:
  Storage color_;
  std::optional<Storage> depth_;
  std::optional<Storage> stencil_;
  std::optional<Framebuffer> framebuffer_;
};

// What `attempt` returns, or nothing if the device refuses it.
template <class Attempt>
auto Tried(const Attempt& attempt) -> decltype(attempt()) {
  try {
    return attempt();
  } catch (const std::runtime_error&) {
    return {};
  }
}

bool HasD24S8(Objects& objects) try {
  const Trial trial(objects, DepthFormat::kD24S8, DepthFormat::kD24S8);
  const Framebuffer& framebuffer = trial.framebuffer();
  if (framebuffer.has_exact_bits()) return true;
  if (objects.gl().features.float_depth) return false;
  throw std::runtime_error(
      fmt::format("the framebuffer has {} depth bits, not 24, and there is no float depth",
                  framebuffer.BitsOf(Plane::kDepth)));
} catch (const Unsupported& refusal) {
  throw std::runtime_error(refusal.what());  // The device exists, but is of no use.
}

bool ReadsDepth(Objects& objects) {
  const Features& features = objects.gl().features;
  if (!features.reads_depth || !features.may_refuse_float_depth) return features.reads_depth;
  try {
    const Trial trial(objects, DepthFormat::kD32FS8, DepthFormat::kD32FS8);
    CapturedPlanes planes;
    ReadPlanes(objects, trial.framebuffer(), {.depth = true}, Readback::kUsual, planes);
    CheckErrors(objects.gl());
    return true;
  } catch (const std::runtime_error& error) {
    fmt::print(stderr, "depth cannot be read from d32fs8: {}\n", error.what());
    return false;
  }
}

void AddAttachments(Objects& objects, DeviceProfile& profile) {
  using enum DepthFormat;
  const Features& features = objects.gl().features;
  const auto add = [&](Capability capability, std::optional<DepthFormat> depth,
                       std::optional<DepthFormat> stencil) {
    if (Tried([&] { return Trial(objects, depth, stencil).framebuffer().has_exact_bits(); })) {
      profile.capabilities.insert(capability);
    }
  };
  add(Capability::kD16, kD16, {});
  if (features.depth24) add(Capability::kD24, kD24, {});
  if (features.float_depth) add(Capability::kD32F, kD32F, {});
  add(Capability::kS8, {}, kS8);
  add(Capability::kOneAspect, profile.depth_format, {});
  add(Capability::kSeparateDepthStencil, kD16, kS8);
}

void AddSamples(Objects& objects, DeviceProfile& profile) {
  if (!objects.gl().features.multisample) return;
  for (int samples = 2; samples <= kMaxSamples; samples *= 2) {
    const auto positions = Tried([&] {
      const DepthFormat format = profile.depth_format;
      const Trial trial(objects, format, format, samples, StorageKind::kTexture);
      return trial.framebuffer().SamplePositions();
    });
    if (!positions) continue;
    profile.capabilities.insert(CapabilityOfSamples(samples));
    profile.sample_positions.push_back(*positions);
  }
}

DeviceProfile ProfileOf(const Functions& gl) {
  Objects objects(gl);
  const bool d24s8 = HasD24S8(objects);
  std::array<GLint, 2> viewport{};
  gl.GetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport.data());
  DeviceProfile profile{
      .api = Api::kOpenGl,
      .subpixel_bits = IntegerOf(gl, GL_SUBPIXEL_BITS),
      .depth_format = d24s8 ? DepthFormat::kD24S8 : DepthFormat::kD32FS8,
      .max_image_size = std::min({IntegerOf(gl, GL_MAX_RENDERBUFFER_SIZE),
                                  IntegerOf(gl, GL_MAX_TEXTURE_SIZE), viewport[0], viewport[1]}),
      .capabilities = CapabilitiesOf(gl.features)};
  if (d24s8) profile.capabilities.insert(Capability::kD24S8);
  if (ReadsDepth(objects)) {
    profile.capabilities.insert(Capability::kDepthReadback);
  } else {
    profile.capabilities.erase(Capability::kPackedReadback);
  }
  AddAttachments(objects, profile);
  AddSamples(objects, profile);
  return profile;
}

// What tells whether a context of another kind can stand in for the usual one. A window may be on
// another device altogether.
struct Likeness {
  std::string renderer;
  std::set<Capability> capabilities;

  explicit Likeness(const Functions& gl)
      : renderer(StringOf(gl, GL_RENDERER)), capabilities(CapabilitiesOf(gl.features)) {}

  bool StandsInFor(const Likeness& usual) const {
    return renderer == usual.renderer && std::ranges::includes(capabilities, usual.capabilities);
  }
};

std::optional<Likeness> LikenessOf(SessionKeeper& keeper, const ContextRequest& request) {
  return Tried([&] { return std::optional(Likeness(keeper.Open(request).gl)); });
}

}  // namespace

DeviceInfo Probe(const std::shared_ptr<SessionKeeper>& keeper) {
  // These come first, so that the context that is kept is the one that most frames take.
  const std::array others{
      std::pair{Capability::kCoreProfile, LikenessOf(*keeper, {.core = true})},
      std::pair{Capability::kWindow, LikenessOf(*keeper, {.window = WindowRequest{}})}};

  const SessionLease session(keeper, {});
  const Functions& gl = session->gl;
  const Likeness usual(gl);
  DeviceInfo info{.renderer = usual.renderer,
                  .driver_version = std::string(StringOf(gl, GL_VERSION)),
                  .library = session->context->Library(),
                  .software = IsSoftwareRenderer(usual.renderer),
                  .wine = session->context->WineVersion(),
                  .profile = ProfileOf(gl)};
  for (const auto& [capability, other] : others) {
    if (other && other->StandsInFor(usual)) info.profile.capabilities.insert(capability);
  }
  CheckErrors(gl);
  return info;
}

}  // namespace gnomon::gl

#include "drivers/gl/gl_device.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "drivers/common/device_names.h"
#include "drivers/common/direct_readback.h"
#include "drivers/gl/errors.h"
#include "drivers/gl/framebuffer.h"
#include "drivers/gl/functions.h"
#include "drivers/gl/gl_replay.h"

namespace gnomon::gl {
namespace {

// A format gets "at least the internal component sizes" (OpenGL ES 3.0, section 4.4.2.2). A deeper
// buffer is no fault, but it parts depths that D24S8 makes equal, so it cannot be judged as one.
bool HasD24S8(const Functions& gl) {
  const Framebuffer trial(gl, 1, 1, DepthFormat::kD24S8);  // Throws without a stencil buffer.
  const GLint bits = IntegerOf(gl, GL_DEPTH_BITS);
  if (bits != 24 && !gl.features.float_depth) {
    throw std::runtime_error(fmt::format(
        "the framebuffer has {} depth bits, not 24, and there is no float depth", bits));
  }
  return bits == 24;
}

bool ReadsDepth(const Functions& gl) {
  if (!gl.features.reads_depth || !gl.features.may_refuse_float_depth)
    return gl.features.reads_depth;
  try {
    Framebuffer(gl, 1, 1, DepthFormat::kD32FS8).ReadDepth();
    CheckErrors(gl);
    return true;
  } catch (const std::runtime_error& error) {
    fmt::print(stderr, "depth cannot be read from d32fs8: {}\n", error.what());
    return false;
  }
}

DeviceProfile ProfileOf(const Functions& gl) {
  const bool d24s8 = HasD24S8(gl);
  std::array<GLint, 2> viewport{};
  gl.GetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport.data());
  DeviceProfile profile{
      .api = Api::kOpenGl,
      .subpixel_bits = IntegerOf(gl, GL_SUBPIXEL_BITS),
      .depth_format = d24s8 ? DepthFormat::kD24S8 : DepthFormat::kD32FS8,
      .max_image_size = std::min({IntegerOf(gl, GL_MAX_RENDERBUFFER_SIZE),
                                  IntegerOf(gl, GL_MAX_TEXTURE_SIZE), viewport[0], viewport[1]}),
      .capabilities = {Capability::kTwoSidedStencil, Capability::kPerFaceStencilValues,
                       Capability::kScissor, Capability::kDepthBias}};
  for (const auto& [present, capability] : {
           std::pair{gl.features.depth_clamp, Capability::kDepthClamp},
           std::pair{gl.features.depth_bounds, Capability::kDepthBounds},
           std::pair{gl.features.index32, Capability::kIndex32},
           std::pair{d24s8, Capability::kD24S8},
           std::pair{gl.features.float_depth, Capability::kD32FS8},
           std::pair{ReadsDepth(gl), Capability::kDepthReadback},
           std::pair{gl.features.reads_stencil, Capability::kStencilReadback},
       }) {
    if (present) profile.capabilities.insert(capability);
  }
  return profile;
}

DeviceInfo Probe(const Context& context) {
  const Functions gl(context);
  StartDebugOutput(gl);
  const std::string_view renderer = StringOf(gl, GL_RENDERER);
  DeviceInfo info{.renderer = std::string(renderer),
                  .driver_version = std::string(StringOf(gl, GL_VERSION)),
                  .library = context.Library(),
                  .software = IsSoftwareRenderer(renderer),
                  .wine = context.WineVersion(),
                  .profile = ProfileOf(gl)};
  CheckErrors(gl);
  return info;
}

class GlDevice final : public Device {
 public:
  explicit GlDevice(ContextFactory new_context)
      : new_context_(std::move(new_context)), info_(Probe(*new_context_())) {}

  DeviceInfo Describe() const override { return info_; }

  std::unique_ptr<Replay> Load(const Frame& frame) override {
    return LoadFrame(new_context_, frame, info_.profile);
  }

 private:
  ContextFactory new_context_;
  DeviceInfo info_;
};

}  // namespace

std::unique_ptr<Device> OpenGlDevice(ContextFactory new_context) {
  return PreferDirectReadback(std::make_unique<GlDevice>(std::move(new_context)));
}

}  // namespace gnomon::gl

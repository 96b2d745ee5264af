#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "reference/frame/state.h"
#include "reference/math/matrix.h"
#include "reference/math/vector.h"
#include "reference/mesh/mesh.h"
#include "reference/shadow/caster.h"
#include "reference/shadow/frame_part.h"

namespace gnomon {

enum class VolumeDisplay : std::uint8_t {
  kHidden,
  kTranslucent,  // Its surface is blended over the finished image.
  kStencil,      // Leaving it does not decrement, so all that is seen through it reads as shadow.
};

// How one caster's volume is made and shown.
struct VolumeStyle {
  // Each vertex moves this far from the light, in the world's units, and the far caps are flat
  // between the moved vertices. It is positive; none is infinity.
  std::optional<double> distance{};
  VolumeDisplay display = VolumeDisplay::kHidden;
  Float4 color{1, 1, 1, 0.25F};  // For kTranslucent; alpha is the opacity of each surface.
};

// All three leave the same stencil values. z-pass cannot count a volume whose surface comes between
// the corners of the near plane, so that caster is drawn with z-fail whatever the method.
enum class ShadowMethod : std::uint8_t {
  kAuto,   // z-pass for a caster whose volume the camera is outside of, else z-fail.
  kZPass,  // The stencil starts at the number of volumes that hold the camera.
  kZFail,
};

struct ShadowOptions {
  ShadowMethod method = ShadowMethod::kAuto;
  bool two_sided = true;  // Two-sided stencil, or else two culled passes.
  // Shader::kExtrude moves the vertices to infinity, from one static buffer for each caster. No
  // volume may then have a distance.
  bool extrude_in_shader = false;
};

struct Placement {
  Matrix object_to_world{};
  // The very matrix with which the mesh was drawn into the depth buffer. It is a perspective
  // projection that puts infinity short of the far plane.
  Float4x4 object_to_clip = kIdentity;
  VolumeStyle volume{};  // Of a caster.
};

struct ShadowPass {
  // Given the scene's depth, this leaves the stencil non-zero where the light does not reach, and 0
  // elsewhere. It changes no colour and no depth.
  FramePart part{};
  // No pixel's count exceeds this. The stencil holds it modulo 256.
  std::size_t count_bound = 0;
  // To be drawn over the finished image: the translucent volumes. It changes only colour.
  FramePart overlay{};
};

// A way of making shadows. Make each mesh's caster once. Then, for each frame: BeginScene, attach
// lights, casters and receivers in any order, EndScene.
class ShadowServer {
 public:
  virtual ~ShadowServer() = default;

  virtual std::shared_ptr<const ShadowCaster> MakeCaster(const Mesh& mesh) = 0;

  virtual void BeginScene(const ShadowOptions& options) = 0;
  // In the world: a position with w = 1, or the direction towards a light at infinity with w = 0.
  virtual void AttachLight(const Vec4d& light) = 0;
  // A caster may be attached many times.
  virtual void AttachCaster(std::shared_ptr<const ShadowCaster> caster,
                            const Placement& placement) = 0;
  // A surface for shadows to fall on. Volumes shadow every surface, and so need none. Throws
  // InputError if the technique cannot use the mesh.
  virtual void AttachReceiver(const Mesh& /*mesh*/, const Placement& /*placement*/) {}
  // A pass for each light, in order. Throws InputError if a volume, in its caster's own space, is
  // beyond the range of floats, or if its distance cannot be met.
  virtual std::vector<ShadowPass> EndScene() = 0;
};

}  // namespace gnomon

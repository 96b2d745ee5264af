// Bugs by which a register holds another value than the state asks for.
#include <array>
#include <optional>
#include <utility>

#include "conformance/tools/cli/broken_gl_watcher.h"

namespace gnomon::gl {
namespace {

// Each is of the front face and the back.
struct StencilValues {
  using Pair = std::array<GLint, 2>;
  Pair reference{};
  Pair read_mask{};
  Pair write_mask{};

  static StencilValues Asked() {
    return {{Get(GL_STENCIL_REF), Get(GL_STENCIL_BACK_REF)},
            {Get(GL_STENCIL_VALUE_MASK) & 0xff, Get(GL_STENCIL_BACK_VALUE_MASK) & 0xff},
            {Get(GL_STENCIL_WRITEMASK) & 0xff, Get(GL_STENCIL_BACK_WRITEMASK) & 0xff}};
  }

  void Send() const {
    REAL(glStencilFuncSeparate)(GL_FRONT, Get(GL_STENCIL_FUNC), reference[0], read_mask[0]);
    REAL(glStencilFuncSeparate)(GL_BACK, Get(GL_STENCIL_BACK_FUNC), reference[1], read_mask[1]);
    REAL(glStencilMaskSeparate)(GL_FRONT, write_mask[0]);
    REAL(glStencilMaskSeparate)(GL_BACK, write_mask[1]);
  }

  void Draw(const Call& draw) const {
    if (!On(GL_STENCIL_TEST)) {
      draw();
      return;
    }
    const StencilValues asked = Asked();
    Send();
    draw();
    asked.Send();
  }
};

// A clear that is drawn leaves its own value in a register, until the state's next changes.
template <StencilValues::Pair StencilValues::* kField>
class Clobbered : public Watcher {
 public:
  void Draw(const Call& draw) override {
    StencilValues values = StencilValues::Asked();
    if (std::exchange(asked_, values.*kField) != values.*kField) held_ = values.*kField;
    values.*kField = held_;
    values.Draw(draw);
  }

  void EndPass() override { asked_.reset(); }

 protected:
  StencilValues::Pair& held() { return held_; }

 private:
  std::optional<StencilValues::Pair> asked_;
  StencilValues::Pair held_{};
};

// A stencil clear between draws leaves its value as the front reference (radv 00537571).
class ClearLeavesItsReference final : public Clobbered<&StencilValues::reference> {
 public:
  void Clear(const Wipe& wipe) override {
    wipe.Send();
    // A whole clear of both aspects to the usual values is not drawn.
    const bool is_fast = wipe.IsWhole() && wipe.Written() == kBothAspects && wipe.stencil == 0 &&
                         (wipe.depth == 0 || wipe.depth == 1);
    if (!is_fast && (wipe.Written() & GL_STENCIL_BUFFER_BIT) != 0) held()[0] = wipe.stencil;
  }
};

// A partial stencil clear between draws leaves its own write masks (radv b784910a).
class ClearLeavesItsMasks final : public Clobbered<&StencilValues::write_mask> {
 public:
  void Clear(const Wipe& wipe) override {
    wipe.Send();
    if (!wipe.IsWhole() && (wipe.Written() & GL_STENCIL_BUFFER_BIT) != 0) held() = {0xff, 0};
  }
};

// Within a pass, new references and masks are ORed into the old ones (turnip 04148f44).
class ValuesAccumulate final : public Watcher {
 public:
  void Draw(const Call& draw) override {
    if (On(GL_STENCIL_TEST)) {
      const StencilValues asked = StencilValues::Asked();
      for (std::size_t face = 0; face < 2; ++face) {
        held_.reference[face] |= asked.reference[face];
        held_.read_mask[face] |= asked.read_mask[face];
        held_.write_mask[face] |= asked.write_mask[face];
      }
    }
    held_.Draw(draw);
  }

  void EndPass() override { held_ = {}; }

 private:
  StencilValues held_;
};

// If a write mask is not 1, 3, 15 or 255, both faces get their masks' codes (vc4 cc298023).
void MaskCodesAreSent(const Call& draw) {
  const auto code = [](GLint mask) {
    switch (mask) {
      case 0x01: return 0;
      case 0x03: return 1;
      case 0x0f: return 2;
      case 0xff: return 3;
      default: return 0xff;
    }
  };
  StencilValues values = StencilValues::Asked();
  const StencilValues::Pair codes{code(values.write_mask[0]), code(values.write_mask[1])};
  if (codes[0] == 0xff || codes[1] == 0xff) values.write_mask = codes;
  values.Draw(draw);
}

// Depth that no shader writes is clamped to 0 and 1, not to the range (llvmpipe 08496218).
void ClampIgnoresTheRange(const Call& draw) {
  std::array<GLfloat, 2> range{};
  REAL(glGetFloatv)(GL_DEPTH_RANGE, range.data());
  if (!On(GL_DEPTH_CLAMP) || (range[0] == 0 && range[1] == 1) || LocationOf("depth_output") >= 0 ||
      LocationOf("source") >= 0) {
    draw();
    return;
  }
  const GLint location = LocationOf("matrix");
  std::array<GLfloat, 16> matrix{};
  REAL(glGetUniformfv)(Get(GL_CURRENT_PROGRAM), location, matrix.data());
  std::array<GLfloat, 16> mapped = matrix;
  for (std::size_t z = 2; z < mapped.size(); z += 4)
    mapped[z] = (range[1] - range[0]) * matrix[z] + range[0] * matrix[z + 1];
  REAL(glUniformMatrix4fv)(location, 1, GL_FALSE, mapped.data());
  REAL(glDepthRange)(0, 1);
  draw();
  REAL(glDepthRange)(range[0], range[1]);
  REAL(glUniformMatrix4fv)(location, 1, GL_FALSE, matrix.data());
}

// With the depth test off, a comparison of NEVER still removes the pass operation (anv 3bd239f7).
void IdleComparisonPrunesOperations(const Call& draw) {
  if (On(GL_DEPTH_TEST) || Get(GL_DEPTH_FUNC) != GL_NEVER || DepthBits() == 0) {
    draw();
    return;
  }
  const FaceOps front = FaceOps::Of(GL_FRONT);
  const FaceOps back = FaceOps::Of(GL_BACK);
  const auto prune = [](GLenum face, FaceOps ops) {
    ops.on_pass = GL_KEEP;
    ops.SendTo(face);
    return (ops.compare == GL_ALWAYS || ops.on_stencil_fail == GL_KEEP) &&
           (ops.compare == GL_NEVER || ops.on_depth_fail == GL_KEEP);
  };
  // The back face is looked at only if the front one is left with nothing to write.
  if (prune(GL_FRONT, front)) prune(GL_BACK, back);
  draw();
  front.SendTo(GL_FRONT);
  back.SendTo(GL_BACK);
}

// On D16 the constant bias counts steps of 24 bits (v3d cd2e673a).
void D16BiasIsTooFine(const Call& draw) {
  GLfloat slope = 0;
  GLfloat units = 0;
  REAL(glGetFloatv)(GL_POLYGON_OFFSET_FACTOR, &slope);
  REAL(glGetFloatv)(GL_POLYGON_OFFSET_UNITS, &units);
  if (DepthBits() == 16) REAL(glPolygonOffset)(slope, units / 256);
  draw();
  REAL(glPolygonOffset)(slope, units);
}

// The stencil faces are exchanged where the front is anticlockwise as stored (etnaviv 05da025f).
void StencilFacesIgnoreTheWinding(const Call& draw) {
  if (!On(GL_STENCIL_TEST) || (Get(GL_FRONT_FACE) == GL_CCW) != DrawsToWindow()) {
    draw();
    return;
  }
  const FaceOps front = FaceOps::Of(GL_FRONT);
  const FaceOps back = FaceOps::Of(GL_BACK);
  StencilValues values = StencilValues::Asked();
  for (StencilValues::Pair* pair : {&values.reference, &values.read_mask, &values.write_mask})
    std::swap((*pair)[0], (*pair)[1]);
  front.SendTo(GL_BACK);
  back.SendTo(GL_FRONT);
  values.Draw(draw);
  front.SendTo(GL_FRONT);
  back.SendTo(GL_BACK);
}

}  // namespace

Bugs RegisterBugs() {
  return {{"left_reference", Watching<ClearLeavesItsReference>()},
          {"left_masks", Watching<ClearLeavesItsMasks>()},
          {"accumulated_values", Watching<ValuesAccumulate>()},
          {"mask_codes", OnDraws<MaskCodesAreSent>()},
          {"clamp_range", OnDraws<ClampIgnoresTheRange>()},
          {"idle_never", OnDraws<IdleComparisonPrunesOperations>()},
          {"d16_bias", OnDraws<D16BiasIsTooFine>()},
          {"wound_faces", OnDraws<StencilFacesIgnoreTheWinding>()}};
}

}  // namespace gnomon::gl

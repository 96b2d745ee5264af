#include "drivers/preload/draw_state.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace gnomon::preload {
namespace {

// OpenGL numbers the comparisons in the same order.
Compare CompareOf(GLenum name) { return static_cast<Compare>(Integer(name, GL_ALWAYS) - GL_NEVER); }

StencilOp OpOf(GLenum name) {
  constexpr std::array<GLint, 8> kOps{GL_KEEP, GL_ZERO,   GL_REPLACE,   GL_INCR,
                                      GL_DECR, GL_INVERT, GL_INCR_WRAP, GL_DECR_WRAP};
  return static_cast<StencilOp>(std::ranges::find(kOps, Integer(name, GL_KEEP)) - kOps.begin());
}

// As a 32-bit integer, a mask such as ~0x80 may come back clamped (OpenGL 4.6, section 2.2.2).
std::uint8_t MaskOf(GLenum name) {
  GLint64 mask = Integer(name);
  Gl().GetInteger64v(name, &mask);
  return static_cast<std::uint8_t>(mask);
}

using FaceNames = std::array<GLenum, 7>;
constexpr FaceNames kActiveFace{
    GL_STENCIL_FUNC, GL_STENCIL_FAIL,       GL_STENCIL_PASS_DEPTH_FAIL, GL_STENCIL_PASS_DEPTH_PASS,
    GL_STENCIL_REF,  GL_STENCIL_VALUE_MASK, GL_STENCIL_WRITEMASK};
constexpr FaceNames kBackFace{GL_STENCIL_BACK_FUNC,
                              GL_STENCIL_BACK_FAIL,
                              GL_STENCIL_BACK_PASS_DEPTH_FAIL,
                              GL_STENCIL_BACK_PASS_DEPTH_PASS,
                              GL_STENCIL_BACK_REF,
                              GL_STENCIL_BACK_VALUE_MASK,
                              GL_STENCIL_BACK_WRITEMASK};

StencilFace FaceOf(const FaceNames& names) {
  const auto reference = static_cast<std::uint32_t>(std::clamp(Integer(names[4]), 0, 255));
  return {CompareOf(names[0]), OpOf(names[1]),   OpOf(names[2]),  OpOf(names[3]),
          reference,           MaskOf(names[5]), MaskOf(names[6])};
}

// With EXT_stencil_two_side, the usual queries are about the face that it has made active.
StencilFace FaceOfExtension(GLenum face) {
  const GLenum active = Integer(GL_ACTIVE_STENCIL_FACE_EXT, GL_FRONT);
  if (active == face) return FaceOf(kActiveFace);
  Gl().ActiveStencilFaceEXT(face);
  const Finally restore([=] { Gl().ActiveStencilFaceEXT(active); });
  return FaceOf(kActiveFace);
}

StencilState StencilOfDraw() {
  const StencilFace front = FaceOfExtension(GL_FRONT);
  const StencilFace back =
      IsOn(GL_STENCIL_TEST_TWO_SIDE_EXT) ? FaceOfExtension(GL_BACK) : FaceOf(kBackFace);
  if (front == back) return {.test = true, .front = front};
  return {.test = true, .two_sided = true, .front = front, .back = back};
}

// A rectangle of OpenGL's, which may be far larger than the target.
Rect WithinTarget(const std::array<GLfloat, 4>& box, const Target& target) {
  const auto across = [&](float x) {
    return static_cast<int>(std::clamp<double>(x, 0, target.width));
  };
  const auto down = [&](float y) {
    return target.height - static_cast<int>(std::clamp<double>(y, 0, target.height));
  };
  const int left = across(box[0]);
  const int top = down(box[1] + box[3]);
  return {left, top, across(box[0] + box[2]) - left, down(box[1]) - top};
}

std::optional<Rect> ScissorOf(const Target& target) {
  if (!IsOn(GL_SCISSOR_TEST)) return std::nullopt;
  return WithinTarget(Floats<4>(GL_SCISSOR_BOX), target);
}

// A Frame's viewport lies inside the target, so the matrix takes up the difference.
void SetViewport(const std::array<GLfloat, 4>& box, const Target& target, State& state) {
  const Rect inside = WithinTarget(box, target);
  if (inside.empty()) {
    state.scissor_test = true;
    state.scissor = {};
    return;
  }
  if (inside != target.bounds()) state.viewport = inside;
  const auto fit = [&](std::size_t axis, int start, int size) {
    const float extent = box[2 + axis];
    state.matrix[5 * axis] *= extent / static_cast<float>(size);
    state.matrix[4 * axis + 3] =
        (2 * box[axis] + extent - static_cast<float>(2 * start + size)) / static_cast<float>(size);
  };
  fit(0, inside.x, inside.width);
  fit(1, target.height - inside.bottom(), inside.height);
}

// A Frame has z from 0 to w, and a depth range that rises.
void SetDepthMapping(const std::array<GLfloat, 2>& range, State& state) {
  float& of_z = state.matrix[10];
  float& of_w = state.matrix[11];
  if (Integer(GL_CLIP_DEPTH_MODE) != GL_ZERO_TO_ONE) of_z = of_w = 0.5F;
  if (range[0] > range[1]) {
    of_z = -of_z;
    of_w = 1 - of_w;
  }
  std::tie(state.depth.range_min, state.depth.range_max) = std::minmax(range[0], range[1]);
}

void SetFacing(State& state) {
  bool clockwise = Integer(GL_FRONT_FACE) == GL_CW;
  // This turns the picture over, but no face (OpenGL 4.6, section 14.6.1).
  if (Integer(GL_CLIP_ORIGIN) == GL_UPPER_LEFT) {
    state.matrix[5] = -1;
    clockwise = !clockwise;
  }
  state.front_face = clockwise ? Winding::kClockwise : Winding::kCounterClockwise;
  if (IsOn(GL_CULL_FACE)) {
    state.cull = Integer(GL_CULL_FACE_MODE) == GL_FRONT ? CullMode::kFront : CullMode::kBack;
  }
}

// False if a Frame has no such bias.
bool SetBias(DepthState& depth) {
  if (!depth.test || !IsOn(GL_POLYGON_OFFSET_FILL)) return true;
  const float units = Floats<1>(GL_POLYGON_OFFSET_UNITS)[0];
  depth.bias_slope = Floats<1>(GL_POLYGON_OFFSET_FACTOR)[0];
  if (units != std::trunc(units) || std::abs(units) > 0x1p24F) return false;
  depth.bias_constant = static_cast<int>(units);
  return std::isfinite(depth.bias_slope) && Floats<1>(GL_POLYGON_OFFSET_CLAMP)[0] == 0;
}

const char* UnheldSampling(State& state) {
  if (!IsEs() && !IsOn(GL_MULTISAMPLE)) return "draws with multisampling turned off";
  if (IsOn(GL_SAMPLE_ALPHA_TO_COVERAGE)) return "draws with alpha to coverage";
  if (IsOn(GL_SAMPLE_COVERAGE)) return "draws with a sample coverage";
  if (IsOn(GL_SAMPLE_MASK)) {
    GLint mask = -1;
    Gl().GetIntegeri_v(GL_SAMPLE_MASK_VALUE, 0, &mask);
    state.sample_mask = static_cast<std::uint8_t>(mask);
  }
  return "";
}

const char* UnheldFeature() {
  constexpr std::array<std::pair<GLenum, const char*>, 6> kFeatures{
      {{GL_POLYGON_STIPPLE, "draws with a stipple"},
       {GL_POLYGON_SMOOTH, "draws with smoothed polygons"},
       {GL_VERTEX_PROGRAM_ARB, "draws with an assembly program"},
       {GL_FRAGMENT_PROGRAM_ARB, "draws with an assembly program"},
       {GL_CONSERVATIVE_RASTERIZATION_NV, "draws with conservative rasterization"},
       {GL_CONSERVATIVE_RASTERIZATION_INTEL, "draws with conservative rasterization"}}};
  for (const auto& [feature, what] : kFeatures) {
    if (IsOn(feature)) return what;
  }
  const bool clamps_one_end = IsOn(GL_DEPTH_CLAMP_NEAR_AMD) != IsOn(GL_DEPTH_CLAMP_FAR_AMD);
  return clamps_one_end ? "draws that clamp depth at one end" : "";
}

const char* UnheldCoverage() {
  for (GLint plane = Integer(GL_MAX_CLIP_DISTANCES); plane-- > 0;) {
    if (IsOn(GL_CLIP_DISTANCE0 + plane)) return "draws with a clip plane";
  }
  if (Floats<2>(GL_POLYGON_MODE, {GL_FILL, GL_FILL}) != std::array<GLfloat, 2>{GL_FILL, GL_FILL}) {
    return "draws of outlines";
  }
  if (IsOn(GL_CULL_FACE) && Integer(GL_CULL_FACE_MODE) == GL_FRONT_AND_BACK) {
    return "draws that cull both faces";
  }
  if (Integer(GL_NUM_WINDOW_RECTANGLES_EXT) > 0) return "draws with window rectangles";
  if (Integer(GL_RENDER_MODE, GL_RENDER) != GL_RENDER) return "draws that select or feed back";
  return UnheldFeature();
}

}  // namespace

State TestsOfDraw(const BoundBuffer& buffer) {
  State state;
  if (buffer.depth && IsOn(GL_DEPTH_TEST)) {
    state.depth = {.test = true,
                   .compare = CompareOf(GL_DEPTH_FUNC),
                   .write = Integer(GL_DEPTH_WRITEMASK) != GL_FALSE};
  }
  if (buffer.stencil && IsOn(GL_STENCIL_TEST)) state.stencil = StencilOfDraw();
  if (Floats<4>(GL_COLOR_WRITEMASK) == Float4{}) state.color_mask = ColorMask::kNone;
  return state;
}

std::string CompleteState(const BoundBuffer& buffer, State& state) {
  const auto viewport = Floats<4>(GL_VIEWPORT);
  if (std::ranges::any_of(viewport, [](float each) { return each != std::trunc(each); })) {
    return "draws with a viewport between pixels";
  }
  const auto range = Floats<2>(GL_DEPTH_RANGE);
  if (std::ranges::min(range) < 0 || std::ranges::max(range) > 1) {
    return "draws with a depth range beyond 0 to 1";
  }
  if (!SetBias(state.depth)) return "draws with a fractional or clamped polygon offset";
  if (const char* what = UnheldCoverage(); *what != '\0') return what;

  if (const std::optional<Rect> scissor = ScissorOf(buffer.target)) {
    state.scissor_test = true;
    state.scissor = *scissor;
  }
  SetFacing(state);
  SetViewport(viewport, buffer.target, state);
  SetDepthMapping(range, state);
  state.depth.clamp = IsOn(GL_DEPTH_CLAMP);
  if (buffer.depth && IsOn(GL_DEPTH_BOUNDS_TEST_EXT)) {
    const auto bounds = Floats<2>(GL_DEPTH_BOUNDS_EXT);
    state.depth.bounds_test = true;
    state.depth.bounds_min = std::clamp(bounds[0], 0.0F, 1.0F);
    state.depth.bounds_max = std::clamp(bounds[1], 0.0F, 1.0F);
  }
  return buffer.target.samples > 1 ? UnheldSampling(state) : "";
}

bool TestsAlpha() {
  return IsOn(GL_ALPHA_TEST) && CompareOf(GL_ALPHA_TEST_FUNC) != Compare::kAlways;
}

std::optional<Clear> EffectiveClear(const BoundBuffer& buffer, Clear asked) {
  // A clear uses the front face's mask (OpenGL 4.6, section 17.4.2).
  const std::uint8_t mask = FaceOfExtension(GL_FRONT).write_mask;
  if (!buffer.depth || Integer(GL_DEPTH_WRITEMASK) == GL_FALSE) asked.depth.reset();
  if (!buffer.stencil || mask == 0) asked.stencil.reset();
  if (asked.depth) asked.depth = std::clamp(*asked.depth, 0.0F, 1.0F);
  if (asked.stencil) asked.stencil_mask = mask;
  const Rect rect = ScissorOf(buffer.target).value_or(buffer.target.bounds());
  if (rect != buffer.target.bounds()) asked.rect = rect;
  if (rect.empty() || (!asked.depth && !asked.stencil)) return std::nullopt;
  return asked;
}

}  // namespace gnomon::preload

#include "drivers/dxgi/shader_code.h"

#include <cstddef>
#include <utility>

#include "drivers/dxgi/dxbc_assembler.h"

namespace gnomon::dxgi {
namespace {

using dxbc::Assembler;
using dxbc::Literal;
using dxbc::Opcode;
using dxbc::Register;
using dxbc::Words;

constexpr std::uint32_t kMatrixAt = offsetof(VertexConstants, matrix) / sizeof(Float4);
constexpr std::uint32_t kLightAt = offsetof(VertexConstants, light) / sizeof(Float4);
constexpr std::uint32_t kColorAt = offsetof(PixelConstants, color) / sizeof(Float4);
constexpr std::uint32_t kRealsAt = offsetof(PixelConstants, reals) / sizeof(Float4);
constexpr std::uint32_t kPlacesAt = offsetof(PixelConstants, places) / sizeof(Float4);
constexpr std::uint32_t kIntegersAt = offsetof(PixelConstants, integers) / sizeof(Float4);

// The light's w is 0 or 1, so it makes no difference whether the device fuses the multiply-add.
Register Extrude(Assembler& code, Register position) {
  const Register light = code.Constant(kLightAt);
  const Register moved = code.Temporary();
  code.Emit(Opcode::kMad, {To(moved, "xyz"), From(position, "xyzx"), From(light, "wwww"),
                           dxbc::Negated(From(light, "xyzx"))});
  code.Emit(Opcode::kEq, {To(moved, "w"), From(position, "w"), Literal(0)});
  code.Emit(Opcode::kMovc,
            {To(moved, "xyz"), From(moved, "wwww"), From(moved, "xyzx"), From(position, "xyzx")});
  code.Emit(Opcode::kMov, {To(moved, "w"), From(position, "w")});
  return moved;
}

Register Modulate(Assembler& code, Register color, std::uint32_t unit) {
  const Register uv = code.Input(kUv[unit], "xy");
  const Register texture = code.Texture({.slot = unit, .sampled = true});
  const Register product = code.Temporary();
  code.Emit(Opcode::kSample, {To(product), From(uv, "xyxx"), From(texture),
                              dxbc::Whole({dxbc::RegisterFile::kSampler, texture.index})});
  code.Emit(Opcode::kMul, {To(product), From(product), From(color)});
  return product;
}

Register Clamp(Assembler& code, Register color) {
  const Register clamped = code.Temporary();
  code.Emit(Opcode::kMovSaturated, {To(clamped), From(color)});
  return clamped;
}

// The texel that holds the point in x and y. A view gives depth in x and stencil in y.
Register LoadTexel(Assembler& code, const FetchProgram& fetch, Register point) {
  const Register texture = code.Texture(
      {.slot = kFetchSlot,
       .multisampled = fetch.multisampled,
       .layered = fetch.layered,
       .number = fetch.plane == Plane::kStencil ? dxbc::Number::kUnsigned : dxbc::Number::kFloat});
  const Register places = code.Constant(kPlacesAt);
  const Register texel = code.Temporary();
  code.Emit(Opcode::kAdd, {To(texel, "xy"), From(point, "xyxx"), From(places, "xyxx")});
  code.Emit(Opcode::kMin, {To(texel, "xy"), From(texel, "xyxx"), From(places, "zwzz")});
  for (const char* axis : {"x", "y"}) {
    code.Emit(Opcode::kMax, {To(texel, axis), From(texel, axis), Literal(0)});
  }
  code.Emit(Opcode::kFloatToInteger, {To(texel, "xy"), From(texel, "xyxx")});
  code.Emit(Opcode::kMov, {To(texel, "z"), Literal(0)});  // The view's only layer and level.
  if (fetch.multisampled) {
    code.Emit(Opcode::kLoadSample, {To(texel), From(texel, "xyzz"), From(texture),
                                    From(code.Constant(kIntegersAt), "y")});
  } else {
    code.Emit(Opcode::kLoad, {To(texel), From(texel, "xyzz"), From(texture)});
  }
  return texel;
}

// In every component.
Register LitShare(Assembler& code, const FetchProgram& fetch, Register pixel) {
  const Register reals = code.Constant(kRealsAt);
  const Register step = code.Temporary();  // From the pixel, in x and y. A test's result is in z.
  const Register point = code.Temporary();
  const Register share = code.Temporary();
  const auto count_if = [&](Register counter, const char* component) {
    code.Emit(Opcode::kAnd, {To(step, "z"), From(step, "z"), Literal(1)});
    code.Emit(Opcode::kAdd, {To(counter, component), From(counter, component), From(step, "z")});
  };
  code.Emit(Opcode::kMov, {To(step, "xy"), dxbc::Negated(From(reals, "zzzz"))});
  code.Emit(Opcode::kMov, {To(share, "x"), Literal(0)});
  code.Emit(Opcode::kLoop, {});
  code.Emit(Opcode::kGe, {To(step, "z"), From(reals, "z"), From(step, "y")});
  code.Emit(Opcode::kBreakIfZero, {From(step, "z")});
  code.Emit(Opcode::kAdd, {To(point, "xy"), From(pixel, "xyxx"), From(step, "xyxx")});
  const Register texel = LoadTexel(code, fetch, point);
  code.Emit(Opcode::kIntegerEq,
            {To(step, "z"), From(texel, "y"), From(code.Constant(kIntegersAt), "z")});
  count_if(share, "x");
  code.Emit(Opcode::kAdd, {To(step, "x"), From(step, "x"), Literal(1)});
  code.Emit(Opcode::kLt, {To(step, "z"), From(reals, "z"), From(step, "x")});
  code.Emit(Opcode::kMovc,
            {To(step, "x"), From(step, "z"), dxbc::Negated(From(reals, "z")), From(step, "x")});
  count_if(step, "y");
  code.Emit(Opcode::kEndLoop, {});
  code.Emit(Opcode::kDiv, {To(share), From(share, "xxxx"), From(reals, "wwww")});
  return share;
}

// What a fetch that is no output multiplies the colour by.
Register FetchedFactor(Assembler& code, const FetchProgram& fetch, Register pixel) {
  if (fetch.use == FetchUse::kLitShare) return LitShare(code, fetch, pixel);
  const Register texel = LoadTexel(code, fetch, pixel);
  if (fetch.plane == Plane::kColor) return texel;
  if (fetch.plane == Plane::kStencil) {
    code.Emit(Opcode::kUnsignedToFloat, {To(texel, "x"), From(texel, "y")});
    code.Emit(Opcode::kDiv, {To(texel, "x"), From(texel, "x"), Literal(255)});
  }
  code.Emit(Opcode::kMov, {To(texel, "y"), Literal(0)});
  code.Emit(Opcode::kMov, {To(texel, "z"), Literal(0)});
  code.Emit(Opcode::kMov, {To(texel, "w"), Literal(1)});
  return texel;
}

Opcode ComparisonFor(Compare compare) {
  if (compare == Compare::kEqual) return Opcode::kEq;
  if (compare == Compare::kNotEqual) return Opcode::kNe;
  return compare == Compare::kLess || compare == Compare::kGreater ? Opcode::kLt : Opcode::kGe;
}

void TestAlpha(Assembler& code, Register color, Compare compare) {
  if (compare == Compare::kAlways) return;
  if (compare == Compare::kNever) {
    code.Emit(Opcode::kDiscardIfZero, {Literal(0)});
    return;
  }
  Words left = From(color, "w");
  Words right = From(code.Constant(kRealsAt), "x");
  // There is no instruction for > or <=.
  if (compare == Compare::kGreater || compare == Compare::kLessEqual) std::swap(left, right);
  const Register passes = code.Temporary();
  code.Emit(ComparisonFor(compare), {To(passes, "x"), left, right});
  code.Emit(Opcode::kDiscardIfZero, {From(passes, "x")});
}

}  // namespace

PixelProgram PixelProgramOf(const State& state, const Frame& frame, const Target& bound) {
  PixelProgram program{.shader = state.shader,
                       .alpha_test = state.alpha.compare,
                       .clamps_vertex_color = bound.samples > 1 && UsesVertexColor(state.shader),
                       .outputs_depth = OutputsDepth(state),
                       .outputs_stencil = OutputsStencil(state)};
  if (const std::optional<Fetch>& fetch = state.fetch) {
    const Surface surface = SurfaceOf(frame, fetch->from.surface);
    program.fetch = {fetch->plane, fetch->use, surface.samples > 1, surface.layers > 1};
  }
  return program;
}

PixelConstants PixelConstantsOf(const State& state, const Frame& frame) {
  const Fetch fetch = state.fetch.value_or(Fetch{});
  const Rect bounds = BoundsOf(frame, fetch.from);
  const auto real = [](int value) { return static_cast<float>(value); };
  const int side = 2 * fetch.radius + 1;
  return {
      .color = state.color,
      .reals = {state.alpha.reference, state.depth_output.value_or(0), real(fetch.radius),
                real(side * side)},
      .places = {real(fetch.dx), real(fetch.dy), real(bounds.width - 1), real(bounds.height - 1)},
      .integers = {state.stencil_output.value_or(0), static_cast<std::uint32_t>(fetch.sample),
                   fetch.lit}};
}

Words VertexShaderCode(Shader shader) {
  Assembler code(dxbc::Stage::kVertex);
  Register position = code.Input(kPosition);
  if (shader == Shader::kExtrude) position = Extrude(code, position);
  const Register clip = code.Output(dxbc::kClipPosition);
  std::uint32_t row = kMatrixAt;
  for (const char* component : {"x", "y", "z", "w"}) {
    code.Emit(Opcode::kDp4, {To(clip, component), From(code.Constant(row++)), From(position)});
  }
  if (UsesVertexColor(shader)) {
    code.Emit(Opcode::kMov, {To(code.Output(kColor)), From(code.Input(kColor))});
  }
  for (int unit = 0; unit < TextureCount(shader); ++unit) {
    code.Emit(Opcode::kMov,
              {To(code.Output(kUv[unit], "xy"), "xy"), From(code.Input(kUv[unit], "xy"), "xyxx")});
  }
  return code.Finish();
}

Words PixelShaderCode(const PixelProgram& program) {
  Assembler code(dxbc::Stage::kPixel);
  const std::optional<FetchProgram>& fetch = program.fetch;
  const Register pixel = code.Input(dxbc::kClipPosition, fetch ? "xy" : "");
  Register color = UsesVertexColor(program.shader) ? code.Input(kColor) : code.Constant(kColorAt);
  if (program.clamps_vertex_color) color = Clamp(code, color);
  for (int unit = 0; unit < TextureCount(program.shader); ++unit)
    color = Modulate(code, color, unit);

  Words depth = From(code.Constant(kRealsAt), "y");
  Words stencil = From(code.Constant(kIntegersAt), "x");
  if (fetch && fetch->use == FetchUse::kOutput) {
    const Register texel = LoadTexel(code, *fetch, pixel);
    if (fetch->plane == Plane::kDepth) depth = From(texel, "x");
    if (fetch->plane == Plane::kStencil) stencil = From(texel, "y");
  } else if (fetch) {
    const Register product = FetchedFactor(code, *fetch, pixel);
    code.Emit(Opcode::kMul, {To(product), From(product), From(color)});
    color = product;
  }

  TestAlpha(code, color, program.alpha_test);
  code.Emit(Opcode::kMov, {To(code.Output(dxbc::kRenderTarget)), From(color)});
  if (program.outputs_depth) code.Emit(Opcode::kMov, {Scalar(code.DepthOutput()), depth});
  if (program.outputs_stencil) code.Emit(Opcode::kMov, {Scalar(code.StencilOutput()), stencil});
  return code.Finish();
}

}  // namespace gnomon::dxgi

#include "drivers/d3d11/shader_code.h"

#include <cstddef>
#include <utility>

#include "drivers/d3d11/dxbc_assembler.h"

namespace gnomon::d3d11 {
namespace {

using dxbc::Assembler;
using dxbc::Opcode;
using dxbc::Register;
using dxbc::Words;

constexpr std::uint32_t kMatrixAt = offsetof(VertexConstants, matrix) / sizeof(Float4);
constexpr std::uint32_t kLightAt = offsetof(VertexConstants, light) / sizeof(Float4);
constexpr std::uint32_t kColorAt = offsetof(PixelConstants, color) / sizeof(Float4);
constexpr std::uint32_t kReferenceAt = offsetof(PixelConstants, alpha_reference) / sizeof(Float4);

// The light's w is 0 or 1, so it makes no difference whether the device fuses the multiply-add.
Register Extrude(Assembler& code, Register position) {
  const Register light = code.Constant(kLightAt);
  const Register moved = code.Temporary();
  code.Emit(Opcode::kMad, {To(moved, "xyz"), From(position, "xyzx"), From(light, "wwww"),
                           dxbc::Negated(From(light, "xyzx"))});
  code.Emit(Opcode::kEq, {To(moved, "w"), From(position, "w"), dxbc::Zero()});
  code.Emit(Opcode::kMovc,
            {To(moved, "xyz"), From(moved, "wwww"), From(moved, "xyzx"), From(position, "xyzx")});
  code.Emit(Opcode::kMov, {To(moved, "w"), From(position, "w")});
  return moved;
}

Register Modulate(Assembler& code, Register color, const dxbc::Semantic& coordinates) {
  const Register uv = code.Input(coordinates, "xy");
  const Register texture = code.Texture();
  const Register product = code.Temporary();
  code.Emit(Opcode::kSample, {To(product), From(uv, "xyxx"), From(texture),
                              dxbc::Whole({dxbc::RegisterFile::kSampler, texture.index})});
  code.Emit(Opcode::kMul, {To(product), From(product), From(color)});
  return product;
}

Opcode ComparisonFor(Compare compare) {
  if (compare == Compare::kEqual) return Opcode::kEq;
  if (compare == Compare::kNotEqual) return Opcode::kNe;
  return compare == Compare::kLess || compare == Compare::kGreater ? Opcode::kLt : Opcode::kGe;
}

void TestAlpha(Assembler& code, Register color, Compare compare) {
  if (compare == Compare::kAlways) return;
  if (compare == Compare::kNever) {
    code.Emit(Opcode::kDiscardIfZero, {dxbc::Zero()});
    return;
  }
  Words left = From(color, "w");
  Words right = From(code.Constant(kReferenceAt), "x");
  // There is no instruction for > or <=.
  if (compare == Compare::kGreater || compare == Compare::kLessEqual) std::swap(left, right);
  const Register passes = code.Temporary();
  code.Emit(ComparisonFor(compare), {To(passes, "x"), left, right});
  code.Emit(Opcode::kDiscardIfZero, {From(passes, "x")});
}

}  // namespace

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

Words PixelShaderCode(Shader shader, Compare alpha_test) {
  Assembler code(dxbc::Stage::kPixel);
  code.UnreadInput(dxbc::kClipPosition);
  Register color = UsesVertexColor(shader) ? code.Input(kColor) : code.Constant(kColorAt);
  for (int unit = 0; unit < TextureCount(shader); ++unit) color = Modulate(code, color, kUv[unit]);
  TestAlpha(code, color, alpha_test);
  code.Emit(Opcode::kMov, {To(code.Output(dxbc::kRenderTarget)), From(color)});
  return code.Finish();
}

}  // namespace gnomon::d3d11

#include "drivers/dxgi/dxbc_assembler.h"

#include <algorithm>
#include <bit>
#include <cassert>

namespace gnomon::dxbc {
namespace {

// Opcodes, with their options from bit 11 up.
constexpr std::uint32_t kReturn = 62;
constexpr std::uint32_t kDeclareResource = 88;
constexpr std::uint32_t kDeclareConstants = 89;
constexpr std::uint32_t kDeclareSampler = 90;
constexpr std::uint32_t kDeclareInput = 95;
constexpr std::uint32_t kDeclarePerspectiveInput = 98 | 2 << 11;
constexpr std::uint32_t kDeclareWindowInput = 100 | 4 << 11;
constexpr std::uint32_t kDeclareOutput = 101;
constexpr std::uint32_t kDeclareSystemOutput = 103;
constexpr std::uint32_t kDeclareTemporaries = 104;
constexpr std::uint32_t kAllowRefactoring = 106 | 1 << 11;

// The low four bits of an operand say how the eight above them pick components.
constexpr std::uint32_t kNoComponents = 0;
constexpr std::uint32_t kOneComponent = 1;
constexpr std::uint32_t kMasked = 2;
constexpr std::uint32_t kSwizzled = 2 | 1 << 2;
constexpr std::uint32_t kSelected = 2 | 2 << 2;

std::uint32_t ComponentOf(char letter) { return std::string_view("xyzw").find(letter); }

std::uint32_t MaskOf(std::string_view components) {
  std::uint32_t mask = 0;
  for (const char letter : components) mask |= 1U << ComponentOf(letter);
  return mask;
}

Words Operand(Register place, std::uint32_t selection, std::uint32_t components = 0) {
  const std::uint32_t token =
      selection | components << 4 | static_cast<std::uint32_t>(place.file) << 12;
  constexpr int kIndexCountShift = 20;
  if (place.file == RegisterFile::kImmediate) return {token, place.index};
  if (place.index == kNoIndex) return {token};
  if (place.file == RegisterFile::kConstant) return {token | 2 << kIndexCountShift, 0, place.index};
  return {token | 1 << kIndexCountShift, place.index};
}

void AppendInstruction(Words& code, std::uint32_t opcode, std::initializer_list<Words> operands) {
  const std::size_t start = code.size();
  code.push_back(opcode);
  for (const Words& operand : operands) Append(code, operand);
  code[start] |= static_cast<std::uint32_t>(code.size() - start) << 24;
}

void AppendDeclaration(Words& code, const Resource& texture) {
  constexpr std::uint32_t kFourUnsigned = 0x4444;
  constexpr std::uint32_t kFourFloats = 0x5555;
  const std::uint32_t dimension = (texture.layered ? 8 : 3) + (texture.multisampled ? 1 : 0);
  AppendInstruction(code, kDeclareResource | dimension << 11,
                    {Whole({RegisterFile::kTexture, texture.slot}),
                     {texture.number == Number::kFloat ? kFourFloats : kFourUnsigned}});
}

}  // namespace

Words To(Register destination, std::string_view components) {
  return Operand(destination, kMasked, MaskOf(components));
}

Words From(Register source, std::string_view components) {
  assert(components.size() == 1 || components.size() == 4);
  std::uint32_t swizzle = 0;
  for (std::size_t i = 0; i < components.size(); ++i) {
    swizzle |= ComponentOf(components[i]) << (2 * i);
  }
  return Operand(source, components.size() == 1 ? kSelected : kSwizzled, swizzle);
}

Words Whole(Register object) { return Operand(object, kNoComponents); }

Words Negated(Words source) {
  constexpr std::uint32_t kExtended = 1U << 31;
  constexpr std::uint32_t kNegation = 1 | 1 << 6;
  source.front() |= kExtended;
  source.insert(source.begin() + 1, kNegation);
  return source;
}

Words Scalar(Register output) { return Operand(output, kOneComponent); }

Words Literal(float value) {
  return Operand({RegisterFile::kImmediate, std::bit_cast<std::uint32_t>(value)}, kOneComponent);
}

Register Assembler::Input(const Semantic& semantic, std::string_view components) {
  const auto index = static_cast<std::uint32_t>(inputs_.size());
  // Linked elements must match, and a position is written whole.
  const std::uint32_t mask = MaskOf(semantic.system_value == 0 ? components : "xyzw");
  inputs_.push_back({semantic, index, mask, MaskOf(components)});
  return {RegisterFile::kInput, index};
}

Register Assembler::Output(const Semantic& semantic, std::string_view components) {
  assert(scalar_outputs_.empty());
  const auto index = static_cast<std::uint32_t>(outputs_.size());
  outputs_.push_back({semantic, index, MaskOf(components), MaskOf("xyzw") ^ MaskOf(components)});
  return {RegisterFile::kOutput, index};
}

Register Assembler::DepthOutput() { return ScalarOutput(kOutputDepth, RegisterFile::kDepthOutput); }

Register Assembler::StencilOutput() {
  return ScalarOutput(kOutputStencilRef, RegisterFile::kStencilOutput);
}

Register Assembler::Temporary() { return {RegisterFile::kTemporary, temporaries_++}; }

Register Assembler::Texture(const Resource& resource) {
  textures_.push_back(resource);
  return {RegisterFile::kTexture, resource.slot};
}

Register Assembler::Constant(std::uint32_t index) {
  constants_ = std::max(constants_, index + 1);
  return {RegisterFile::kConstant, index};
}

void Assembler::Emit(Opcode opcode, std::initializer_list<Words> operands) {
  AppendInstruction(instructions_, static_cast<std::uint32_t>(opcode), operands);
}

Words Assembler::Finish() const {
  constexpr std::uint32_t kStencilFeature = 0x200;
  const bool outputs_stencil =
      std::ranges::count(scalar_outputs_, RegisterFile::kStencilOutput) > 0;
  const std::uint32_t model4 =
      std::ranges::any_of(textures_, &Resource::multisampled) ? 0x41 : 0x40;
  Words code{static_cast<std::uint32_t>(stage_) << 16 | (outputs_stencil ? 0x50 : model4),
             /*length*/ 0};
  if (outputs_stencil) AppendInstruction(code, kAllowRefactoring, {});
  Append(code, Declarations());
  Append(code, instructions_);
  AppendInstruction(code, kReturn, {});
  code[1] = code.size();
  return Container(inputs_, outputs_, code, outputs_stencil ? kStencilFeature : 0);
}

Register Assembler::ScalarOutput(const Semantic& semantic, RegisterFile file) {
  outputs_.push_back({semantic, kNoIndex, MaskOf("x"), MaskOf("yzw")});
  scalar_outputs_.push_back(file);
  return {file, kNoIndex};
}

// In the order of Microsoft's compiler.
Words Assembler::Declarations() const {
  Words code;
  if (constants_ > 0) {
    AppendInstruction(code, kDeclareConstants, {From({RegisterFile::kConstant, constants_})});
  }
  for (const Resource& texture : textures_) {
    if (!texture.sampled) continue;
    AppendInstruction(code, kDeclareSampler, {Whole({RegisterFile::kSampler, texture.slot})});
  }
  for (const Resource& texture : textures_) AppendDeclaration(code, texture);
  for (const auto& [semantic, index, mask, use_mask] : inputs_) {
    if (use_mask == 0) continue;
    const Words input = Operand({RegisterFile::kInput, index}, kMasked, use_mask);
    if (semantic.system_value != 0) {
      AppendInstruction(code, kDeclareWindowInput, {input, {semantic.system_value}});
    } else {
      AppendInstruction(code, stage_ == Stage::kPixel ? kDeclarePerspectiveInput : kDeclareInput,
                        {input});
    }
  }
  for (std::uint32_t i = 0; i < outputs_.size() - scalar_outputs_.size(); ++i) {
    const Words output = Operand({RegisterFile::kOutput, i}, kMasked, outputs_[i].mask);
    if (const std::uint32_t system_value = outputs_[i].semantic.system_value; system_value != 0) {
      AppendInstruction(code, kDeclareSystemOutput, {output, {system_value}});
    } else {
      AppendInstruction(code, kDeclareOutput, {output});
    }
  }
  for (const RegisterFile file : scalar_outputs_) {
    AppendInstruction(code, kDeclareOutput, {Scalar({file, kNoIndex})});
  }
  if (temporaries_ > 0) AppendInstruction(code, kDeclareTemporaries, {{temporaries_}});
  return code;
}

}  // namespace gnomon::dxbc

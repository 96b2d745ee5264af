// Writes the lowest shader model that a shader allows, in the tokens of Microsoft's
// d3d11TokenizedProgramFormat.hpp. With no compiler in between, Windows, Wine and DXVK all get the
// same shaders.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "drivers/dxgi/dxbc_container.h"

namespace gnomon::dxbc {

enum class Stage : std::uint8_t { kPixel = 0, kVertex = 1 };

// With their options from bit 11 up.
enum class Opcode : std::uint16_t {
  kAdd = 0,
  kAnd = 1,
  kBreakIfZero = 3,
  kDiscardIfZero = 13,
  kDiv = 14,
  kDp4 = 17,
  kEndLoop = 22,
  kEq = 24,
  kFloatToInteger = 27,
  kGe = 29,
  kIntegerEq = 32,
  kLoad = 45,
  kLoadSample = 46,
  kLoop = 48,
  kLt = 49,
  kMad = 50,
  kMin = 51,
  kMax = 52,
  kMov = 54,
  kMovSaturated = 54 | 1 << 13,
  kMovc = 55,
  kMul = 56,
  kNe = 57,
  kSample = 69,
  kUnsignedToFloat = 86,
};

enum class RegisterFile : std::uint8_t {
  kTemporary = 0,
  kInput = 1,
  kOutput = 2,
  kImmediate = 4,
  kSampler = 6,
  kTexture = 7,
  kConstant = 8,  // A vector of constant buffer 0.
  kDepthOutput = 12,
  kStencilOutput = 41,
};

struct Register {
  RegisterFile file = RegisterFile::kTemporary;
  std::uint32_t index = 0;
};

// Operands. Components are named by the letters x, y, z and w; a source has one or four.
Words To(Register destination, std::string_view components = "xyzw");
Words From(Register source, std::string_view components = "xyzw");
Words Whole(Register object);  // One without components, such as a sampler.
Words Negated(Words source);
Words Scalar(Register output);  // The depth or the stencil output.
Words Literal(float value);

// A two-dimensional texture.
struct Resource {
  std::uint32_t slot = 0;
  bool sampled = false;  // By the sampler of the same slot. Otherwise its texels are loaded.
  bool multisampled = false;
  bool layered = false;
  Number number = Number::kFloat;
};

class Assembler {
 public:
  explicit Assembler(Stage stage) : stage_(stage) {}

  // Each declares the next register of its kind. Shaders link by register, so a pixel shader
  // lists the position even if it reads no component of it.
  Register Input(const Semantic& semantic, std::string_view components = "xyzw");
  Register Output(const Semantic& semantic, std::string_view components = "xyzw");
  Register Temporary();

  // These follow the numbered outputs.
  Register DepthOutput();
  Register StencilOutput();

  Register Texture(const Resource& resource);
  Register Constant(std::uint32_t index);

  void Emit(Opcode opcode, std::initializer_list<Words> operands);

  // The container. Model 4 does not allow refactoring, so that equal code gives equal positions.
  Words Finish() const;

 private:
  Register ScalarOutput(const Semantic& semantic, RegisterFile file);
  Words Declarations() const;

  Stage stage_;
  std::vector<SignatureElement> inputs_;
  std::vector<SignatureElement> outputs_;
  std::vector<RegisterFile> scalar_outputs_;
  std::vector<Resource> textures_;
  std::uint32_t temporaries_ = 0;
  std::uint32_t constants_ = 0;
  Words instructions_;
};

}  // namespace gnomon::dxbc

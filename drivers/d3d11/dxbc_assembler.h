// Writes shader model 4.0, in the tokens of Microsoft's d3d11TokenizedProgramFormat.hpp. With no
// compiler in between, Windows, Wine and DXVK all get the same shaders.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "drivers/d3d11/dxbc_container.h"

namespace gnomon::dxbc {

enum class Stage : std::uint8_t { kPixel = 0, kVertex = 1 };

enum class Opcode : std::uint8_t {
  kDiscardIfZero = 13,
  kDp4 = 17,
  kEq = 24,
  kGe = 29,
  kLt = 49,
  kMad = 50,
  kMov = 54,
  kMovc = 55,
  kMul = 56,
  kNe = 57,
  kSample = 69,
};

enum class RegisterFile : std::uint8_t {
  kTemporary = 0,
  kInput = 1,
  kOutput = 2,
  kImmediate = 4,
  kSampler = 6,
  kTexture = 7,
  kConstant = 8,  // A vector of constant buffer 0.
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
Words Zero();

class Assembler {
 public:
  explicit Assembler(Stage stage) : stage_(stage) {}

  // Each declares the next register of its kind. Shaders link by register, so a pixel shader
  // lists what it does not read too.
  Register Input(const Semantic& semantic, std::string_view components = "xyzw");
  void UnreadInput(const Semantic& semantic);
  Register Output(const Semantic& semantic, std::string_view components = "xyzw");
  Register Temporary();
  Register Texture();  // Two-dimensional, with a sampler of the same index.

  Register Constant(std::uint32_t index);

  void Emit(Opcode opcode, std::initializer_list<Words> operands);

  // The container. It does not allow refactoring, so that equal code gives equal positions.
  Words Finish() const;

 private:
  Words Declarations() const;

  Stage stage_;
  std::vector<SignatureElement> inputs_;
  std::vector<SignatureElement> outputs_;
  std::uint32_t temporaries_ = 0;
  std::uint32_t textures_ = 0;
  std::uint32_t constants_ = 0;
  Words instructions_;
};

}  // namespace gnomon::dxbc

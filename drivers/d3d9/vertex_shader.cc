// The token format is the same in both versions, and the numbers are those of d3d9types.h.
#include "drivers/d3d9/vertex_shader.h"

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <utility>

namespace gnomon::d3d9 {
namespace {

enum class Opcode : std::uint8_t {
  kMov = 1,
  kMad = 4,
  kMul = 5,
  kDp4 = 9,
  kMax = 11,
  kSlt = 12,
  kSge = 13,
  kDcl = 31,
};

enum class File : std::uint8_t {
  kTemporary = 0,
  kInput = 1,
  kConstant = 2,
  kPositionOut = 4,
  kColorOut = 5,
  kUvOut = 6,
};

constexpr DWORD kVersion = 0xfffe0101;
constexpr DWORD kEnd = 0xffff;
constexpr DWORD kOperandBit = 1U << 31;
constexpr DWORD kW = 3;

struct Operand {
  File file = File::kTemporary;
  DWORD number = 0;
  DWORD written = 0b1111;      // A bit for each component, with x lowest.
  DWORD swizzle = 0b11100100;  // Two bits for each.
  bool negated = false;

  constexpr Operand Only(DWORD component) const {
    return {file, number, DWORD{1} << component, component * 0b01010101, negated};
  }
  constexpr Operand Xyz() const { return {file, number, 0b0111, swizzle, negated}; }
  constexpr Operand operator-() const { return {file, number, written, swizzle, !negated}; }

  constexpr DWORD Name() const { return kOperandBit | static_cast<DWORD>(file) << 28 | number; }
  constexpr DWORD AsDestination() const { return Name() | written << 16; }
  constexpr DWORD AsSource() const { return Name() | swizzle << 16 | (negated ? 1U << 24 : 0); }
};

class Assembler {
 public:
  explicit Assembler(bool declare_inputs) : declare_inputs_(declare_inputs) {}

  // Once for each input.
  Operand Input(const VertexInput& input) {
    const Operand operand{File::kInput, input.number};
    if (declare_inputs_) {
      declarations_.push_back(static_cast<DWORD>(Opcode::kDcl));
      declarations_.push_back(kOperandBit | DWORD{input.usage_index} << 16 | input.usage);
      declarations_.push_back(operand.AsDestination());
    }
    return operand;
  }

  void Add(Opcode opcode, const Operand& destination, std::initializer_list<Operand> sources) {
    code_.push_back(static_cast<DWORD>(opcode));
    code_.push_back(destination.AsDestination());
    for (const Operand& source : sources) code_.push_back(source.AsSource());
  }

  std::vector<DWORD> Tokens() const {
    std::vector<DWORD> tokens{kVersion};
    for (const DWORD token : declarations_) tokens.push_back(token);
    for (const DWORD token : code_) tokens.push_back(token);
    tokens.push_back(kEnd);
    return tokens;
  }

 private:
  bool declare_inputs_;
  std::vector<DWORD> declarations_;
  std::vector<DWORD> code_;
};

// There are no branches. One of the two positions is multiplied by 1 and the other by 0, which
// rounds nothing.
void Extrude(Assembler& code, const Operand& position) {
  constexpr Operand kLight{File::kConstant, kLightRegister};
  constexpr Operand kAway{File::kTemporary, 2};
  constexpr Operand kScalars{File::kTemporary, 3};
  constexpr Operand kMagnitude = kScalars.Only(0);
  constexpr Operand kMoves = kScalars.Only(1);
  constexpr Operand kStays = kScalars.Only(2);
  code.Add(Opcode::kMax, kMagnitude, {position.Only(kW), -position.Only(kW)});
  code.Add(Opcode::kSge, kMoves, {-kMagnitude, kMagnitude});
  code.Add(Opcode::kSlt, kStays, {-kMagnitude, kMagnitude});
  code.Add(Opcode::kMad, kAway, {position, kLight.Only(kW), -kLight});
  code.Add(Opcode::kMul, kAway, {kAway, kMoves});
  code.Add(Opcode::kMad, position.Xyz(), {position, kStays, kAway});
}

}  // namespace

std::vector<VertexElement> ElementsOf(Shader shader, const VertexLayout& layout) {
  std::vector<VertexElement> elements{{0, layout.position, layout.position_size, kPositionInput}};
  if (UsesVertexColor(shader)) elements.push_back({0, layout.color, 4, kColorInput});
  if (TextureCount(shader) > 0) elements.push_back({0, layout.uv0, 2, kUvInputs[0]});
  if (TextureCount(shader) > 1) elements.push_back({0, layout.uv1, 2, kUvInputs[1]});
  std::ranges::sort(elements);

  std::array<int, kMaxStreams> ends{};
  for (VertexElement& element : elements) {
    while (ends[element.stream] > element.offset) ++element.stream;
    ends[element.stream] = element.offset + element.size;
  }
  std::ranges::sort(elements);
  return elements;
}

std::vector<DWORD> VertexShaderTokens(Shader shader, bool declare_inputs) {
  constexpr Operand kPosition{File::kTemporary, 0};
  constexpr Operand kClip{File::kTemporary, 1};
  Assembler code(declare_inputs);
  code.Add(Opcode::kMov, kPosition, {code.Input(kPositionInput)});
  if (shader == Shader::kExtrude) Extrude(code, kPosition);
  for (DWORD row = 0; row < 4; ++row) {
    code.Add(Opcode::kDp4, kClip.Only(row), {kPosition, {File::kConstant, kMatrixRegister + row}});
  }
  code.Add(Opcode::kMad, {File::kPositionOut},
           {kClip.Only(kW), {File::kConstant, kShiftRegister}, kClip});
  if (UsesVertexColor(shader)) code.Add(Opcode::kMov, {File::kColorOut}, {code.Input(kColorInput)});
  for (DWORD stage = 0; std::cmp_less(stage, TextureCount(shader)); ++stage) {
    code.Add(Opcode::kMov, {File::kUvOut, stage}, {code.Input(kUvInputs[stage])});
  }
  return code.Tokens();
}

}  // namespace gnomon::d3d9

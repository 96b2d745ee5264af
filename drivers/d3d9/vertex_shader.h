#pragma once

#include <windows.h>

#include <array>
#include <compare>
#include <cstdint>
#include <vector>

#include "reference/frame/state.h"

namespace gnomon::d3d9 {

// Direct3D 8 finds a shader's input by its register's number, and Direct3D 9 by its D3DDECLUSAGE.
struct VertexInput {
  std::uint8_t number = 0;
  std::uint8_t usage = 0;
  std::uint8_t usage_index = 0;
  friend auto operator<=>(const VertexInput&, const VertexInput&) = default;
};

inline constexpr VertexInput kPositionInput{.number = 0, .usage = 0};
inline constexpr VertexInput kColorInput{.number = 5, .usage = 10};
inline constexpr std::array kUvInputs{VertexInput{.number = 7, .usage = 5},
                                      VertexInput{.number = 8, .usage = 5, .usage_index = 1}};

inline constexpr int kMaxStreams = 4;

struct VertexElement {
  int stream = 0;
  int offset = 0;  // In floats, as is the size.
  int size = 0;
  VertexInput input{};
  friend auto operator<=>(const VertexElement&, const VertexElement&) = default;
};

// What the shader reads, in the order of streams and offsets. A stream's elements may not overlap,
// so one that would is given another stream, for the same buffer.
std::vector<VertexElement> ElementsOf(Shader shader, const VertexLayout& layout);

// The shaders' constant registers.
inline constexpr UINT kMatrixRegister = 0;  // And the next three, a row in each.
inline constexpr UINT kShiftRegister = 4;   // Added to the clip position, times its w.
inline constexpr UINT kLightRegister = 5;

// A vs_1_1 program. Direct3D 9 needs its inputs declared, and Direct3D 8 forbids that. A flat
// colour does not pass through it.
std::vector<DWORD> VertexShaderTokens(Shader shader, bool declare_inputs);

}  // namespace gnomon::d3d9

#pragma once

#include <windows.h>

#include <vector>

#include "reference/frame/state.h"

namespace gnomon::d3d9 {

// The shaders' constant registers.
inline constexpr UINT kMatrixRegister = 0;  // And the next three, a row in each.
inline constexpr UINT kShiftRegister = 4;   // Added to the clip position, times its w.
inline constexpr UINT kLightRegister = 5;

// A vs_1_1 program. Direct3D 9 needs its inputs declared, and Direct3D 8 forbids that. A flat
// colour does not pass through it.
std::vector<DWORD> VertexShaderTokens(Shader shader, bool declare_inputs);

}  // namespace gnomon::d3d9

// The shaders of state.h as bytecode, and what they expect to be given.
#pragma once

#include <array>

#include "drivers/d3d11/dxbc_container.h"
#include "reference/frame/state.h"

namespace gnomon::d3d11 {

// Constant buffer 0 of each stage.
struct VertexConstants {
  Float4x4 matrix{};
  Float4 light{};
  friend bool operator==(const VertexConstants&, const VertexConstants&) = default;
};

struct PixelConstants {
  Float4 color{};
  Float4 alpha_reference{};  // In x.
  friend bool operator==(const PixelConstants&, const PixelConstants&) = default;
};

inline constexpr dxbc::Semantic kPosition{"POSITION"};
inline constexpr dxbc::Semantic kColor{"COLOR"};
inline constexpr std::array<dxbc::Semantic, 2> kUv{{{"TEXCOORD", 0}, {"TEXCOORD", 1}}};

dxbc::Words VertexShaderCode(Shader shader);
dxbc::Words PixelShaderCode(Shader shader, Compare alpha_test);

}  // namespace gnomon::d3d11

// The shaders of state.h as bytecode, and what they expect to be given.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>

#include "drivers/dxgi/dxbc_container.h"
#include "reference/frame/frame.h"

namespace gnomon::dxgi {

// Constant buffer 0 of each stage.
struct VertexConstants {
  Float4x4 matrix{};
  Float4 light{};
  friend bool operator==(const VertexConstants&, const VertexConstants&) = default;
};

struct PixelConstants {
  Float4 color{};
  Float4
      reals{};  // The alpha reference, the depth output, the fetch's radius and its texels' count.
  Float4 places{};  // The fetch's offset, and the last column and row that it may read.
  std::array<std::uint32_t, 4> integers{};  // The stencil output, the fetch's sample and its `lit`.
  friend bool operator==(const PixelConstants&, const PixelConstants&) = default;
};

// A fetch of colour, which no frame has, multiplies by all of the texel.
struct FetchProgram {
  Plane plane = Plane::kStencil;
  FetchUse use = FetchUse::kColor;
  bool multisampled = false;
  bool layered = false;
  friend auto operator<=>(const FetchProgram&, const FetchProgram&) = default;
};

// All that a pixel shader's code depends on.
struct PixelProgram {
  Shader shader = Shader::kFlat;
  Compare alpha_test = Compare::kAlways;
  bool clamps_vertex_color = false;
  bool outputs_depth = false;
  bool outputs_stencil = false;
  std::optional<FetchProgram> fetch{};
  friend auto operator<=>(const PixelProgram&, const PixelProgram&) = default;
};

PixelProgram PixelProgramOf(const State& state, const Frame& frame, const Target& bound);
PixelConstants PixelConstantsOf(const State& state, const Frame& frame);

inline constexpr std::uint32_t kFetchSlot = 2;  // After the textures'.

inline constexpr dxbc::Semantic kPosition{"POSITION"};
inline constexpr dxbc::Semantic kColor{"COLOR"};
inline constexpr std::array<dxbc::Semantic, 2> kUv{{{"TEXCOORD", 0}, {"TEXCOORD", 1}}};

dxbc::Words VertexShaderCode(Shader shader);
dxbc::Words PixelShaderCode(const PixelProgram& program);

}  // namespace gnomon::dxgi

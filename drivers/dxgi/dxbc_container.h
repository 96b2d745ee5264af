// The file that Direct3D takes as a shader: its code, and the signatures that link it to others.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace gnomon::dxbc {

using Words = std::vector<std::uint32_t>;

inline void Append(Words& words, std::span<const std::uint32_t> more) {
  for (const std::uint32_t word : more) words.push_back(word);
}

enum class Number : std::uint8_t { kUnsigned = 1, kFloat = 3 };  // D3D_REGISTER_COMPONENT_TYPE

struct Semantic {
  const char* name = "";
  std::uint32_t index = 0;
  std::uint32_t system_value = 0;  // A D3D_NAME.
  Number number = Number::kFloat;
};

inline constexpr Semantic kClipPosition{.name = "SV_POSITION", .system_value = 1};
inline constexpr Semantic kRenderTarget{.name = "SV_TARGET"};
inline constexpr Semantic kOutputDepth{.name = "SV_Depth"};
inline constexpr Semantic kOutputStencilRef{.name = "SV_StencilRef", .number = Number::kUnsigned};

inline constexpr std::uint32_t kNoIndex = UINT32_MAX;  // Of the last two's registers.

// Bit c of a mask stands for component c.
struct SignatureElement {
  Semantic semantic{};
  std::uint32_t register_index = 0;
  std::uint32_t mask = 0;
  std::uint32_t use_mask = 0;  // What is read of an input, or is not written of an output.
};

// Code that needs optional `features`, which are D3D_SHADER_FEATURE_ flags, is of model 5.
Words Container(std::span<const SignatureElement> inputs, std::span<const SignatureElement> outputs,
                const Words& code, std::uint32_t features);

}  // namespace gnomon::dxbc

#pragma once

#include <array>
#include <map>
#include <string_view>
#include <variant>

#include "drivers/gl/framebuffer.h"
#include "drivers/gl/shader_source.h"

namespace gnomon::gl {

// The vertex attributes' locations, the same in every program.
inline constexpr GLuint kPositionAttribute = 0;
inline constexpr GLuint kColorAttribute = 1;
inline constexpr GLuint kUv0Attribute = 2;
inline constexpr GLuint kUv1Attribute = 3;
inline constexpr GLuint kAttributeCount = 4;

// What a program depends on besides the state.
struct DrawSetting {
  const Framebuffer* framebuffer = nullptr;
  const Storage* source = nullptr;  // Of the state's fetch.
  bool glsl3 = false;
};

// One program for each variant, compiled on first use and owned by the context.
class Programs {
 public:
  explicit Programs(const Functions& gl) : gl_(gl) {}

  // Selects the draw's program and sends it the constants that it does not hold yet.
  void Use(const State& state, const DrawSetting& setting);

  // So that a frame sends the same whichever frames came before.
  void ForgetWhatWasSent();

 private:
  using Int4 = std::array<GLint, 4>;
  using UniformValue = std::variant<std::monostate, int, float, Int4, Float4, Float4x4>;

  struct Uniform {
    GLint location = -1;
    UniformValue held{};
  };

  struct Program {
    GLuint name = 0;
    std::map<std::string_view, Uniform> uniforms{};
  };

  GLuint Build(const Variant& variant) const;

  template <class Value>
  void Set(Program& program, std::string_view name, const Value& value) const;

  const Functions& gl_;
  std::map<Variant, Program> programs_;
  GLuint in_use_ = 0;
};

}  // namespace gnomon::gl

#pragma once

#include <map>
#include <optional>
#include <utility>

#include "drivers/gl/functions.h"
#include "reference/frame/state.h"

namespace gnomon::gl {

// The vertex attributes' locations, the same in every program.
inline constexpr GLuint kPositionAttribute = 0;
inline constexpr GLuint kColorAttribute = 1;
inline constexpr GLuint kUv0Attribute = 2;
inline constexpr GLuint kUv1Attribute = 3;
inline constexpr GLuint kAttributeCount = 4;

// One program for each shader and alpha test, compiled on first use and owned by the context.
class Programs {
 public:
  explicit Programs(const Functions& gl) : gl_(gl) {}

  // Selects the state's program and sends it the constants that it does not hold yet.
  void Use(const State& state);

 private:
  template <class Value>
  struct Uniform {
    GLint location = -1;
    std::optional<Value> held{};

    bool Needs(const Value& value);
  };

  struct Program {
    GLuint name = 0;
    Uniform<Float4x4> matrix{};
    Uniform<Float4> color{};
    Uniform<Float4> light{};
    Uniform<float> alpha_reference{};
  };

  Program Build(Shader shader, Compare alpha_test);

  const Functions& gl_;
  std::map<std::pair<Shader, Compare>, Program> programs_;
  GLuint in_use_ = 0;
};

}  // namespace gnomon::gl

#pragma once

#include <compare>
#include <optional>
#include <string>

#include "drivers/gl/features.h"
#include "reference/frame/state.h"

namespace gnomon::gl {

// All that decides the text of a program.
struct Variant {
  struct Source {
    Plane plane = Plane::kDepth;
    FetchUse use = FetchUse::kColor;
    bool multisampled = false;
    bool layered = false;
    friend auto operator<=>(const Source&, const Source&) = default;
  };

  Shader shader = Shader::kFlat;
  Compare alpha_test = Compare::kAlways;
  bool glsl3 = false;  // Otherwise it keeps to what GLSL 1.20 and GLSL ES 1.00 have in common.
  bool clamps_color = false;
  bool constant_depth = false;
  bool constant_stencil = false;
  int views = 1;
  std::optional<Source> fetch{};
  bool writes_word = false;  // The fetched texel, whole, in place of a colour.
  friend auto operator<=>(const Variant&, const Variant&) = default;
};

std::string VertexSource(const Features& features, const Variant& variant);
std::string FragmentSource(const Features& features, const Variant& variant);

}  // namespace gnomon::gl

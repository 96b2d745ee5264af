// A draw's clip positions, from the program's own device. Transform feedback also turns strips,
// fans, quads, instances and the output of any shader into triangles.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "drivers/preload/own_program.h"
#include "reference/frame/state.h"

namespace gnomon::preload {

class Feedback {
 public:
  // Repeats `draw`, which must make triangles, and lets it reach no pixel. None if it fails, or if
  // the program is using transform feedback itself.
  std::optional<std::vector<Float4>> CornersOf(const std::function<void()>& draw,
                                               bool fixed_vertices);

 private:
  // ftransform() gives exactly the fixed function's position (GLSL 1.20, section 8.4).
  OwnProgram fixed_function_{"gnomon_fixed", R"(#version 110
    uniform vec4 gnomon_fixed;
    void main() { gl_Position = ftransform(); gl_FrontColor = gnomon_fixed; })"};
};

}  // namespace gnomon::preload

// Engines put `discard` under a uniform in shaders that serve every material, and leave the alpha
// test on for opaque ones. Most such draws are plain ones, which the device can show.
#pragma once

#include <functional>
#include <span>

#include "drivers/preload/own_program.h"
#include "reference/frame/state.h"

namespace gnomon::preload {

class DiscardTrial {
 public:
  // Whether `draw` covers as many samples as its bare triangles do. Neither changes a pixel. False
  // if they cannot be counted, as in OpenGL ES.
  bool KeepsEveryFragment(const std::function<void()>& draw, std::span<const Float4> corners);

 private:
  OwnProgram bare_{"gnomon_bare",
                   "#version 140\nin vec4 corner; void main() { gl_Position = corner; }",
                   "#version 140\nuniform vec4 gnomon_bare; out vec4 color;"
                   "void main() { color = gnomon_bare; }"};
};

}  // namespace gnomon::preload

// A draw's clip positions, from the program's own device. Transform feedback also turns strips,
// fans, quads, instances and the output of any shader into triangles.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "drivers/preload/own_calls.h"
#include "reference/frame/state.h"

namespace gnomon::preload {

class Feedback {
 public:
  // Repeats `draw`, which must make triangles, and lets it reach no pixel. None if it fails, or if
  // the program is using transform feedback itself.
  std::optional<std::vector<Float4>> CornersOf(const std::function<void()>& draw,
                                               bool fixed_vertices);

 private:
  GLuint FixedFunctionProgram();

  std::vector<GLuint> fixed_programs_;  // Of any contexts.
};

}  // namespace gnomon::preload

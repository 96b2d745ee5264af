// The program's GLSL programs: whether their positions can be captured, and whether they do more to
// depth and stencil than a Frame can.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "drivers/preload/own_calls.h"

namespace gnomon::preload {

// Of the shaders that a draw would use.
struct Shading {
  bool fixed_vertices = false;
  bool may_discard = false;
  // Using another program would reset their subroutines, or complete their deletion; or they may
  // write to a buffer, and so must shade each fragment once.
  bool bars_trials = false;
  std::optional<bool> makes_triangles{};  // None if the draw's mode decides.
  std::string unheld{};                   // Such as "draws whose shader writes depth".
};

class Programs {
 public:
  // After the program's own link. Links again, with gl_Position as a captured output.
  void Linked(const void* context, GLuint name);

  Shading ShadingOfDraw(const void* context);

 private:
  struct Source {
    GLenum stage = GL_NONE;
    std::string text{};
  };
  struct Program {
    std::vector<Source> sources{};  // Programs often delete their shaders after linking.
    bool is_studied = false;        // The next three are known.
    std::string unheld{};
    bool may_discard = false;
    bool bars_trials = false;

    void Study();
    bool Has(GLenum stage) const;
  };

  std::map<std::pair<int, GLuint>, Program> programs_;  // By share group and name.
};

}  // namespace gnomon::preload

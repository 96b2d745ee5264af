// What bugs of passes ask of the framebuffer that is drawn to, and do to it.
#pragma once

#include <array>

#include "conformance/tools/cli/broken_gl_spare.h"

namespace gnomon::gl {

GLbitfield TestedAspects();  // Those that are attached and have their test on.
bool HasBothInOneImage();
bool IsD24S8();
bool HasColor();

// Under no mask and no scissor.
void FillColor(const std::array<GLfloat, 4>& color);

}  // namespace gnomon::gl

#pragma once

#include <string>

namespace gnomon::d3d9 {

// Wine's own Direct3D makes up an adapter's name, and draws with OpenGL. This is that OpenGL's
// renderer, or empty if wined3d is not loaded or has no OpenGL.
std::string Wined3dRenderer();

}  // namespace gnomon::d3d9

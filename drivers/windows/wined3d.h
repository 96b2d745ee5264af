#pragma once

#include <windows.h>

#include <string>

namespace gnomon::windows {

// The adapter's name. Wine's own Direct3D makes that up, so if `direct3d` is Wine's, the OpenGL
// renderer that really draws is named too.
std::string RendererBehind(HMODULE direct3d, const std::string& adapter);

}  // namespace gnomon::windows

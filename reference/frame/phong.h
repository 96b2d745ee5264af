// Phong 1975, "Illumination for Computer Generated Pictures".
#pragma once

#include <array>
#include <string_view>

#include "reference/frame/shader_table.h"
#include "reference/math/vector.h"

namespace gnomon {

inline constexpr int kMaxShininess = 1024;

// The share of a light that is mirrored towards the eye: 0 if the light is behind the surface. The
// vectors are of unit length. The power is whole, so it takes only multiplications.
double Highlight(const Vec3d& normal, const Vec3d& to_light, const Vec3d& to_eye, int shininess);

// Its varyings are the normal and the ways to the light and to the eye, of any length, and then the
// highlight's colour. Its constant is the shininess, which is cut to a whole number from 1 to
// kMaxShininess. It gives colour * Lambert's cosine + the highlight, and keeps alpha.
inline constexpr std::string_view kPhongShader = "phong";
inline constexpr int kPhongVaryings = 12;
std::array<double, 4> ShadePhong(const ShaderInput& input);

}  // namespace gnomon

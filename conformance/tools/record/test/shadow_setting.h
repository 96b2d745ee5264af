// The context, framebuffers and shaders of shadow_program.cc, as its twists ask for them.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/gl.h>
#include <GL/glext.h>

#include <array>
#include <set>
#include <string>

namespace gnomon::shadow_program {

inline constexpr int kWidth = 160;
inline constexpr int kHeight = 120;
inline constexpr std::array kLight{0.5F, 4.0F, -5.0F};

std::set<std::string>& Twists();
inline bool Has(const std::string& twist) { return Twists().contains(twist); }

// A pbuffer, which needs no display.
struct Window {
  EGLDisplay display;
  EGLSurface surface;
  EGLContext context;

  void Enter() const;
  void Leave() const;
};
// It is left current. Its context shares objects with `shared`, if that is given.
Window OpenWindow(EGLContext shared = nullptr);

struct Framebuffers {
  GLuint of_surfaces = 0;
  GLuint of_shadow = 0;
};
Framebuffers NewFramebuffers();

GLuint NewProgram(bool for_caster, decltype(&glLinkProgram) link);

// The viewport, the scissor, and how depth runs.
void SetConventions();

}  // namespace gnomon::shadow_program

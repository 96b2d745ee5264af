#include "conformance/tools/record/test/shadow_setting.h"

#include <EGL/eglext.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

namespace gnomon::shadow_program {
namespace {

void Require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "cannot make %s\n", what);
  std::exit(EXIT_FAILURE);
}

EGLenum Api() { return Has("es") ? EGL_OPENGL_ES_API : EGL_OPENGL_API; }

int Samples() { return Has("samples") ? 4 : 0; }

GLuint NewRenderbuffer(GLenum format) {
  GLuint name = 0;
  glGenRenderbuffers(1, &name);
  glBindRenderbuffer(GL_RENDERBUFFER, name);
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, Samples(), format, kWidth, kHeight);
  return name;
}

// Gives what attaches it.
auto NewDepthStencil() {
  const GLenum format = Has("reversed") ? GL_DEPTH32F_STENCIL8 : GL_DEPTH24_STENCIL8;
  GLuint name = 0;
  if (Has("texture")) {
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexStorage2D(GL_TEXTURE_2D, 2, format, 2 * kWidth, 2 * kHeight);
  } else {
    name = NewRenderbuffer(format);
  }
  return [name](GLenum point) {
    if (Has("texture")) {
      glFramebufferTexture2D(GL_FRAMEBUFFER, point, GL_TEXTURE_2D, name, 1);
    } else {
      glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, name);
    }
  };
}

GLuint NewFramebuffer(GLuint color) {
  GLuint name = 0;
  glGenFramebuffers(1, &name);
  glBindFramebuffer(GL_FRAMEBUFFER, name);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, color);
  return name;
}

void Attach(GLuint program, GLenum stage, const std::string& body) {
  const std::string text =
      (Has("es") ? "#version 300 es\nprecision highp float;\n" : "#version 330\n") + body;
  const char* start = text.c_str();
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 1, &start, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);
}

std::string OddityOfCaster() {
  if (Has("discard")) return "if (fract(gl_FragCoord.x / 8.0) < 0.5) discard;";
  if (Has("idle-discard")) return "if (shade > 1.0) discard;";
  if (Has("own-depth")) return "gl_FragDepth = 0.25;";
  return "// gl_FragDepth\n#ifdef CUT_OUT\ndiscard; gl_FragDepth = 0.0;\n#endif\n";
}

}  // namespace

std::set<std::string>& Twists() {
  static std::set<std::string> twists;
  return twists;
}

void Window::Enter() const {
  eglBindAPI(Api());
  Require(context != nullptr && eglMakeCurrent(display, surface, surface, context) == EGL_TRUE,
          "a context");
}

void Window::Leave() const { eglMakeCurrent(display, nullptr, nullptr, nullptr); }

Window OpenWindow(EGLContext shared) {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  Require(eglInitialize(display, nullptr, nullptr) == EGL_TRUE, "a display");
  eglBindAPI(Api());
  const std::array wanted{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT,
                          EGL_RED_SIZE,     8,
                          EGL_ALPHA_SIZE,   8,
                          EGL_DEPTH_SIZE,   24,
                          EGL_STENCIL_SIZE, 8,
                          EGL_SAMPLES,      Has("window") ? Samples() : 0,
                          EGL_NONE};
  EGLConfig config = nullptr;
  EGLint count = 0;
  eglChooseConfig(display, wanted.data(), &config, 1, &count);
  const std::array size{EGL_WIDTH, kWidth, EGL_HEIGHT, kHeight, EGL_NONE};
  EGLSurface surface = eglCreatePbufferSurface(display, config, size.data());
  // Without a version, OpenGL has the compatibility profile.
  const std::array version{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION,
                           Has("es") ? 0 : 3, EGL_NONE};
  const Window window{
      display, surface,
      eglCreateContext(display, config, shared, Has("fixed") ? nullptr : version.data())};
  window.Enter();
  return window;
}

Framebuffers NewFramebuffers() {
  if (Has("window")) return {};
  const GLuint color = NewRenderbuffer(GL_RGBA8);
  const auto attach = NewDepthStencil();
  const GLuint whole = NewFramebuffer(color);
  attach(GL_DEPTH_STENCIL_ATTACHMENT);
  if (Has("deferred")) {
    const GLuint other = NewFramebuffer(NewRenderbuffer(GL_RGBA8));
    NewDepthStencil()(GL_DEPTH_STENCIL_ATTACHMENT);
    return {other, whole};
  }
  if (!Has("prepass")) return {whole, whole};
  const GLuint without_stencil = NewFramebuffer(color);
  attach(GL_DEPTH_ATTACHMENT);
  return {without_stencil, whole};
}

GLuint NewProgram(bool for_caster, decltype(&glLinkProgram) link) {
  const std::string light = std::to_string(kLight[0]) + ", " + std::to_string(kLight[1]) + ", " +
                            std::to_string(kLight[2]);
  const auto build = [&] {
    const GLuint program = glCreateProgram();
    // The far plane is at infinity.
    Attach(program, GL_VERTEX_SHADER,
           "layout(location = 0) in vec4 v; void main() { vec3 p = v.xyz - (1.0 - v.w) * vec3(" +
               light + "); gl_Position = vec4(1.5 * p.x, 2.0 * p.y, " +
               (Has("reversed") ? "v.w - 0.001 * p.z" : "-0.999 * p.z - 2.0 * v.w") + ", -p.z); }");
    if (Has("geometry")) {
      Attach(program, GL_GEOMETRY_SHADER,
             "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out; void main() {"
             "for (int i = 0; i < 3; ++i) {"
             "gl_Position = gl_in[i].gl_Position * vec4(-1, 1, 1, 1); EmitVertex(); } }");
    }
    Attach(program, GL_FRAGMENT_SHADER,
           "uniform float shade; out vec4 color; void main() { color = vec4(shade);\n" +
               (for_caster ? OddityOfCaster() : "") + "}");
    link(program);
    return program;
  };
  if (!Has("binary")) return build();
  std::vector<char> binary(1 << 20);
  GLsizei length = 0;
  GLenum format = GL_NONE;
  glGetProgramBinary(build(), static_cast<GLsizei>(binary.size()), &length, &format, binary.data());
  Require(length > 0, "a program binary");
  const GLuint cached = glCreateProgram();
  glProgramBinary(cached, format, binary.data(), length);
  GLint linked = GL_FALSE;
  glGetProgramiv(cached, GL_LINK_STATUS, &linked);
  return linked == GL_TRUE ? cached : build();
}

void SetConventions() {
  glViewport(0, 0, kWidth, kHeight);
  if (Has("overhang")) {
    glViewport(-30, 14, kWidth + 11, kHeight + 20);
    glScissor(-5, 9, 1000, 1000);
    glEnable(GL_SCISSOR_TEST);
  }
  if (Has("upper-left")) glClipControl(GL_UPPER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
  if (Has("reversed")) glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  if (Has("falling-range")) glDepthRangef(0.875F, 0.125F);
  if (Has("reversed") || Has("falling-range")) {
    glClearDepthf(0);
    glDepthFunc(GL_GREATER);
  }
  if (Has("fixed")) {
    const std::array<float, 16> columns{1.5F, 0, 0, 0, 0, 2, 0, 0, 0, 0, -0.999F, -1, 0, 0, -2, 0};
    glLoadMatrixf(columns.data());
  }
}

}  // namespace gnomon::shadow_program

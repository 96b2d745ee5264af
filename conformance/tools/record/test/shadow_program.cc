// A small program for `gnomon record`, with shaders of its own and a framebuffer object. Its
// arguments are twists, each a way in which real programs differ. It prints a hash of each picture.
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include "conformance/tools/record/test/shadow_setting.h"

namespace gnomon::shadow_program {
namespace {

constexpr int kSkippedRows = 3;  // State that a recorder must neither obey nor lose.

struct Vertex {
  float x, y, z, w;
};

// In view space. A w of 0 is a corner that the shader moves away from the light.
std::vector<Vertex> Vertices() {
  const Vertex a{-0.9F, 0.3F, -3.6F, 1};
  const Vertex b{1.1F, 0.1F, -3.9F, 1};
  const Vertex c{0.2F, 0.6F, -5.3F, 1};
  const auto far = [](Vertex v) { return Vertex{v.x, v.y, v.z, 0}; };
  std::vector<Vertex> all{{-4, -1.5F, -2, 1},
                          {4, -1.4F, -2, 1},
                          {-4, -0.5F, -9, 1},
                          {4, -0.4F, -9, 1},
                          a,
                          b,
                          c,
                          far(c),
                          far(b),
                          far(a)};
  for (const auto& [from, to] : {std::pair{a, b}, {b, c}, {c, a}}) {
    all.insert(all.end(), {to, from, far(from), to, far(from), far(to)});
  }
  return all;
}

// The calls that the recorder must see, found in one of three ways.
template <class Function>
Function* Found(Function* linked, const char* name) {
  if (Has("dlsym")) {
    const char* library = name[0] == 'e' ? "libEGL.so.1" : "libOpenGL.so.0";
    return reinterpret_cast<Function*>(dlsym(dlopen(library, RTLD_LAZY | RTLD_LOCAL), name));
  }
  return Has("proc-address") ? reinterpret_cast<Function*>(eglGetProcAddress(name)) : linked;
}

class Renderer {
 public:
  explicit Renderer(const Window& window) {
    if (Has("fixed")) return;
    GLuint name = 0;
    glGenVertexArrays(1, &name);
    glBindVertexArray(name);
    glGenBuffers(1, &name);
    glBindBuffer(GL_ARRAY_BUFFER, name);
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(vertices_.size() * sizeof(Vertex)),
                 vertices_.data(), GL_STATIC_DRAW);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(0);
    if (!Has("loader")) {
      Link();
      return;
    }
    std::thread([&] {
      const Window of_loader = OpenWindow(window.context);
      Link();
      glFinish();
      of_loader.Leave();
    }).join();
  }

  void DrawSurfaces() const {
    glEnable(GL_DEPTH_TEST);
    glDepthMask(GL_TRUE);
    Found(glClear, "glClear")(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    Draw(plain_, 0.75F, GL_TRIANGLE_STRIP, 0, 4);
    if (Has("warped-quad")) DrawWarpedQuad();
    if (Has("list")) glNewList(1, GL_COMPILE);
    if (Has("alpha-test")) glEnable(GL_ALPHA_TEST);
    if (Has("alpha-test")) glAlphaFunc(GL_GREATER, 0.75F);
    if (Has("deleted")) DrawTwiceWithDeletedProgram();
    Draw(of_caster_, 0.5F, Has("lines") ? GL_LINE_LOOP : GL_TRIANGLES, 4, 3);
    if (Has("alpha-test")) glDisable(GL_ALPHA_TEST);
    if (!Has("list")) return;
    glEndList();
    glCallList(1);
  }

  void DrawShadow() const {
    if (!Has("late-clear")) ClearStencil();
    if (Has("pixels")) glDrawPixels(4, 1, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, "abcd");
    glEnable(GL_STENCIL_TEST);
    glDepthMask(GL_FALSE);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glStencilFunc(GL_ALWAYS, 0, 0xff);
    if (Has("wide-mask")) glStencilFunc(GL_EQUAL, 0, ~0xffU);
    glStencilOpSeparate(GL_FRONT, GL_KEEP, GL_DECR_WRAP, GL_KEEP);
    glStencilOpSeparate(GL_BACK, GL_KEEP, GL_INCR_WRAP, GL_KEEP);
    Draw(Has("odd-volume") ? of_caster_ : plain_, 0, GL_TRIANGLES, 4, 24);

    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glStencilFunc(GL_NOTEQUAL, kLit, 0xff);
    glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
    glDisable(GL_DEPTH_TEST);
    if (Has("conditional")) BeginFalseCondition();
    if (!Has("unread")) Draw(plain_, 0.25F, GL_TRIANGLE_STRIP, 0, 4);
    if (Has("conditional")) glEndConditionalRender();
    glDisable(GL_STENCIL_TEST);
    if (Has("late-clear")) ClearStencil();
  }

 private:
  static constexpr GLint kLit = 128;

  void Link() {
    plain_ = NewProgram(/*for_caster=*/false, Found(glLinkProgram, "glLinkProgram"));
    of_caster_ = NewProgram(/*for_caster=*/true, Found(glLinkProgram, "glLinkProgram"));
  }

  static void ClearStencil() { glClearBufferiv(GL_STENCIL, 0, &kLit); }

  static void BeginFalseCondition() {
    GLuint query = 0;
    glGenQueries(1, &query);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    glEndQuery(GL_SAMPLES_PASSED);
    glBeginConditionalRender(query, GL_QUERY_WAIT);
  }

  // A program that is in use outlives its deletion.
  static void DrawTwiceWithDeletedProgram() {
    const GLuint program = NewProgram(/*for_caster=*/true, glLinkProgram);
    glUseProgram(program);
    glDeleteProgram(program);
    glDrawArrays(GL_TRIANGLES, 4, 3);
    glUniform1f(glGetUniformLocation(program, "shade"), 1);
    glDrawArrays(GL_TRIANGLES, 4, 3);
  }

  static void DrawWarpedQuad() {
    const std::array<Vertex, 4> corners{
        {{-2, 0.5F, -4, 1}, {-1, 0.6F, -5, 1}, {-1, 1.5F, -4, 1}, {-2, 1.4F, -5, 1}}};
    glEnableClientState(GL_VERTEX_ARRAY);
    glVertexPointer(4, GL_FLOAT, 0, corners.data());
    glDrawArrays(GL_QUADS, 0, 4);
    glDisableClientState(GL_VERTEX_ARRAY);
  }

  void Draw(GLuint program, float shade, GLenum mode, GLint first, GLsizei count) const {
    if (!Has("fixed")) {
      glUseProgram(program);
      glUniform1f(glGetUniformLocation(program, "shade"), shade);
      Found(glDrawArrays, "glDrawArrays")(mode, first, count);
      return;
    }
    glBegin(mode);
    glColor4f(shade, shade, shade, shade);
    for (auto [x, y, z, w] : std::span(vertices_).subspan(first, count)) {
      const auto [light_x, light_y, light_z] = w == 0 ? kLight : std::array<float, 3>{};
      glVertex4f(x - light_x, y - light_y, z - light_z, w);
    }
    glEnd();
  }

  std::vector<Vertex> vertices_ = Vertices();
  GLuint plain_ = 0;
  GLuint of_caster_ = 0;
};

void Blit(GLuint from, GLuint to, GLbitfield planes) {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
  glBlitFramebuffer(0, 0, kWidth, kHeight, 0, 0, kWidth, kHeight, planes, GL_NEAREST);
  glBindFramebuffer(GL_FRAMEBUFFER, to);
}

void PrintPicture() {
  std::string pixels(std::size_t{4} * kWidth * (kSkippedRows + kHeight), '\0');
  glReadPixels(0, 0, kWidth, kHeight, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  std::printf("picture %zx, error %x\n", std::hash<std::string>()(pixels), glGetError());
}

// A second view, whose context shares nothing and so repeats the first one's names.
struct OtherView {
  Window window = OpenWindow();
  GLuint framebuffer = Has("same-names") ? NewFramebuffers().of_surfaces : 0;
  Renderer renderer{window};

  void Draw() const {
    window.Enter();
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glClearDepthf(0.5F);
    renderer.DrawSurfaces();
    PrintPicture();
  }
};

void MaybeOnNewThread(const Window& window, const std::function<void()>& work) {
  if (!Has("threads")) {
    work();
    return;
  }
  window.Leave();
  std::thread([&] {
    window.Enter();
    work();
    window.Leave();
  }).join();
  window.Enter();
}

// As a toolkit does that tries several libraries.
void LookIntoLibraryAndCloseIt() {
  void* library = dlopen("libGLESv2.so.2", RTLD_LAZY | RTLD_LOCAL);
  if (library == nullptr || dlsym(library, "glClear") == nullptr) std::abort();
  dlclose(library);
}

void Run() {
  if (Has("closed-library")) LookIntoLibraryAndCloseIt();
  const Window window = OpenWindow();
  const auto [of_surfaces, of_shadow] = NewFramebuffers();
  const Renderer renderer(window);
  std::optional<OtherView> other_view;
  if (Has("other-view")) other_view.emplace();
  window.Enter();
  SetConventions();
  glPixelStorei(GL_PACK_SKIP_ROWS, kSkippedRows);
  // The first frame is a menu, without shadows.
  for (int frame = 0; frame < 3 || Has("endless"); ++frame) {
    if (Has("error")) glEnable(GL_NONE);
    glBindFramebuffer(GL_FRAMEBUFFER, of_surfaces);
    MaybeOnNewThread(window, [&] { renderer.DrawSurfaces(); });
    if (other_view) {
      other_view->Draw();
      window.Enter();
    }
    if (Has("deferred")) Blit(of_surfaces, of_shadow, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glBindFramebuffer(GL_FRAMEBUFFER, of_shadow);
    if (frame > 0 && !Has("no-stencil")) renderer.DrawShadow();
    if (of_shadow != 0) Blit(of_shadow, 0, GL_COLOR_BUFFER_BIT);
    if (Has("crash") && frame == 1) {
      std::fputs("out of cheese\n", stderr);
      std::abort();
    }
    if (!Has("endless")) PrintPicture();
    if (!Has("no-swap")) Found(eglSwapBuffers, "eglSwapBuffers")(window.display, window.surface);
  }
}

}  // namespace
}  // namespace gnomon::shadow_program

int main(int argc, char** argv) {
  gnomon::shadow_program::Twists().insert(argv + 1, argv + argc);
  gnomon::shadow_program::Run();
}

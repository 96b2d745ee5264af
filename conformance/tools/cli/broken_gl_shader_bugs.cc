// Bugs of shaders that fetch or write depth and stencil.
#include <string>

#include "conformance/tools/cli/broken_gl_hooks.h"

namespace gnomon::gl {
namespace {

// The view of a texture's stencil, once made, is kept when the mode returns to depth.
void StencilViewIsKept(GLenum target, GLenum name, GLint value) {
  if (target == GL_TEXTURE_2D && name == GL_DEPTH_STENCIL_TEXTURE_MODE &&
      value == GL_DEPTH_COMPONENT)
    return;
  REAL(glTexParameteri)(target, name, value);
}

// The view of a packed texture's stencil starts at the first level.
void StencilViewHasNoBaseLevel(const Call& draw) {
  GLint base = 0;
  WithFetchedTexture([&] {
    if (OfTexture(GL_DEPTH_STENCIL_TEXTURE_MODE) != GL_STENCIL_INDEX) return;
    base = OfTexture(GL_TEXTURE_BASE_LEVEL);
    REAL(glTexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 0);
  });
  draw();
  if (base == 0) return;
  WithFetchedTexture([&] { REAL(glTexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, base); });
}

// Puts `prefix` before the expression that follows `start` in a fragment shader. It may read the
// integer `bug`, which SetBugUniform sets.
void SendPatched(GLuint shader, std::string text, const std::string& start,
                 const std::string& prefix) {
  if (const std::size_t at = text.find(start); at != std::string::npos) {
    text.insert(at + start.size(), prefix);
    text.insert(text.find("void main"), "uniform int bug;\n");
  }
  const GLchar* patched = text.c_str();
  REAL(glShaderSource)(shader, 1, &patched, nullptr);
}

void SetBugUniform(GLint value) { REAL(glUniform1i)(LocationOf("bug"), value); }

void TellOfDepthWrites(const Call& draw) {
  SetBugUniform(Get(GL_DEPTH_WRITEMASK));
  draw();
}

// With depth writes off the tests run early, though the shader replaces the depth.
Hooks EarlyTestsWithoutDepthWrites() {
  Hooks hooks = OnDraws<TellOfDepthWrites>();
  hooks["glShaderSource"] =
      Hook([](GLuint shader, GLsizei, const GLchar* const* text, const GLint*) {
        SendPatched(shader, *text, "gl_FragDepth = ", "bug == 0 ? gl_FragCoord.z : ");
      });
  return hooks;
}

void TellOfTheBackReference(const Call& draw) {
  SetBugUniform(Get(GL_STENCIL_BACK_REF));
  draw();
}

// Only front faces take their reference from the shader.
Hooks BackFacesIgnoreTheExport() {
  Hooks hooks = OnDraws<TellOfTheBackReference>();
  hooks["glShaderSource"] =
      Hook([](GLuint shader, GLsizei, const GLchar* const* text, const GLint*) {
        SendPatched(shader, *text, "gl_FragStencilRefARB = ", "!gl_FrontFacing ? bug : ");
      });
  return hooks;
}

void WriteStencilBeforeDiscards(const Call& draw) {
  if (LocationOf("bug") < 0 || !On(GL_STENCIL_TEST) || !On(GL_DEPTH_TEST) ||
      Get(GL_DEPTH_WRITEMASK) != 0 || State().request.core) {
    draw();
    return;
  }
  REAL(glPushAttrib)(GL_STENCIL_BUFFER_BIT);
  REAL(glStencilMask)(0);
  draw();
  REAL(glPopAttrib)();
  REAL(glPushAttrib)(GL_COLOR_BUFFER_BIT);
  REAL(glColorMask)(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
  SetBugUniform(1);
  draw();
  SetBugUniform(0);
  REAL(glPopAttrib)();
}

// With depth tested but not written, the tests run early, so a discarded fragment writes stencil
// (freedreno c01aac14).
Hooks EarlyStencilWrites() {
  Hooks hooks = OnDraws<WriteStencilBeforeDiscards>();
  hooks["glShaderSource"] =
      Hook([](GLuint shader, GLsizei, const GLchar* const* text, const GLint*) {
        SendPatched(shader, *text, "if (!(", "bug != 0 || ");
      });
  return hooks;
}

}  // namespace

Bugs ShaderBugs() {
  return {{"kept_stencil_view", {{"glTexParameteri", Hook(StencilViewIsKept)}}},
          {"stencil_base_level", OnDraws<StencilViewHasNoBaseLevel>()},
          {"early_tests", EarlyTestsWithoutDepthWrites()},
          {"discard_writes_stencil", EarlyStencilWrites()},
          {"back_export", BackFacesIgnoreTheExport()}};
}

}  // namespace gnomon::gl

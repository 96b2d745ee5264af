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

// Puts `prefix` before the value that a fragment shader assigns to `output`. It may read the
// integer `bug`, which SetBugUniform sets.
void SendPatched(GLuint shader, std::string text, const std::string& output,
                 const std::string& prefix) {
  const std::string assignment = output + " = ";
  if (const std::size_t at = text.find(assignment); at != std::string::npos) {
    text.insert(at + assignment.size(), prefix);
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
        SendPatched(shader, *text, "gl_FragDepth", "bug == 0 ? gl_FragCoord.z : ");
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
        SendPatched(shader, *text, "gl_FragStencilRefARB", "!gl_FrontFacing ? bug : ");
      });
  return hooks;
}

}  // namespace

Bugs ShaderBugs() {
  return {{"kept_stencil_view", {{"glTexParameteri", Hook(StencilViewIsKept)}}},
          {"stencil_base_level", OnDraws<StencilViewHasNoBaseLevel>()},
          {"early_tests", EarlyTestsWithoutDepthWrites()},
          {"back_export", BackFacesIgnoreTheExport()}};
}

}  // namespace gnomon::gl

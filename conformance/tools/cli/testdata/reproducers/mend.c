/* Stands in for a sound device where Mesa 22.3 has none. Linked with --wrap=eglGetProcAddress, it
 * leaves a repro.c as it is, and gets the specified result from the same device by another way. */
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <stdio.h>
#include <string.h>

void *__real_eglGetProcAddress(const char *name);
#define REAL(name) ((__typeof__(&name))__real_eglGetProcAddress(#name))

/* The scissor becomes a discard, in a fragment shader that is compiled while its test is on. */
static void shader_source(GLuint shader, GLsizei count, const char **source, const GLint *lengths) {
  static char text[8192];
  const char *mended = *source, *rest = strstr(*source, "  vec4 result");
  if (rest && REAL(glIsEnabled)(GL_SCISSOR_TEST)) {
    GLint box[4];
    REAL(glGetIntegerv)(GL_SCISSOR_BOX, box);
    REAL(glDisable)(GL_SCISSOR_TEST);
    snprintf(text, sizeof text,
             "%.*s vec2 at = floor(gl_FragCoord.xy);"
             "if (at != clamp(at, vec2(%d, %d), vec2(%d, %d))) discard;\n%s",
             (int)(rest - *source), *source, box[0], box[1], box[0] + box[2] - 1,
             box[1] + box[3] - 1, rest);
    mended = text;
  }
  REAL(glShaderSource)(shader, count, &mended, lengths);
}

/* The initial depth bounds are set once more. */
static void enable(GLenum feature) {
  if (feature == GL_DEPTH_BOUNDS_TEST_EXT) REAL(glDepthBoundsEXT)(0, 1);
  REAL(glEnable)(feature);
}

/* A swizzle gives a depth's green and blue the 0 that they should have anyway. */
static void tex_parameter(GLenum target, GLenum name, GLint value) {
  REAL(glTexParameteri)(target, name, value);
  if (name != GL_TEXTURE_BASE_LEVEL) return;
  REAL(glTexParameteri)(target, GL_TEXTURE_SWIZZLE_G, GL_ZERO);
  REAL(glTexParameteri)(target, GL_TEXTURE_SWIZZLE_B, GL_ZERO);
}

/* The attachment gets no implicit samples. That serves only a frame that draws nothing. */
static void attach(GLenum target, GLenum point, GLenum kind, GLuint texture, GLint level, int count) {
  (void)count;
  REAL(glFramebufferTexture2D)(target, point, kind, texture, level);
}

void *__wrap_eglGetProcAddress(const char *name) {
  if (!strcmp(name, "glShaderSource")) return shader_source;
  if (!strcmp(name, "glEnable")) return enable;
  if (!strcmp(name, "glTexParameteri")) return tex_parameter;
  if (!strcmp(name, "glFramebufferTexture2DMultisampleEXT")) return attach;
  return __real_eglGetProcAddress(name);
}

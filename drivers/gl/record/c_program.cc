#include "drivers/gl/record/c_program.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "drivers/common/device.h"
#include "drivers/gl/functions.h"
#include "drivers/gl/record/c_checks.h"

namespace gnomon::gl {
namespace {

constexpr const char* kPreamble = R"(#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
{}
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) ((condition) ? (void)0 : (puts("SKIP: needs " #condition), exit(125)))
)";

constexpr const char* kExpectEqualMacro = R"(
#define EXPECT_EQUAL(expression, expected) do { \
    const unsigned actual = expression; \
    printf("%s: expected %#x, %s; actual %#x\n", #expression, expected, #expected, actual); \
    if (actual != expected) exit(1); \
  } while (0)
)";

constexpr const char* kLoadMacro = R"(
/* Hides a prototype behind a local pointer, so that only EGL need be linked. */
#define LOAD(name) __typeof__(&name) name = (__typeof__(name))eglGetProcAddress(#name); REQUIRE(name)

)";

constexpr const char* kContextFunction = R"(static void new_context(void) {{
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
  if (!eglInitialize(display, NULL, NULL))
    REQUIRE(eglInitialize(display = eglGetDisplay(EGL_DEFAULT_DISPLAY), NULL, NULL));
  REQUIRE(eglBindAPI({api}));
{before}{attributes}  EGLContext context = eglCreateContext(display, {config}, EGL_NO_CONTEXT, attributes);
  REQUIRE(context && eglMakeCurrent(display, {surface}, {surface}, context));
}}

)";

constexpr const char* kPbuffer =
    R"(  /* A pbuffer is the default framebuffer, in place of a window. */
  const EGLint wanted[] = {{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, {},
      EGL_RED_SIZE, 8, EGL_ALPHA_SIZE, 8, EGL_DEPTH_SIZE, {}, EGL_STENCIL_SIZE, {}, EGL_NONE}};
  EGLConfig config;
  EGLint count;
  REQUIRE(eglChooseConfig(display, wanted, &config, 1, &count) && count == 1);
  const EGLint size[] = {{EGL_WIDTH, {}, EGL_HEIGHT, {}, EGL_NONE}};
  EGLSurface surface = eglCreatePbufferSurface(display, config, size);
  REQUIRE(surface);
)";

constexpr const char* kBuildProgramBody = R"(  GLuint program = glCreateProgram();
  for (int i = 0; i < 2; i++) {{
    GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
    glShaderSource(shader, 1, i ? &fragment : &vertex, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
  }}
{}  glLinkProgram(program);
  GLint linked = 0;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  {}
  return program;
)";

// The extension behind each word that is in no version of the API.
constexpr auto kExtensions = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"GL_DEPTH_BOUNDS_TEST_EXT", "GL_EXT_depth_bounds_test"},
     {"GL_DEPTH_CLAMP_EXT", "GL_EXT_depth_clamp"},
     {"glClipControlEXT", "GL_EXT_clip_control"},
     {"glFramebufferTexture2DMultisampleEXT", "GL_EXT_multisampled_render_to_texture2"},
     {"glFramebufferTextureMultiviewOVR", "GL_OVR_multiview"}});

// The core profile gives its extensions only one by one, and OpenGL ES 2.0 only as a list.
constexpr const char* kCoreHasExtension = R"(  GLint count = 0;
  glGetIntegerv(GL_NUM_EXTENSIONS, &count);
  while (count-- > 0)
    if (!strcmp((const char *)glGetStringi(GL_EXTENSIONS, count), name)) return 1;
  return 0;
)";
constexpr const char* kHasExtension =
    "  return strstr((const char *)glGetString(GL_EXTENSIONS), name) != NULL;\n";

struct Helper {
  std::string_view name;
  std::string_view head;
  std::string_view body;
};

constexpr std::array kHelpers{
    Helper{"uniform", "static GLint uniform(GLuint program, const char *name)",
           "  return glGetUniformLocation(program, name);\n"},
    Helper{"integer", "static GLint integer(GLenum name)",
           "  GLint value = 0;\n  glGetIntegerv(name, &value);\n  return value;\n"},
    Helper{"has_sample_at", "static int has_sample_at(int sample, float x, float y)",
           "  GLfloat at[2] = {-1, -1};\n  glGetMultisamplefv(GL_SAMPLE_POSITION, sample, at);\n"
           "  return at[0] == x && at[1] == y;\n"}};

// It loads each function of OpenGL that its body calls.
std::string FunctionText(std::string_view head, std::string_view body) {
  std::set<std::string> loads;
  for (const std::string_view word : WordsOf(body)) {
    if (word.starts_with("gl")) loads.insert(fmt::format("LOAD({});", word));
  }
  return fmt::format("{} {{\n{}{}}}\n\n", head,
                     Wrapped(fmt::to_string(fmt::join(loads, " ")), 2, 2), body);
}

std::string ContextText(const Transcript& transcript) {
  const auto& [core, window] = transcript.notes().context;
  const bool es = transcript.is_es();
  std::string attributes;
  if (es) {
    const bool es2 = transcript.device().driver_version.starts_with("OpenGL ES 2");
    attributes = fmt::format("EGL_CONTEXT_MAJOR_VERSION, {}, ", es2 ? 2 : 3);
  } else if (core) {
    attributes =
        "EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, "
        "EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, ";
  }
  std::string before;
  if (transcript.notes().contexts > 1) {
    before = "  if (eglGetCurrentContext()) eglDestroyContext(display, eglGetCurrentContext());\n";
  }
  if (window) {
    const FormatInfo format = InfoOf(window->format);
    before += fmt::format(kPbuffer, es ? "EGL_OPENGL_ES2_BIT" : "EGL_OPENGL_BIT", format.depth_bits,
                          format.stencil_bits, window->width, window->height);
  }
  attributes = Wrapped("const EGLint attributes[] = {" + attributes + "EGL_NONE};", 2, 6);
  return fmt::format(kContextFunction, fmt::arg("api", es ? "EGL_OPENGL_ES_API" : "EGL_OPENGL_API"),
                     fmt::arg("before", before), fmt::arg("attributes", attributes),
                     fmt::arg("config", window ? "config" : "EGL_NO_CONFIG_KHR"),
                     fmt::arg("surface", window ? "surface" : "EGL_NO_SURFACE"));
}

// The condition says that two things are equal, if it may be the bug.
std::string CheckText(std::string condition, bool may_be_the_bug) {
  if (!may_be_the_bug) return "REQUIRE(" + condition + ");";
  return "EXPECT_EQUAL(" + condition.replace(condition.find(" =="), 3, ",") + ");";
}

std::string BuildProgramText(const Notes& notes, bool api_failed) {
  std::string bindings;
  for (const auto& [location, name] : notes.attributes) {
    const auto names_it = [&, &name = name](const auto& shader) {
      return std::ranges::count(WordsOf(shader.second), name) > 0;
    };
    if (std::ranges::none_of(notes.shaders, names_it)) continue;
    bindings += fmt::format("  glBindAttribLocation(program, {}, \"{}\");\n", location, name);
  }
  return FunctionText(
      "static GLuint build_program(const char *vertex, const char *fragment)",
      fmt::format(kBuildProgramBody, bindings, CheckText("linked == GL_TRUE", api_failed)));
}

std::string ShaderText(const std::string& variable, const std::string& source) {
  std::string text = fmt::format("static const char {}[] =", variable);
  for (const std::string_view line : LinesOf(source)) text += fmt::format("\n  \"{}\\n\"", line);
  return text + ";\n\n";
}

template <class Element, class Format>
std::string ElementsText(const DataArray& array, const char* type, int row, const Format& format) {
  std::vector<Element> elements(array.bytes.size() / sizeof(Element));
  std::memcpy(elements.data(), array.bytes.data(), elements.size() * sizeof(Element));
  const std::size_t per_line = std::max<std::size_t>(1, row / sizeof(Element));
  std::string text = fmt::format("static const {} {}[] = {{\n", type, array.variable);
  for (std::size_t first = 0; first < elements.size(); first += per_line) {
    std::vector<std::string> line;
    for (std::size_t i = first; i < std::min(first + per_line, elements.size()); ++i) {
      line.push_back(format(elements[i]) + ",");
    }
    text += Wrapped(fmt::to_string(fmt::join(line, " ")), 2, 4);
  }
  return text + "};\n\n";
}

// A line holds a vertex, a triangle's indices or a row of texels.
std::string ArrayText(const DataArray& array, const Notes& notes) {
  const auto drawn = notes.layouts.find(array.buffer);
  const auto [type, row] =
      drawn != notes.layouts.end() ? drawn->second : BufferLayout{array.type, array.row};
  if (type == GL_FLOAT) return ElementsText<GLfloat>(array, "GLfloat", row, NumberText);
  if (type == GL_UNSIGNED_BYTE) return ElementsText<GLubyte>(array, "GLubyte", row, NumberText);
  if (type == GL_UNSIGNED_SHORT) return ElementsText<GLushort>(array, "GLushort", row, NumberText);
  return ElementsText<GLuint>(array, "GLuint", row, [&](GLuint word) {
    return array.buffer.empty() ? fmt::format("{:#010x}", word) : fmt::to_string(word);
  });
}

// Without those that cannot matter.
std::vector<Statement> NeededStatements(const Notes& notes) {
  std::vector<Statement> statements = notes.statements;
  if (notes.checked) statements.resize(notes.checked->statements);
  if (std::ranges::all_of(notes.arrays, [](const auto& each) { return !each.buffer.empty(); })) {
    std::erase_if(statements, [](const Statement& each) {
      return each.text.starts_with("glPixelStorei(GL_UNPACK_ALIGNMENT");
    });
  }
  return statements;
}

// If the API failed, it did so in the last command. An earlier failure is of a device that lacks
// something.
std::string CallsText(const Transcript& transcript, bool api_failed) {
  constexpr const char* kNoError = "glGetError() == GL_NO_ERROR";
  const Replacements names = transcript.FinalNames();
  const std::vector<Statement> statements = NeededStatements(transcript.notes());
  auto commands_left = std::ranges::count(statements, Statement::Role::kHeading, &Statement::role);
  std::string text = "\n  /* The objects, and their first contents. */\n";
  const auto add = [&](const std::string& line) {
    text += Wrapped(WithWordsReplaced(line, names), 2, 6);
  };
  for (const auto& [statement, role] : statements) {
    if (role == Statement::Role::kHeading) {
      if (--commands_left == 0 && api_failed) add(CheckText(kNoError, false));
      text += '\n';
    }
    const bool suspect = api_failed && commands_left == 0 && statement.starts_with("gl");
    if (suspect && statement.ends_with("GL_FRAMEBUFFER_COMPLETE")) {  // A device may refuse one.
      add(CheckText(statement.substr(0, statement.find("==")) + "!= GL_FRAMEBUFFER_UNSUPPORTED",
                    false));
    }
    add(role == Statement::Role::kRequirement ? CheckText(statement, suspect) : statement);
  }
  add(CheckText(kNoError, api_failed));
  return text + '\n';
}

std::string RequirementsText(std::string_view calls, const std::optional<ExpectedPlane>& expected) {
  std::string text;
  const std::vector<std::string_view> words = WordsOf(calls);
  for (const auto& [word, extension] : kExtensions) {
    if (std::ranges::count(words, word) == 0) continue;
    text += fmt::format("  REQUIRE(has_extension(\"{}\"));\n", extension);
  }
  if (expected && expected->subpixel_bits > ExpectedPlane{}.subpixel_bits) {
    text += fmt::format("  REQUIRE(integer(GL_SUBPIXEL_BITS) >= {});\n", expected->subpixel_bits);
  }
  return text;
}

}  // namespace

std::string CProgramOf(const Transcript& transcript, bool api_failed) {
  const Notes& notes = transcript.notes();
  const std::optional<ExpectedPlane>& expected = transcript.request().expected;
  const Replacements names = transcript.FinalNames();
  const std::string calls = CallsText(transcript, api_failed);
  const CChecks checks =
      expected ? ChecksOf(transcript) : CChecks{"", "  puts(\"PASS\");\n  return 0;\n"};
  const std::string body =
      "  printf(\"%s, %s\\n\", glGetString(GL_RENDERER), glGetString(GL_VERSION));\n" +
      RequirementsText(calls, expected) + calls + checks.statements;

  std::string text = fmt::format(
      kPreamble, transcript.is_es() ? "#include <GLES3/gl32.h>\n#include <GLES2/gl2ext.h>"
                                    : "#include <GL/gl.h>\n#include <GL/glext.h>");
  if (api_failed) text += kExpectEqualMacro;
  text += kLoadMacro + WithWordsReplaced(checks.definitions, names) + ContextText(transcript);
  const std::vector<std::string_view> words = WordsOf(body);
  const auto is_used = [&](std::string_view name) { return std::ranges::count(words, name) > 0; };
  if (is_used("build_program")) text += BuildProgramText(notes, api_failed);
  if (is_used("has_extension")) {
    text += FunctionText("static int has_extension(const char *name)",
                         notes.context.core ? kCoreHasExtension : kHasExtension);
  }
  for (const Helper& helper : kHelpers) {
    if (is_used(helper.name)) text += FunctionText(helper.head, helper.body);
  }
  for (const auto& [variable, source] : notes.shaders) {
    if (is_used(names.at(variable))) text += ShaderText(names.at(variable), source);
  }
  for (DataArray array : notes.arrays) {
    array.variable = names.at(array.variable);
    if (is_used(array.variable)) text += ArrayText(array, notes);
  }
  text += FunctionText("static int run(void)", body);
  text += "int main(void) {\n  new_context();\n  return run();\n}\n";
  if (text.size() > kMaxProgramBytes) throw Unsupported("the frame is too large to write as C");
  return text;
}

std::string ExcerptOf(const Transcript& transcript) {
  const Replacements names = transcript.FinalNames();
  std::string excerpt;
  bool in_commands = false;
  for (const auto& [text, role] : NeededStatements(transcript.notes())) {
    in_commands |= role == Statement::Role::kHeading;
    // A reader would take the depth range of clip space for the usual one.
    if ((in_commands && role != Statement::Role::kRequirement) ||
        text.starts_with("glClipControl")) {
      excerpt += Wrapped(WithWordsReplaced(text, names), 0, 4);
    }
  }
  return excerpt;
}

}  // namespace gnomon::gl

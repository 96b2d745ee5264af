#include "drivers/preload/programs.h"

#include <algorithm>
#include <cctype>
#include <string_view>

#include "drivers/preload/contexts.h"
#include "drivers/preload/own_program.h"

namespace gnomon::preload {
namespace {

struct TellingWord {
  const char* word;
  const char* what;
};

constexpr std::array<TellingWord, 7> kTellingWords{
    {{"gl_FragDepth", "draws whose shader writes depth"},
     {"gl_FragDepthEXT", "draws whose shader writes depth"},
     {"gl_FragStencilRefARB", "draws whose shader writes stencil"},
     {"gl_SampleMask", "draws whose shader writes a sample mask"},
     {"gl_CullDistance", "draws with a cull distance"},
     {"gl_ViewportIndex", "draws whose shader chooses a viewport"},
     {"gl_ViewportMask", "draws whose shader chooses a viewport"}}};

GLint OfProgram(GLuint program, GLenum name) {
  GLint value = 0;
  Gl().GetProgramiv(program, name, &value);
  return value;
}

GLint OfShader(GLuint shader, GLenum name) {
  GLint value = 0;
  Gl().GetShaderiv(shader, name, &value);
  return value;
}

// The word may stand in a comment, or in lines that the preprocessor drops. So ask the compiler: if
// it takes the shader with the word misspelt, it never saw the word.
bool Uses(GLenum stage, std::string text, std::string_view word) {
  const auto in_name = [&](std::size_t at) {
    return at < text.size() &&
           (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  bool found = false;
  for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
    if (in_name(at - 1) || in_name(at + word.size())) continue;
    text.insert(at + word.size(), "_undeclared");
    found = true;
  }
  if (!found) return false;
  const GLuint trial = CompiledShader(stage, text);
  const Finally remove([=] { Gl().DeleteShader(trial); });
  return OfShader(trial, GL_COMPILE_STATUS) == GL_FALSE;
}

bool CapturesPosition(GLuint program) {
  if (OfProgram(program, GL_TRANSFORM_FEEDBACK_VARYINGS) != 1) return false;
  std::array<char, 16> name{};
  GLsizei size = 0;
  GLenum type = GL_NONE;
  Gl().GetTransformFeedbackVarying(program, 0, name.size(), nullptr, &size, &type, name.data());
  return std::string_view(name.data()) == "gl_Position";
}

// The program that a draw uses for a stage, if it has that stage.
GLuint ProgramFor(GLenum stage) {
  GLint name = Integer(GL_CURRENT_PROGRAM);
  const GLint pipeline = name == 0 ? Integer(GL_PROGRAM_PIPELINE_BINDING) : 0;
  if (pipeline != 0) Gl().GetProgramPipelineiv(pipeline, stage, &name);
  return name;
}

void FindPrimitives(GLenum stage, GLuint program, Shading& shading) {
  if (stage == GL_TESS_EVALUATION_SHADER) {
    shading.makes_triangles = OfProgram(program, GL_TESS_GEN_MODE) != GL_ISOLINES &&
                              OfProgram(program, GL_TESS_GEN_POINT_MODE) == GL_FALSE;
  } else if (stage == GL_GEOMETRY_SHADER) {
    shading.makes_triangles = OfProgram(program, GL_GEOMETRY_OUTPUT_TYPE) == GL_TRIANGLE_STRIP;
  }
}

}  // namespace

bool Programs::Program::Has(GLenum stage) const {
  return std::ranges::count(sources, stage, &Source::stage) > 0;
}

void Programs::Linked(const void* context, GLuint name) {
  if (OfProgram(name, GL_LINK_STATUS) == GL_FALSE) return;
  std::vector<GLuint> shaders(OfProgram(name, GL_ATTACHED_SHADERS));
  Gl().GetAttachedShaders(name, static_cast<GLsizei>(shaders.size()), nullptr, shaders.data());
  Program& program = programs_[{ShareGroupOf(context), name}] = {};
  for (const GLuint shader : shaders) {
    std::string text(OfShader(shader, GL_SHADER_SOURCE_LENGTH), '\0');
    if (text.empty()) program.unheld = "draws whose shader has no source";
    Gl().GetShaderSource(shader, static_cast<GLsizei>(text.size()), nullptr, text.data());
    std::erase(text, '\0');
    program.sources.push_back({static_cast<GLenum>(OfShader(shader, GL_SHADER_TYPE)), text});
  }
  const bool has_vertices = program.Has(GL_VERTEX_SHADER) || program.Has(GL_GEOMETRY_SHADER) ||
                            program.Has(GL_TESS_EVALUATION_SHADER);
  if (!has_vertices || OfProgram(name, GL_TRANSFORM_FEEDBACK_VARYINGS) > 0) return;
  CapturePosition(name);
  Gl().LinkProgram(name);
  if (OfProgram(name, GL_LINK_STATUS) != GL_FALSE) return;
  Gl().TransformFeedbackVaryings(name, 0, nullptr, GL_INTERLEAVED_ATTRIBS);
  Gl().LinkProgram(name);
}

Shading Programs::ShadingOfDraw(const void* context) {
  Shading shading;
  GLuint last_of_vertices = 0;
  for (const GLenum stage :
       {GL_VERTEX_SHADER, GL_TESS_EVALUATION_SHADER, GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER}) {
    const GLuint name = ProgramFor(stage);
    if (name == 0) continue;
    const auto found = programs_.find({ShareGroupOf(context), name});
    if (found == programs_.end()) return {.unheld = "draws whose shader has no source"};
    Program& program = found->second;
    program.Study();
    if (!program.unheld.empty()) return {.unheld = program.unheld};
    shading.may_discard |= program.may_discard;
    shading.bars_trials |= program.bars_trials || OfProgram(name, GL_DELETE_STATUS) != GL_FALSE;
    if (stage == GL_FRAGMENT_SHADER || !program.Has(stage)) continue;
    last_of_vertices = name;
    FindPrimitives(stage, name, shading);
  }
  shading.fixed_vertices = last_of_vertices == 0;
  if (!shading.fixed_vertices && !CapturesPosition(last_of_vertices)) {
    shading.unheld = "draws whose shader feeds back other outputs";
  }
  return shading;
}

void Programs::Program::Study() {
  if (std::exchange(is_studied, true)) return;
  for (const auto& [stage, text] : sources) {
    const auto uses = [&, stage = stage, &text = text](std::initializer_list<const char*> words) {
      return std::ranges::any_of(words, [&](const char* word) { return Uses(stage, text, word); });
    };
    for (const auto& [word, what] : kTellingWords) {
      if (uses({word})) unheld = what;
    }
    const bool discards = uses({"discard", "demote"});
    may_discard |= discards;
    bars_trials |= uses({"subroutine"}) || (discards && uses({"buffer"}));
    // The recorder would run these twice.
    if ((discards || stage != GL_FRAGMENT_SHADER) &&
        uses({"imageStore", "imageAtomicAdd", "atomicAdd", "atomicCounterIncrement"})) {
      unheld = "draws whose shader writes to memory";
    }
  }
  // Only the stages are of use from here on.
  for (Source& source : sources) source.text = {};
}

}  // namespace gnomon::preload

#include "drivers/gl/record/transcript.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <exception>
#include <span>
#include <utility>

#include "drivers/gl/functions.h"
#include "drivers/protocol/schema.h"

namespace gnomon::gl {
namespace {

using Role = Statement::Role;

std::string ProvisionalName(std::size_t number) { return fmt::format("variable_{}", number); }

template <class Element, class Format>
std::string ListText(const char* type, const void* pointer, std::size_t count,
                     const Format& format) {
  std::vector<std::string> items;
  for (const Element each : std::span(static_cast<const Element*>(pointer), count)) {
    items.push_back(format(each));
  }
  return fmt::format("({}[]){{{}}}", type, fmt::join(items, ", "));
}

std::string FloatsText(const void* pointer, std::size_t count) {
  return ListText<GLfloat>("GLfloat", pointer, count, NumberText);
}

std::string BufferBitsText(GLbitfield bits) {
  std::vector<std::string_view> names;
  if ((bits & GL_COLOR_BUFFER_BIT) != 0) names.emplace_back("GL_COLOR_BUFFER_BIT");
  if ((bits & GL_DEPTH_BUFFER_BIT) != 0) names.emplace_back("GL_DEPTH_BUFFER_BIT");
  if ((bits & GL_STENCIL_BUFFER_BIT) != 0) names.emplace_back("GL_STENCIL_BUFFER_BIT");
  return names.empty() ? "0" : fmt::to_string(fmt::join(names, " | "));
}

std::string StemOfFormat(GLenum format) {
  switch (format) {
    case GL_DEPTH24_STENCIL8:
    case GL_DEPTH32F_STENCIL8: return "depth_stencil";
    case GL_DEPTH_COMPONENT16:
    case GL_DEPTH_COMPONENT24:
    case GL_DEPTH_COMPONENT32F: return "depth";
    case GL_STENCIL_INDEX8: return "stencil";
    case GL_R32UI: return "readback";
    default: return "color";
  }
}

int PixelBytes(GLenum format, GLenum type) {
  if (type == GL_UNSIGNED_BYTE) return format == GL_RGBA ? 4 : 1;
  if (type == GL_UNSIGNED_SHORT) return 2;
  return type == GL_FLOAT_32_UNSIGNED_INT_24_8_REV ? 8 : 4;
}

// Declares pixels of that format and type. A shader has put a depth into an integer as its bits.
std::string PixelsDeclaration(const PixelRead& read, const std::string& declarator,
                              bool holds_depth) {
  if (read.format == GL_RGBA_INTEGER) {
    return fmt::format("{} {}[4]", holds_depth ? "GLfloat" : "GLuint", declarator);
  }
  switch (read.type) {
    case GL_UNSIGNED_BYTE: return "GLubyte " + declarator + (read.format == GL_RGBA ? "[4]" : "");
    case GL_UNSIGNED_SHORT: return "GLushort " + declarator;
    case GL_FLOAT: return "GLfloat " + declarator;
    case GL_FLOAT_32_UNSIGNED_INT_24_8_REV:
      return "struct { GLfloat depth; GLuint stencil; } " + declarator;
    default: return "GLuint " + declarator;
  }
}

// A capture reads colour, then depth, then stencil, which may come with the depth.
int ReadsUntil(Plane plane, const Capture& capture) {
  constexpr int kAll = 1 << 30;
  if (plane == Plane::kStencil) return kAll;
  return plane == Plane::kDepth && capture.planes.color ? 2 : 1;
}

}  // namespace

Transcript::Transcript(const RecordRequest& request, DeviceInfo device)
    : request_(request), device_(std::move(device)) {}

Replacements Transcript::FinalNames() const {
  std::map<std::string, int> totals;
  for (const std::string& stem : stems_) ++totals[stem];
  Replacements names;
  std::map<std::string, int> counts;
  for (const std::string& stem : stems_) {
    names.emplace(ProvisionalName(names.size()),
                  totals[stem] == 1 ? stem : fmt::format("{}{}", stem, ++counts[stem]));
  }
  return names;
}

void Transcript::Begin(const Command& command) {
  if (notes_.checked) checked_reads_left_ = 0;
  if (IsOver()) return;
  if (!after_state_) heading_place_ = notes_.statements.size();
  after_state_ = std::holds_alternative<SetState>(command);
  if (after_state_) return;
  capture_ = std::get_if<Capture>(&command);
  notes_.statements.insert(
      notes_.statements.begin() + static_cast<std::ptrdiff_t>(heading_place_),
      {fmt::format("/* commands[{}]: {} */", &command - request_.frame.commands.data(),
                   schema::kAlternatives<Command>[command.index()]),
       Role::kHeading});
  if (capture_ != nullptr && request_.expected && capture_->name == request_.expected->capture) {
    checked_reads_left_ = ReadsUntil(request_.expected->plane, *capture_);
  }
}

void Transcript::NoteContext(const ContextRequest& request) {
  if (IsOver()) return;
  notes_.context = request;
  if (notes_.contexts++ > 0) Add("new_context();");
  objects_.clear();
  bound_.clear();
}

void Transcript::NoteSwap() {
  if (!IsOver()) Add("eglSwapBuffers(eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW));");
}

void Transcript::Note(const Call& call) {
  if (IsOver() || std::uncaught_exceptions() > 0) return;  // After an error it only tidies up.
  const std::string_view name = call.signature.name;
  if (call.signature.kind == CallKind::kShader) {
    NoteShaderStep(call);
  } else if (call.signature.kind == CallKind::kQuery) {
    NoteQuery(call);
  } else if (name != "Enable" ||
             (call[0] != GL_DEBUG_OUTPUT && call[0] != GL_DEBUG_OUTPUT_SYNCHRONOUS)) {
    NoteStatement(call);
  }
}

void Transcript::NoteStatement(const Call& call) {
  const auto [name, letters, kind] = call.signature;
  std::vector<std::string> arguments;
  arguments.reserve(letters.size());
  for (std::size_t i = 0; i < letters.size(); ++i) {
    arguments.push_back(ArgumentText(call, i));
    if (letters[i] == 'd' && arguments[i] != "NULL") arguments[i - 1] = "sizeof " + arguments[i];
  }
  const std::string text = fmt::format("{}({});", call.name, fmt::join(arguments, ", "));
  if (name == "MapBufferRange" || letters.ends_with('r')) {
    NoteRead(call, text);
  } else if (letters.ends_with('g')) {
    Add(fmt::format("GLuint {}; {}", arguments[1].substr(1), text));
  } else {
    Add(text);
    NoteUse(call);
  }
}

void Transcript::Add(std::string text, Role role) {
  notes_.statements.push_back({std::move(text), role});
}

void Transcript::Require(const std::string& condition, bool once) {
  if (!once || required_.insert(condition).second) Add(condition, Role::kRequirement);
}

std::string Transcript::NewVariable(std::string stem) {
  stems_.push_back(std::move(stem));
  return ProvisionalName(stems_.size() - 1);
}

void Transcript::Rename(const std::string& variable, std::string stem) {
  if (variable != "0")
    stems_[std::stoul(variable.substr(variable.find('_') + 1))] = std::move(stem);
}

// They become one call of build_program, which takes the same steps.
void Transcript::NoteShaderStep(const Call& call) {
  const std::string_view name = call.signature.name;
  const auto text_at = [&](std::size_t i) {
    return std::string(static_cast<const char*>(call.arguments[i].pointer));
  };
  if (name == "CreateProgram") {
    stages_.clear();
  } else if (name == "ShaderSource") {
    const std::string source = *static_cast<const char* const*>(call.arguments[2].pointer);
    auto known = std::ranges::find(notes_.shaders, source, [](auto& each) { return each.second; });
    if (known == notes_.shaders.end()) {
      known = notes_.shaders.emplace(
          known, NewVariable(stages_.empty() ? "vertex_shader" : "fragment_shader"), source);
    }
    stages_.push_back(known->first);
  } else if (name == "BindAttribLocation") {
    notes_.attributes[call[1]] = text_at(2);
  } else if (name == "LinkProgram") {
    const std::string& program = objects_[{'P', call[0]}] = NewVariable("program");
    Add(fmt::format("GLuint {} = build_program({});", program, fmt::join(stages_, ", ")));
  } else if (name == "GetUniformLocation" && call.result.number >= 0) {
    uniforms_[{ObjectText('P', call[0]), static_cast<unsigned>(call.result.number)}] = text_at(1);
  }
}

// The expected values rest on these answers.
void Transcript::NoteQuery(const Call& call) {
  const std::string_view name = call.signature.name;
  const void* answer = call.arguments.back().pointer;
  if (name == "CheckFramebufferStatus") {
    Require(fmt::format("{}(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE", call.name), false);
  } else if (name == "GetMultisamplefv") {
    const auto* at = static_cast<const GLfloat*>(answer);
    Require(fmt::format("has_sample_at({}, {}, {})", call[1], NumberText(at[0]), NumberText(at[1])),
            true);
  } else if (call[0] == GL_SAMPLES || call[0] == GL_DEPTH_BITS) {
    Require(fmt::format("integer({}) == {}", call[0] == GL_SAMPLES ? "GL_SAMPLES" : "GL_DEPTH_BITS",
                        *static_cast<const GLint*>(answer)),
            true);
  }
}

// What an object is for shows only in its use.
void Transcript::NoteUse(const Call& call) {
  const auto [name, arguments, kind] = call.signature;
  if (name == "UseProgram") {
    program_ = ObjectText('P', call[0]);
  } else if (name.starts_with("Bind") && arguments.size() == 2) {
    const std::string& object = bound_[call[0]] = ObjectText(arguments[1], call[1]);
    if (call[0] == GL_ELEMENT_ARRAY_BUFFER) Rename(object, "ibo");
    if (call[0] == GL_PIXEL_PACK_BUFFER) Rename(object, "pbo");
  } else if (name.find("Storage") != std::string_view::npos) {
    Rename(bound_[call[0]], StemOfFormat(call[arguments.find('e', 1)]) +
                                (call[0] == GL_RENDERBUFFER ? "_rb" : "_tex"));
  } else if (name == "VertexAttribPointer") {
    notes_.layouts.try_emplace(bound_[GL_ARRAY_BUFFER],
                               BufferLayout{GL_FLOAT, static_cast<int>(call[4])});
  } else if (name == "DrawElements") {
    notes_.layouts[bound_[GL_ELEMENT_ARRAY_BUFFER]] = {call[2],
                                                       call[2] == GL_UNSIGNED_INT ? 12 : 6};
  }
}

void Transcript::NoteRead(const Call& call, const std::string& statement) {
  const bool maps = call.signature.name == "MapBufferRange";
  if (!maps && call.arguments.back().pointer == nullptr) {  // Into a buffer, which is mapped next.
    Add(statement);
    return;
  }
  const Rect bounds = BoundsOf(request_.frame, *capture_);
  const bool holds_depth = checked_reads_left_ == 1 && request_.expected->plane == Plane::kDepth;
  if (maps) {
    const std::string rows = fmt::format("(*{})[{}]", read_.variable, bounds.width);
    Add(fmt::format("{} = {}", PixelsDeclaration(read_, rows, holds_depth), statement));
    Require(read_.variable, false);
  } else {
    std::string layers;
    if (call.signature.name == "GetTexImage" && capture_->from) {  // It gives them all.
      layers = fmt::format("[{}]", SurfaceOf(request_.frame, capture_->from->surface).layers);
      read_.layer = fmt::format("[{}]", capture_->from->layer);
    }
    const std::string rows =
        fmt::format("{}{}[{}][{}]", read_.variable, layers, bounds.height, bounds.width);
    Add(fmt::format("static {};", PixelsDeclaration(read_, rows, holds_depth)));
    Add(statement);
  }
  if (checked_reads_left_ < 0) return;
  notes_.checked = read_;
  notes_.checked->statements = notes_.statements.size();
  --checked_reads_left_;
}

std::string Transcript::ArgumentText(const Call& call, std::size_t i) {
  const char kind = call.signature.arguments[i];
  const auto [number, pointer] = call.arguments[i];
  const auto named = [&](GLenum value) { return EnumText(value, is_es()); };
  switch (kind) {
    case 'i':
    case 'z': return NumberText(number);
    case 'b': return number == 0 ? "GL_FALSE" : "GL_TRUE";
    case 'x': return fmt::format("{:#04x}", call[i]);
    case 'e': return named(call[i]);
    case 'n': return number == 0 ? "GL_NONE" : named(call[i]);
    case 't': return call[i - 1] == GL_TEXTURE_BASE_LEVEL ? NumberText(number) : named(call[i]);
    case 'm': return BufferBitsText(call[i]);
    case 'a': return call[i] == GL_MAP_READ_BIT ? "GL_MAP_READ_BIT" : NumberText(number);
    case 'o':
      return pointer == nullptr
                 ? "NULL"
                 : fmt::format("(void *){}", reinterpret_cast<std::uintptr_t>(pointer));
    case 'U':
      return fmt::format("uniform({}, \"{}\")", program_, uniforms_.at({program_, call[i]}));
    case 'I': return ObjectText(call[i + 1] == GL_RENDERBUFFER ? 'R' : 'T', call[i]);
    case 'v': return FloatsText(pointer, 4);
    case 'w': return ListText<GLint>("GLint", pointer, 4, NumberText);
    case 'M': return FloatsText(pointer, 16);
    case 'c': return FloatsText(pointer, call[0] == GL_COLOR ? 4 : 1);
    case 's': return ListText<GLint>("GLint", pointer, 1, NumberText);
    case 'E': return ListText<GLenum>("GLenum", pointer, call[i - 1], named);
    case 'd': return BufferDataText(call, i);
    case 'p': return TexelsText(call, i);
    case 'g': return "&" + Generated(call);
    case 'r': return DestinationText(call, i);
    default: return ObjectText(kind, call[i]);
  }
}

std::string Transcript::ObjectText(char kind, unsigned name) const {
  return name == 0 ? "0" : objects_.at({kind, name});
}

// The back end asks for one name at a time.
std::string Transcript::Generated(const Call& call) {
  const char kind = call.signature.name[3];
  const std::map<char, const char*> stems{
      {'B', "vbo"}, {'F', "fbo"}, {'R', "rb"}, {'T', "texture"}, {'V', "vao"}};
  const GLuint name = *static_cast<const GLuint*>(call.arguments[1].pointer);
  return objects_[{kind, name}] = NewVariable(stems.at(kind));
}

std::string Transcript::BufferDataText(const Call& call, std::size_t i) {
  const auto* bytes = static_cast<const char*>(call.arguments[i].pointer);
  if (bytes == nullptr || call[i - 1] == 0) return "NULL";
  const bool vertices = call[0] == GL_ARRAY_BUFFER;
  return Stored({.bytes = {bytes, call[i - 1]},
                 .buffer = bound_[call[0]],
                 .type = vertices ? unsigned{GL_FLOAT} : unsigned{GL_UNSIGNED_SHORT},
                 .row = vertices ? 16 : 6},
                vertices ? "vertices" : "indices");
}

// The back end packs rows without padding.
std::string Transcript::TexelsText(const Call& call, std::size_t i) {
  const auto* bytes = static_cast<const char*>(call.arguments[i].pointer);
  if (bytes == nullptr) return "NULL";
  const std::string_view letters = call.signature.arguments;
  const int pixel = PixelBytes(call[i - 2], call[i - 1]);
  std::size_t size = pixel;
  for (std::size_t at = 0; at < i; ++at) size *= letters[at] == 'z' ? call[at] : 1;
  return Stored({.bytes = {bytes, size},
                 .type = call[i - 1],
                 .row = pixel * static_cast<int>(call[letters.find('z')])},
                "texels");
}

std::string Transcript::DestinationText(const Call& call, std::size_t i) {
  read_ = {NewVariable("pixels"), call[i - 2], call[i - 1]};
  return call.arguments[i].pointer == nullptr ? "NULL" : read_.variable;
}

std::string Transcript::Stored(DataArray array, std::string stem) {
  for (const DataArray& known : notes_.arrays) {
    if (known.bytes == array.bytes && known.type == array.type) return known.variable;
  }
  array.variable = NewVariable(std::move(stem));
  return notes_.arrays.emplace_back(std::move(array)).variable;
}

}  // namespace gnomon::gl

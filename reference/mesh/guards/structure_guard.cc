
#include <fmt/format.h>

#include <algorithm>

#include "reference/base/input_error.h"
#include "reference/mesh/guards/guards.h"
#include "reference/mesh/line_reader.h"
#include "reference/mesh/mesh.h"

namespace gnomon {
namespace {

std::size_t LineAt(std::size_t offset, std::string_view text) {
  return 1 + std::ranges::count(text.substr(0, offset), '\n');
}

void CheckLevel(std::size_t level, std::size_t offset, std::string_view text) {
  if (const auto cause = TooManyNodes(0, level)) FailInLine(LineAt(offset, text), *cause);
}

// The place of the mark, or the text's end.
std::size_t Find(std::string_view mark, std::size_t from, std::string_view text) {
  return std::min(text.find(mark, from), text.size());
}

// No string runs past its line, so one stray quote cannot hide the rest of the file.
std::size_t EndOfString(std::size_t at, std::string_view text) {
  for (++at; at < text.size() && text[at] != '"' && text[at] != '\n'; ++at) {
    if (text[at] == '\\' && text.substr(at + 1, 1) != "\n") ++at;
  }
  return at;
}

[[noreturn]] void FailForLackOf(std::string_view mark, std::string_view text) {
  FailInLine(LineAt(text.size() - 1, text),
             fmt::format("the file is cut short: \"{}\" is missing", mark));
}

// Each block of an SMD file ends with "end".
bool EndsSmdBlock(std::string_view text) {
  bool ended = false;
  for (LineReader lines(text); lines.Next();) {
    if (!lines.Word(0).starts_with("//")) ended = lines.Word(0) == "end";
  }
  return ended;
}

}  // namespace

std::size_t CheckBracketNesting(std::string_view text) {
  std::size_t level = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '{' || c == '[') {
      CheckLevel(++level, at, text);
    } else if (c == '}' || c == ']') {
      if (level > 0) --level;
    } else if (c == '"') {
      at = EndOfString(at, text);
    } else if (c == '/' && text.substr(at, 2) == "//") {
      at = Find("\n", at, text);
    } else if (c == '/' && text.substr(at, 2) == "/*") {
      at = Find("*/", at, text) + 1;
    }
  }
  return level;
}

void CheckXmlNesting(std::string_view text) {
  std::size_t level = 0;
  for (std::size_t at = Find("<", 0, text); at < text.size(); at = Find("<", at, text)) {
    const std::string_view rest = text.substr(at);
    const std::size_t end = Find(rest.starts_with("<!--") ? "-->" : ">", at, text);
    if (rest.starts_with("</")) {
      if (level > 0) --level;
    } else if (!rest.starts_with("<!") && !rest.starts_with("<?") && text[end - 1] != '/') {
      CheckLevel(++level, at, text);
    }
    at = end;
  }
}

void CheckEnding(std::string_view extension, std::string_view bytes) {
  const auto lacks = [&](std::string_view mark) {
    return bytes.rfind(mark) == std::string_view::npos;
  };
  if (extension == ".ase" || extension == ".md5mesh" || extension == ".ogex") {
    if (CheckBracketNesting(bytes) > 0) FailForLackOf("}", bytes);
  } else if (extension == ".x3d") {
    if (lacks("</X3D")) FailForLackOf("</X3D>", bytes);
  } else if (extension == ".smd") {
    if (!EndsSmdBlock(bytes)) FailForLackOf("end", bytes);
  } else if (bytes.starts_with("Caligari")) {
    if (lacks("END ")) throw InputError(R"(the file is cut short: the chunk "END" is missing)");
  } else if (bytes.starts_with("IDST")) {
    RequireStatedSize(bytes, 72);  // Half-Life's MDL.
  }
}

}  // namespace gnomon

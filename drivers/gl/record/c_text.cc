#include "drivers/gl/record/c_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "drivers/gl/functions.h"

namespace gnomon::gl {
namespace {

// clang-format off
#define GNOMON_GL_NAMED(name) {GL_##name, "GL_" #name},
#define GNOMON_GL_ENUMERATORS(X)                                                                  \
  X(ALPHA) X(ALWAYS) X(ARRAY_BUFFER) X(BACK) X(BLEND) X(BLUE) X(CCW) X(CLAMP_TO_EDGE) X(COLOR)    \
  X(COLOR_ATTACHMENT0) X(CULL_FACE) X(CW) X(DECR) X(DECR_WRAP) X(DEPTH) X(DEPTH24_STENCIL8)       \
  X(DEPTH32F_STENCIL8) X(DEPTH_ATTACHMENT) X(DEPTH_BOUNDS_TEST_EXT) X(DEPTH_CLAMP)                \
  X(DEPTH_COMPONENT) X(DEPTH_COMPONENT16) X(DEPTH_COMPONENT24) X(DEPTH_COMPONENT32F)              \
  X(DEPTH_STENCIL) X(DEPTH_STENCIL_TEXTURE_MODE) X(DEPTH_TEST) X(DEPTH_TEXTURE_MODE) X(DITHER)    \
  X(DRAW_FRAMEBUFFER) X(DST_COLOR) X(DYNAMIC_DRAW) X(ELEMENT_ARRAY_BUFFER) X(EQUAL) X(FLOAT)      \
  X(FLOAT_32_UNSIGNED_INT_24_8_REV) X(FRAMEBUFFER) X(FRONT) X(GEQUAL) X(GREATER) X(GREEN) X(INCR) \
  X(INCR_WRAP) X(INVERT) X(KEEP) X(LEQUAL) X(LESS) X(LINEAR) X(LOWER_LEFT) X(NEAREST) X(NEVER)    \
  X(NOTEQUAL) X(ONE) X(ONE_MINUS_SRC_ALPHA) X(PACK_ALIGNMENT) X(PIXEL_PACK_BUFFER)                \
  X(POLYGON_OFFSET_FILL) X(R32UI) X(READ_FRAMEBUFFER) X(RED) X(RENDERBUFFER) X(REPEAT) X(REPLACE) \
  X(RGBA) X(RGBA8) X(RGBA_INTEGER) X(SAMPLE_ALPHA_TO_COVERAGE) X(SAMPLE_MASK) X(SCISSOR_TEST)     \
  X(SRC_ALPHA) X(STATIC_DRAW) X(STENCIL) X(STENCIL_ATTACHMENT) X(STENCIL_INDEX) X(STENCIL_INDEX8) \
  X(STENCIL_TEST) X(STREAM_READ) X(TEXTURE0) X(TEXTURE1) X(TEXTURE2) X(TEXTURE_2D)                \
  X(TEXTURE_2D_ARRAY) X(TEXTURE_2D_MULTISAMPLE) X(TEXTURE_2D_MULTISAMPLE_ARRAY)                   \
  X(TEXTURE_BASE_LEVEL) X(TEXTURE_MAG_FILTER) X(TEXTURE_MIN_FILTER) X(TEXTURE_SWIZZLE_A)          \
  X(TEXTURE_SWIZZLE_B) X(TEXTURE_SWIZZLE_G) X(TEXTURE_SWIZZLE_R) X(TEXTURE_WRAP_S)                \
  X(TEXTURE_WRAP_T) X(TRIANGLES) X(UNPACK_ALIGNMENT) X(UNSIGNED_BYTE) X(UNSIGNED_INT)             \
  X(UNSIGNED_INT_24_8) X(UNSIGNED_SHORT) X(ZERO) X(ZERO_TO_ONE)
// clang-format on

constexpr auto kEnumNames =
    std::to_array<std::pair<GLenum, const char*>>({GNOMON_GL_ENUMERATORS(GNOMON_GL_NAMED)});

#undef GNOMON_GL_ENUMERATORS
#undef GNOMON_GL_NAMED

constexpr std::string_view kWordCharacters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

}  // namespace

std::string NumberText(double value) {
  if (value == 0) return std::signbit(value) ? "-0.0" : "0";
  if (value == std::floor(value) && std::abs(value) < 0x1p32) return fmt::format("{:.0f}", value);
  std::string text = fmt::to_string(static_cast<float>(value));
  double read = 0;
  std::from_chars(text.data(), text.data() + text.size(), read);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return read == value ? text : text + 'f';
}

std::string EnumText(unsigned value, bool es) {
  const auto* row = std::ranges::find(kEnumNames, value, &std::pair<GLenum, const char*>::first);
  if (row == kEnumNames.end()) return fmt::format("{:#06x}", value);
  const bool of_extension =
      value == GL_DEPTH_CLAMP || value == GL_LOWER_LEFT || value == GL_ZERO_TO_ONE;
  return std::string(row->second) + (es && of_extension ? "_EXT" : "");
}

std::vector<std::string_view> LinesOf(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
  }
  return lines;
}

std::vector<std::string_view> WordsOf(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::size_t at = 0; (at = text.find_first_of(kWordCharacters, at)) < text.size();) {
    words.push_back(text.substr(at, text.find_first_not_of(kWordCharacters, at) - at));
    at += words.back().size();
  }
  return words;
}

std::string WithWordsReplaced(std::string_view text, const Replacements& replacements) {
  std::string result;
  std::size_t copied = 0;
  for (const std::string_view word : WordsOf(text)) {
    const auto found = replacements.find(word);
    if (found == replacements.end()) continue;
    const auto at = static_cast<std::size_t>(word.data() - text.data());
    result.append(text.substr(copied, at - copied)).append(found->second);
    copied = at + word.size();
  }
  return result.append(text.substr(copied));
}

std::string Wrapped(std::string_view line, int indent, int further_indent) {
  constexpr int kColumns = 100;
  std::string text;
  for (int margin = indent;; margin = further_indent) {
    const auto room = static_cast<std::size_t>(kColumns - margin);
    std::size_t cut = line.size() > room ? room : 0;
    while (cut > 0 && (line[cut] != ' ' || (line[cut - 1] != ',' && line[cut - 1] != ';'))) --cut;
    // An array stays on one line if it can.
    const std::size_t array = line.rfind(", (GL", cut);
    if (array < cut && line.find('}', array) > cut) cut = array + 1;
    text += fmt::format("{:{}}{}\n", "", margin, cut == 0 ? line : line.substr(0, cut));
    if (cut == 0) return text;
    line.remove_prefix(cut + 1);
  }
}

}  // namespace gnomon::gl

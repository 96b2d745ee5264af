#include "drivers/gl/record/c_checks.h"

#include <fmt/ranges.h>

#include <vector>

#include "drivers/gl/functions.h"

namespace gnomon::gl {
namespace {

// It undoes what DrawBitPlanes in replayer.h has drawn.
constexpr const char* kBitPlanesFunction =
    R"(/* Stencil cannot be read here, so draws have added two of its bits to each channel. */
static int stencil_of(const GLubyte *rgba) {
  int stencil = 0;
  for (int i = 0; i < 4; i++)
    stencil |= (rgba[i] > 192 ? 3 : (rgba[i] + 32) / 64) << 2 * i;
  return stencil;
}

)";

constexpr const char* kExpectMacro =
    R"(/* Checks a rectangle. Prints its first pixel, and the first few wrong ones. */
#define EXPECT(left, bottom, width, height, condition)
  for (int y = bottom; y < bottom + height; y++)
    for (int x = left; x < left + width; x++) {{
{declaration}
      if ((condition) ? x == left && y == bottom : wrong++ < 8)
        printf("%s at %d,%d: expected %s; actual {format}\n",
               (condition) ? "ok" : "WRONG", x, y, #condition, {values});
    }})";

constexpr const char* kInMacro =
    "#define IN(value, least, most) (value >= least && value <= most)\n\n";

std::string StencilDeclaration(const PixelRead& read, const std::string& pixel) {
  std::string value = pixel;
  if (read.format == GL_RGBA) value = "stencil_of(" + pixel + ")";
  if (read.format == GL_RGBA_INTEGER) value += "[0]";
  if (read.format == GL_DEPTH_STENCIL) {
    value += read.type == GL_UNSIGNED_INT_24_8 ? " & 0xff" : ".stencil & 0xff";
  }
  return "const int stencil = " + value;
}

std::string DepthDeclaration(const PixelRead& read, const std::string& pixel) {
  std::string value = fmt::format("({} >> 8) / 16777215.0", pixel);
  if (read.type == GL_UNSIGNED_SHORT) value = pixel + " / 65535.0";
  if (read.type == GL_FLOAT) value = pixel;
  if (read.type == GL_FLOAT_32_UNSIGNED_INT_24_8_REV) value = pixel + ".depth";
  if (read.format == GL_RGBA_INTEGER) value = pixel + "[0]";
  return "const float depth = " + value;
}

std::string ColorDeclaration(const PixelRead& read, const std::string& pixel) {
  if (read.format == GL_RGBA) {
    return fmt::format(
        "const GLubyte *rgba = {};\n      "
        "const int r = rgba[0], g = rgba[1], b = rgba[2], a = rgba[3]",
        pixel);
  }
  return fmt::format(
      "const GLuint word = {}[0];\n      const int r = word & 255, "
      "g = word >> 8 & 255, b = word >> 16 & 255, a = word >> 24",
      pixel);
}

std::string ExpectMacro(const PixelRead& read, Plane plane) {
  const std::string pixel = read.variable + read.layer + "[y][x]";
  const auto index = static_cast<std::size_t>(plane);
  const std::array declarations{ColorDeclaration, DepthDeclaration, StencilDeclaration};
  const std::string text = fmt::format(
      kExpectMacro, fmt::arg("declaration", "      " + declarations[index](read, pixel) + ";"),
      fmt::arg("format", Names("%d, %d, %d, %d", "%.9g", "%d")[index]),
      fmt::arg("values", Names("r, g, b, a", "depth", "stencil")[index]));
  const std::vector<std::string_view> lines = LinesOf(text);
  return fmt::format("{}\n{}\n\n", lines.front(),
                     fmt::join(lines.begin() + 1, lines.end(), " \\\n"));
}

std::string WithinText(std::string_view value, const ValueRange& range) {
  if (range[0] == range[1]) return fmt::format("{} == {}", value, NumberText(range[0]));
  return fmt::format("IN({}, {}, {})", value, NumberText(range[0]), NumberText(range[1]));
}

std::string ConditionText(const std::vector<ValueRange>& ranges, Plane plane, float slack) {
  std::vector<std::string> terms;
  for (const auto [least, most] : ranges) {
    const std::string_view value =
        plane == Plane::kColor ? std::string_view("rgba").substr(terms.size(), 1) : NameOf(plane);
    terms.push_back(WithinText(value, {least - slack, most + slack}));
  }
  return fmt::to_string(fmt::join(terms, plane == Plane::kColor ? " && " : " || "));
}

// A sample's fixed-point depth comes as a float, which SampleReader takes to the nearest step and
// at 24 bits corrects by up to three more. The program allows for that instead.
float SlackOf(const PixelRead& read, Plane plane, DepthFormat format) {
  if (plane != Plane::kDepth || read.format != GL_RGBA_INTEGER || IsFloat(format)) return 0;
  return (InfoOf(format).depth_bits == 24 ? 4.0F : 0.5F) /
         static_cast<float>(FarthestDepth(format));
}

}  // namespace

CChecks ChecksOf(const Transcript& transcript) {
  const Frame& frame = transcript.request().frame;
  const ExpectedPlane& expected = *transcript.request().expected;
  const PixelRead& read = *transcript.notes().checked;
  const Capture& capture = *CapturesIn(frame)[CaptureNumberOf(expected, frame)];
  const float slack =
      SlackOf(read, expected.plane, DepthFormatOf(frame, capture, transcript.device().profile));

  CChecks checks{ExpectMacro(read, expected.plane), "  int wrong = 0;\n"};
  if (expected.plane == Plane::kStencil && read.format == GL_RGBA) {
    checks.definitions.insert(0, kBitPlanesFunction);
  }
  for (const auto& [rect, ranges] : expected.regions) {
    checks.statements += fmt::format("  EXPECT({}, {}, {}, {}, {});\n", rect.x,
                                     BoundsOf(frame, capture).height - rect.bottom(), rect.width,
                                     rect.height, ConditionText(ranges, expected.plane, slack));
  }
  if (checks.statements.find("IN(") != std::string::npos) checks.definitions += kInMacro;
  checks.statements += R"(  printf("%s: %d wrong\n", wrong ? "FAIL" : "PASS", wrong);
  return wrong > 0;
)";
  return checks;
}

}  // namespace gnomon::gl
